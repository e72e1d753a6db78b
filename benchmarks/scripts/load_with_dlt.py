"""Usage: load_with_dlt.py JOB. Merges with the scd2 strategy, and writes the load step's time to `seconds`."""

# mypy: disable-error-code="import-not-found"
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import dlt
import duckdb


def main(job: dict[str, Any], workspace: str) -> None:
    connection = duckdb.connect(job["database"], config=job["config"])
    reader = connection.cursor()
    reader.execute(f"attach '{job['sources']}' (read_only)")
    # dlt hashes no Arrow rows itself: they bring a row version, made here in the untimed extract step.
    rows = reader.execute(f"select *, (hash(*columns(*)) >> 1)::bigint as row_hash from ({job['select']})")
    batches: Any = rows.to_arrow_reader()
    resource = dlt.resource(
        (batch for batch in batches),
        name=job["table"],
        write_disposition={"disposition": "merge", "strategy": "scd2", "row_version_column_name": "row_hash"},
        # With a merge key, the keys that a delivery leaves out stay current.
        merge_key=None if job["is_sample"] else job["key"],
    )
    pipeline = dlt.pipeline(
        "dimension",
        pipelines_dir=workspace,
        destination=dlt.destinations.duckdb(connection),
        dataset_name=job["schema"],
    )
    pipeline.sync_destination()
    pipeline.extract(resource, loader_file_format="parquet")
    pipeline.normalize()
    start = time.perf_counter()
    pipeline.load()
    Path("seconds").write_text(str(time.perf_counter() - start))
    connection.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as folder:
        main(json.loads(sys.argv[1]), folder)
