"""`read_folder`: list the files, read each into grids, parse them, and concatenate the results."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

import pyarrow as pa  # type: ignore[import-untyped]

from dbt_hindsight._columns import NullValues, declare_columns, list_strings
from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.dispatch import check_extension, read_grids
from dbt_hindsight._log import ProgressLog, log_info
from dbt_hindsight._options import AUTO_QUOTE, Options, Patterns
from dbt_hindsight._parsing.table import parse_grid
from dbt_hindsight._sources.file_dates import find_file_date
from dbt_hindsight._sources.location import Location

_CONSTANT_CHUNK_ROWS = 1 << 17


def read_folder(
    location: str | os.PathLike[str],
    columns: Mapping[str, str],
    *,
    sheet: str | Iterable[str] | None = None,
    table: str | None = None,
    aliases: Mapping[str, Iterable[str]] | None = None,
    optional: Iterable[str] | None = None,
    required: Iterable[str] | None = None,
    null_values: NullValues | None = None,
    exclude_rows: Patterns | None = None,
    skip_footer: int = 0,
    detect_totals: bool = True,
    ragged_rows: bool = False,
    file_date: str | None = None,
    dayfirst: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    quote: str | None = AUTO_QUOTE,
    escape: str | None = None,
    storage_options: Mapping[str, object] | None = None,
) -> pa.Table:
    r"""Read CSV, workbook and Parquet files into one Arrow table: the declared columns, then `source_file`.

    Args:
        location: A file, a directory, a glob or an fsspec URL, such as `sharepoint://site/library/folder/*.xlsx`.
        columns: Each column's type, such as `{"code": "text", "price": "decimal(12,2)", "since": "date"}`.
            Headers match ignoring case, spaces and underscores.
        sheet: The sheet to read. By default, the one visible sheet that has the columns. A list or a glob reads
            several, and adds the column `source_sheet`.
        table: A named Excel table to read, instead of a sheet.
        aliases: Other headers of a column, as `{column: [headers]}`.
        optional: Columns that some files lack. They are null for those files.
        required: Columns in which a null is an error.
        null_values: Texts that mean null: a list for all columns, or `{column: [texts]}`. By default `NULL` and
            `\N`, in columns that are not text.
        exclude_rows: `{column: regular expression}`. Rows in which one is found are left out before parsing.
        skip_footer: The number of non-blank rows to leave out at the end of each file or sheet.
        detect_totals: Whether a row with the structure of a total or a note is an error.
        ragged_rows: Whether a CSV row may lack cells or have extra empty ones, and a sheet may have cells beyond
            the last header.
        file_date: A `strptime` pattern to find in each file's path. Adds the column `file_date`.
        dayfirst: Whether 03/04/2020 is 3 April. Needed only where the column is ambiguous.
        decimal: The decimal mark of numbers written as text. Needed only where the file is ambiguous.
        encoding: The encoding of CSV files that have no byte-order mark.
        delimiter: The CSV delimiter. By default whichever of comma, semicolon, tab and `|` yields the header.
        quote: The CSV quote character, or None to read quotes as text. By default `"`, and a quoted value that
            spans what look like whole rows is an error.
        escape: The character that escapes a quote, a delimiter or a line break in CSV, such as a backslash.
        storage_options: Passed to the fsspec file system.

    Raises:
        ReadError: For an invalid argument, no matching file, or anything in a file that cannot be read exactly.
            The message names the file, sheet, row and column, and the fix.
    """
    options = Options(
        columns=declare_columns(columns, aliases or {}, optional or (), required or (), null_values),
        sheets=None if sheet is None else list_strings("sheet", sheet),
        # Excel allows none of the glob characters in a sheet's name.
        adds_source_sheet=bool(re.search(r"[*?[]", sheet)) if isinstance(sheet, str) else sheet is not None,
        table=table,
        file_date=file_date,
        exclude_rows=exclude_rows or {},
        skip_footer=skip_footer,
        detect_totals=detect_totals,
        ragged_rows=ragged_rows,
        dayfirst=dayfirst,
        decimal=decimal,
        encoding=encoding,
        delimiter=delimiter,
        quote=quote,
        escape=escape,
    )
    source = Location(location, storage_options or {})
    paths = source.list_files()
    # Errors in names are raised before the first file is fetched.
    for name in paths:
        check_extension(Origin(name))
    file_dates = {name: find_file_date(Origin(name), file_date) for name in paths} if file_date else {}

    progress = ProgressLog(source.display_url, len(paths))
    tables = []
    for name, path in paths.items():
        with source.fetch_file(name, path) as local_path:
            file_tables = list(_read_file(local_path, Origin(name), file_dates.get(name), options))
        tables += file_tables
        progress.add_file(sum(map(len, file_tables)))
    return pa.concat_tables(tables)


def _read_file(path: Path, origin: Origin, file_date: pa.Scalar | None, options: Options) -> Iterator[pa.Table]:
    """One table for each sheet that is read, or for the whole file."""
    try:
        for grid in read_grids(path, origin, options):
            table = parse_grid(grid, options)
            if not table.num_rows:
                log_info(f"{grid.origin} has a header but no rows")
            table = _append_constant(table, "source_file", pa.scalar(origin.file))
            if options.adds_source_sheet:
                table = _append_constant(table, "source_sheet", pa.scalar(grid.origin.sheet, pa.string()))
            yield table if file_date is None else _append_constant(table, "file_date", file_date)
    except MemoryError:
        raise origin.build_error(
            "there is not enough memory for this file and those before it. "
            "Read fewer files in one model, or give dbt more memory."
        ) from None


def _append_constant(table: pa.Table, name: str, value: pa.Scalar) -> pa.Table:
    """The column is slices of one short array, so that the value is not stored once for every row."""
    chunk = pa.repeat(value, min(table.num_rows, _CONSTANT_CHUNK_ROWS))
    slices = [chunk[: table.num_rows - start] for start in range(0, table.num_rows, _CONSTANT_CHUNK_ROWS)]
    return table.append_column(name, pa.chunked_array(slices, value.type))
