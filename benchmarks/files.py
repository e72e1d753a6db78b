"""Time `read_folder` against pandas on workbooks, against DuckDB on CSV, and against itself on other inputs.

Run it as `.venv/bin/python benchmarks/files.py`. Each measurement is a fresh process, the runs are interleaved, and
their results are checked equal. The data is generated once into `.bench/files/`.
"""

import argparse
import json
import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas  # type: ignore[import-untyped]
import pyarrow as pa  # type: ignore[import-untyped]
import xlsxwriter  # type: ignore[import-untyped]

from dbt_hindsight import read_folder

DATA_DIRECTORY = Path(__file__).resolve().parents[1] / ".bench" / "files"
COLUMNS = {
    "product_number": "text",
    "name": "text",
    "list_price": "decimal(12,2)",
    "quantity": "bigint",
    "reporting_date": "date",
}
TIMESTAMP_COLUMNS = {**COLUMNS, "reporting_date": "timestamp"}
CSV_ROWS_PER_MB = 19_100
WORKBOOK_ROWS = 10_000
TIMESTAMP = "(reporting_date + to_seconds((hash(product_number) % 86400)::integer))"
#: The SQL expressions that replace columns in each style of CSV.
CSV_STYLES = {
    "clean": "name as name",
    "thousands separators": "format('{:,.2f}', list_price) as list_price, format('{:,}', quantity) as quantity",
    "dates as 31/01/2024": "strftime(reporting_date, '%d/%m/%Y') as reporting_date",
    "ISO timestamps": f"{TIMESTAMP} as reporting_date",
    "timestamps as 1/31/2024 1:05:00 PM": f"strftime({TIMESTAMP}, '%-m/%-d/%Y %-I:%M:%S %p') as reporting_date",
    "quoted names": "name || ', zinc' as name",
}


@dataclass(frozen=True)
class Run:
    label: str
    reader: str
    directory: Path


@dataclass(frozen=True)
class Result:
    seconds: float
    cpu_seconds: float
    peak_bytes: float


def generate_products(row_count: int) -> duckdb.DuckDBPyRelation:
    return duckdb.table_function("range", [row_count]).select("""
        'P' || lpad(range::text, 8, '0') as product_number,
        'Product name ' || hash(range) % 99999 as name,
        (hash(range) % 1000000 / 100)::decimal(12, 2) as list_price,
        (hash(range + 1) % 5000)::bigint as quantity,
        date '2020-01-01' + (range % 1500)::integer as reporting_date
    """)


def generate_directory(name: str, write: Callable[[Path], None]) -> Path:
    directory = DATA_DIRECTORY / name
    if not directory.exists():
        partial = directory.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        write(partial)
        partial.rename(directory)
    return directory


def generate_csv(megabytes: int, style: str = "clean") -> Path:
    def write_csv(directory: Path) -> None:
        products = generate_products(megabytes * CSV_ROWS_PER_MB).select(f"* replace ({CSV_STYLES[style]})")
        products.write_csv(str(directory / "products.csv"))

    return generate_directory(f"csv-{megabytes}-{'-'.join(style.split()[:2])}", write_csv)


def generate_workbooks(file_count: int, row_count: int = WORKBOOK_ROWS) -> Path:
    def write_workbooks(directory: Path) -> None:
        """XlsxWriter stores text in a shared table, as Excel does."""
        with xlsxwriter.Workbook(directory / "0.xlsx", {"default_date_format": "yyyy-mm-dd"}) as workbook:
            sheet = workbook.add_worksheet()
            for index, row in enumerate([list(COLUMNS), *generate_products(row_count).fetchall()]):
                sheet.write_row(index, 0, row)
        for number in range(1, file_count):
            shutil.copy(directory / "0.xlsx", directory / f"{number}.xlsx")

    return generate_directory(f"workbooks-{file_count}-{row_count}", write_workbooks)


def read_with_pandas(directory: Path, columns: dict[str, str]) -> pandas.DataFrame:
    text = {name: str for name, type_name in columns.items() if type_name == "text"}
    return pandas.concat(pandas.read_excel(path, engine="openpyxl", dtype=text) for path in sorted(directory.iterdir()))


def read_with_duckdb(directory: Path, columns: dict[str, str]) -> pa.Table:
    return duckdb.read_csv(str(directory / "*.csv"), header=True, auto_detect=False, columns=columns).to_arrow_table()


READERS: dict[str, Callable[[Path, dict[str, str]], object]] = {
    "read_folder": read_folder,
    "pandas": read_with_pandas,
    "duckdb": read_with_duckdb,
}


