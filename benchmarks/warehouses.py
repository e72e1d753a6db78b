"""Each engine's way to hold the source tables, and to save and restore the schema that the tools write."""

import os
import runpy
import shutil
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from benchmarks.data import Table
from benchmarks.settings import ROOT, SCHEMA, SOURCES, TARGET, BenchmarkError, Settings

TEST_ENGINES = ROOT / "integration_tests" / "harness" / "engines.py"
Rows = list[tuple[Any, ...]]


class Warehouse(ABC):
    adapter: str
    checksum: str
    node_config: ClassVar[dict[str, str]] = {}

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.environment: dict[str, str] = {}
        settings.folder.mkdir(parents=True, exist_ok=True)
        self.engine = runpy.run_path(str(TEST_ENGINES))["connect"](settings.folder)

    def profile(self) -> dict[str, Any]:
        return {**self.engine.profile(), "schema": SCHEMA, "threads": 1}

    def execute(self, sql: str) -> Rows:
        return list(self.engine.execute(sql))

    def version(self) -> str:
        return str(self.execute("select version()")[0][0]).split(" on ")[0]

    @abstractmethod
    def generate(self, table: Table) -> None:
        """Creates a source table unless it exists."""

    @abstractmethod
    def states(self) -> list[str]: ...

    @abstractmethod
    def save(self, state: str) -> None: ...

    @abstractmethod
    def forget(self, state: str) -> None: ...

    @abstractmethod
    def restore(self, state: str | None) -> None:
        """Replaces what the tools wrote with a saved state, or with nothing."""


class DuckDB(Warehouse):
    """A state is a copy of the database file. The sources are in a second file, attached read-only."""

    adapter = "dbt-duckdb"
    checksum = "sum(hash({}))"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.path = Path(self.engine.path)
        self.sources = settings.folder / f"{SOURCES}.duckdb"

    def profile(self) -> dict[str, Any]:
        limit = self.settings.memory_limit
        return {
            **super().profile(),
            "attach": [{"path": str(self.sources), "read_only": True}],
            "settings": {"memory_limit": limit} if limit else {},
        }

    def generate(self, table: Table) -> None:
        self.execute(f"attach '{self.sources}'; create table if not exists {SOURCES}.{table.name} as {table.sql}")

    def states(self) -> list[str]:
        return [path.stem for path in self.settings.folder.glob("*.state")]

    def save(self, state: str) -> None:
        self.execute("checkpoint")
        self._copy(self.path, self._file(state))

    def forget(self, state: str) -> None:
        self._file(state).unlink()

    def restore(self, state: str | None) -> None:
        self.path.unlink(missing_ok=True)
        Path(f"{self.path}.wal").unlink(missing_ok=True)
        if state:
            self._copy(self._file(state), self.path)

    def _file(self, state: str) -> Path:
        return self.settings.folder / f"{state}.state"

    @staticmethod
    def _copy(source: Path, target: Path) -> None:
        """Flushes the copy, or the first commit of a timed run would pay for that."""
        partial = shutil.copyfile(source, target.with_suffix(".partial"))
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.rename(target)


class Dbt2DuckDB(DuckDB):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # dbt 2 ignores the profile's `threads`, and the times of nodes that overlap cannot be added up.
        self.environment = {"DBT_NO_PARALLEL": "true"}

    def version(self) -> str:
        """This process has another DuckDB than dbt 2, which loads its own as a driver."""
        return "dbt 2's driver"


