"""Time hindsight beside its peers, on the engine that HINDSIGHT_ENGINE names (DuckDB by default)."""

import argparse
import sys
from dataclasses import fields, replace

from benchmarks import report, warehouses, workloads
from benchmarks.dbt_tools import Baseline, Hindsight, Incremental, Rebuild, Snapshot
from benchmarks.jobs import MaxTimeRatio, Workload
from benchmarks.other_tools import Dlt, SQLMesh
from benchmarks.results import list_differences
from benchmarks.runner import Runner
from benchmarks.settings import ENGINE, BenchmarkError, Settings
from benchmarks.states import States
from benchmarks.tool import Tool

DBT_TOOLS: list[type[Tool]] = [Hindsight, Snapshot, Rebuild, Incremental, Baseline]
OTHER_TOOLS: list[type[Tool]] = [SQLMesh, Dlt]
TOOLS = {tool.name: tool for tool in DBT_TOOLS + OTHER_TOOLS}


def parse_arguments() -> argparse.Namespace:
    groups = workloads.build_groups(1)
    listing = "\n".join(f"{group}: {' '.join(names)}" for group, names in groups.items() if group != "all")
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("workloads", nargs="*", default=["core"], help="workloads, groups or `all` (default: core)")
    add("--scale", type=float, default=1.0, help="multiplies the number of keys and facts")
    add("--repeats", type=int, default=3, help="runs to take the median of (default: 3)")
    add("--tools", help=f"some of {','.join(TOOLS)}, or `all`; the last two are installed when named")
    add("--memory-limit", help="DuckDB's memory_limit, such as 2GB")
    add("--timeout", type=float, default=1800, help="seconds after which a timed run fails (default: 1800)")
    add("--keep", action="store_true", help="keep each tool's last log, and the last tables written")
    add("--reuse", action="store_true", help="for tuning: use peers' last figures, and states that older macros built")
    arguments = parser.parse_args()

    named = list(TOOLS) if arguments.tools == "all" else arguments.tools and arguments.tools.split(",")
    default = [tool.name for tool in DBT_TOOLS]
    arguments.tools = named or default
    if unknown := {*arguments.workloads} - {*groups, *groups["all"]} | {*arguments.tools} - {*TOOLS}:
        parser.error(f"unknown workload or tool: {', '.join(sorted(unknown))}. See --help.")
    if ENGINE != "duckdb" and (arguments.memory_limit or {*arguments.tools} - {*default}):
        parser.error("--memory-limit, sqlmesh and dlt are for DuckDB only.")
    if arguments.scale <= 0 or arguments.repeats < 1:
        parser.error("--scale and --repeats must be positive.")
    return arguments


def select_workloads(names: list[str], tools: list[str], scale: float) -> dict[str, Workload]:
    """The named workloads and groups, each after the workloads that its targets refer to."""
    groups, selected = workloads.build_groups(scale), {}
    for member in (member for name in names for member in groups.get(name, [name])):
        targets = groups["all"][member].targets
        for name in [*(target.workload for target in targets if isinstance(target, MaxTimeRatio)), member]:
            workload = groups["all"][name]
            if plans := {tool: plan for tool, plan in workload.plans.items() if tool in tools}:
                selected[name] = replace(workload, plans=plans)
    return selected


def main() -> int:
    arguments = parse_arguments()
    settings = Settings(**{field.name: getattr(arguments, field.name) for field in fields(Settings)})
    selected = select_workloads(arguments.workloads, arguments.tools, settings.scale)
    plans = [plan for workload in selected.values() for plan in workload.plans.values()]
    used = {step.tool for plan in plans for step in plan.setup + plan.timed}
    warehouse = warehouses.connect(settings)
    warehouse.restore(None)
    tools = {name: tool(warehouse) for name, tool in TOOLS.items() if name in used}
    runner = Runner(warehouse, tools, States(warehouse, tools, plans))

    report.print_heading(warehouse, tools.values())
    is_successful = True
    node_seconds: dict[str, float] = {}
    for name, workload in selected.items():
        results, failed = runner.run(name, workload)
        report.print_workload(name, workload, results, failed, node_seconds)
        if "hindsight" in results:
            node_seconds[name] = results["hindsight"].timing.node
        for difference in list_differences(results):
            report.print_progress(f"{name}: the outputs differ in {difference}")
        is_successful = is_successful and not failed and not list_differences(results)
    if settings.keep:
        report.print_progress(f"the logs are in {settings.logs}")
    else:
        warehouse.restore(None)
    return 0 if is_successful else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
