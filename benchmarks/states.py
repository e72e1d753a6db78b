"""Starting states: built once by the tools themselves, saved, and shared by every plan that begins the same way."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from benchmarks.jobs import Plan, Steps
from benchmarks.report import print_progress
from benchmarks.settings import digest
from benchmarks.tool import Tool
from benchmarks.warehouses import Warehouse


class States:
    def __init__(self, warehouse: Warehouse, tools: Mapping[str, Tool], plans: Iterable[Plan]) -> None:
        self.warehouse, self.tools = warehouse, tools
        self.setups = [plan.setup for plan in plans]

    def enter(self, steps: Steps) -> None:
        """Leaves the warehouse as `steps` would."""
        runs = [tuple(run) for _, run in groupby(steps, lambda step: (step.tool, step.model))]
        missing: list[Steps] = []
        done = len(steps)
        while done and not self._saved(steps[:done]):
            missing.insert(0, runs.pop())
            done -= len(missing[0])
        self.warehouse.restore(self._saved(steps[:done]))
        for run in missing:
            print_progress(f"building a starting state: {run[0].tool}, {len(run)} load(s)")
            self.tools[run[0].tool].prepare(run, done)
            done += len(run)
            self.offer(steps[:done])

    def offer(self, steps: Steps) -> None:
        """Saves the warehouse, which `steps` have just built, if a plan starts from there."""
        if any(setup[: len(steps)] == steps for setup in self.setups) and not self._saved(steps):
            for outdated in self._versions(steps):
                self.warehouse.forget(outdated)
            self.warehouse.save(self._name(steps))

    def _name(self, steps: Steps) -> str:
        versions = [self.tools[name].get_version() for name in sorted({step.tool for step in steps})]
        return f"{digest(steps)}_{digest(versions)}"

    def _versions(self, steps: Steps) -> list[str]:
        prefix = digest(steps)
        return [state for state in self.warehouse.states() if state.startswith(prefix)]

    def _saved(self, steps: Steps) -> str | None:
        usable = (s for s in self._versions(steps) if self.warehouse.settings.reuse or s == self._name(steps))
        return next(usable, None)
