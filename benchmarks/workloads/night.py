"""A night's build of a star schema in one dbt process, beside snapshots and rebuilt facts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from benchmarks.checksums import define_fact_output, define_revisions_output
from benchmarks.data import MONTH_AGO, Members, Table, define_sales, render_midnight
from benchmarks.dbt_tools import Hindsight, Snapshot
from benchmarks.jobs import Invocation, Output, Plan, Step, Workload
from benchmarks.settings import ENGINE, SCHEMA
from benchmarks.templates import build_lookups, render_call, render_incremental_fact, render_snapshot, render_table
from benchmarks.tool import Layout
from benchmarks.workloads.plans import Sizes, plan_steps, require_speedup

KEY_COUNTS = {"dim_customer": 1_000_000, "dim_product": 500_000, "dim_employee": 50_000, "dim_store": 1000}
FACTS = {"fct_sales": (12_000_000, 4), "fct_returns": (4_000_000, 2)}  # Rows, and how many dimensions they look up.
LAST_DAY = 365


@dataclass(frozen=True)
class StarFact:
    table: Table
    dimensions: dict[str, Members]


class StarSchema:
    def __init__(self, sizes: Sizes) -> None:
        self.dimensions = {name: Members(sizes.scale_rows(count)) for name, count in KEY_COUNTS.items()}
        self.facts: dict[str, StarFact] = {}
        self.fact_count = 0
        for name, (base_count, lookup_count) in FACTS.items():
            row_count = sizes.scale_rows(base_count if ENGINE == "duckdb" else base_count // 5)
            dimensions = dict(list(self.dimensions.items())[:lookup_count])
            self.facts[name] = StarFact(define_sales(row_count, list(dimensions.values())), dimensions)
            self.fact_count += row_count

    def plan_night(self, deliveries: Mapping[str, Table]) -> dict[str, Plan]:
        """Two loads give the dimensions a year of history. The timed one adds `deliveries` and the last day's facts."""
        initial_rows = {name: members.define_initial_rows() for name, members in self.dimensions.items()}
        year_end = {name: members.define_year_end() for name, members in self.dimensions.items()}
        return {
            "hindsight": plan_steps(
                self._build_hindsight_step(initial_rows, None),
                self._build_hindsight_step(year_end, f"sold_at < {render_midnight(LAST_DAY)}"),
                self._build_hindsight_step(deliveries, "true"),
            ),
            "snapshot": plan_steps(
                self._build_snapshot_step(initial_rows, has_facts=False),
                self._build_snapshot_step(year_end, has_facts=False),
                self._build_snapshot_step(deliveries, has_facts=True),
            ),
        }

    def _build_hindsight_step(self, deliveries: Mapping[str, Table], fact_filter: str | None) -> Step:
        header = render_call("hindsight.dimension", key="id", effective_at="updated_at")
        files = {f"models/{name}.sql": f"{header}select * from {table.relation}" for name, table in deliveries.items()}
        for name, fact in self.facts.items() if fact_filter else []:
            select = f"select * from (select * from {fact.table.relation} where {fact_filter}) as delivered"
            files[f"models/{name}.sql"] = render_incremental_fact(select, build_lookups(fact.dimensions))
        invocation = Invocation(["run", "--select", "package:bench"], files, self._list_outputs(Hindsight.layout))
        return Step("hindsight", invocation, self._list_tables(deliveries))

    def _build_snapshot_step(self, deliveries: Mapping[str, Table], has_facts: bool) -> Step:
        config = {"unique_key": "id", "strategy": "timestamp", "updated_at": "updated_at"}
        files = {
            f"snapshots/{name}.sql": render_snapshot(name, f"select * from {table.relation}", **config)
            for name, table in deliveries.items()
        }
        if has_facts:
            files |= {f"models/{name}.sql": render_snapshot_join(fact) for name, fact in self.facts.items()}
        invocation = Invocation(["build"], files, self._list_outputs(Snapshot.layout))
        return Step("snapshot", invocation, self._list_tables(deliveries))

    def _list_tables(self, deliveries: Mapping[str, Table]) -> tuple[Table, ...]:
        return (*deliveries.values(), *(fact.table for fact in self.facts.values()))

    def _list_outputs(self, layout: Layout) -> tuple[Output, ...]:
        return (
            *(
                define_fact_output(name, f"{SCHEMA}.{name}", fact.dimensions, layout)
                for name, fact in self.facts.items()
            ),
            *(define_revisions_output(name, members.columns, layout) for name, members in self.dimensions.items()),
        )


def render_snapshot_join(fact: StarFact) -> str:
    """A table of the fact's rows with the `dbt_scd_id` of each snapshot."""
    keys = ", ".join(f"coalesce({name}.dbt_scd_id, '-1') as {name}_key" for name in fact.dimensions)
    joins = [
        f"left join {{{{ ref('{name}') }}}} as {name} on fact.id_{role} = {name}.id"
        f" and fact.sold_at >= {name}.dbt_valid_from"
        f" and fact.sold_at < coalesce({name}.dbt_valid_to, timestamp '9999-12-31 00:00:00')"
        for role, name in enumerate(fact.dimensions)
    ]
    return render_table("\n".join([f"select fact.*, {keys}", f"from {fact.table.relation} as fact", *joins]))


def build_workloads(sizes: Sizes) -> dict[str, Workload]:
    star = StarSchema(sizes)
    key_count = sum(members.count for members in star.dimensions.values())
    title = f"A night's build, four dimensions of {key_count:,} keys and two facts of {star.fact_count:,} rows"
    whole_tables = {name: members.define_year_end(MONTH_AGO) for name, members in star.dimensions.items()}
    changes = {name: members.define_changes(MONTH_AGO) for name, members in star.dimensions.items()}
    night = Workload(title, star.plan_night(whole_tables), require_speedup(10))
    return {
        "night": night,
        "night-changes": replace(night, title=f"{title}, only changed keys delivered", plans=star.plan_night(changes)),
    }
