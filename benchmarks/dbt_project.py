"""A tool that is a dbt project, run by the dbt command."""

import json
import statistics
import subprocess
import sys
from abc import abstractmethod
from functools import cache
from importlib.metadata import version
from pathlib import Path

from benchmarks import measure
from benchmarks.jobs import Dimension, Fact, Invocation, Model, Parse, Step, Steps
from benchmarks.measure import Timing
from benchmarks.settings import IS_DBT_2, SCRIPTS, BenchmarkError, digest
from benchmarks.tool import Tool

DBT = "dbt" if IS_DBT_2 else str(Path(sys.executable).with_name("dbt"))

# The source is read only when the model runs, so one parse serves every step.
SELECT = "select * from ({{ env_var('BENCH_SELECT') if execute }}) as delivered"


@cache
def get_dbt_version(adapter: str) -> str:
    if IS_DBT_2:
        return subprocess.check_output([DBT, "--version"], text=True).strip()
    return ", ".join(f"{package} {version(package)}" for package in ["dbt-core", adapter])


class DbtProject(Tool):
    command = "run"
    log = "logs/dbt.log"

    @abstractmethod
    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        """The project's nodes, by path."""

    def get_version(self) -> str:
        return get_dbt_version(self.warehouse.adapter)

    def prepare(self, steps: Steps, position: int) -> None:
        if IS_DBT_2:  # It has no Python API to replay the steps through.
            super().prepare(steps, position)
            return
        directory = self._write_project(steps[0].model)
        environments = [self._get_environment(step) for step in steps]
        replay = {"command": self._get_arguments(steps[0].model), "environments": environments}
        (directory / "replay.json").write_text(json.dumps(replay))
        measure.run_command([sys.executable, SCRIPTS / "replay.py", "replay.json"], directory)
        self._get_parse_marker(directory).touch()

    def run(self, step: Step, position: int) -> Timing:
        """The node time of an `Invocation` is the sum of its nodes, and that of a dimension's copies is their mean."""
        directory = self._write_project(step.model)
        if not self._get_parse_marker(directory).exists():
            measure.run_command([DBT, "parse"], directory)
            self._get_parse_marker(directory).touch()
        (directory / self.log).unlink(missing_ok=True)
        command = [DBT, *self._get_arguments(step.model)]
        process, peak = measure.run_command(command, directory, self.settings.timeout, self._get_environment(step))
        if isinstance(step.model, Parse) and IS_DBT_2:  # It writes no perf_info.json.
            node = process
        elif isinstance(step.model, Parse):
            node = json.loads((directory / "target/perf_info.json").read_text())["load_all_elapsed"]
        else:
            results = json.loads((directory / "target/run_results.json").read_text())["results"]
            seconds = [result["execution_time"] for result in results]
            if not seconds:
                raise BenchmarkError(f"`{' '.join(command)}` selected no node.")
            node = sum(seconds) if isinstance(step.model, Invocation) else statistics.mean(seconds)
        return Timing(node, process, peak)

    def _get_arguments(self, model: Model) -> list[str]:
        if isinstance(model, Invocation):
            return model.arguments
        return ["parse", "--no-partial-parse"] if isinstance(model, Parse) else [self.command, "--select", *model.names]

    def _get_environment(self, step: Step) -> dict[str, str]:
        return {"BENCH_SELECT": step.select, **self.warehouse.environment}

    def _get_parse_marker(self, directory: Path) -> Path:
        """A file that exists if dbt's saved parse is of the current project and profile."""
        texts = [path.read_text() for path in sorted([*directory.glob("*.yml"), *directory.glob("[ms]*/*.sql")])]
        marker = directory / f"{digest([self.get_version(), texts])}.parsed"
        for outdated in set(directory.glob("*.parsed")) - {marker}:
            outdated.unlink()
        return marker

    def _render_nodes(self, model: Model) -> dict[str, str]:
        if isinstance(model, Invocation):
            return (self.render_files(model.base) if model.base else {}) | model.files
        return {"models/plain.sql": "select 1 as one"} if isinstance(model, Parse) else self.render_files(model)

    def _write_project(self, model: Model) -> Path:
        directory = self.create_directory(model)
        project = {"name": "bench", "profile": "bench", "flags": {"send_anonymous_usage_stats": False}}
        project |= dict.fromkeys(["models", "snapshots"], self.warehouse.node_config)
        profiles = {"bench": {"target": "bench", "outputs": {"bench": self.warehouse.profile()}}}
        files = {"dbt_project.yml": json.dumps(project), "profiles.yml": json.dumps(profiles)}
        for path, text in (files | self._render_nodes(model)).items():
            (directory / path).parent.mkdir(exist_ok=True)
            (directory / path).write_text(text)
        return directory
