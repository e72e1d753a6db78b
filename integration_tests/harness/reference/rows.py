"""The records that the reference model reads and stores."""

from datetime import date, datetime
from typing import NamedTuple


class LoadError(Exception):
    """The load must fail, with `phrase` in its message, and change nothing."""

    def __init__(self, reason, phrase):
        super().__init__(reason)
        self.reason, self.phrase = reason, phrase


class Row(NamedTuple):
    """A delivered row of a dimension. A true `is_deleted` flag is represented as `deleted_at == effective_at`."""

    key: tuple
    effective_at: date | datetime
    tiebreak: int | None
    deleted_at: date | datetime | None
    values: dict
    imported_key: int | None = None

    @property
    def version(self):
        return (self.key, self.effective_at, self.tiebreak)

    @property
    def precedence(self):
        """Orders the versions of one key."""
        return (self.effective_at, rank_tiebreak(self.tiebreak))

    @property
    def is_delete(self):
        return self.deleted_at is not None and self.deleted_at <= self.effective_at


class Event(NamedTuple):
    """`row` takes effect at `time`. `run_number` is 0, or the number of the load that dated the row at run time."""

    time: date | datetime
    row: Row
    run_number: int = 0

    @property
    def is_delete(self):
        return self.row.deleted_at is not None and self.row.deleted_at <= self.time

    @property
    def sort_key(self):
        return (self.time, self.run_number, self.row.precedence, self.is_delete)


def rank_tiebreak(tiebreak):
    """A sort key in which null is lowest."""
    return (tiebreak is not None, tiebreak)


def build_tombstone(key, time):
    return Row(key, time, None, time, {})


def cast_time(value, like):
    """`value`, a date or a timestamp, as the type of `like`."""
    if isinstance(like, datetime):
        return value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
    return value.date() if isinstance(value, datetime) else value


def group_by(items, get_key):
    groups = {}
    for item in items:
        groups.setdefault(get_key(item), []).append(item)
    return groups
