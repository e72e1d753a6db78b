"""What a dimension remembers of its loads, and which loads it rejects.

`settings` are the arguments of `hindsight.dimension()`. A `load` that raises leaves its history partly changed, so
callers load into a copy.
"""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from harness.reference.rows import Event, LoadError, build_tombstone, cast_time, group_by


@dataclass
class Version:
    """The states of one (key, effective_at, tiebreak): the `events` in force, and every row that it has had."""

    events: list
    past_rows: list


@dataclass
class History:
    inferred_keys: set = field(default_factory=set)
    erasures: dict = field(default_factory=dict)  # {key: set of attributes}

    def list_events(self, key, ignores_deletes=False):
        """The events of `key` that are in force, in the order in which they apply."""
        raise NotImplementedError

    def list_keys(self):
        raise NotImplementedError

    def infer_members(self, keys):
        self.inferred_keys |= {key for key in keys if None not in key and not self.has_live_row(key)}

    def has_live_row(self, key):
        return any(not event.row.is_delete for event in self.list_events(key))

    def get_values(self, row, attributes):
        """The `attributes` of `row`, null where they are erased or were not selected when it was loaded."""
        erased = self.erasures.get(row.key, ())
        return {name: None if name in erased else row.values.get(name) for name in attributes}

    def is_equal(self, row, stored):
        return row.deleted_at == stored.deleted_at and not self._list_differences(row, stored)

    def is_conflict(self, row, stored):
        """Whether `row` contradicts `stored`, rather than deleting or completing it."""
        if row.is_delete:
            return False
        if stored.is_delete or (stored.deleted_at and not row.deleted_at):
            return True
        return any(name in stored.values for name in self._list_differences(row, stored))

    def check_conflict(self, row, past_rows, settings):
        if settings.get("on_conflict") == "fail":
            raise LoadError("conflict", "on_conflict")
        is_unset = "on_conflict" not in settings and not settings.get("full_history")
        if is_unset and any(self.is_equal(row, past_row) for past_row in past_rows):
            raise LoadError("return to a replaced row", "on_conflict")

    def _list_differences(self, row, stored):
        new, old = self.get_values(row, row.values), self.get_values(stored, row.values)
        return [name for name in new if new[name] != old[name]]

    def _deduplicate(self, rows, settings):
        """At most one live row and one delete of each version, in that order."""
        result = []
        for duplicates in group_by(clear_sentinels(rows, settings), lambda row: (row.version, row.is_delete)).values():
            first = duplicates[0]
            if any(self._list_differences(row, first) for row in duplicates):
                raise LoadError("duplicate rows", "tiebreak")
            result.append(next((row for row in duplicates if row.deleted_at), first))
        return sorted(result, key=lambda row: row.is_delete)


