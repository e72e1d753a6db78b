"""Random deliveries for each shape of source. Each is generated from the history that it will be loaded into."""

from copy import deepcopy
from datetime import date

from harness.generators.values import KEY_COUNT, build_key, choose_subset, choose_time, choose_value, get_day
from harness.reference.rows import LoadError, Row, cast_time, group_by

FAR_FUTURE_DAY = 24_000


class Source:
    """`attribute_types` and `settings` are the dimension's own dictionaries, which it changes between loads."""

    def __init__(self, rng, key_kind, time_type, attribute_types, settings):
        self.rng, self.time_type, self.attribute_types, self.settings = rng, time_type, attribute_types, settings
        self.key_numbers = {build_key(key_kind, number): number for number in range(KEY_COUNT)}
        self.keys = list(self.key_numbers)
        self.past_deliveries = []

    def generate_rows(self, history, run_time, may_fail):
        """A delivery. Unless `may_fail`, it is one that `history` accepts."""
        raise NotImplementedError

    def generate_ordered_rows(self, history, run_time):
        """A row for most keys, after every time so far. Half of them repeat their key's last values."""
        past_rows = sorted((row for rows in self.past_deliveries for row in rows), key=lambda row: row.effective_at)
        times = [time for row in past_rows for time in list_real_times(row)]
        times += [event.time for key in history.list_keys() for event in history.list_events(key)]
        last_day = max(map(get_day, times), default=0)
        last_rows, time = {row.key: row for row in past_rows}, self.choose_time(last_day + 1)
        rows = []
        for key in self.rng.sample(self.keys, KEY_COUNT - 7):
            row = self.create_row(key, time if "effective_at" in self.settings else run_time)
            if key in last_rows and self.rng.random() < 0.5:
                row = row._replace(values=self.project_row(last_rows[key]).values)
            rows.append(row if row.is_delete else row._replace(deleted_at=None))
        return rows

    def choose_time(self, day):
        return choose_time(self.rng, self.time_type, day)

    def create_row(self, key, effective_at):
        rng, number = self.rng, self.key_numbers[key]
        values = {name: choose_value(rng, name, data_type, number) for name, data_type in self.attribute_types.items()}
        tiebreak = rng.choice([None, 1, 2, 3]) if "tiebreak" in self.settings else None
        return Row(key, effective_at, tiebreak, self.choose_deleted_at(effective_at, 0.15), values)

    def choose_deleted_at(self, effective_at, probability):
        rng = self.rng
        if "is_deleted" in self.settings:
            return effective_at if rng.random() < probability else None
        if "deleted_at" not in self.settings:
            return None
        if rng.random() < probability:
            offset = rng.choice([-1, 0, 2, 3, 6, 40])
            return self.choose_time(get_day(effective_at) + offset) if offset else effective_at
        sentinels = [
            date(9999, 12, 31),
            date(9999, 1, 1),
            date.fromisoformat(self.settings["open_end"] or "9999-12-31"),
        ]
        return cast_time(rng.choice(sentinels), effective_at) if rng.random() < 0.15 else None

    def project_row(self, row):
        """`row` with the attributes that are selected now."""
        return row._replace(values={name: row.values.get(name) for name in self.attribute_types})

    def restate_row(self, row):
        """Another row of the same version: with a new `deleted_at`, an added column filled in, or another size."""
        rng, new_row = self.rng, self.create_row(row.key, row.effective_at)
        if rng.random() < 0.4 and {"deleted_at", "is_deleted"} & set(self.settings):
            return self.project_row(row)._replace(deleted_at=self.choose_deleted_at(row.effective_at, 0.7))
        values = {name: row.values.get(name, value) for name, value in new_row.values.items()}
        if set(values) <= set(row.values) or rng.random() < 0.3:
            values["size"] = rng.choice([size for size in [1, 2, 3] if size != values["size"]])
        return row._replace(values=values)

    def is_accepted(self, history, rows, run_time, allows_deletes=False):
        try:
            deepcopy(history).load(rows, run_time, self.settings, allows_deletes)
        except LoadError:
            return False
        return True


class FeedSource(Source):
    """Late, future, repeated and restated rows."""

    def generate_rows(self, history, run_time, may_fail):
        rng, stored_rows = self.rng, history.list_current_rows()
        if may_fail and self.past_deliveries and not self.is_complete():
            rows = [self.project_row(row) for row in rng.choice(self.past_deliveries)]
            rows += [self.restate_row(row) for row in choose_subset(rng, stored_rows, 0.1)]
        else:
            rows = self.choose_rows(stored_rows, get_day(run_time))
        by_version = {row.version: [row] for row in rows}
        self.add_duplicates(by_version, {row.version for row in stored_rows})
        for pair in choose_subset(rng, history.list_deleted_rows(), 0.4):
            if pair[0].version in by_version:
                by_version[pair[0].version] = [self.project_row(row) for row in pair]
        if not may_fail:
            for row in stored_rows:
                delivered = by_version.get(row.version)
                if delivered and not self.is_accepted(history.select_key(row.key), delivered, run_time):
                    by_version[row.version] = [self.project_row(row)]
        return [row for version_rows in by_version.values() for row in version_rows]

    def is_complete(self):
        return bool(self.settings.get("full_history") or self.settings.get("hard_deletes"))

    def choose_rows(self, stored_rows, today):
        rng, full_history = self.rng, self.settings.get("full_history")
        if self.past_deliveries and not self.is_complete() and rng.random() < 0.15:
            return [self.project_row(row) for row in rng.choice(self.past_deliveries)]
        first_day = rng.choice([0, 0, today - 6])
        new_rows = [
            self.create_row(rng.choice(self.keys), self.choose_time(day))
            for _ in range(rng.choice([5, 30]) if stored_rows else 50)
            for day in [rng.choice([rng.randrange(first_day, today + 1)] * 25 + [today, today + 4, FAR_FUTURE_DAY])]
        ]
        rows = new_rows + self.redeliver_rows(choose_subset(rng, stored_rows, 0.85 if full_history else 0.4))
        keys = rng.sample(self.keys, KEY_COUNT - 3) if full_history else self.keys
        return [row for row in rows if row.key in keys]

    def redeliver_rows(self, rows):
        return [self.restate_row(row) if self.rng.random() < 0.35 else self.project_row(row) for row in rows]

    def add_duplicates(self, by_version, stored_versions):
        """Gives a few new live rows a second row that differs only in being deleted."""
        for version, (row,) in by_version.items():
            if version not in stored_versions and row.deleted_at is None and self.rng.random() < 0.06:
                by_version[version] = [row, row._replace(deleted_at=self.choose_deleted_at(row.effective_at, 1))]


