"""Reading the cells of a sheet or a named table into a grid."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import batched, chain, islice

import pyarrow as pa  # type: ignore[import-untyped]
import python_calamine as calamine

from dbt_hindsight._arrays import trim_to_null
from dbt_hindsight._columns import Column
from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.cell_text import format_cell, format_floats
from dbt_hindsight._formats.inspection import CellRange, Inspector
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Cells, Defect, Grid
from dbt_hindsight._parsing.header import HEADER_SEARCH_ROWS, Header, find_header

_BATCH_CELLS = 500_000
_EPOCH = date(1899, 12, 30)


@dataclass(frozen=True)
class Region:
    """A header and the rows below it, not yet read. Each row starts at the column `first_column_index`."""

    origin: Origin
    header: Header
    rows: Iterator[Sequence[object]]
    first_column_index: int
    merges: Sequence[CellRange] = ()
    is_named_table: bool = False


def load_sheet(
    workbook: calamine.CalamineWorkbook, inspector: Inspector, name: str, origin: Origin, options: Options
) -> Region:
    inspector.check_limits(name)
    loads_merges = inspector.needs_merges_loaded(name)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=loads_merges)
    top, left = sheet.start or (0, 0)
    # iter_rows starts at the sheet's first row, but at the first column in use.
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None) if sheet.start else iter(())
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    texts = ([""] * left + [format_cell(cell) or "" for cell in row] for row in head)
    header = find_header(texts, options.columns, top + 1)
    merges = sheet.merged_cell_ranges if loads_merges else list(inspector.list_merges(name))
    return Region(Origin(origin.file, name), header, chain(head[header.row_number - top :], rows), left, merges)


def load_table(
    workbook: calamine.CalamineWorkbook, inspector: Inspector, name: str, origin: Origin, options: Options
) -> Region:
    for sheet in inspector.list_sheets_with_tables():
        inspector.check_limits(sheet)
    table = workbook.get_table_by_name(name)
    top, left = table.start or (1, 0)
    header = find_header([[""] * left + table.columns], options.columns, top)
    rows = iter(table.to_python(preserve_errors=True, empty_as_none=True))
    return Region(Origin(origin.file, table.sheet), header, rows, left, is_named_table=True)


def read_region(region: Region, inspector: Inspector, options: Options) -> Grid:
    header = region.header
    header.validate(region.origin)
    declared = {index: column for column in options.columns if (index := header.get_index(column)) is not None}
    indexes = range(region.first_column_index, header.width)
    text: dict[int, list[pa.Array]] = {index: [] for index in indexes}
    numbers: dict[int, list[pa.Array]] = {index: [] for index in indexes}
    time_cells: dict[int, dict[int, time]] = defaultdict(dict)
    defects: list[Defect] = []
    row_count = 0
    for batch in batched(region.rows, max(1, _BATCH_CELLS // len(header.cells)), strict=False):
        for index, values in enumerate(zip(*batch, strict=True), indexes.start):
            if index not in indexes:
                defects += [] if options.ragged_rows else _find_extra_cells(values, row_count, index)
                continue
            types = set(map(type, values)) - {type(None)}
            text_chunk, number_chunk = _convert_cells(values, types)
            text[index].append(text_chunk)
            numbers[index].append(number_chunk)
            if index in declared and calamine.CellError in types:
                defects += _find_error_cells(values, row_count, index, declared[index])
            if index in declared and time in types:
                time_cells[index] |= {row: cell for row, cell in enumerate(values, row_count) if type(cell) is time}
        row_count += len(batch)

    columns = {}
    for index in indexes:
        has_numbers = any(chunk.null_count < len(chunk) for chunk in numbers[index])
        stored = pa.chunked_array(numbers[index], pa.float64()) if has_numbers else None
        columns[index] = Cells(pa.chunked_array(text[index], pa.string()), stored)
    defects += _find_merged_cells(region, declared, columns)
    defects += _find_uncalculated_cells(region, inspector, declared, row_count)
    defects += _find_negative_dates(region, inspector, declared, time_cells)
    return Grid(region.origin, header, columns, defects, is_structured=region.is_named_table)


def _convert_cells(values: Sequence[object], types: set[type]) -> tuple[pa.Array, pa.Array]:
    """The cells' text, and their numbers. A column of one type, as most are, is converted by Arrow."""
    if types == {float}:
        numbers = pa.array(values, pa.float64())
        return format_floats(numbers), numbers
    if types == {date}:
        text = pa.array(values, pa.date32()).cast(pa.string())
    else:
        text = trim_to_null(pa.array(values if types <= {str} else map(format_cell, values), pa.string()))
    if types.isdisjoint({float, int}):
        return text, pa.nulls(len(values), pa.float64())
    return text, pa.array([float(cell) if type(cell) in (float, int) else None for cell in values], pa.float64())  # type: ignore[arg-type]


