"""Usage: load_with_sqlmesh.py JOB. Loads an SCD type 2 model, and writes its evaluation time to `seconds`."""

# mypy: disable-error-code="import-not-found"
import json
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import duckdb
from sqlmesh import Context
from sqlmesh.core.config import Config, DuckDBConnectionConfig, GatewayConfig, ModelDefaultsConfig
from sqlmesh.core.config.connection import DuckDBAttachOptions
from sqlmesh.core.snapshot import SnapshotEvaluator

START = date(2024, 1, 1)


def write_model(job: dict[str, Any]) -> None:
    """The model reads a view, so that a new delivery is no change to the model."""
    view = f"{job['schema']}.delivered"
    with duckdb.connect(job["database"]) as connection:
        connection.execute(f"attach '{job['sources']}' (read_only); create schema if not exists {job['schema']}")
        connection.execute(f"create or replace view {view} as {job['select']}")
        described = connection.execute(f"describe {view}").fetchall()
    key = f"unique_key ({', '.join(job['key'])})"
    if job["is_sample"]:
        kind = f"SCD_TYPE_2_BY_COLUMN ({key}, columns [{', '.join(job['attributes'])}], invalidate_hard_deletes true)"
    else:
        kind = f"SCD_TYPE_2_BY_TIME ({key}, updated_at_as_valid_from true)"
    columns = ", ".join(f"{name}::{type_name} as {name}" for name, type_name, *_ in described)
    Path("models").mkdir(exist_ok=True)
    Path("models/dimension.sql").write_text(
        f"MODEL (name {job['schema']}.{job['table']}, kind {kind});\nselect {columns} from {view}"
    )


def main(job: dict[str, Any]) -> None:
    write_model(job)
    catalogs = {
        Path(job["database"]).stem: job["database"],
        Path(job["sources"]).stem: DuckDBAttachOptions(type="duckdb", path=job["sources"], read_only=True),
    }
    config = Config(
        gateways=GatewayConfig(connection=DuckDBConnectionConfig(catalogs=catalogs, connector_config=job["config"])),
        model_defaults=ModelDefaultsConfig(dialect="duckdb", start=str(START)),
        disable_anonymized_analytics=True,
    )
    context = Context(paths=".", config=config)
    evaluate, seconds = SnapshotEvaluator.evaluate, []

    def timed(*arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        result = evaluate(*arguments, **options)
        seconds.append(time.perf_counter() - start)
        return result

    SnapshotEvaluator.evaluate = timed
    # Each load is a day later, so that exactly one interval is due.
    now = f"{START + timedelta(job['position'] + 1)} 12:00:00"
    if job["position"]:
        context.run(execution_time=now, skip_janitor=True)
    else:
        context.plan(execution_time=now, auto_apply=True, no_prompts=True)
    context.close()
    (only,) = seconds
    Path("seconds").write_text(str(only))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
