"""Detecting notes, section titles and footers from the cells that a row fills, before any value is parsed."""

import re
from collections.abc import Sequence
from functools import reduce

import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Grid, Row
from dbt_hindsight._parsing.labels import (
    REFERENCE_ROWS,
    Label,
    build_not_data_error,
    classify_label,
    has_digit,
    list_unusual_blanks,
)
from dbt_hindsight._parsing.rows import MAX_FOOTER_ROWS

#: Captions among the data are looked for in this many of the rows that have a blank.
_MAX_INCOMPLETE_ROWS = 100_000
_MAX_CANDIDATES = 10


def check_no_notes(grid: Grid, options: Options) -> None:
    named = grid.named_columns
    footer_start = _find_footer_start(grid, named)
    row_index = _find_caption_row(grid, named) if footer_start is None else footer_start
    if row_index is not None:
        kind = "a note" if len(grid.get_row(row_index)) == 1 else "a row of totals"
        reason = f"looks like {kind} {'among' if footer_start is None else 'below'} the data"
        raise build_not_data_error(grid, row_index, reason, options, is_footer=footer_start is not None)


def _find_footer_start(grid: Grid, named: Sequence[int]) -> int | None:
    """The first of the last rows, if none of them has the structure of the data above."""
    if not grid.row_count or len(grid.get_row(grid.row_count - 1)) == len(grid.columns) > 1:
        return None
    rows = grid.get_rows(grid.row_count - MAX_FOOTER_ROWS - REFERENCE_ROWS, grid.row_count)
    file_indexes = (
        list(rows) if grid.selection is None else pc.indices_nonzero(grid.selection)[-len(rows) :].to_pylist()
    )
    reference: list[Row] = []
    start = None
    for position, (row_index, row) in enumerate(rows.items()):
        follows_blank_row = position > 0 and file_indexes[position] - 1 not in (
            file_indexes[position - 1],
            *grid.last_rows,
        )
        is_detached = follows_blank_row or start is not None
        if row_index >= grid.row_count - MAX_FOOTER_ROWS and _is_footer_row(row, reference, named, is_detached):
            start = row_index if start is None else start
        else:
            start = None
            reference.append(row)
    return start


def _is_footer_row(row: Row, reference: Sequence[Row], named: Sequence[int], is_detached: bool) -> bool:
    label = classify_label(row, reference, named)
    if len(named) == 1:
        return label is Label.CAPTION and len(row.get(named[0], "").split()) > 1
    if len(row) > 1:
        return _is_caption_row(row, reference, named)
    if label is Label.KEY:
        return False
    [(index, value)] = row.items()
    others = [other[index] for other in reference if index in other]
    return label is Label.CAPTION or is_detached or _is_unlike(value, others)


def _is_unlike(value: str, others: Sequence[str]) -> bool:
    """Whether free text has more words than its column's other values, or a kind of character that none has."""
    if not any(map(str.isalnum, value)) or len(value.split()) > 1 + max(map(len, map(str.split, others)), default=0):
        return True
    traits = (has_digit, str.isupper, re.compile(r"[^\w\s'-]").search)
    return bool(others) and any(has_trait(value) and not any(map(has_trait, others)) for has_trait in traits)


def _find_caption_row(grid: Grid, named: Sequence[int]) -> int | None:
    """The first row with words where the rows around it have keys, and a blank where they have values."""
    with_blanks = [grid.columns[index].text for index in named[1:] if grid.columns[index].text.null_count]
    if not with_blanks:
        return None
    incomplete = pc.indices_nonzero(reduce(pc.or_, (text.is_null() for text in with_blanks)))[:_MAX_INCOMPLETE_ROWS]
    first_column = grid.columns[named[0]].text[: incomplete[-1].as_py() + 1]
    has_words = pc.match_substring_regex(first_column.take(incomplete), r"^\D+$|\pL\pL\s|\p{Ll}{3}")
    candidates = incomplete.filter(has_words)[: _MAX_CANDIDATES + REFERENCE_ROWS].to_pylist()
    for row_index in candidates[:_MAX_CANDIDATES]:
        rows = grid.get_rows(row_index - REFERENCE_ROWS, row_index + REFERENCE_ROWS)
        reference = [other for index, other in rows.items() if index not in candidates]
        if len(reference) > 1 and _is_caption_row(rows[row_index], reference, named):
            return int(row_index)
    return None


def _is_caption_row(row: Row, reference: Sequence[Row], named: Sequence[int]) -> bool:
    """A caption alone may be an unusual key, and a blank alone a missing value."""
    is_caption = classify_label(row, reference, named) is Label.CAPTION
    return is_caption and (len(row) == 1 or bool(list_unusual_blanks(row, reference, named[1:])))
