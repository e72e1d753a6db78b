"""Each query macro, generic test and operation. A macro is built as a table, beside plain SQL where that exists."""

import json
from dataclasses import dataclass, replace

from benchmarks.checksums import define_revisions_output
from benchmarks.data import MONTH_AGO, Members, define_sales, render_midnight, render_series
from benchmarks.dbt_tools import Hindsight
from benchmarks.jobs import Dimension, Fact, Invocation, MaxTimeRatio, Output, Plan, Step, Steps, Workload
from benchmarks.settings import SCHEMA
from benchmarks.templates import build_lookups, render_range_join, render_table
from benchmarks.workloads.plans import Sizes, plan_steps, plan_whole_table

DIMENSION, FACT = f"{SCHEMA}.dim_0", f"{SCHEMA}.fct"


@dataclass(frozen=True)
class Query:
    """A macro call, the result's columns to checksum, and hand-written SQL with the same result."""

    call: str
    columns: list[str]
    equivalent: str | None = None


def plan_query(setup: Steps, base: Dimension | Fact, query: Query) -> dict[str, Plan]:
    arguments, outputs = ["run", "--select", "result"], (Output("result", query.columns, f"{SCHEMA}.result"),)
    files = {"models/result.sql": render_table(f"{{{{ hindsight.{query.call} }}}}")}
    plans = {"hindsight": plan_steps(*setup, Step("hindsight", Invocation(arguments, files, outputs, base)))}
    if query.equivalent:
        files = {"models/result.sql": render_table(query.equivalent)}
        plans["rebuild"] = plan_steps(*setup, Step("rebuild", Invocation(arguments, files, outputs)))
    return plans


