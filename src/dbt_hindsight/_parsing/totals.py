"""Detecting totals and subtotals: rows whose number is the sum of the rows next to them.

Data can add up by coincidence, as prices of 1, 2 and 3 do. So a sum is weighed with the rest of the row's structure.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import try_cast
from dbt_hindsight._columns import is_numeric
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Grid
from dbt_hindsight._parsing.labels import (
    REFERENCE_ROWS,
    Label,
    build_not_data_error,
    classify_label,
    list_unusual_blanks,
)

#: Subtotals are looked for in this many rows from the top. The first and last rows are compared with all the others.
_SUBTOTAL_SEARCH_ROWS = 100_000
_MAX_CANDIDATES = 10
_MAX_COLUMNS = 8
_FLOAT_TOLERANCE = 1e-11
#: A report shows rounded numbers, whose sum differs a little from its total.
_ROUNDING_TOLERANCE = 1e-3
#: A sum's score is its number of addends plus its significant digits, plus this if the row has an unusual blank,
#: minus this if it has another number that is no sum.
_STRUCTURE_SCORE = 3
#: The score that makes a row a total. A row with a key is never a subtotal.
_MIN_LAST_ROW_SCORES = {Label.CAPTION: 0, Label.UNKNOWN: 4, Label.KEY: 10}
_MIN_OTHER_ROW_SCORES = {Label.CAPTION: 0, Label.UNKNOWN: 7, Label.KEY: math.inf}


@dataclass(frozen=True)
class _Sum:
    """A cell that equals the sum of its column in the rows `addends`."""

    row_index: int
    column_index: int
    addends: range
    is_exact: bool = True


def check_no_totals(grid: Grid, values: Mapping[int, pa.ChunkedArray], options: Options) -> None:
    """`values` has the parsed declared columns, by column index."""
    if grid.row_count < 2 or len(grid.named_columns) < 2:
        return
    measures = _select_measures(grid, values)
    sums = [each for index, measure in measures.items() for each in _find_sums(grid, index, measure)]
    fractional_columns = {
        index
        for index, column in {**values, **measures}.items()
        if is_numeric(column.type) and not pa.types.is_integer(column.type)
    }
    for each in sorted(sums, key=lambda each: each.row_index):
        summed_columns = {other.column_index for other in sums if other.row_index == each.row_index}
        amount_columns = summed_columns | fractional_columns
        label_columns = [index for index in grid.named_columns if index not in amount_columns]
        has_other_number = any(measures[index][each.row_index].is_valid for index in measures.keys() - summed_columns)
        if _is_total(grid, each, measures[each.column_index], label_columns, has_other_number):
            side = "above" if each.addends.start < each.row_index else "below"
            reason = f"looks like a row of totals: its {grid.header.cells[each.column_index]} is the sum of rows {side}"
            is_footer = each.row_index == grid.row_count - 1
            raise build_not_data_error(grid, each.row_index, reason, options, is_footer=is_footer)


def _select_measures(grid: Grid, values: Mapping[int, pa.ChunkedArray]) -> dict[int, pa.ChunkedArray]:
    """The last columns that a report may sum: declared numbers, or without any, other columns of plain numbers."""
    first, *others = grid.named_columns
    # Integers in the first column are keys.
    measures = {
        index: column
        for index, column in sorted(values.items())
        if is_numeric(column.type) and not (index == first and pa.types.is_integer(column.type))
    }
    if measures:
        return dict(list(measures.items())[-_MAX_COLUMNS:])
    for index in others[-_MAX_COLUMNS:]:
        text = grid.columns[index].text
        if text.type == pa.string():
            casts = (try_cast(chunk, pa.float64()) for chunk in text.chunks)
            chunks = list(takewhile(lambda numbers: numbers is not None, casts))
            measures |= {index: pa.chunked_array(chunks)} if len(chunks) == text.num_chunks else {}
    return measures


def _find_sums(grid: Grid, column_index: int, measure: pa.ChunkedArray) -> Iterator[_Sum]:
    column_sum = float(pc.sum(measure).as_py() or 0)
    last = grid.row_count - 1
    for row_index, addends in {0: range(1, last + 1), last: range(last)}.items():
        value = float(measure[row_index].as_py() or 0)
        if value and math.isclose(value, column_sum - value, rel_tol=_ROUNDING_TOLERANCE):
            is_exact = math.isclose(value, column_sum - value, rel_tol=_FLOAT_TOLERANCE)
            yield _Sum(row_index, column_index, addends, is_exact)

    head = measure[:_SUBTOTAL_SEARCH_ROWS].cast(pa.float64(), safe=False).fill_null(0).combine_chunks()
    inclusive = pc.cumulative_sum(head)
    exclusive = pc.subtract(inclusive, head)
    # The first subtotal is the sum of all rows above it.
    for row_index in _list_equal(head, exclusive)[:_MAX_CANDIDATES]:
        yield _Sum(row_index, column_index, range(row_index))
    # A later one is the sum of the rows since a blank or excluded row.
    if grid.selection is not None:
        gaps = pc.indices_nonzero(pc.greater(pc.pairwise_diff(pc.indices_nonzero(grid.selection)[: len(head)]), 1))
        for start, stop in pairwise([*gaps[:_MAX_CANDIDATES].to_pylist(), len(head)]):
            group_sums = pc.subtract(exclusive[start:stop], exclusive[start])
            for offset in _list_equal(head[start:stop], group_sums)[:1]:
                yield _Sum(start + offset, column_index, range(start, start + offset))
    # Subtotals leave the same column blank, and each sums the rows since the one before.
    with_blanks = (
        cells.text for index, cells in grid.columns.items() if index != column_index and cells.text.null_count
    )
    for text in islice(with_blanks, _MAX_COLUMNS):
        blanks = pc.indices_nonzero(text[: len(head)].is_null())
        group_sums = pc.subtract(exclusive.take(blanks[1:]), inclusive.take(blanks[:-1]))
        positions = _list_equal(head.take(blanks[1:]), group_sums)
        if 2 * len(positions) >= len(group_sums):
            for position in positions[:_MAX_CANDIDATES]:
                previous, row_index = blanks[position : position + 2].to_pylist()
                yield _Sum(row_index, column_index, range(previous + 1, row_index))


def _list_equal(values: pa.Array, sums: pa.Array) -> list[int]:
    """The positions at which a value that is not 0 equals its sum."""
    is_equal = pc.less(pc.abs(pc.subtract(values, sums)), pc.multiply(pc.abs(values), 100 * _FLOAT_TOLERANCE))
    return list(pc.indices_nonzero(is_equal).to_pylist())


def _is_total(
    grid: Grid, candidate: _Sum, measure: pa.ChunkedArray, label_columns: list[int], has_other_number: bool
) -> bool:
    rows = grid.get_rows(candidate.row_index - REFERENCE_ROWS, candidate.row_index + REFERENCE_ROWS)
    row = rows[candidate.row_index]
    # A few addends say little about the data, so the row after a subtotal counts as data too.
    reference = [
        other for index, other in rows.items() if index in candidate.addends or index == candidate.row_index + 1
    ]
    label = classify_label(row, reference, label_columns)
    has_blank = bool(list_unusual_blanks(row, reference, label_columns))
    addend_count = pc.sum(pc.not_equal(measure[candidate.addends.start : candidate.addends.stop], 0)).as_py() or 0
    if not candidate.is_exact:
        return label is Label.CAPTION and addend_count > 2
    if pa.types.is_integer(measure.type) and candidate.row_index == 2 and measure[:3].to_pylist() == [1, 2, 3]:
        return label is Label.CAPTION
    if addend_count < 2:
        return label is Label.CAPTION and has_blank
    digit_count = len(f"{abs(float(measure[candidate.row_index].as_py())):.11e}".partition("e")[0].rstrip("0")) - 1
    min_scores = _MIN_LAST_ROW_SCORES if candidate.row_index == grid.row_count - 1 else _MIN_OTHER_ROW_SCORES
    return bool(addend_count + digit_count + _STRUCTURE_SCORE * (has_blank - has_other_number) >= min_scores[label])
