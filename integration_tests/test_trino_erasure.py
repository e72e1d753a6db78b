"""The maintenance in docs/engines.md removes an erased value from every file of an Iceberg table."""

import os
import zlib
from contextlib import closing, suppress
from pathlib import Path

import pytest
from harness.engines import IS_OWN_PROFILE, open_adapter_connection
from harness.scenarios import COLOURS, FEED, JAN

pytestmark = [
    pytest.mark.engines("trino"),
    pytest.mark.smoke,
    pytest.mark.skipif(IS_OWN_PROFILE, reason="reads the warehouse's files"),
]

ERASED_VALUE = "vermilion"


def read_content(path):
    """Returns a file's content as bytes. An Avro manifest's blocks are deflated, and may start at any offset."""
    if path.suffix == ".parquet":
        import duckdb

        return repr(duckdb.connect().read_parquet(str(path)).fetchall()).encode()
    blocks = [content := path.read_bytes()]
    for offset in range(len(content) if path.suffix == ".avro" else 0):
        with suppress(zlib.error):
            blocks.append(zlib.decompressobj(wbits=-15).decompress(content[offset:]))
    return b"".join(blocks)


def find_files_with_value(project):
    paths = Path(os.environ["HINDSIGHT_WAREHOUSE"], project.schema).rglob("[!.]*")
    return [path.name for path in paths if path.is_file() and ERASED_VALUE.encode() in read_content(path)]


def test_expiring_snapshots_without_retention_removes_an_erased_value(project):
    project.dimension("dim", **FEED)
    project.deliver("dim", COLOURS, [(1, ERASED_VALUE, JAN), (2, "blue", JAN)])
    project.run()
    project.sql("drop table @dim_in")
    project.operation("erase", model="dim", key="1", confirm=True)
    tables = [f"{project.schema}.dim", f"{project.schema}.dim__history"]

    project.sql("create or replace table @dim__history as select * from @dim__history")
    project.deliver("dim", COLOURS, [])
    project.run(flags=["--full-refresh"])
    for table in tables:
        project.sql(f"alter table {table} execute expire_snapshots")
    assert find_files_with_value(project)

    with closing(open_adapter_connection(project.engine.output).handle) as connection:
        for statement in [
            "set session iceberg.expire_snapshots_min_retention = '0s'",
            "set session iceberg.remove_orphan_files_min_retention = '0s'",
            *[f"alter table {table} execute expire_snapshots(retention_threshold => '0s')" for table in tables],
            *[f"alter table {table} execute remove_orphan_files(retention_threshold => '0s')" for table in tables],
        ]:
            connection.cursor().execute(statement).fetchall()
    assert find_files_with_value(project) == []
    assert project.revisions("dim", "id, colour") == [(1, None), (2, "blue")]
