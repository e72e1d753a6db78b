"""A tool's figures for a workload, and their record on disk."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.checksums import Checksums
from benchmarks.measure import Timing


@dataclass(frozen=True)
class Result:
    timing: Timing
    checksums: Checksums
    note: str = ""

    def save(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(asdict(self)))


def load_result(path: Path) -> Result:
    record = json.loads(path.read_text())
    checksums = {name: (row_count, checksum) for name, (row_count, checksum) in record["checksums"].items()}
    return Result(Timing(**record["timing"]), checksums, "from an earlier run")


def list_differences(results: dict[str, Result]) -> list[str]:
    """The checksums that the tools disagree on."""
    by_output: dict[str, Checksums] = {}
    for tool, result in results.items():
        for output, checksum in result.checksums.items():
            by_output.setdefault(output, {})[tool] = checksum
    return [f"{output}: {by_tool}" for output, by_tool in by_output.items() if len(set(by_tool.values())) > 1]