def _find_extra_cells(values: Sequence[object], first_row_index: int, column_index: int) -> list[Defect]:
    if values.count(None) == len(values):
        return []
    texts = {
        row: text for row, cell in enumerate(values, first_row_index) if (text := (format_cell(cell) or "").strip())
    }
    if not texts:
        return []
    problem = "the row has an extra cell, beyond the last header. To ignore such cells, pass ragged_rows=True."
    return [Defect(list(texts), column_index, problem)]


def _find_error_cells(
    values: Sequence[object], first_row_index: int, column_index: int, column: Column
) -> list[Defect]:
    rows_by_error = defaultdict(list)
    for row_index, cell in enumerate(values, first_row_index):
        if isinstance(cell, calamine.CellError) and cell.value not in column.null_values:
            rows_by_error[cell.value].append(row_index)
    fix = "Correct its formula, or if it means null, pass null_values"
    return [
        Defect(row_indexes, column_index, f"the cell shows the error {error}. {fix}={ {column.name: [error]} }.")
        for error, row_indexes in rows_by_error.items()
    ]


def _find_merged_cells(
    region: Region, declared: Mapping[int, Column], columns: Mapping[int, Cells]
) -> Iterator[Defect]:
    """A value merged down several rows may belong to each of them, as a name does, or to one, as an amount does."""
    for (top, left), (bottom, _) in region.merges:
        row_index = top - region.header.row_number
        is_data = left in declared and 0 <= row_index < len(columns[left].text)
        if is_data and bottom > top and columns[left].text[row_index].is_valid:
            problem = f"the cell is merged down to row {bottom + 1}. Unmerge it, and give each row its value."
            yield Defect([row_index], left, problem)


def _find_uncalculated_cells(
    region: Region, inspector: Inspector, declared: Mapping[int, Column], row_count: int
) -> list[Defect]:
    rows_by_column = defaultdict(list)
    for sheet_row, column_index in inspector.list_uncalculated_cells(region.origin.sheet or ""):
        row_index = sheet_row - region.header.row_number
        if column_index in declared and row_index >= 0 and (row_index < row_count or not region.is_named_table):
            rows_by_column[column_index].append(row_index)
    problem = "the formula has never been calculated. Open the workbook in a spreadsheet and save it."
    return [Defect(row_indexes, column_index, problem) for column_index, row_indexes in rows_by_column.items()]


def _find_negative_dates(
    region: Region, inspector: Inspector, declared: Mapping[int, Column], time_cells: Mapping[int, Mapping[int, time]]
) -> Iterator[Defect]:
    """Programs disagree on the date of a negative serial number, and calamine returns only its time of day."""
    negatives = inspector.find_negative_numbers(region.origin.sheet or "") if time_cells else {}
    fix = "Enter it as text, such as 1850-01-31."
    for column_index, cells in time_cells.items():
        for row_index, cell in cells.items():
            if negatives is None:
                if cell == time() and not pa.types.is_time(declared[column_index].type):
                    problem = f"the cell holds a date before 1900, or only the time 00:00. {fix}"
                    yield Defect([row_index], column_index, problem)
            elif serial := negatives.get((region.header.row_number + row_index, column_index)):
                shown = f"{serial:.15g}"
                with suppress(OverflowError):
                    shown += f", or {_EPOCH + timedelta(days=serial)} counted from 1899-12-30"
                problem = f"the cell holds a date or time before the workbook's first day (day {shown}). {fix}"
                yield Defect([row_index], column_index, problem)
