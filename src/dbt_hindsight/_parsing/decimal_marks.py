"""Inferring whether a column of numbers written as text has decimal points or decimal commas."""

import re
from collections.abc import Iterable

import pyarrow as pa  # type: ignore[import-untyped]

from dbt_hindsight._arrays import find_first_match, get_bytes
from dbt_hindsight._errors import InvalidValueError

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}

#: One separator before exactly three digits: 1.234 and 1,234 are each a fraction or a thousand.
_AMBIGUOUS = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,eE]*$"


def _build_evidence_pattern(mark: str) -> str:
    other = OTHER_MARK[mark]
    not_three_places = rf"[^{mark}]*[{mark}](?:[0-9]{{1,2}}|[0-9]{{4,}})(?:[^0-9.,][^.,]*)?"
    with_exponent = rf"[^{mark}]*[{mark}][0-9]+[eE][^.,]*"
    not_a_first_group = rf"(?:[^0-9.,]*0*|[^{mark}]*(?:[0-9]{{4}}|[0-9][^0-9{mark}][0-9]{{3}}))[{mark}][0-9]{{3}}[^.,]*"
    other_is_repeated = rf"[^{mark}]*[{other}][0-9]{{2,3}}[{other}][0-9]{{3}}[^{mark}]*"
    return f"^(?:{not_three_places}|{with_exponent}|{not_a_first_group}|{other_is_repeated})$"


#: Values that can be read with one decimal mark only.
_EVIDENCE = {mark: _build_evidence_pattern(mark) for mark in MARK_NAMES}


def get_evident_mark(value: str) -> str | None:
    return next((mark for mark, pattern in _EVIDENCE.items() if re.match(pattern, value)), None)


def find_evident_mark(text: pa.ChunkedArray) -> str | None:
    """The mark of the first value that can be read with one mark only."""
    value = find_first_match(text, "|".join(_EVIDENCE.values()), characters=b".,")
    return get_evident_mark(value) if value else None


def infer_decimal_mark(
    text: pa.ChunkedArray, data_type: pa.DataType, all_columns: Iterable[pa.ChunkedArray], *, is_comma_separated: bool
) -> str:
    """The mark that is evident in `text`, or else the one on which `all_columns` of numbers in the file agree."""
    if mark := find_evident_mark(text):
        return mark
    if not (ambiguous := find_first_match(text, _AMBIGUOUS, characters=b".,")):
        return "."
    marks = {mark for other in all_columns if other is not text and (mark := find_evident_mark(other))}
    if len(marks) == 1:
        return marks.pop()
    if is_comma_separated and not marks and _fits_decimal_point(text, data_type):
        return "."
    raise InvalidValueError(
        ambiguous,
        "is ambiguous: its separator may mark decimals or thousands, and nothing else in the file decides it. "
        "Pass decimal='.' or decimal=','.",
    )


def _fits_decimal_point(text: pa.ChunkedArray, data_type: pa.DataType) -> bool:
    """A comma-separated file has decimal points, provided that the declared type agrees."""
    if pa.types.is_integer(data_type):
        return not any(b"." in get_bytes(chunk) for chunk in text.chunks)
    has_comma = any(b"," in get_bytes(chunk) for chunk in text.chunks)
    return not has_comma and (pa.types.is_floating(data_type) or data_type.scale >= 3)
