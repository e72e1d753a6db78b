"""The peers outside dbt. Each has an environment of its own, with the same DuckDB as dbt has."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import measure
from benchmarks.jobs import Dimension, Step
from benchmarks.measure import Timing
from benchmarks.report import print_progress
from benchmarks.settings import HOME, SCHEMA, SCRIPTS, BenchmarkError
from benchmarks.tool import Layout, Tool
from benchmarks.warehouses import Warehouse

UV = Path(sys.executable).with_name("uv")
PYTHON = "3.14"  # The newest that both peers run on.


class OtherTool(Tool):
    requirement: str

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        environment = HOME / "envs" / self.name
        self.python = environment / "bin" / "python"
        requirements = [self.requirement, f"duckdb=={version('duckdb')}", "pyarrow"]
        print_progress(f"checking the environment of {self.name}")
        if subprocess.call([UV, "venv", "-q", "--allow-existing", "-p", PYTHON, environment]) or subprocess.call(
            [UV, "pip", "install", "-q", "--compile-bytecode", "-p", self.python, *requirements]
        ):
            raise BenchmarkError(f"Could not install {self.requirement}.")

    def get_version(self) -> str:
        return self.requirement.replace("==", " ")

    def run(self, step: Step, position: int) -> Timing:
        model, profile = step.model, self.warehouse.profile()
        assert isinstance(model, Dimension)
        job = {
            "database": profile["path"],
            "sources": profile["attach"][0]["path"],
            "config": profile["settings"],
            "schema": SCHEMA,
            "table": model.names[0],
            "select": step.select,
            "key": model.members.key,
            "attributes": list(model.members.attributes),
            "is_sample": not model.is_dated,
            "position": position,
        }
        directory = self.create_directory(model)
        command = [str(self.python), str(SCRIPTS / f"load_with_{self.name}.py"), json.dumps(job)]
        process, peak = measure.run_command(command, directory, self.settings.timeout)
        return Timing(float((directory / "seconds").read_text()), process, peak)


class SQLMesh(OtherTool):
    name = "sqlmesh"
    requirement = "sqlmesh==0.236.3"  # The newest that allows DuckDB 2.


class Dlt(OtherTool):
    name = "dlt"
    requirement = "dlt==1.34.0"
    layout = Layout("_dlt_valid_from", "_dlt_valid_to", follows_source_time=False)
