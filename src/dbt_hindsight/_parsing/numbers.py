"""Numbers as people write them, parsed exactly or rejected.

Arrow validates each value and rewrites it in canonical form, such as -1234.5e-2. Arrow's cast converts that where it
is known to be exact, and `Decimal` converts the rest.
"""

import math
import re
from decimal import Decimal
from functools import cache

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import find_first, find_first_match, get_bytes, has_only_range, map_chunks, try_cast
from dbt_hindsight._columns import Column
from dbt_hindsight._errors import InvalidValueError, quote_value
from dbt_hindsight._parsing.decimal_marks import MARK_NAMES, OTHER_MARK, get_evident_mark
from dbt_hindsight._parsing.grid import Cells
from dbt_hindsight._parsing.text import build_type_error

_CURRENCIES = "$€£¥₹₩₽₺₪"
_SPACES = " \xa0\u2009\u202f"
_APOSTROPHES = "'\u2019"
_MINUS_SIGNS = "-\u2212"
#: Arrow's cast to decimal overflows silently when a value's digits and the type's scale add up to more.
_MAX_ARROW_DIGITS = 38
#: A stored float with this many digits is a calculated result, and within this fraction of the type's last decimal
#: place, its difference from a shorter number is floating-point error. 100.1 - 100 is 0.0999999999999943.
_MIN_CALCULATED_DIGITS = 12
_FLOAT_ERROR_RATIO = 100_000


@cache
def _build_number_pattern(mark: str) -> str:
    space, currency, minus = f"[{_SPACES}]*", f"[{_CURRENCIES}]", f"[{_MINUS_SIGNS}]"
    groups = [rf"[1-9]\d{{0,2}}(?:[{each}]\d{{3}})+" for each in (OTHER_MARK[mark], _APOSTROPHES, _SPACES)]
    if mark == ".":
        groups.append(r"[1-9]\d?(?:,\d\d)+,\d{3}")  # The Indian system, as in 12,34,567.
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)"
    digits = rf"(?:{plain}|(?:{'|'.join(groups)})(?:[{mark}]\d*)?)"
    number = rf"(?:{digits}(?:{space}%)?|{plain}[eE][-+]?\d{{1,3}})"

    def allow_sign(body: str) -> str:
        return rf"(?:(?:[{_MINUS_SIGNS}+]{space})?{body}|{body}{space}{minus}|\({space}{body}{space}\))"

    def require_currency(body: str) -> str:
        return f"(?:{currency}{space}{body}|{body}{space}{currency})"

    forms = [allow_sign(number), allow_sign(require_currency(digits)), require_currency(allow_sign(digits))]
    accounting_zero = require_currency(minus)
    return f"^(?:{'|'.join(forms)}|{accounting_zero})$"


def parse_numbers(cells: Cells, column: Column, mark: str, *, is_mark_inferred: bool) -> pa.ChunkedArray:
    def parse_strings(chunk: pa.Array) -> pa.Array:
        return _parse_chunk(chunk, column, mark, is_mark_inferred=is_mark_inferred)

    def parse_number_cells(chunk: pa.Array) -> pa.Array:
        return _parse_chunk(chunk, column, ".", is_float=is_float)

    strings = cells.string_cells
    values = map_chunks(parse_strings, strings, column.type)
    _check_single_currency(strings)
    if cells.numbers is None:
        return values
    is_float = pa.types.is_floating(cells.numbers.type)
    if is_float and pa.types.is_floating(column.type):
        return pc.coalesce(cells.numbers, values)
    return pc.coalesce(map_chunks(parse_number_cells, cells.number_cells, column.type), values)


def _parse_chunk(
    chunk: pa.Array, column: Column, mark: str, *, is_mark_inferred: bool = False, is_float: bool = False
) -> pa.Array:
    if chunk.null_count == len(chunk):
        return pa.nulls(len(chunk), column.type)
    if _is_canonical(chunk, mark) and (values := _cast_exactly(chunk, column.type)) is not None:
        return values
    if invalid := find_first(chunk, pc.invert(pc.match_substring_regex(chunk, _build_number_pattern(mark)))):
        raise _build_invalid_error(invalid, column, mark, is_mark_inferred)
    canonical = _canonicalize(chunk, mark)
    if _has_short_exponents(chunk, column.type) and (values := _cast_exactly(canonical, column.type)) is not None:
        return values
    pairs = zip(chunk.to_pylist(), canonical.to_pylist(), strict=True)
    return pa.array([text and _convert(Decimal(number), text, column, is_float) for text, number in pairs], column.type)


def _is_canonical(chunk: pa.Array, mark: str) -> bool:
    """Whether there are only digits, minus signs and decimal points, which Arrow's cast validates by itself."""
    return has_only_range(chunk, "-" if mark == "." else "0", "9")


