"""What one run of the benchmark was asked for, and where it keeps its files."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".bench"
SCRIPTS = Path(__file__).parent / "scripts"
TARGET = os.environ.get("HINDSIGHT_ENGINE", "duckdb")
IS_DBT_2 = TARGET == "dbt2"
ENGINE = "duckdb" if IS_DBT_2 else TARGET
SCHEMA = "bench"
SOURCES = "bench_data"


class BenchmarkError(Exception):
    """A tool failed or ran out of time."""


@dataclass(frozen=True)
class Settings:
    scale: float
    repeats: int
    memory_limit: str | None
    timeout: float
    keep: bool
    reuse: bool

    @property
    def folder(self) -> Path:
        return HOME / TARGET / f"scale-{self.scale:g}"

    @property
    def logs(self) -> Path:
        return HOME / TARGET / "logs"


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:10]
