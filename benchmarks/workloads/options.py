"""Loads that use an optional argument of `hindsight.dimension()` or `hindsight.fact()`."""

from dataclasses import replace

from benchmarks.data import MONTH_AGO, Members, Table, define_sales, render_midnight
from benchmarks.dbt_tools import Hindsight, Snapshot
from benchmarks.jobs import Dimension, Fact, Invocation, Output, Plan, Step, Workload
from benchmarks.settings import SCHEMA
from benchmarks.templates import render_call, render_snapshot
from benchmarks.workloads.plans import DBT_TOOLS, Sizes, Star, plan_loads, plan_steps, require_speedup

WITH_BASELINE = ["hindsight", "baseline"]


def plan_retractions(members: Members) -> dict[str, Plan]:
    """Each changed row replaces its key's only row, which `full_history` retracts."""
    model, restated = Dimension(members, option="full_history"), members.define_next_day()
    plans = plan_loads(model, members.define_initial_rows(), restated, tools=["hindsight"])
    return plans | {"rebuild": plan_steps(Step("rebuild", model, (restated,)))}


def plan_imported_keys(members: Members) -> dict[str, Plan]:
    legacy_key = f"id * 4 + case when updated_at = {render_midnight(0)} then 1 else 2 end as legacy_key"
    table = members.define_year().derive_table(f"*, {legacy_key}")
    return plan_loads(Dimension(members, option="imported_key"), table, tools=WITH_BASELINE)


def plan_scoped_extracts(key_count: int) -> dict[str, Plan]:
    """Half of the regions deliver an extract. The baseline has no scope, so it needs the other regions' rows too."""
    members = Members(key_count, "compound")
    model, initial_rows = Dimension(members, "extracts", option="scoped_extracts"), members.define_initial_rows()
    is_delivered = f"region in ({', '.join(repr(f'region-{number}') for number in range(25))})"
    complete = members.define_next_day().derive_table(
        f"{', '.join(members.columns)}, {render_midnight(1)} as updated_at", f"not ({is_delivered} and id % 100 = 3)"
    )
    scoped_plans = plan_loads(model, initial_rows, complete.derive_table(where=is_delivered), tools=["hindsight"])
    return scoped_plans | plan_loads(model, initial_rows, complete, tools=["baseline"])


