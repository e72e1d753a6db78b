"""A dimension's revisions, as a function of its history and settings."""

from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from harness.reference.rows import cast_time

MIN_VALID_FROM = date(1900, 1, 1)


class State(NamedTuple):
    """A key's attribute values from `time` on, or None if it is deleted."""

    time: date
    values: dict | None
    imported_key: int | None = None


def build_timeline(history, key, attributes, settings):
    """One State for each time at which an event of `key` takes effect."""
    ignores_deletes = settings.get("on_delete") == "ignore"
    events = history.list_events(key, ignores_deletes)
    # An imported key belongs to its time, even if another row outranks the one that delivered it.
    imported_keys = {
        event.time: event.row.imported_key for event in events if event.row.imported_key and not event.run_number
    }
    states, carried = {}, {}
    for event, next_event in pairwise([*events, None]):
        row = event.row
        if event.is_delete and not ignores_deletes:
            states[event.time], carried = State(event.time, None), {}
            continue
        values = history.get_values(row, attributes)
        carried = values | {
            name: carried.get(name) for name in settings.get("ignore_nulls", []) if values[name] is None
        }
        states[event.time] = State(event.time, carried, imported_keys.get(event.time))
        if row.deleted_at and not ignores_deletes and (next_event is None or next_event.time >= row.deleted_at):
            states[row.deleted_at], carried = State(row.deleted_at, None), {}
    return list(states.values())


def build_key_revisions(timeline, attributes, settings):
    """One key's revisions. `start` is `valid_from` before `backdate_first`, and an open `valid_to` is None."""
    all_values = [state.values for state in timeline if state.values is not None]
    fixed = settings.get("fixed", [])
    tracked = settings.get("track", [name for name in attributes if name not in fixed + settings.get("overwrite", [])])
    revisions, values_so_far = [], []
    for time, values, imported_key in timeline:
        last = revisions[-1] if revisions and revisions[-1]["valid_to"] is None else None
        is_live = last is not None and not last["is_deleted"]
        if values is not None:
            values_so_far.append(values)
            if is_live and imported_key is None and all(last[name] == values[name] for name in tracked):
                continue
        elif not is_live:
            continue
        if last:
            last["valid_to"] = time
        if values is None and settings.get("on_delete") != "new_record":
            continue
        # The rows of which each attribute shows the last value.
        sources = {
            name: values_so_far if name in tracked else all_values[:1] if name in fixed else all_values
            for name in attributes
        }
        revision = {name: sources[name][-1][name] for name in attributes}
        for name in settings.get("add_previous", []):
            distinct_values = [value for value, _ in groupby(source[name] for source in sources[name])]
            revision[f"previous_{name}"] = distinct_values[-2] if len(distinct_values) > 1 else None
        revision |= {f"current_{name}": all_values[-1][name] for name in settings.get("add_current", [])}
        revision |= {"start": time, "valid_from": time, "valid_to": None, "imported_key": imported_key}
        revisions.append(revision | {"is_deleted": values is None, "is_inferred": False})
    if revisions and (settings.get("backdate_first") or settings.get("infer_from")):
        revisions[0]["valid_from"] = cast_time(MIN_VALID_FROM, revisions[0]["start"])
    return revisions


def build_inferred_member(attributes, settings, time_example):
    values = {name: settings.get("unknown", {}).get(name) for name in attributes}
    values |= {f"previous_{name}": None for name in settings.get("add_previous", [])}
    values |= {f"current_{name}": values[name] for name in settings.get("add_current", [])}
    start = cast_time(MIN_VALID_FROM, time_example)
    values |= {"start": start, "valid_from": start, "valid_to": None, "imported_key": None}
    return values | {"is_deleted": False, "is_inferred": True}


def build_revisions(history, attributes, settings, time_example):
    """Every row of the dimension but its special members. Ranges have the type of `time_example`."""
    by_key = {
        key: build_key_revisions(build_timeline(history, key, attributes, settings), attributes, settings)
        for key in history.list_keys()
    }
    for key in sorted(history.inferred_keys):
        if not history.has_live_row(key):
            by_key[key] = [build_inferred_member(attributes, settings, time_example)]
    return [
        revision
        | dict(zip(settings["key"], key, strict=True))
        | {"key": key, "revision_number": number, "is_current": revision["valid_to"] is None}
        | {"is_latest": number == len(revisions), "stored_valid_to": get_stored_end(revision, settings)}
        for key, revisions in by_key.items()
        for number, revision in enumerate(revisions, 1)
    ]


def get_stored_end(revision, settings):
    """The `valid_to` column, after `open_end` and `end_dates`."""
    if revision["valid_to"] is None:
        open_end = settings.get("open_end", "9999-12-31")
        return open_end and cast_time(date.fromisoformat(open_end), revision["start"])
    return revision["valid_to"] - timedelta(days=settings.get("end_dates") == "inclusive")