def _canonicalize(chunk: pa.Array, mark: str) -> pa.Array:
    """Rewrite values that match the number pattern. Each step runs only if the chunk has a character that needs it."""
    content = get_bytes(chunk)

    def select_present(characters: str) -> str:
        return "".join(character for character in characters if character.encode() in content)

    number = chunk
    if affixes := select_present(f"{_CURRENCIES}{_SPACES}{_MINUS_SIGNS}+()%"):
        number = (pc.ascii_trim if affixes.isascii() else pc.utf8_trim)(number, affixes)
        number = pc.if_else(pc.equal(number, ""), "0", number)
    for separator in select_present(OTHER_MARK[mark] + _APOSTROPHES + _SPACES):
        number = pc.replace_substring(number, separator, "")
    if mark == ",":
        number = pc.replace_substring(number, ",", ".")
    if select_present(f"{_MINUS_SIGNS}("):
        is_negative = pc.match_substring_regex(chunk, f"(?:^|[^eE])[{_MINUS_SIGNS}(]")
        number = pc.binary_join_element_wise(pc.if_else(is_negative, "-", ""), number, "")
    if select_present("%"):
        number = pc.binary_join_element_wise(number, pc.if_else(pc.match_substring(chunk, "%"), "e-2", ""), "")
    return number


def _has_short_exponents(chunk: pa.Array, data_type: pa.DataType) -> bool:
    """Whether no exponent can overflow or underflow Arrow's cast, or stand for lost digits."""
    if b"e" not in get_bytes(chunk).lower():
        return True
    return pa.types.is_floating(data_type) and not pc.match_substring_regex(chunk, r"[eE][-+]?\d{3}").true_count


def _cast_exactly(canonical: pa.Array, data_type: pa.DataType) -> pa.Array | None:
    if pc.max(pc.binary_length(canonical)).as_py() + getattr(data_type, "scale", 0) > _MAX_ARROW_DIGITS:
        return None
    values = try_cast(canonical, data_type)
    if values is None and pa.types.is_integer(data_type):
        # Arrow reads 12.00 as a decimal only.
        decimals = try_cast(canonical, pa.decimal128(_MAX_ARROW_DIGITS, 0))
        return None if decimals is None else try_cast(decimals, data_type)
    return values


def _convert(number: Decimal, text: str, column: Column, is_float: bool) -> Decimal | int | float:
    if pa.types.is_floating(column.type):
        if math.isinf(float(number)) or (number and not float(number)):
            raise _build_range_error(text, column)
        return float(number)
    _, digits, exponent = number.as_tuple()
    # Spreadsheets shorten numbers of 12 digits or more to forms like 1.23457E+11 when they save CSV.
    if number.adjusted() >= 11 and int(exponent) > 0:
        raise InvalidValueError(
            text,
            "has lost digits to scientific notation. Enter the number in full, in a cell formatted as text, or "
            "declare the column as double.",
        )
    is_integer = pa.types.is_integer(column.type)
    scale = 0 if is_integer else column.type.scale
    numerator, denominator = number.as_integer_ratio()
    units = (2 * numerator * 10**scale + denominator) // (2 * denominator)
    error = abs(numerator * 10**scale - units * denominator)
    is_calculated = is_float and len(digits) >= _MIN_CALCULATED_DIGITS
    if error and not (is_calculated and error * _FLOAT_ERROR_RATIO <= denominator):
        raise InvalidValueError(
            text, f"has more decimal places than {column.type_name} holds. Declare a type with more places, or double."
        )
    if is_integer:
        if not -(2 ** (column.type.bit_width - 1)) <= units < 2 ** (column.type.bit_width - 1):
            raise _build_range_error(text, column)
        return int(units)
    if abs(units) >= 10**column.type.precision:
        raise _build_range_error(text, column)
    return Decimal(f"{units}e-{scale}")


def _build_range_error(text: str, column: Column) -> InvalidValueError:
    return InvalidValueError(
        text, f"is out of range for {column.type_name}. Correct the cell, or declare a wider type."
    )


def _build_invalid_error(value: str, column: Column, mark: str, is_mark_inferred: bool) -> InvalidValueError:
    other = OTHER_MARK[mark]
    if not pc.match_substring_regex(value, _build_number_pattern(other)).as_py():
        return build_type_error(value, "a number", column)
    if is_mark_inferred and get_evident_mark(value) == other:
        return InvalidValueError(
            value,
            f"has a decimal {MARK_NAMES[other]}, but an earlier value in the column has a decimal {MARK_NAMES[mark]}. "
            "Write the column one way.",
        )
    return InvalidValueError(value, f"is not a number with a decimal {MARK_NAMES[mark]}. Check the argument decimal.")


def _check_single_currency(text: pa.ChunkedArray) -> None:
    contents = (get_bytes(chunk) for chunk in text.chunks if not has_only_range(chunk, "%", "~"))
    symbols = {symbol for content in contents for symbol in _CURRENCIES if symbol.encode() in content}
    if len(symbols) > 1 and (first := find_first_match(text, f"[{_CURRENCIES}]")):
        others = re.sub(f"[{re.escape(first)}]", "", _CURRENCIES)
        if other := find_first_match(text, f"[{others}]"):
            raise InvalidValueError(
                other, f"is in another currency than {quote_value(first)}. Declare the column as text."
            )