class LoadedStar:
    """A dimension with two loads, the second late, and a fact that has been repaired and holds 1% of its rows."""

    def __init__(self, key_count: int) -> None:
        self.members = Members(key_count)
        self.dimension = Dimension(self.members)
        self.fact = Fact(self.dimension, option="hold")
        self.year, self.late_rows = self.members.define_year(), self.members.define_changes(MONTH_AGO)
        self.sales = define_sales(key_count * 4, [Members(key_count * 101 // 100)])
        fact_load = Step("hindsight", self.fact, (self.sales,))
        year_load, late_load = (Step("hindsight", self.dimension, (table,)) for table in [self.year, self.late_rows])
        self.setup = (year_load, fact_load, late_load, fact_load)

    def list_queries(self) -> dict[str, Query]:
        columns, dimensions = self.members.columns, {"dim_0": self.members}
        revision_columns, july = [*columns, "revision_key"], render_midnight(182)
        as_of = f"select * from {DIMENSION} where valid_from <= {july} and {july} < valid_to"
        deliveries = f"select * from {self.year.relation} union all select * from {self.late_rows.relation}"
        ranked = f"select *, row_number() over (partition by id_0 order by sale_id desc) as recency from {FACT}"
        revisions = f"select * from {DIMENSION} where revision_key <> -1"
        months = f"select {render_midnight(0)} + n * interval '1' month as period_start from {render_series(12)}"
        return {
            "current": Query("current(ref('dim_0'))", revision_columns, f"select * from {DIMENSION} where is_current"),
            "as-of": Query("as_of(ref('dim_0'), '2024-07-01')", revision_columns, as_of),
            "known-at": Query("as_of(ref('dim_0'), '2024-07-01', known_at='2999-01-01')", revision_columns, as_of),
            "history": Query("history(ref('dim_0'))", columns, deliveries),
            "loads": Query("loads(ref('dim_0'))", ["load_number"]),
            "unresolved": Query("unresolved(ref('fct'))", ["reason", "row_count"]),
            "held": Query(
                "held(ref('fct'))",
                ["sale_id"],
                f"select * from {self.sales.relation} where id_0 >= {self.members.count}",
            ),
            "repairs": Query("repairs(ref('fct'))", ["old_key", "new_key", "row_count"]),
            "reprocess": Query(
                f"reprocess(ref('fct'), {build_lookups(dimensions)!r})",
                ["sale_id", "cast(dim_0_key as bigint)"],
                render_range_join(f"select sale_id, id_0, sold_at, amount, loaded_at from {FACT}", dimensions),
            ),
            "latest": Query(
                "latest(ref('fct'), 'id_0', 'sale_id')",
                ["sale_id"],
                f"select * from ({ranked}) as ranked where recency = 1",
            ),
            "with-unknown": Query("with_unknown(ref('fct'), 'sale_id')", ["sale_id"]),
            "changes-from": Query(
                "changes_from(ref('dim_0'), 'id')",
                [*columns, "cast(effective_at as timestamp)"],
                f"select {', '.join(columns)}, valid_from as effective_at from ({revisions}) as revisions",
            ),
            "expand-periods": Query(
                "expand_periods(ref('dim_0'), 'month', '2024-01-01', '2024-12-31')",
                ["cast(period_start as date)", "revision_key"],
                f"select * from ({months}) as months inner join ({revisions}) as revisions"
                " on valid_from < period_start + interval '1' month and period_start + interval '1' month <= valid_to",
            ),
        }

    def plan_tests(self) -> dict[str, dict[str, Plan]]:
        tests: dict[str, tuple[str, dict[str, object]]] = {
            "valid_timeline": ("dim_0", {}),
            "matches_history": ("dim_0", {}),
            "no_conflicting_ties": ("dim_0", {}),
            "keys_are_right": ("fct", {}),
            "unknown_share": ("fct", {"at_most": 0.05}),
        }
        plans = {}
        for name, (model, arguments) in tests.items():
            properties = {"models": [{"name": model, "data_tests": [{f"hindsight.{name}": {"arguments": arguments}}]}]}
            files = {"models/tests.yml": json.dumps(properties)}
            step = Step("hindsight", Invocation(["test", "--select", model], files, base=self.fact))
            plans[name] = {"hindsight": plan_steps(*self.setup, step)}
        return plans

    def plan_operations(self) -> dict[str, dict[str, Plan]]:
        outputs = (define_revisions_output("dim_0", self.members.columns, Hindsight.layout),)
        mapping = f"select distinct id as old_id, id + {self.members.count * 2} as new_id from {self.year.relation}"
        files = {"models/mapping.sql": render_table(mapping)}

        def build_step(*arguments: str) -> Step:
            return Step("hindsight", Invocation(list(arguments), files, outputs, self.fact))

        def build_operation(name: str, **arguments: object) -> Step:
            return build_step("run-operation", f"hindsight.{name}", "--args", json.dumps(arguments))

        backup_schema = f"{SCHEMA}_backups_{self.members.count}"
        backup = build_operation("backup", model="dim_0", to=backup_schema, confirm=True)
        dry_run = build_step("run", "--select", "dim_0", "--vars", "{hindsight_dry_run: true}")
        steps = {
            "status": [build_operation("status")],
            "explain": [build_operation("explain", model="dim_0", key="1")],
            "explain-fact": [build_operation("explain", model="fct", key="1")],
            "dry-run": [replace(dry_run, tables=(self.members.define_late_rows(),))],
            "backup": [backup],
            "restore": [backup, build_operation("restore", model="dim_0", confirm=True, **{"from": backup_schema})],
            "rollback": [build_operation("rollback", model="dim_0", to_load=1, confirm=True)],
            "erase": [build_operation("erase", model="dim_0", key="1", columns=["name"], confirm=True)],
            "rekey": [
                build_step("run", "--select", "mapping"),
                build_operation("rekey", model="dim_0", mapping="mapping", confirm=True),
            ],
        }
        return {name: {"hindsight": plan_steps(*self.setup, *own_steps)} for name, own_steps in steps.items()}


def build_get_changes_workload(members: Members) -> Workload:
    """Runs after the load that `by-time` times, in which only prices change."""
    load = plan_whole_table(members)["hindsight"]
    old_rows, new_rows = members.define_initial_rows(), members.define_next_day()
    query = Query(
        "get_changes(ref('dim_0'))",
        ["id", "cast(valid_from as timestamp)", "change_type", "column_name", "old_value", "new_value"],
        "select new_rows.id, new_rows.updated_at as valid_from, 'update' as change_type, 'price' as column_name,"
        " cast(old_rows.price as varchar) as old_value, cast(new_rows.price as varchar) as new_value"
        f" from {new_rows.relation} as new_rows inner join {old_rows.relation} as old_rows"
        " on old_rows.id = new_rows.id and old_rows.price <> new_rows.price",
    )
    plans = plan_query(load.setup + load.timed, Dimension(members), query)
    return Workload(f"`get_changes`, 1% of {members.count:,} keys changed", plans, (MaxTimeRatio(1, "by-time"),))


def build_workloads(sizes: Sizes) -> dict[str, Workload]:
    star = LoadedStar(sizes.million)
    size = f"{sizes.million:,} keys and {sizes.million * 4:,} facts"
    workloads = {"get-changes": build_get_changes_workload(Members(sizes.key_count))}
    for name, query in star.list_queries().items():
        workloads[name] = Workload(f"Query, {size}", plan_query(star.setup, star.fact, query))
    workloads |= {name.replace("_", "-"): Workload(f"Test, {size}", plans) for name, plans in star.plan_tests().items()}
    return workloads | {name: Workload(f"Operation, {size}", plans) for name, plans in star.plan_operations().items()}
