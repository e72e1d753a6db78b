"""From a grid of text to a table of the declared types."""

from collections.abc import Mapping

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._columns import Column, is_numeric
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.clock import parse_times
from dbt_hindsight._parsing.decimal_marks import infer_decimal_mark
from dbt_hindsight._parsing.grid import Cells, Grid
from dbt_hindsight._parsing.notes import check_no_notes
from dbt_hindsight._parsing.numbers import parse_numbers
from dbt_hindsight._parsing.rows import select_rows
from dbt_hindsight._parsing.text import parse_booleans, parse_text, prepare_cells
from dbt_hindsight._parsing.timestamps import parse_timestamps
from dbt_hindsight._parsing.totals import check_no_totals


def parse_grid(grid: Grid, options: Options) -> pa.Table:
    """Consumes the grid: each column's values replace its text, whose memory the next column reuses."""
    grid = select_rows(grid, options)
    detects_totals = options.detect_totals and not grid.is_structured
    if detects_totals:
        check_no_notes(grid, options)

    indexes = {column: index for column in options.columns if (index := grid.header.get_index(column)) is not None}
    for column, index in indexes.items():
        grid.columns[index] = prepare_cells(grid.columns[index], column)
    marks = _infer_decimal_marks(grid, indexes, options)
    values = {}
    # The narrowest types go first, as they free more memory than they take.
    for column in sorted(indexes, key=lambda column: 0 if column.type == pa.string() else column.type.bit_width):
        index = indexes[column]
        with grid.locate_errors(index):
            values[index] = _parse_column(grid, index, column, marks.get(column), options)
        # An error suggests `exclude_rows` with the text of the first column.
        if index != grid.named_columns[0]:
            grid.columns[index] = Cells(values[index])

    if detects_totals:
        check_no_totals(grid, values, options)
    for column, index in indexes.items():
        if column.is_required and values[index].null_count:
            raise grid.build_error(
                f"the value is null, but {column.name!r} is in required. If the row is not data, pass exclude_rows.",
                pc.index(values[index].is_null(), True).as_py(),
                index,
            )
    return pa.table(
        {
            column.name: values[indexes[column]] if column in indexes else pa.nulls(grid.row_count, column.type)
            for column in options.columns
        }
    )


def _infer_decimal_marks(grid: Grid, indexes: Mapping[Column, int], options: Options) -> dict[Column, str]:
    texts = {column: grid.columns[index].string_cells for column, index in indexes.items() if is_numeric(column.type)}
    marks = {}
    for column, text in texts.items():
        with grid.locate_errors(indexes[column]):
            marks[column] = options.decimal or infer_decimal_mark(
                text, column.type, texts.values(), is_comma_separated=grid.delimiter == ","
            )
    return marks


def _parse_column(grid: Grid, index: int, column: Column, mark: str | None, options: Options) -> pa.ChunkedArray:
    cells = grid.columns[index]
    if mark is not None:
        return parse_numbers(cells, column, mark, is_mark_inferred=not options.decimal)
    if pa.types.is_string(column.type):
        return parse_text(cells)
    if pa.types.is_boolean(column.type):
        return parse_booleans(cells.text, column)
    if pa.types.is_time(column.type):
        return parse_times(cells.text, column)
    return parse_timestamps(cells.text, column, options.dayfirst, is_sheet=grid.origin.sheet is not None)
