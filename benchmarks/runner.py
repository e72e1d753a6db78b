"""Run a workload: the tools take turns, each from its restored starting state."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks import measure
from benchmarks.checksums import compute_checksums
from benchmarks.jobs import Plan, Workload
from benchmarks.measure import Timing
from benchmarks.report import print_progress
from benchmarks.results import Result, load_result
from benchmarks.settings import BenchmarkError, digest
from benchmarks.states import States
from benchmarks.tool import Tool
from benchmarks.warehouses import Warehouse


class Runner:
    def __init__(self, warehouse: Warehouse, tools: Mapping[str, Tool], states: States) -> None:
        self.warehouse, self.tools, self.states = warehouse, tools, states
        self.settings = warehouse.settings

    def run(self, name: str, workload: Workload) -> tuple[dict[str, Result], list[str]]:
        """The result of each tool, and the tools that failed."""
        plans = workload.plans
        paths = {tool: self._get_result_path(tool, plan) for tool, plan in plans.items()}
        reused = [tool for tool in plans if self.settings.reuse and tool != "hindsight" and paths[tool].exists()]
        results = {tool: load_result(paths[tool]) for tool in reused}
        timings: dict[str, list[Timing]] = {tool: [] for tool in plans if tool not in reused}
        for table in {t for tool in timings for step in plans[tool].setup + plans[tool].timed for t in step.tables}:
            self.warehouse.generate(table)

        for repeat in range(1, self.settings.repeats + 1):
            for tool in list(timings):
                try:
                    timings[tool].append(self._time_plan(name, self.tools[tool], plans[tool]))
                except BenchmarkError as error:
                    print_progress(f"{name}, {tool} failed:\n{error}")
                    del timings[tool]
                    continue
                print_progress(f"{name}, {tool}, run {repeat}: {timings[tool][-1].node:.2f} s")
                if repeat == self.settings.repeats:
                    results[tool] = self._build_result(workload, self.tools[tool], timings[tool])
                    results[tool].save(paths[tool])
        return {tool: results[tool] for tool in plans if tool in results}, [t for t in plans if t not in results]

    def _get_result_path(self, tool: str, plan: Plan) -> Path:
        return self.settings.folder / "results" / f"{tool}-{digest([plan, self.settings.memory_limit])}.json"

    def _time_plan(self, name: str, tool: Tool, plan: Plan) -> Timing:
        self.states.enter(plan.setup)
        timings, logs = [], []
        for position, step in enumerate(plan.timed, len(plan.setup)):
            timings.append(tool.run(step, position))
            logs.append((tool.create_directory(step.model) / tool.log).read_text())
        if self.settings.keep:
            self.settings.logs.mkdir(exist_ok=True)
            (self.settings.logs / f"{name}.{tool.name}.log").write_text("".join(logs))
        self.states.offer(plan.setup + plan.timed)
        return measure.sum_timings(timings)

    def _build_result(self, workload: Workload, tool: Tool, timings: list[Timing]) -> Result:
        model, note = workload.plans[tool.name].timed[-1].model, ""
        if workload.counts_history and tool.name == "hindsight":
            ((row_count,),) = self.warehouse.execute(f"select count(*) from {tool.get_relation('dim_0')}__history")
            note = f"{row_count:,} history rows"
        return Result(measure.compute_median(timings), compute_checksums(tool, model), note)
