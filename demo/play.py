"""Builds the worked examples day by day on DuckDB, and prints each table before and after rows arrive."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
from dbt.cli.main import dbtRunner
from steps import DAYS, EXAMPLES, DemoStep, Example
from tables import Table, render_table

ROOT = Path(__file__).resolve().parents[1]
WAREHOUSE = ROOT / "examples.duckdb"


def build_day(day: int) -> list[str]:
    """Runs `dbt build` for a day of the scenario and returns its warnings. Exits if a model or a test fails."""
    events: list[Any] = []
    directories = ["--project-dir", str(ROOT), "--profiles-dir", str(ROOT)]
    command = ["build", "--vars", f"{{story_day: {day}}}", "--log-level", "none", "--no-use-colors", *directories]
    result = dbtRunner(callbacks=[events.append]).invoke(command)
    if not result.success:
        errors = [event.info.msg for event in events if event.info.level == "error"]
        sys.exit("\n".join([f"Day {day} failed. The full log is logs/dbt.log.", *errors, str(result.exception or "")]))
    return [event.info.msg for event in events if event.info.level == "warn"]


def fetch_tables(steps: list[DemoStep]) -> dict[DemoStep, Table]:
    with closing(duckdb.connect(WAREHOUSE)) as connection:
        results = {step: connection.sql(step.query) for step in steps}
        return {step: Table(result.columns, result.fetchall()) for step, result in results.items()}


def print_example(example: Example, tables_by_day: dict[int, dict[DemoStep, Table]]) -> None:
    print(f"\n\n{example.title}\n{'=' * len(example.title)}")
    for step in example.steps:
        previous_table = None
        for day, caption in step.captions:
            print(f"\nDay {day}. {caption}\n\n{render_table(tables_by_day[day][step], previous_table)}")
            previous_table = tables_by_day[day][step]


def main() -> None:
    os.chdir(ROOT)
    for file in [WAREHOUSE, WAREHOUSE.with_suffix(".duckdb.wal")]:
        file.unlink(missing_ok=True)
    tables_by_day = {}
    for day in DAYS:
        print(f"Day {day}: dbt build --vars '{{story_day: {day}}}'", flush=True)
        for warning in build_day(day):
            print("  " + warning.replace("\n", "\n  "))
        tables_by_day[day] = fetch_tables([step for example in EXAMPLES for step in example.steps])
    print("\nEvery model built and every test passed. Below, * marks a row that is new or changed.")
    for example in EXAMPLES:
        print_example(example, tables_by_day)
    print(f"\nThe tables are in {WAREHOUSE.name}, and example 3's chart is target/sales_by_region.png.")


if __name__ == "__main__":
    main()
