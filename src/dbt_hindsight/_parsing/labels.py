"""Comparing the structure of a row with that of the data rows near it. No word of any language is looked for."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto

from dbt_hindsight._errors import ReadError, quote_value
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Grid, Row
from dbt_hindsight._parsing.rows import suggest_exclusion

#: How many rows near a row are its reference.
REFERENCE_ROWS = 30


class Label(Enum):
    """What the cells that identify a row say about it."""

    #: A new key in the pattern of the others, such as A3 below A1 and A2.
    KEY = auto()
    #: Free text, which could be data or a caption.
    UNKNOWN = auto()
    #: Words or a blank where the others have a key.
    CAPTION = auto()


def classify_label(row: Row, reference: Sequence[Row], column_indexes: Sequence[int]) -> Label:
    """The leftmost of `column_indexes` that shows anything decides."""
    has_new_value = False
    for position, index in enumerate(column_indexes):
        values = [other[index] for other in reference if index in other]
        is_always_filled = bool(values) and len(values) == len(reference)
        if index not in row:
            if is_always_filled and position == 0:
                return Label.CAPTION
            has_new_value |= is_always_filled
        elif row[index] not in values:
            has_new_value = True
            if values and (label := _classify_value(row[index], values)) is not Label.UNKNOWN:
                return label
    return Label.UNKNOWN if has_new_value or not column_indexes else Label.KEY


def list_unusual_blanks(row: Row, reference: Sequence[Row], column_indexes: Collection[int]) -> list[int]:
    """The columns that are blank in `row` and in none of `reference`."""
    missing = (index for index in column_indexes if index not in row)
    return [index for index in missing if reference and all(index in other for other in reference)]


def build_not_data_error(grid: Grid, row_index: int, reason: str, options: Options, *, is_footer: bool) -> ReadError:
    column_index, value = next(iter(grid.get_row(row_index).items()))
    argument = suggest_exclusion(grid, row_index, options, is_footer=is_footer)
    return grid.build_error(
        f"{quote_value(value)} {reason}. To leave it out, pass {argument}. If it is data, pass detect_totals=False.",
        row_index,
        column_index,
    )


def has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _classify_value(value: str, others: Sequence[str]) -> Label:
    """Only a column of codes shows anything: one whose values all have a digit, or are all in capitals."""
    all_have_digits = all(map(has_digit, others))
    if not all_have_digits and not all(other.isupper() or has_digit(other) for other in others):
        return Label.UNKNOWN
    if _get_skeleton(value) in map(_get_skeleton, others):
        return Label.KEY
    if all_have_digits and not has_digit(value):
        return Label.CAPTION
    if _has_word(value) and not any(map(_has_word, others)):
        return Label.CAPTION
    return Label.UNKNOWN


def _get_skeleton(value: str) -> str:
    """The pattern of a code: BK-100 and HL-25 are both AA-9."""
    return "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in re.sub(r"\d+", "9", value))


def _has_word(value: str) -> bool:
    """Whether there is a run of letters that is in lower case, or is followed or preceded by a space."""
    return any(not word.isupper() for word in re.findall(r"\b[^\W\d_]{3,}\b", value)) or bool(
        re.search(r"[^\W\d_]{2}\s|\s[^\W\d_]{2}", value)
    )
