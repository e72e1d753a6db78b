"""The Markdown report, on standard output. Progress goes to standard error."""

import os
import platform
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmarks.jobs import MaxOverhead, MaxTimeRatio, MinSpeedup, Target, Workload
from benchmarks.results import Result, list_differences
from benchmarks.settings import ENGINE
from benchmarks.tool import Tool
from benchmarks.warehouses import Warehouse

HEADINGS = ["Workload", "Tool", "Node", "Process", "Peak memory", "Speed against fastest peer", "Target", "Notes"]


def print_progress(message: str) -> None:
    print(f"  {message}", file=sys.stderr, flush=True)


def print_heading(warehouse: Warehouse, tools: Iterable[Tool]) -> None:
    settings = warehouse.settings
    limit = f", memory limit {settings.memory_limit}" if settings.memory_limit else ""
    print(f"- {_describe_hardware()}, Python {platform.python_version()}")
    print(f"- Engine: {ENGINE} ({warehouse.version()}){limit}; scale {settings.scale:g}; median of {settings.repeats}")
    for tool in tools:
        print(f"- {tool.name}: {tool.get_version()}")
    print()
    _print_row(HEADINGS)
    _print_row(["---", "---", "--:", "--:", "--:", "--:", "---", "---"])


def print_workload(
    name: str, workload: Workload, results: dict[str, Result], failed: list[str], earlier_seconds: Mapping[str, float]
) -> None:
    """`earlier_seconds` has hindsight's node time for each workload that has run."""
    label = f"{workload.title} (`{name}`)"
    for tool, result in results.items():
        timing, speed, target, notes = result.timing, "", "", [result.note]
        if tool == "hindsight":
            speed, seconds = _format_speed(workload, results), _get_seconds(workload, results)
            target = "; ".join(
                filter(None, (_format_target(each, seconds, earlier_seconds) for each in workload.targets))
            )
            notes.append(_format_agreement(results))
        # A server's memory is not that of the dbt process.
        peak = f"{timing.peak / 1e6:,.0f} MB" if ENGINE == "duckdb" else ""
        times = [f"{timing.node:.2f} s", f"{timing.process:.1f} s"]
        _print_row([label, tool, *times, peak, speed, target, "; ".join(filter(None, notes))])
        label = ""
    for tool in failed:
        _print_row([label, tool, "", "", "", "", "", "**failed**"])
        label = ""


def _format_speed(workload: Workload, results: dict[str, Result]) -> str:
    seconds = _get_seconds(workload, results)
    own_seconds = seconds.pop("hindsight")
    if not seconds:
        return ""
    return f"{min(seconds.values()) / own_seconds:.2f}x" + (" (process)" if workload.compares_processes else "")


def _format_target(target: Target, seconds: dict[str, float], earlier_seconds: Mapping[str, float]) -> str:
    """The measured value, the target and whether it is met, or "" if the figure to compare with is missing."""
    own_seconds = seconds["hindsight"]
    peer_seconds = {tool: value for tool, value in seconds.items() if tool != "hindsight"}
    match target:
        case MinSpeedup(ratio, peer) if peer in peer_seconds or (peer is None and peer_seconds):
            speedup = (peer_seconds[peer] if peer else min(peer_seconds.values())) / own_seconds
            text, is_met = f"{speedup:.2f}x {peer or 'the fastest peer'}, at least {ratio:.3g}", speedup >= ratio
        case MaxOverhead(limit) if peer_seconds:
            overhead = own_seconds - min(peer_seconds.values())
            text, is_met = f"{overhead:+.2f} s, under +{limit:g}", overhead < limit
        case MaxTimeRatio(limit, name) if name in earlier_seconds:
            ratio = own_seconds / earlier_seconds[name]
            text, is_met = f"{ratio:.2f}x the time of `{name}`, at most {limit:g}", ratio <= limit
        case _:
            return ""
    return f"{text}: {'met' if is_met else '**missed**'}"


def _get_seconds(workload: Workload, results: dict[str, Result]) -> dict[str, float]:
    timings = {tool: result.timing for tool, result in results.items()}
    return {tool: timing.process if workload.compares_processes else timing.node for tool, timing in timings.items()}


def _format_agreement(results: dict[str, Result]) -> str:
    checksums = results["hindsight"].checksums
    if not checksums:
        return ""
    if list_differences(results):
        return "**outputs differ**"
    row_count, _ = next(iter(checksums.values()))
    return f"{row_count:,} rows, {'equal' if len(results) > 1 else 'not compared'}"


def _print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _describe_hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"