def get_peak_bytes() -> int:
    """On Linux, ru_maxrss starts at the parent's peak, which generating the data raises."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


def measure_reader(reader: str, directory: Path) -> None:
    columns = TIMESTAMP_COLUMNS if "timestamps" in directory.name else COLUMNS
    start, cpu_start = time.perf_counter(), time.process_time()
    result = READERS[reader](directory, columns)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak_bytes = get_peak_bytes()
    duckdb.register("result", result)
    typed = ", ".join(f"{name}::{type_name}" for name, type_name in columns.items())
    checksum = duckdb.execute(f"select count(*), sum(hash({typed})) from result").fetchall()[0]
    print(json.dumps([[seconds, cpu_seconds, peak_bytes], checksum]))


def compare_runs(title: str, runs: Sequence[Run], repeats: int, *, same_rows: bool = True) -> None:
    """Print each run's medians, and their ratios to the first run's."""
    samples: dict[Run, list[list[float]]] = {run: [] for run in runs}
    checksums = set()
    for _ in range(repeats):
        for run in runs:
            output = subprocess.check_output([sys.executable, __file__, "--measure", run.reader, run.directory])
            sample, checksum = json.loads(output.splitlines()[-1])
            samples[run].append(sample)
            checksums.add(tuple(checksum))
    if len(checksums) != (1 if same_rows else len(runs)):
        sys.exit(f"{title}: the results differ: {checksums}")

    results = [Result(*map(statistics.median, zip(*samples[run], strict=True))) for run in runs]
    baseline = results[0]
    print(f"\n{title}")
    for run, result in zip(runs, results, strict=True):
        print(
            f"  {run.label:<36}{result.seconds:6.2f} s ({result.seconds / baseline.seconds:5.2f}x)"
            f"{result.cpu_seconds:7.2f} s CPU ({result.cpu_seconds / baseline.cpu_seconds:5.2f}x)"
            f"{result.peak_bytes / 1e6:7,.0f} MB peak"
        )


def compare_workbooks(arguments: argparse.Namespace) -> None:
    directory = generate_workbooks(arguments.workbooks)
    runs = [Run("read_folder", "read_folder", directory), Run("pandas with openpyxl", "pandas", directory)]
    compare_runs(f"{arguments.workbooks} workbooks (target: pandas at least 6x)", runs, arguments.repeats)


def compare_csv(arguments: argparse.Namespace) -> None:
    directory = generate_csv(arguments.csv_mb)
    _compare_with_duckdb(f"{arguments.csv_mb} MB of clean CSV (target: at most 1.2x)", directory, arguments.repeats)


def compare_quoted_csv(arguments: argparse.Namespace) -> None:
    directory = generate_csv(arguments.csv_mb // 5, "quoted names")
    _compare_with_duckdb("CSV with a quoted value in every row", directory, arguments.repeats)


def _compare_with_duckdb(title: str, directory: Path, repeats: int) -> None:
    runs = [Run("DuckDB read_csv", "duckdb", directory), Run("read_folder", "read_folder", directory)]
    compare_runs(title, runs, repeats)


def compare_styles(arguments: argparse.Namespace) -> None:
    megabytes = arguments.csv_mb // 5
    styles = list(CSV_STYLES)
    for group in (styles[:3], styles[3:5]):
        runs = [Run(style, "read_folder", generate_csv(megabytes, style)) for style in group]
        compare_runs(f"{megabytes * CSV_ROWS_PER_MB:,} rows of CSV (target: at most 3x)", runs, arguments.repeats)


def compare_sizes(arguments: argparse.Namespace) -> None:
    csv_runs = [
        Run(f"{size} MB", "read_folder", generate_csv(size)) for size in (arguments.csv_mb // 10, arguments.csv_mb)
    ]
    compare_runs("CSV at ten times the size", csv_runs, arguments.repeats, same_rows=False)
    sheet_runs = [Run(f"{rows:,} rows", "read_folder", generate_workbooks(1, rows)) for rows in (20_000, 200_000)]
    compare_runs("One workbook at ten times the size", sheet_runs, arguments.repeats, same_rows=False)


SUITES = {
    "workbooks": compare_workbooks,
    "csv": compare_csv,
    "quoted": compare_quoted_csv,
    "styles": compare_styles,
    "sizes": compare_sizes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", choices=list(SUITES), help="the comparisons to run; by default all")
    parser.add_argument("--workbooks", type=int, default=20, help="number of workbooks")
    parser.add_argument("--csv-mb", type=int, default=1000, help="size of the largest CSV file")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure_reader(arguments.measure[0], Path(arguments.measure[1]))
        return
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, median of {arguments.repeats}")
    for suite in arguments.suites or SUITES:
        SUITES[suite](arguments)


if __name__ == "__main__":
    main()
