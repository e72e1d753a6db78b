"""Selecting the rows to parse: without blank rows, the footer and excluded rows."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial, reduce

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import filter_chunks, map_chunks, map_distinct
from dbt_hindsight._columns import normalize_header
from dbt_hindsight._errors import suggest_name
from dbt_hindsight._log import log_info
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Cells, Grid
from dbt_hindsight._parsing.text import normalize_text

#: The most rows that an error proposes to leave out with `skip_footer`.
MAX_FOOTER_ROWS = 30
_MAX_SUGGESTED_LENGTH = 40


def select_rows(grid: Grid, options: Options) -> Grid:
    """Raises if a selected row has a defect or repeats the header."""
    selection = _find_non_blank(grid)
    last_rows = _list_last_rows(grid, selection, options.skip_footer + MAX_FOOTER_ROWS)
    grid = replace(grid, last_rows=last_rows)
    footer = last_rows[-options.skip_footer :] if options.skip_footer else []
    excluded = _find_excluded(grid, options)
    _check_defects(grid, excluded, footer, options)

    if footer:
        log_info(f"{grid.origin}: skip_footer left out {_format_row_count(len(footer))}")
        row_count = min(footer[0], grid.row_count)
        selection = pa.concat_arrays([selection[:row_count], pa.repeat(False, grid.row_count - row_count)])
    if excluded is not None and (excluded_count := pc.and_(selection, excluded).true_count):
        log_info(f"{grid.origin}: exclude_rows left out {_format_row_count(excluded_count)}")
        selection = pc.and_not(selection, excluded)
    if selection.false_count:
        for index in grid.columns:
            grid.columns[index] = _filter_cells(grid.columns[index], selection)
        grid = replace(grid, selection=selection)
    _check_header_not_repeated(grid, options)
    return grid


def suggest_exclusion(grid: Grid, row_index: int, options: Options, *, is_footer: bool) -> str:
    """The argument that leaves a row out. `is_footer` says that no row below it is data."""
    if is_footer and (file_index := grid.get_file_index(row_index)) in grid.last_rows:
        return f"skip_footer={len(grid.last_rows) - grid.last_rows.index(file_index)}"
    row = grid.get_row(row_index)
    index = grid.named_columns[0]
    name = next(
        (column.name for column in options.columns if grid.header.get_index(column) == index), grid.header.cells[index]
    )
    value = normalize_text(pa.array([row.get(index, "")]))[0].as_py()
    pattern = "^" + re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", value[:_MAX_SUGGESTED_LENGTH])
    pattern += "$" if len(value) <= _MAX_SUGGESTED_LENGTH else ""
    if name in options.exclude_rows:
        pattern = f"{re.compile(options.exclude_rows[name]).pattern}|{pattern}"
    return f"exclude_rows={ {**options.exclude_rows, name: pattern}!r}"


def _format_row_count(row_count: int) -> str:
    return "1 row" if row_count == 1 else f"{row_count:,} rows"


def _find_non_blank(grid: Grid) -> pa.Array:
    """A format with no header row has no blank rows either: a record of nulls is data."""
    if not grid.header.row_number or not all(cells.text.null_count for cells in grid.columns.values()):
        return pa.repeat(True, grid.row_count)
    return reduce(pc.or_, (cells.text.is_valid() for cells in grid.columns.values())).combine_chunks()


def _list_last_rows(grid: Grid, non_blank: pa.Array, count: int) -> list[int]:
    """The indexes of the last rows that have a value or a defect."""
    indexes: Iterable[int] = range(grid.row_count)[-count:]
    if non_blank[max(0, grid.row_count - count) :].false_count:
        indexes = pc.indices_nonzero(non_blank)[-count:].to_pylist()
    return sorted({*indexes, *(index for defect in grid.defects for index in defect.row_indexes[-count:])})[-count:]


def _find_excluded(grid: Grid, options: Options) -> pa.Array | None:
    masks = []
    for name, pattern in options.exclude_rows.items():
        if (index := _find_column_index(grid, name, options)) is not None:
            search = partial(_search_chunk, re.compile(pattern))
            masks.append(map_chunks(search, grid.columns[index].text, pa.bool_()).combine_chunks())
    return reduce(pc.or_, masks) if masks else None


def _search_chunk(pattern: re.Pattern[str], chunk: pa.Array) -> pa.Array:
    return map_distinct(lambda value: bool(pattern.search(value)), normalize_text(chunk).fill_null(""), pa.bool_())


def _find_column_index(grid: Grid, name: str, options: Options) -> int | None:
    """The index of a declared column or of any other header. None for an optional column that the file lacks."""
    for column in options.columns:
        if normalize_header(name) in column.header_keys:
            return grid.header.get_index(column)
    for index in grid.columns:
        if normalize_header(name) == normalize_header(grid.header.cells[index]):
            return index
    raise grid.origin.build_error(
        f"exclude_rows names {name!r}, which is neither in columns nor among the headers."
        + suggest_name(name, grid.header.cells)
    )


def _check_defects(grid: Grid, excluded: pa.Array | None, footer: Collection[int], options: Options) -> None:
    excluded_rows = {
        *footer,
        *([] if excluded is None or not grid.defects else pc.indices_nonzero(excluded).to_pylist()),
    }
    defects = {
        index: defect for defect in grid.defects[::-1] for index in defect.row_indexes if index not in excluded_rows
    }
    if not defects:
        return
    row_index = min(defects)
    is_footer = all(index in defects or index in excluded_rows for index in grid.last_rows if index > row_index)
    argument = suggest_exclusion(grid, row_index, options, is_footer=is_footer)
    defect = defects[row_index]
    raise grid.build_error(f"{defect.problem} If the row is not data, pass {argument}.", row_index, defect.column_index)


def _filter_cells(cells: Cells, selection: pa.Array) -> Cells:
    numbers = None if cells.numbers is None else filter_chunks(cells.numbers, selection)
    return Cells(filter_chunks(cells.text, selection), numbers)


def _check_header_not_repeated(grid: Grid, options: Options) -> None:
    named = grid.named_columns
    if len(named) < 2:
        return
    is_repeat = None
    # Concatenated files leave a byte-order mark in the first cell, so two other columns are enough.
    for index in named[1:] if len(named) > 2 else named:
        header = pa.scalar(grid.header.cells[index])
        is_equal = map_chunks(partial(pc.equal, header), grid.columns[index].text, pa.bool_())
        is_repeat = is_equal if is_repeat is None else pc.and_(is_repeat, is_equal)
        if not pc.any(is_repeat).as_py():
            return
    row_index = pc.index(is_repeat, True).as_py()
    argument = suggest_exclusion(grid, row_index, options, is_footer=False)
    raise grid.build_error(
        f"the header appears again among the data. If the rows below it continue the table, pass {argument}.",
        row_index,
        named[0],
    )
