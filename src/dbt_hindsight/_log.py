"""Log messages, and progress through many files."""

import logging
from time import monotonic

lazy from dbt_common.context import try_get_invocation_context
lazy from dbt_common.events.base_types import EventLevel
lazy from dbt_common.events.functions import fire_event
lazy from dbt_common.events.types import Note

_MIN_FILES_FOR_PROGRESS = 20
_MAX_SILENCE_SECONDS = 10


def log_info(message: str) -> None:
    """Log to the `dbt_hindsight` logger. dbt shows only its own events, so during an invocation fire one too."""
    logging.getLogger("dbt_hindsight").info(message)
    try:
        invocation = try_get_invocation_context()
    except ImportError:
        return
    if invocation is not None:
        fire_event(Note(msg=f"hindsight: {message}"), level=EventLevel.INFO)


class ProgressLog:
    """Logs each tenth of a long list of files, and any file that ends `_MAX_SILENCE_SECONDS` without a message."""

    def __init__(self, location: str, total_files: int) -> None:
        self._location = location
        self._total_files = total_files
        self._file_count = 0
        self._row_count = 0
        self._logged_at = monotonic()

    def add_file(self, row_count: int) -> None:
        self._file_count += 1
        self._row_count += row_count
        count, total = self._file_count, self._total_files
        ends_tenth = total >= _MIN_FILES_FOR_PROGRESS and count * 10 // total > (count - 1) * 10 // total
        if ends_tenth or monotonic() - self._logged_at >= _MAX_SILENCE_SECONDS:
            log_info(f"read {count} of {total} files from {self._location} ({self._row_count:,} rows)")
            self._logged_at = monotonic()
