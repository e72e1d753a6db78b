"""What the benchmark needs from a tool."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from benchmarks.jobs import Model, Step, Steps
from benchmarks.measure import Timing
from benchmarks.settings import HOME, SCHEMA, TARGET, digest
from benchmarks.warehouses import Warehouse


@dataclass(frozen=True)
class Layout:
    """How to read a tool's revisions: expressions for their range, with null for an open end, and a filter."""

    valid_from: str = "valid_from"
    valid_to: str = "valid_to"
    where: str = "true"
    follows_source_time: bool = True
    surrogate_key: str = "revision_key"
    imported_key: str = "legacy_key"


class Tool(ABC):
    name: str
    layout = Layout()
    log = "output.log"

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.settings = warehouse.settings

    def create_directory(self, model: Model) -> Path:
        directory = HOME / TARGET / "projects" / f"{self.name}-{digest(model)}"
        directory.mkdir(parents=True, exist_ok=True)
        return directory

    def get_relation(self, name: str) -> str:
        return f"{SCHEMA}.{name}"

    def prepare(self, steps: Steps, position: int) -> None:
        """Runs steps of one model, untimed."""
        for offset, step in enumerate(steps):
            self.run(step, position + offset)

    @abstractmethod
    def run(self, step: Step, position: int) -> Timing:
        """Runs a step that has `position` steps before it."""

    @abstractmethod
    def get_version(self) -> str:
        """Changes whenever a state that the tool built may be out of date."""
