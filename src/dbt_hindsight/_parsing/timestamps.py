"""Date and timestamp columns, parsed exactly or rejected."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import partial

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from dbt_hindsight._arrays import find_first, map_parallel, try_cast
from dbt_hindsight._columns import Column
from dbt_hindsight._errors import InvalidValueError, quote_value
from dbt_hindsight._parsing.clock import TimestampParts, split_timestamps
from dbt_hindsight._parsing.dates import DateError, infer_dayfirst, is_year_last, parse_date
from dbt_hindsight._parsing.text import build_type_error

_NAIVE = pa.timestamp("us")


def parse_timestamps(
    text: pa.ChunkedArray, column: Column, dayfirst: bool | None, *, is_sheet: bool
) -> pa.ChunkedArray:
    """Parse a date or timestamp column. A time with no zone is UTC."""
    if (values := _cast_iso(text, column.type)) is not None:
        return values

    def split_chunk(chunk: pa.Array) -> tuple[pa.Array, TimestampParts]:
        parts = split_timestamps(chunk, column)
        return chunk, TimestampParts(parts.date_text.dictionary_encode(), parts.clock, parts.offset)

    chunks = list(map_parallel(split_chunk, text.chunks))
    date_texts = pa.chunked_array([parts.date_text.dictionary for _, parts in chunks], pa.string()).unique()
    try:
        dates = _parse_dates(date_texts.to_pylist(), dayfirst, is_sheet)
    except DateError as error:
        matches = (find_first(chunk, pc.equal(parts.date_text, error.text)) for chunk, parts in chunks)
        value = next(filter(None, matches))
        if error.problem is None:
            raise build_type_error(value, "a date like 2024-01-31", column) from None
        raise InvalidValueError(value, error.problem) from None

    def combine_parts(pair: tuple[pa.Array, TimestampParts]) -> pa.Array:
        chunk, parts = pair
        days = dates.take(pc.index_in(parts.date_text.dictionary, date_texts)).take(parts.date_text.indices)
        return _add_clock(chunk, days, parts, column.type)

    return pa.chunked_array(list(map_parallel(combine_parts, chunks)), column.type)


def _cast_iso(text: pa.ChunkedArray, to: pa.DataType) -> pa.ChunkedArray | None:
    """Arrow parses a column in which every value is ISO 8601, and in each chunk either all have a zone or none has."""

    def cast_chunk(parsed_type: pa.DataType, chunk: pa.Array) -> pa.Array | None:
        values = try_cast(chunk, parsed_type)
        return None if values is None or not _is_in_range(values) else values.cast(to)

    for parsed_type in [to] if pa.types.is_date(to) else [_NAIVE, pa.timestamp("us", "UTC")]:
        chunks = []
        for values in map_parallel(partial(cast_chunk, parsed_type), text.chunks):
            if values is None:
                break
            chunks.append(values)
        else:
            return pa.chunked_array(chunks, to)
    return None


def _is_in_range(values: pa.Array) -> bool:
    extremes = pa.array(list(pc.min_max(values).values())).cast(_NAIVE)
    return not _find_out_of_range(extremes).true_count


def _find_out_of_range(timestamps: pa.Array) -> pa.Array:
    return pc.or_(pc.less(timestamps, datetime.min), pc.greater(timestamps, datetime.max))


def _parse_dates(texts: Sequence[str], dayfirst: bool | None, is_sheet: bool) -> pa.Array:
    order = infer_dayfirst(texts) if dayfirst is None else dayfirst
    dates = {text: parse_date(text, order, is_order_inferred=dayfirst is None) for text in texts}
    if dayfirst is None and is_sheet:
        _check_not_swapped(dates)
    return pa.array(dates.values(), pa.date32())


def _check_not_swapped(dates: Mapping[str, date]) -> None:
    """A spreadsheet that expects the other order swaps day and month where it can, and leaves the rest as text."""
    typed = [text for text in dates if is_year_last(text)]
    converted = [text for text in dates if text[4:5] == "-" and text[:4].isdigit()]
    if not typed or any(dates[text].day <= 12 for text in typed) or any(dates[text].day > 12 for text in converted):
        return
    for text in converted:
        if dates[text].day != dates[text].month:
            raise DateError(
                text,
                "may have swapped day and month in the spreadsheet: only days up to 12 are date cells, and later "
                f"ones, such as {quote_value(typed[0].strip())}, are text. "
                "If the dates are right, pass dayfirst=True or dayfirst=False for the text ones.",
            )


def _add_clock(chunk: pa.Array, days: pa.Array, parts: TimestampParts, to: pa.DataType) -> pa.Array:
    if parts.clock is None:
        return days.cast(to)
    if pa.types.is_date(to):
        if value := find_first(chunk, pc.not_equal(parts.clock, 0)):
            raise InvalidValueError(value, "has a time of day. Declare the column as timestamp.")
        return days
    elapsed = parts.clock if parts.offset is None else pc.subtract(parts.clock, parts.offset)
    timestamps = pc.add(days.cast(_NAIVE), elapsed.cast(pa.duration("us")))
    if value := find_first(chunk, _find_out_of_range(timestamps)):
        raise InvalidValueError(value, "is outside the years 1 to 9999 in UTC. Declare the column as text.")
    return timestamps.cast(to)