class Server(Warehouse):
    """A state is a schema of copied tables. A table in the sources' schema marks it as complete."""

    def generate(self, table: Table) -> None:
        self.execute(f"create schema if not exists {SOURCES}")
        if table.name not in self._tables(SOURCES):
            self.engine.create_table(f"{SOURCES}.{table.name}", table.sql)
            self._tune_source(table)

    def states(self) -> list[str]:
        return [name.removeprefix("saved_") for name in self._tables(SOURCES) if name.startswith("saved_")]

    def save(self, state: str) -> None:
        self._copy_schema(SCHEMA, f"{SCHEMA}_{state}")
        self.engine.create_table(f"{SOURCES}.saved_{state}", "select 1 as marker")

    def forget(self, state: str) -> None:
        self.execute(f"drop table {SOURCES}.saved_{state}")
        self._drop_schema(f"{SCHEMA}_{state}")

    def restore(self, state: str | None) -> None:
        self._copy_schema(state and f"{SCHEMA}_{state}", SCHEMA)
        os.sync()  # Or the timed run would wait for the copy to reach the disk.

    def _tables(self, schema: str) -> list[str]:
        return list(self.engine.list_tables(schema))

    def _drop_schema(self, schema: str) -> None:
        self.execute(f"drop schema if exists {schema} cascade")

    def _copy_schema(self, source: str | None, target: str) -> None:
        self._drop_schema(target)
        self.execute(f"create schema {target}")
        if source:
            for table in self._tables(source):
                self._copy_table(table, source, target)

    def _copy_table(self, table: str, source: str, target: str) -> None:
        self.execute(f"create table {target}.{table} as select * from {source}.{table}")

    def _tune_source(self, table: Table) -> None:
        pass


class Postgres(Server):
    adapter = "dbt-postgres"
    checksum = "sum(hashtextextended(cast(row({}) as text), 0))"

    def _copy_table(self, table: str, source: str, target: str) -> None:
        """Keeps the order of the rows and the indexes, and leaves nothing for autovacuum to do during a timed run."""
        self.execute(
            f"create table {target}.{table} (like {source}.{table}); set synchronize_seqscans = off; "
            f"insert into {target}.{table} select * from {source}.{table}"
        )
        indexes = f"select indexdef from pg_indexes where schemaname = '{source}' and tablename = '{table}'"
        for (definition,) in self.execute(indexes):
            self.execute(definition.replace(f" ON {source}.", f" ON {target}."))
        self.execute(f"vacuum analyze {target}.{table}")

    def _tune_source(self, table: Table) -> None:
        if table.filtered_by:
            self.execute(f"create index on {SOURCES}.{table.name} ({table.filtered_by})")
        self.execute(f"vacuum analyze {SOURCES}.{table.name}")


class Trino(Server):
    adapter = "dbt-trino"
    checksum = "to_hex(checksum(row({})))"


class Spark(Server):
    """One Spark in this process. Each dbt process reaches it through Spark Connect, and so finds it warm."""

    adapter = "dbt-spark"
    checksum = "sum(cast(xxhash64({}) as decimal(38)))"
    node_config: ClassVar[dict[str, str]] = {"+file_format": "delta"}

    def __init__(self, settings: Settings) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address, port = probe.getsockname()
        options = {
            "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
            "spark.connect.grpc.binding.address": address,
            "spark.connect.grpc.binding.port": port,
        }
        import_module("pyspark.sql").SparkSession.builder.config(map=options).getOrCreate()
        super().__init__(settings)
        self.execute(f"create schema if not exists {SOURCES}")
        self.environment = {"SPARK_REMOTE": f"sc://{address}:{port}"}

    def _copy_table(self, table: str, source: str, target: str) -> None:
        """Keeps the table's properties."""
        self.execute(f"create table {target}.{table} like {source}.{table}")
        self.execute(f"insert into {target}.{table} select * from {source}.{table}")


def connect(settings: Settings) -> Warehouse:
    engines: dict[str, Callable[[Settings], Warehouse]] = {
        "dbt2": Dbt2DuckDB,
        "duckdb": DuckDB,
        "postgres": Postgres,
        "spark": Spark,
        "trino": Trino,
    }
    if TARGET not in engines:
        raise BenchmarkError(f"The benchmark runs on {', '.join(engines)}, and HINDSIGHT_ENGINE is {TARGET}.")
    return engines[TARGET](settings)
