"""`hindsight.join_timelines()` over a product, its category and its supplier, beside hand-written SQL."""

from benchmarks.data import Members, render_random
from benchmarks.jobs import Invocation, MaxTimeRatio, Output, Plan, Step, Workload
from benchmarks.settings import ENGINE, SCHEMA
from benchmarks.templates import render_call, render_table
from benchmarks.workloads.plans import Sizes, plan_steps, require_speedup

JOIN_TIMELINES = """
{{ hindsight.join_timelines(ref('product'), joins=[
    {'relation': ref('category'), 'match': {'category_id': 'id'}, 'columns': {'category_price': 'price'}},
    {'relation': ref('supplier'), 'match': {'supplier_id': 'id'}, 'columns': {'supplier_price': 'price'}},
]) }}
"""

# Both hand-written queries rely on every product having a category and a supplier at all times.
RANGE_JOIN = """
select {columns}, greatest(product.valid_from, category.valid_from, supplier.valid_from) as effective_at
from {schema}.product as product
inner join {schema}.category as category
    on category.id = product.category_id
    and category.valid_from < product.valid_to and product.valid_from < category.valid_to
inner join {schema}.supplier as supplier
    on supplier.id = product.supplier_id
    and supplier.valid_from < least(product.valid_to, category.valid_to)
    and greatest(product.valid_from, category.valid_from) < supplier.valid_to
"""

# A range join is quadratic when both sides have a hot key.
ASOF_JOIN = """
with parents as (select distinct id, category_id, supplier_id from {schema}.product where revision_key <> -1),
change_points as (
    select id, valid_from as effective_at from {schema}.product where revision_key <> -1
    union
    select parents.id, valid_from from parents inner join {schema}.category on category.id = parents.category_id
    union
    select parents.id, valid_from from parents inner join {schema}.supplier on supplier.id = parents.supplier_id
)
select {columns}, effective_at
from change_points
asof join {schema}.product as product on product.id = change_points.id and effective_at >= product.valid_from
asof join {schema}.category as category on category.id = product.category_id and effective_at >= category.valid_from
asof join {schema}.supplier as supplier on supplier.id = product.supplier_id and effective_at >= supplier.valid_from
"""


def plan_join(key_count: int, product_revisions: int = 0, category_revisions: int = 0) -> dict[str, Plan]:
    """Product 1 and category 1 get the given numbers of revisions. No other product is in that category."""
    products, categories, suppliers = Members(key_count), Members(key_count // 100), Members(key_count // 10)
    category_id = f"case when id = 1 then 1 else 2 + {render_random('id', 20, categories.count - 2)} end"
    foreign_keys = f"{category_id} as category_id, {render_random('id', 21, suppliers.count)} as supplier_id"
    tables = {
        "product": products.define_year(product_revisions).derive_table(f"*, {foreign_keys}"),
        "category": categories.define_year(category_revisions),
        "supplier": suppliers.define_year(),
    }
    header = render_call("hindsight.dimension", key="id", effective_at="updated_at")
    files = {f"models/{name}.sql": f"{header}select * from {table.relation}" for name, table in tables.items()}
    setup = Step("hindsight", Invocation(["run", "--select", *tables], files), tuple(tables.values()))

    base_columns = [*products.columns, "category_id", "supplier_id"]
    joined_columns = ["category_price", "supplier_price", "cast(effective_at as timestamp)"]
    output = Output("change rows", base_columns + joined_columns, f"{SCHEMA}.joined")

    def plan_query(tool: str, select: str, other_files: dict[str, str]) -> Plan:
        project = other_files | {"models/joined.sql": render_table(select)}
        return plan_steps(setup, Step(tool, Invocation(["run", "--select", "joined"], project, (output,))))

    plans = {"hindsight": plan_query("hindsight", JOIN_TIMELINES, files)}
    if not category_revisions or ENGINE == "duckdb":
        columns = [f"product.{column}" for column in base_columns]
        columns += ["category.price as category_price", "supplier.price as supplier_price"]
        template = ASOF_JOIN if category_revisions else RANGE_JOIN
        plans["rebuild"] = plan_query("rebuild", template.format(columns=", ".join(columns), schema=SCHEMA), {})
    return plans


def build_workloads(sizes: Sizes) -> dict[str, Workload]:
    key_count, revision_count = sizes.million, sizes.scale_rows(100_000)
    title = f"`join_timelines`, two joins, {key_count:,} keys"
    return {
        "join": Workload(title, plan_join(key_count), require_speedup(1 / 1.5, 1 / 1.5)),
        "join-10x": Workload(
            f"`join_timelines`, two joins, {key_count * 10:,} keys",
            plan_join(key_count * 10),
            (MaxTimeRatio(10, "join"),),
        ),
        "join-hot-key": Workload(
            f"{title}, one with {revision_count:,} revisions",
            plan_join(key_count, revision_count),
            (MaxTimeRatio(2, "join"),),
        ),
        "join-hot-pair": Workload(
            f"{title}, one with {revision_count:,} revisions and a category with half as many",
            plan_join(key_count, revision_count, revision_count // 2 + 1),
            (MaxTimeRatio(2, "join"),),
        ),
    }
