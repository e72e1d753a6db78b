"""The date in a file's path."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import combinations
from pathlib import PurePosixPath

import pyarrow as pa  # type: ignore[import-untyped]

from dbt_hindsight._errors import Origin

#: Its month and weekday have the longest English names.
_LONGEST_DATE = datetime(2024, 9, 25, 23, 59, 59)


def find_file_date(origin: Origin, pattern: str) -> pa.Scalar:
    """A date, or a timestamp if `pattern` has an hour. One in the file's name has precedence over its directories."""
    timestamps = _find_timestamps(PurePosixPath(origin.file).name, pattern) or _find_timestamps(origin.file, pattern)
    if not timestamps:
        raise origin.build_error(
            f"the path has no date like {datetime(2024, 1, 31).strftime(pattern)!r} (file_date={pattern!r}). "
            "Change file_date, or rename the file. Only the path below the location is searched."
        )
    if len(timestamps) > 1:
        raise origin.build_error(
            f"the path has several dates that match file_date={pattern!r}. "
            "Add the text before or after the right one to the pattern."
        )
    timestamp = timestamps.pop()
    return pa.scalar(timestamp, pa.timestamp("us")) if re.search("%[HI]", pattern) else pa.scalar(timestamp.date())


def _find_timestamps(text: str, pattern: str) -> set[datetime]:
    boundaries = [boundary.start() for boundary in re.finditer(r"(?<!\d)|(?!\d)", text)]
    max_length = len(_LONGEST_DATE.strftime(pattern))
    timestamps = set()
    for candidate in (text[start:end] for start, end in combinations(boundaries, 2) if end - start <= max_length):
        with suppress(ValueError):
            timestamp = datetime.strptime(candidate, pattern)
            # strptime alone would take 202011 for the first of January under %Y%m%d.
            if _remove_padding(timestamp.strftime(pattern)) == _remove_padding(candidate):
                timestamps.add(timestamp)
    return timestamps


def _remove_padding(text: str) -> str:
    return re.sub(r"(?<!\d)0(?=\d(?!\d))", "", text.casefold())
