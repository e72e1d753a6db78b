"""Splitting timestamps into a date's text, a time of day and a UTC offset."""

import re
import string
from dataclasses import dataclass

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import find_first, get_bytes, map_chunks, map_distinct
from dbt_hindsight._columns import Column
from dbt_hindsight._errors import InvalidValueError
from dbt_hindsight._parsing.text import build_type_error

_MINUTE = 60_000_000
_HOUR = 60 * _MINUTE
_SPACES = " \t\xa0\u202f"
_SPACE = f"[{_SPACES}]"
_MINUTES = r":[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?"
_ZONE = rf"{_SPACE}*(?:Z|UTC|GMT|(?:UTC|GMT)?[-+](?:[01]\d|2[0-3])(?::?[0-5]\d)?)"
_CLOCK = rf"(?:(?:[01]?\d|2[0-3]){_MINUTES}|(?:0?[1-9]|1[0-2]){_MINUTES}{_SPACE}*[AP]\.?M\.?)"
_EXPECTED_CLOCK = "a time of day like 13:45:00, with any zone as an offset such as +01:00"


@dataclass(frozen=True)
class TimestampParts:
    """The parts of each value in a chunk. `clock` and `offset` are in microseconds, and None if no value has one."""

    date_text: pa.Array
    clock: pa.Array | None = None
    offset: pa.Array | None = None


def parse_times(text: pa.ChunkedArray, column: Column) -> pa.ChunkedArray:
    def parse_chunk(chunk: pa.Array) -> pa.Array:
        if invalid := _find_mismatch(chunk, f"(?i)^{_CLOCK}$"):
            if re.fullmatch(f"(?i){_CLOCK}{_ZONE}", invalid):
                raise InvalidValueError(invalid, "has a zone, which a time cannot keep. Declare the column as text.")
            raise build_type_error(invalid, "a time of day like 13:45:00", column)
        return _split_valid(chunk).clock.cast(column.type)  # type: ignore[union-attr]

    return map_chunks(parse_chunk, text, column.type)


def split_timestamps(chunk: pa.Array, column: Column) -> TimestampParts:
    """A value with no time of day is at midnight."""
    if b":" not in get_bytes(chunk):
        return TimestampParts(chunk)
    has_clock = pc.match_substring(chunk, ":")
    if invalid := _find_mismatch(chunk, f"(?i)^[^:]*(?:[^:](?:T|{_SPACE}){_CLOCK}(?:{_ZONE})?)?$"):
        raise build_type_error(invalid, f"a date with {_EXPECTED_CLOCK}", column)
    if has_clock.false_count:
        chunk = pc.binary_join_element_wise(chunk, pc.if_else(has_clock, "", " 0:00"), "")
    return _split_valid(chunk)


def _find_mismatch(chunk: pa.Array, pattern: str) -> str | None:
    return find_first(chunk, pc.invert(pc.match_substring_regex(chunk, pattern)))


def _split_valid(chunk: pa.Array) -> TimestampParts:
    """Split values that end in a valid time of day. Arrow's regex extraction would take several times as long."""
    halves = pc.split_pattern(chunk, ":", max_splits=1)
    date_and_hour, rest = pc.list_element(halves, 0), pc.list_element(halves, 1)
    last_two = pc.binary_slice(date_and_hour.cast(pa.binary()), -2).cast(options=pc.CastOptions.unsafe(pa.string()))
    hours = pc.ascii_ltrim(last_two, f"Tt{_SPACES}").cast(pa.int64())

    offset = None
    suffix = pc.ascii_ltrim(rest, "0123456789:.,")
    if content := get_bytes(suffix):
        for sign in "+-":
            if sign.encode() in content:
                rest = pc.list_element(pc.split_pattern(rest, sign, max_splits=1), 0)
        rest = pc.ascii_rtrim(rest, f"{string.ascii_letters}{_SPACES}.")
        half_day = map_distinct(_parse_meridiem, suffix, pa.int64())
        hours = pc.coalesce(pc.add(pc.if_else(pc.equal(hours, 12), 0, hours), half_day), hours)
        offset = map_distinct(_parse_offset, suffix, pa.int64())

    if b"," in get_bytes(rest):
        rest = pc.replace_substring(rest, ",", ".")
    # Digits below a microsecond are truncated: rounding would move 23:59:59.9999999 to the next day.
    minutes = pc.binary_slice(rest.cast(pa.binary()), 0, len("59:59.999999")).cast(pa.string())
    past_hour = pc.binary_join_element_wise("1970-01-01 00:", minutes, "").cast(pa.timestamp("us")).cast(pa.int64())
    date_text = pc.ascii_rtrim(date_and_hour, string.digits)
    return TimestampParts(date_text, pc.add(pc.multiply(hours, _HOUR), past_hour), offset)


def _parse_meridiem(suffix: str) -> int | None:
    """The hour at which the half of the day starts."""
    return {"A": 0, "P": 12}.get(suffix.strip()[:1].upper())


def _parse_offset(suffix: str) -> int:
    if not (match := re.search(r"([-+])(\d\d):?(\d\d)?$", suffix)):
        return 0
    return (int(match[2]) * _HOUR + int(match[3] or 0) * _MINUTE) * (-1 if match[1] == "-" else 1)