class TableSource(FeedSource):
    """A source for `hard_deletes`: the newest row of each key that exists, and under `full_history` older ones."""

    def choose_rows(self, stored_rows, today):
        rng, rows = self.rng, []
        by_key = group_by(sorted(stored_rows, key=lambda row: row.precedence), lambda row: row.key)
        for key in rng.sample(self.keys, KEY_COUNT - 6):
            past_rows = by_key.get(key, [])
            first_day = get_day(past_rows[-1].effective_at) + 1 if past_rows else 0
            if not past_rows or (first_day <= today and rng.random() < 0.4):
                day = rng.choice([rng.randint(first_day, today)] * 3 + [today, today + 2])
                rows.append(self.create_row(key, self.choose_time(day)))
            else:
                rows += self.redeliver_rows(past_rows[-1:])
                past_rows = past_rows[:-1]
            if self.settings.get("full_history"):
                rows += self.redeliver_rows(choose_subset(rng, past_rows, 0.8))
        return rows


class ExtractSource(Source):
    """New extracts in any order, and stored ones delivered again with other values or keys."""

    def generate_rows(self, history, run_time, may_fail):
        for _ in range(50):
            rows = self.choose_rows(history, run_time)
            if may_fail or self.is_accepted(history, rows, run_time, allows_deletes=True):
                return rows
        raise AssertionError("No acceptable delivery was generated.")

    def choose_rows(self, history, run_time):
        rng = self.rng
        if "effective_at" not in self.settings:
            return self.create_extract(history, self.keys, run_time)
        if self.past_deliveries and "tiebreak" not in self.settings and rng.random() < 0.2:
            return [self.project_row(row) for row in rng.choice(self.past_deliveries)]
        scope_length = int(isinstance(self.settings["full_extracts"], str))
        scopes = group_by(self.keys, lambda key: key[:scope_length])
        stored_times = sorted({time for _, time in history.extracts})
        times = [self.choose_time(day) for day in rng.sample(range(0, get_day(run_time), 2), 3)]
        if stored_times:
            newest = self.choose_time(get_day(stored_times[-1]) + 2)
            times = rng.choice([times, [newest], [newest], [rng.choice(stored_times)], [stored_times[-1], times[0]]])
        rows = []
        for time in dict.fromkeys(times):
            for scope in rng.sample(list(scopes), rng.randint(1, len(scopes))):
                stored = history.extracts.get((scope, time))
                if stored:
                    rows += self.restate_extract(stored, scopes[scope], time)
                else:
                    rows += self.create_extract(history, scopes[scope], time)
        return self.add_tiebreaks(rows) if "tiebreak" in self.settings else rows

    def create_extract(self, history, keys, time):
        rows = []
        for key in self.rng.sample(keys, len(keys) * 4 // 5):
            past_rows = [event.row for event in history.list_events(key) if event.row.values]
            if past_rows and self.rng.random() < 0.6:
                row = self.project_row(past_rows[-1])
                is_flag = row.deleted_at and "is_deleted" in self.settings
                rows.append(row._replace(effective_at=time, deleted_at=time if is_flag else row.deleted_at))
            else:
                rows.append(self.create_row(key, time))
        return rows

    def restate_extract(self, stored, keys, time):
        rng = self.rng
        share = rng.choice([0, 0.3, 0.3])
        rows = [self.restate_row(row) if rng.random() < share else self.project_row(row) for row in stored.values()]
        live_keys = [key for key, row in stored.items() if row.deleted_at is None]
        missing_keys = live_keys[: rng.choice([0, 0, 2])]
        rows += [self.create_row(key, time) for key in choose_subset(rng, keys, 0.3) if key not in stored]
        return [row for row in rows if row.key not in missing_keys]

    def add_tiebreaks(self, rows):
        """Tiebreaks rise with each delivery, as an arrival time does. A tenth of the rows outrank another row."""
        tiebreak = 2 * len(self.past_deliveries) + 1
        outranked = [self.create_row(row.key, row.effective_at) for row in choose_subset(self.rng, rows, 0.1)]
        outranked = [row._replace(tiebreak=self.rng.choice([None, tiebreak - 1])) for row in outranked]
        return [row._replace(tiebreak=tiebreak) for row in rows] + outranked


def list_real_times(row):
    """The times of `row` that are not sentinels."""
    return [time for time in [row.effective_at, row.deleted_at] if time and time.year < 2999]