@dataclass
class FeedHistory(History):
    versions: dict = field(default_factory=dict)  # {key: {version: Version}}
    tombstones: dict = field(default_factory=dict)  # {key: [Event]}, from hard_deletes
    run_number: int = 0

    def list_keys(self):
        return list(self.versions)

    def select_key(self, key):
        """The part of this history that decides whether a row of `key` is a conflict."""
        return FeedHistory(erasures=self.erasures, versions={key: self.versions[key]})

    def list_current_rows(self):
        """The latest state of each version."""
        return [version.events[-1].row for versions in self.versions.values() for version in versions.values()]

    def list_deleted_rows(self):
        """The last live row and the delete of each version that was deleted at run time."""
        return [
            [version.events[-2].row, version.events[-1].row]
            for versions in self.versions.values()
            for version in versions.values()
            if [event.row.is_delete for event in version.events[-2:]] == [False, True]
        ]

    def list_events(self, key, ignores_deletes=False):
        events = [event for version in self.versions.get(key, {}).values() for event in version.events]
        events = [event for event in events if not (ignores_deletes and event.row.is_delete)]

        def is_void(event):
            return any(other.row.precedence > event.row.precedence and other.time <= event.time for other in events)

        active = [event for event in events if not (event.run_number and is_void(event))]
        return sorted(
            active + ([] if ignores_deletes else self.tombstones.get(key, [])), key=lambda event: event.sort_key
        )

    def load(self, rows, run_time, settings, allows_deletes=False):
        self.run_number += 1
        rows = self._deduplicate(rows, settings)
        if settings.get("full_history"):
            self._retract_versions(rows, is_per_key=settings["full_history"] == "per_key")
        for version_rows in group_by(rows, lambda row: row.version).values():
            self._load_version(version_rows, run_time, settings)
        if settings.get("hard_deletes"):
            self._apply_hard_deletes(rows, run_time)

    def _retract_versions(self, rows, is_per_key):
        delivered = {row.version for row in rows}
        for key in {row.key for row in rows} & set(self.versions) if is_per_key else list(self.versions):
            self.versions[key] = {name: version for name, version in self.versions[key].items() if name in delivered}

    def _load_version(self, rows, run_time, settings):
        versions = self.versions.setdefault(rows[0].key, {})
        version = versions.get(rows[0].version)
        if version and len(rows) == 2 and version.events[-1].row.is_delete:
            # A live row and its delete, delivered again.
            live_rows = [event.row for event in version.events if not event.row.is_delete]
            if live_rows and self.is_equal(rows[0], live_rows[-1]):
                rows = rows[1:]
        for row in rows:
            if row.version in versions:
                self._update_version(versions[row.version], row, run_time, settings)
            else:
                versions[row.version] = Version([Event(row.effective_at, row)], [row])

    def _update_version(self, version, row, run_time, settings):
        latest = version.events[-1]
        if self.is_equal(row, latest.row):
            return
        is_conflict = self.is_conflict(row, latest.row)
        if is_conflict:
            self.check_conflict(row, version.past_rows, settings)
        if row.is_delete and not latest.row.is_delete:
            version.events.append(Event(get_delete_time(latest.time, run_time), row, self.run_number))
        elif is_conflict and settings.get("on_conflict") == "new_revision":
            now = cast_time(run_time, latest.time)
            time = min(now, row.deleted_at or now)  # New values do not postpone a delete.
            version.events.append(Event(max(time, latest.time), row, self.run_number))
        else:
            version.events[-1] = latest._replace(row=row)
        version.past_rows.append(row)

    def _apply_hard_deletes(self, rows, run_time):
        newest_rows = {row.key: row for row in sorted(rows, key=lambda row: (row.precedence, row.is_delete))}
        for key in self.versions:
            if not (events := self.list_events(key)):
                continue
            last, row = events[-1], newest_rows.get(key)
            now = cast_time(run_time, last.time)
            if row is None and not last.is_delete and (last.row.deleted_at is None or last.row.deleted_at > now):
                # A key with a future row is deleted both now and at the time of that row.
                for time in [now, last.time] if last.time > now else [get_delete_time(last.time, run_time)]:
                    self.tombstones.setdefault(key, []).append(Event(time, build_tombstone(key, time), self.run_number))
            elif row and not row.is_delete and last in self.tombstones.get(key, []):
                self.versions[key][row.version].events.append(Event(max(now, last.time), row, self.run_number))


@dataclass
class ExtractHistory(History):
    """Full extracts, or samples, whose rows are dated at run time. A scope is the first column of the key."""

    extracts: dict = field(default_factory=dict)  # {(scope, time): {key: Row}}
    past_rows: dict = field(default_factory=dict)  # {(key, time): [Row]}

    def list_keys(self):
        return list(dict.fromkeys(key for extract in self.extracts.values() for key in extract))

    def list_events(self, key, ignores_deletes=False):
        events = [
            Event(time, self.extracts[scope, time].get(key) or build_tombstone(key, time))
            for scope, time in sorted(self.extracts)
            if key[: len(scope)] == scope
        ]
        return [event for event in events if not (ignores_deletes and event.is_delete)]

    def load(self, rows, run_time, settings, allows_deletes=False):
        scope_length = int(isinstance(settings.get("full_extracts"), str))
        rows = sorted(self._deduplicate(rows, settings), key=lambda row: row.precedence)
        groups = group_by(rows, lambda row: (row.key[:scope_length], row.effective_at))
        extracts = {name: {row.key: row for row in extract_rows} for name, extract_rows in groups.items()}
        for name, extract in extracts.items():
            live_keys = {key for key, row in self.extracts.get(name, {}).items() if not row.is_delete}
            if live_keys - set(extract) and not allows_deletes:
                raise LoadError("extract without some keys", "hindsight_allow_deletes")
        for name, extract in extracts.items():
            stored_extract = self.extracts.get(name, {})
            for key, row in extract.items():
                past_rows, stored = self.past_rows.setdefault((key, row.effective_at), []), stored_extract.get(key)
                if stored and row.precedence <= stored.precedence and self.is_conflict(row, stored):
                    self.check_conflict(row, past_rows, settings)
                past_rows.append(row)
            self.extracts[name] = extract


def clear_sentinels(rows, settings):
    """A `deleted_at` in the year 9999, or not before `open_end`, is null."""
    limit = min(date(9999, 1, 1), date.fromisoformat(settings.get("open_end") or "9999-12-31"))
    return [
        row._replace(deleted_at=None) if row.deleted_at and cast_time(row.deleted_at, limit) >= limit else row
        for row in rows
    ]


def get_delete_time(row_time, run_time):
    """When a row of `row_time` ends if it is deleted at `run_time`. A future row never takes effect."""
    now = cast_time(run_time, row_time)
    if now == row_time and not isinstance(now, datetime):
        return now + timedelta(days=1)
    return max(now, row_time)
