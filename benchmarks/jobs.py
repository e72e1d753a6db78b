"""The records that describe a workload: models, the steps that run them, and targets."""

from dataclasses import dataclass
from typing import Literal

from benchmarks.data import Members, Table

DimensionOption = Literal["full_history", "hard_deletes", "imported_key", "scoped_extracts", "changed_at"]


@dataclass(frozen=True)
class Dimension:
    """A feed has rows dated by `updated_at`; a sample has every key and no date; extracts have every key per date."""

    members: Members
    source: Literal["feed", "sample", "extracts"] = "feed"
    copies: int = 1
    option: DimensionOption | None = None

    @property
    def names(self) -> list[str]:
        return [f"dim_{number}" for number in range(self.copies)]

    @property
    def is_dated(self) -> bool:
        return self.source != "sample"

    @property
    def is_complete(self) -> bool:
        return self.source != "feed"


@dataclass(frozen=True)
class Fact:
    """Looks up each copy of its dimension. `is_deleted` reads that column, and `replace_by` reads `sold_on`."""

    dimension: Dimension
    has_hot_key: bool = False
    option: Literal["is_deleted", "replace_by", "hold"] | None = None

    @property
    def names(self) -> list[str]:
        return ["fct"]


@dataclass(frozen=True)
class Parse:
    """A full parse of a project with one ordinary model."""

    @property
    def names(self) -> list[str]:
        return ["plain"]


@dataclass(frozen=True)
class Output:
    """Rows to checksum: `columns` of the FROM clause `source`. Outputs with the same `name` must be equal."""

    name: str
    columns: list[str]
    source: str


@dataclass(frozen=True)
class Invocation:
    """A dbt command line on a project that has `files`, by path, and the tool's own files for `base`."""

    arguments: list[str]
    files: dict[str, str]
    outputs: tuple[Output, ...] = ()
    base: Dimension | Fact | None = None


Model = Dimension | Fact | Parse | Invocation


@dataclass(frozen=True)
class Step:
    """One run of a tool, in which the model's source returns the rows of `tables` that pass `where`."""

    tool: str
    model: Model
    tables: tuple[Table, ...] = ()
    where: str = "true"

    @property
    def select(self) -> str:
        model = self.model
        columns = ", ".join(model.members.columns) if isinstance(model, Dimension) and not model.is_dated else "*"
        return " union all ".join(f"select {columns} from {table.relation} where {self.where}" for table in self.tables)


Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Plan:
    setup: Steps
    timed: Steps


@dataclass(frozen=True)
class MinSpeedup:
    """hindsight must be `ratio` times as fast as `peer`, by default the fastest one."""

    ratio: float
    peer: str | None = None


@dataclass(frozen=True)
class MaxOverhead:
    """hindsight must add less than `seconds` to the fastest peer's time."""

    seconds: float


@dataclass(frozen=True)
class MaxTimeRatio:
    """hindsight may take `ratio` times its own time on `workload`, which therefore runs first."""

    ratio: float
    workload: str


Target = MinSpeedup | MaxOverhead | MaxTimeRatio


@dataclass(frozen=True)
class Workload:
    title: str
    plans: dict[str, Plan]
    targets: tuple[Target, ...] = ()
    compares_processes: bool = False
    counts_history: bool = False
