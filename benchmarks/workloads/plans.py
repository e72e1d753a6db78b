"""Sizes, plans and targets that the groups of workloads share."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.data import Members, Table, define_sales
from benchmarks.jobs import Dimension, Fact, MinSpeedup, Plan, Step, Target
from benchmarks.settings import ENGINE

DBT_TOOLS = ["hindsight", "snapshot"]
ALL_TOOLS = [*DBT_TOOLS, "sqlmesh", "dlt"]
SMOKE_TEST_SCALE = 0.01


class Sizes:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.key_count = self.scale_rows(5_000_000 if ENGINE == "duckdb" else 1_000_000)
        self.fact_count = self.key_count * 4
        self.million = self.scale_rows(1_000_000)

    def scale_rows(self, row_count: int) -> int:
        return max(500, round(row_count * self.scale))

    def scale_runs(self, run_count: int) -> int:
        """A run of dbt takes seconds however small its data, so a smoke test makes few."""
        return run_count if self.scale >= SMOKE_TEST_SCALE else 3


def require_speedup(duckdb: float, postgres: float | None = None, peer: str | None = None) -> tuple[Target, ...]:
    """The current engine's target, if it has one."""
    ratio = {"duckdb": duckdb, "postgres": postgres}.get(ENGINE)
    return (MinSpeedup(ratio, peer),) if ratio else ()


def plan_steps(*steps: Step) -> Plan:
    """The last step is timed."""
    return Plan(steps[:-1], steps[-1:])


def plan_loads(model: Dimension, *tables: Table, tools: Sequence[str] = ALL_TOOLS) -> dict[str, Plan]:
    """Each table is a load, and the last is timed."""
    return {tool: plan_steps(*(Step(tool, model, (table,)) for table in tables)) for tool in tools}


def plan_whole_table(members: Members) -> dict[str, Plan]:
    return plan_loads(Dimension(members), members.define_initial_rows(), members.define_next_day())


class Star:
    """A year of facts and their dimensions. The rebuild starts from the same state as hindsight."""

    def __init__(self, fact_count: int, members: Members, lookup_count: int = 1, hot_revisions: int = 0) -> None:
        self.members, self.year = members, members.define_year(hot_revisions)
        self.fact = Fact(Dimension(members, copies=lookup_count), has_hot_key=hot_revisions > 0)
        self.sales = define_sales(fact_count, [members] * lookup_count, self.fact.has_hot_key)
        self.dimension_load = Step("hindsight", self.fact.dimension, (self.year,))
        self.fact_load = Step("hindsight", self.fact, (self.sales,))

    def plan_first_load(self) -> dict[str, Plan]:
        return self._plan_fact_load(self.dimension_load)

    def plan_idle_run(self) -> dict[str, Plan]:
        return self._plan_fact_load(self.dimension_load, self.fact_load)

    def plan_repair(self, day: int) -> dict[str, Plan]:
        late_load = replace(self.dimension_load, tables=(self.members.define_changes(day),))
        return self._plan_fact_load(self.dimension_load, self.fact_load, late_load)

    def _plan_fact_load(self, *setup: Step) -> dict[str, Plan]:
        """A hot key needs an ASOF join, which only DuckDB has."""
        tools = ["hindsight"] if self.fact.has_hot_key and ENGINE != "duckdb" else ["hindsight", "rebuild"]
        return {tool: plan_steps(*setup, replace(self.fact_load, tool=tool)) for tool in tools}