def plan_inferred_members(members: Members, fact_count: int) -> dict[str, Plan]:
    """A hundredth of the facts have unknown keys. The snapshot's SELECT adds a placeholder row for each of those."""
    sales = define_sales(fact_count, [Members(members.count * 101 // 100)])
    nulls = ", ".join("null" for _ in members.attributes)

    def build_step(tool: str, table: Table, fact_filter: str) -> Step:
        select = f"select * from {table.relation}"
        files = {"models/sales.sql": f"select * from {sales.relation} where {fact_filter}"}
        if tool == "hindsight":
            layout, infer_from = Hindsight.layout, {"sales": "id_0"}
            header = render_call("hindsight.dimension", key="id", effective_at="updated_at", infer_from=infer_from)
            files["models/dim.sql"] = header + select
        else:
            layout = Snapshot.layout
            select += (
                f" union all select id_0, {nulls}, timestamp '1900-01-01 00:00:00'"
                " from (select distinct id_0 from {{ ref('sales') }}) as sold"
                f" where not exists (select 1 from {table.relation} as known where known.id = sold.id_0)"
            )
            config = {"unique_key": "id", "strategy": "timestamp", "updated_at": "updated_at"}
            files["snapshots/dim.sql"] = render_snapshot("dim", select, **config)
        columns = [*members.columns, f"cast({layout.valid_to} as timestamp)"]
        output = Output("revisions", columns, f"{SCHEMA}.dim where {layout.where}")
        return Step(tool, Invocation(["build", "--select", "sales", "dim"], files, (output,)), (table, sales))

    return {
        tool: plan_steps(
            build_step(tool, members.define_initial_rows(), f"id_0 < {members.count}"),
            build_step(tool, members.define_next_day(), "true"),
        )
        for tool in DBT_TOOLS
    }


def build_dimension_workloads(sizes: Sizes) -> dict[str, Workload]:
    members, large = Members(sizes.million), Members(sizes.key_count)
    initial_rows, keys = members.define_initial_rows(), f"{members.count:,} keys"
    all_rows = Table("all_rows", f"{initial_rows.sql} union all {members.define_changes(1).sql}")
    live_rows = large.define_next_day().derive_table(where="id % 100 <> 2")
    return {
        "full-history": Workload(
            f"`full_history`, a new row for 1% of {keys}",
            plan_loads(Dimension(members, option="full_history"), initial_rows, all_rows, tools=WITH_BASELINE),
            require_speedup(1 / 2, 1 / 2),
        ),
        "retractions": Workload(f"`full_history`, the row of 1% of {keys} restated", plan_retractions(members)),
        "hard-deletes": Workload(
            f"`hard_deletes`, 1% of {large.count:,} keys changed and 1% missing",
            plan_loads(
                Dimension(large, option="hard_deletes"), large.define_initial_rows(), live_rows, tools=DBT_TOOLS
            ),
            require_speedup(1.5, 1.5),
        ),
        "imported-key": Workload(f"`imported_key`, first load of {keys}", plan_imported_keys(members)),
        "infer-from": Workload(
            f"`infer_from` {members.count * 4:,} facts, 1% of {keys} changed and 1% inferred",
            plan_inferred_members(members, members.count * 4),
        ),
        "scoped-extracts": Workload(
            f"`full_extracts` by region, an extract of half of {keys}", plan_scoped_extracts(members.count)
        ),
        "changed-at": Workload(
            f"`changed_at`, whole table, 1% of {keys} changed",
            plan_loads(
                Dimension(members, option="changed_at"), initial_rows, members.define_next_day(), tools=WITH_BASELINE
            ),
        ),
    }


def plan_fact_load(star: Star, fact: Fact, stored: Table, delivery: Table, result: Table) -> dict[str, Plan]:
    """hindsight and the incremental model apply `delivery` to `stored`. The rebuild reads `result`."""
    plans = {
        tool: plan_steps(star.dimension_load, Step(tool, fact, (stored,)), Step(tool, fact, (delivery,)))
        for tool in ["hindsight", "incremental"]
    }
    return plans | {"rebuild": plan_steps(star.dimension_load, Step("rebuild", fact, (result,)))}


def build_fact_workloads(sizes: Sizes) -> dict[str, Workload]:
    star, facts = Star(sizes.fact_count, Members(sizes.million)), f"{sizes.fact_count:,} facts"
    targets = require_speedup(8, 8, "rebuild") + require_speedup(1 / 1.5, 1 / 1.5, "incremental")

    flagged = star.sales.derive_table("*, false as is_deleted")
    deletes = star.sales.derive_table("*, true as is_deleted", "sale_id % 100 = 1")
    remaining = star.sales.derive_table(where="sale_id % 100 <> 1")

    # In the restated day, a tenth of the rows are missing and the others have a new amount.
    dated = star.sales.derive_table("*, cast(sold_at as date) as sold_on")
    is_restated = f"sold_on = cast({render_midnight(MONTH_AGO)} as date)"
    amount = f"cast(amount + case when {is_restated} then 1 else 0 end as decimal(12, 2)) as amount"
    restated = dated.derive_table(
        f"sale_id, id_0, sold_at, {amount}, loaded_at, sold_on", f"not ({is_restated} and sale_id % 10 = 0)"
    )
    restated_day = restated.derive_table(where=is_restated)
    return {
        "fact-deletes": Workload(
            f"`is_deleted` for 1% of {facts}",
            plan_fact_load(star, replace(star.fact, option="is_deleted"), flagged, deletes, remaining),
            targets,
        ),
        "replace-day": Workload(
            f"`replace_by`, one day of {facts} delivered again",
            plan_fact_load(star, replace(star.fact, option="replace_by"), dated, restated_day, restated),
            targets,
        ),
    }
