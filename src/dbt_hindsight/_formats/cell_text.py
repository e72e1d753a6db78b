"""The text of a cell that a format stores as another type."""

from datetime import timedelta
from decimal import Decimal

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import python_calamine as calamine

#: A spreadsheet keeps this many digits. Any beyond them are floating-point error, as in 0.1 + 0.2.
_SIGNIFICANT_DIGITS = 15


def format_cell(cell: object) -> str | None:
    if cell is None or type(cell) is str:
        return cell
    if type(cell) is float:
        text = f"{cell:.{_SIGNIFICANT_DIGITS}g}"
        return f"{Decimal(text):f}" if "e-" in text else text
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, timedelta):
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' if cell.days < 0 else ''}{hours}{str(rest).removeprefix('0')}"
    return str(cell)


def format_floats(numbers: pa.Array) -> pa.Array:
    """`format_cell` for an array. Arrow's text is the same where it is short and has no exponent."""
    text = numbers.cast(pa.string())
    differs = pc.or_(pc.greater(pc.binary_length(text), _SIGNIFICANT_DIGITS), pc.match_substring(text, "e"))
    if not differs.true_count:
        return text
    replacements = pa.array(map(format_cell, numbers.filter(differs).to_pylist()), pa.string())
    return pc.replace_with_mask(text, differs.fill_null(False), replacements)
