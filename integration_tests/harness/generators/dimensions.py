"""A dimension with random settings, which generates its own loads, schema changes and operations."""

from copy import deepcopy
from dataclasses import dataclass

from harness.generators.deliveries import ExtractSource, FeedSource, TableSource
from harness.generators.values import KEY_TYPES, choose_subset, choose_time
from harness.reference.history import ExtractHistory, FeedHistory
from harness.reference.revisions import build_revisions
from harness.reference.rows import LoadError, group_by

ATTRIBUTE_LISTS = ["track", "overwrite", "fixed", "add_previous", "add_current", "ignore_nulls"]


@dataclass(frozen=True)
class DimensionTable:
    """`revisions` are expected, and `columns` maps each column to check to its field in them."""

    revisions: list
    columns: dict
    special_members: dict  # {revision_key: name}


@dataclass(frozen=True)
class DimensionLoad:
    """The model's arguments and source rows for one run. It is expected to give `table` or to raise `error`."""

    name: str
    arguments: dict
    columns: dict
    rows: list
    referenced_keys: list | None
    allows_deletes: bool
    is_reconfigured: bool
    table: DimensionTable | None
    error: LoadError | None


@dataclass(frozen=True)
class Operation:
    """`table` is None if the settings may be older than the model's. A rollback keeps `kept_load_count` loads."""

    name: str
    model: str
    arguments: dict
    table: DimensionTable | None
    kept_load_count: int | None = None


class RandomDimension:
    """`options` are fixed arguments. Attributes keep their first name here, and `column_names` has any new one."""

    def __init__(self, name, rng, key_kind, time_type, options, is_plain=False):
        self.name, self.rng, self.key_kind, self.time_type = name, rng, key_kind, time_type
        self.attribute_types = {"colour": "varchar", "size": "integer", "name": "varchar", "weight": "integer"}
        self.column_names = {}
        self.settings = {"key": list(KEY_TYPES[key_kind]), "max_delete_share": 1, "unknown": {"name": "Unknown"}}
        self.settings |= {"open_end": rng.choice(["9999-12-31", "2999-01-01", None])} | options
        is_feed = "effective_at" in options and "full_extracts" not in options
        source_class = TableSource if "hard_deletes" in options else FeedSource if is_feed else ExtractSource
        self.source = source_class(rng, key_kind, time_type, self.attribute_types, self.settings)
        self.history = FeedHistory() if is_feed else ExtractHistory()
        self.checkpoints, self.backup = [], None  # The history after each load, and the checkpoints at the backup.
        self.revisions, self.features = [], set()
        self.pending_rename, self.imported_keys = None, {}
        self.configure(is_plain)

    def configure(self, is_plain=False):
        """Chooses the settings that may change between loads. Plain ones track every attribute and add no column."""
        rng, settings, attributes = self.rng, self.settings, list(self.attribute_types)
        for name in ATTRIBUTE_LISTS:
            settings.pop(name, None)
        settings["on_delete"] = rng.choice(["invalidate", "invalidate", "ignore"] + ["new_record"] * (not is_plain))
        settings["end_dates"] = rng.choice(["exclusive", "inclusive"]) if self.time_type == "date" else "exclusive"
        if "infer_from" not in settings:
            settings["backdate_first"] = rng.random() < 0.25
        if not is_plain and rng.random() < 0.8:
            kinds = {name: rng.choice(["track", "track", "overwrite", "fixed"]) for name in attributes}
            for kind in rng.choice([["track", "fixed"], ["overwrite", "fixed"], []]):
                settings[kind] = [name for name in attributes if kinds[name] == kind]
            for kind, share in [("add_previous", 0.25), ("add_current", 0.15), ("ignore_nulls", 0.2)]:
                settings[kind] = choose_subset(rng, attributes, share)
        self.is_reconfigured = True

    def change_schema(self, change):
        """After `rename` and `replace`, the next load fails and the one after it has `renamed_columns`."""
        self.features.add(f"schema change: {change}")
        if change in ("drop", "replace"):
            del self.attribute_types["colour"]
            for kind in set(ATTRIBUTE_LISTS) & set(self.settings):
                self.settings[kind] = [name for name in self.settings[kind] if name != "colour"]
        if change in ("add", "replace"):
            self.attribute_types["remark"] = "varchar"
        if change.startswith("widen to "):
            self.attribute_types["weight"] = change.removeprefix("widen to ")
        if change == "rename":
            self.column_names["colour"] = "shade"
        if change in ("rename", "replace"):
            self.pending_rename = {"colour": self.column_names.get("colour")}
        self.is_reconfigured = True

    def generate_load(self, run_time, may_fail=False, is_in_order=False):
        rng, history, error = self.rng, deepcopy(self.history), None
        may_fail = may_fail and not self.pending_rename
        rows = self._generate_rows(run_time, may_fail, is_in_order)
        allows_deletes = not may_fail and not self.source.is_accepted(history, rows, run_time)
        referenced_keys = rng.sample(self.source.keys, 8) if "infer_from" in self.settings else None
        try:
            if self.pending_rename:
                raise LoadError("undeclared rename", "renamed_columns")
            history.load(rows, run_time, self.settings, allows_deletes)
            history.infer_members(referenced_keys or [])
        except LoadError as raised:
            error = raised
            self.features.add(f"error: {error.reason}")
        else:
            self.history = history
            self.checkpoints.append(history)
            self.source.past_deliveries.append(rows)
        columns = self._get_source_columns()
        shuffled_rows, repeated_rows = rng.sample(rows, len(rows)), rows[: rng.choice([0, 2])]
        source_rows = [self._render_row(row) for row in shuffled_rows + ([] if is_in_order else repeated_rows)]
        table = None if error else self._build_table()
        arguments = self._render_arguments()
        load = DimensionLoad(
            self.name,
            arguments,
            columns,
            source_rows,
            referenced_keys,
            allows_deletes,
            self.is_reconfigured,
            table,
            error,
        )
        if self.pending_rename:
            self.settings["renamed_columns"], self.pending_rename = self.pending_rename, None
        elif not error:
            self.is_reconfigured = False
            self._record_features(rows, run_time, allows_deletes)
        return load

    def generate_operation(self, name):
        """`backup` must precede `restore`."""
        rng, arguments, kept_load_count = self.rng, {}, None
        self.features.add(f"operation: {name}")
        erasures = self.history.erasures
        if name == "backup":
            self.backup = list(self.checkpoints)
        elif name == "restore":
            self.checkpoints = list(self.backup)
        elif name == "rollback":
            self.checkpoints = self.checkpoints[: rng.randint(1, max(1, len(self.checkpoints) - 1))]
        elif name == "erase":
            key = rng.choice([key for key in self.history.list_keys() if self.history.has_live_row(key)])
            attribute = "colour" if "colour" in self.attribute_types else "weight"
            erasures = erasures | {key: {*erasures.get(key, ()), attribute}}
            arguments = {"key": [str(part) for part in key], "columns": [self.column_names.get(attribute, attribute)]}
        if name in ("restore", "rollback"):
            kept_load_count = len(self.checkpoints)
        self.history = deepcopy(self.checkpoints[-1])
        self.history.erasures = erasures
        has_old_schema = kept_load_count and any(feature.startswith("schema change") for feature in self.features)
        self.is_reconfigured |= bool(has_old_schema)
        return Operation(
            name, self.name, arguments, None if self.is_reconfigured else self._build_table(), kept_load_count
        )

    def _generate_rows(self, run_time, may_fail, is_in_order):
        if is_in_order:
            return self.source.generate_ordered_rows(self.history, run_time)
        for _ in range(20 if may_fail else 1):
            rows = self.source.generate_rows(self.history, run_time, may_fail)
            if may_fail and not self.source.is_accepted(self.history, rows, run_time):
                return rows
        if may_fail:
            live_row = next(row for row in rows if not row.is_delete)
            return [*rows, live_row._replace(values=live_row.values | {"size": 9})]
        return self._add_imported_keys(rows) if "imported_key" in self.settings else rows

    def _add_imported_keys(self, rows):
        """Most live rows of the first load have a key, if they are alone at their time. A version keeps its key."""
        if not self.source.past_deliveries:
            groups = group_by(rows, lambda row: (row.key, row.effective_at)).values()
            candidates = [group[0].version for group in groups if len(group) == 1 and not group[0].is_delete]
            versions = choose_subset(self.rng, candidates, 0.7)
            self.imported_keys = dict(zip(versions, self.rng.sample(range(1, 500), len(versions)), strict=True))
        return [row._replace(imported_key=self.imported_keys.get(row.version)) for row in rows]

    def _get_source_columns(self):
        columns = KEY_TYPES[self.key_kind] | {
            self.column_names.get(name, name): data_type for name, data_type in self.attribute_types.items()
        }
        types = {"effective_at": self.time_type, "tiebreak": "integer", "deleted_at": self.time_type}
        types |= {"is_deleted": "boolean", "imported_key": "integer"}
        return columns | {self.settings[name]: types[name] for name in types if name in self.settings}

    def _render_row(self, row):
        fields = row._asdict() | {"is_deleted": "true" if row.deleted_at else "false"}
        names = ["effective_at", "tiebreak", "deleted_at", "is_deleted", "imported_key"]
        values = [row.values[name] for name in self.attribute_types]
        return (*row.key, *values, *(fields[name] for name in names if name in self.settings))

    def _render_arguments(self):
        return deepcopy(self.settings) | {
            kind: [self.column_names.get(name, name) for name in self.settings[kind]]
            for kind in ATTRIBUTE_LISTS
            if kind in self.settings
        }

    def _build_table(self):
        settings, time_example = self.settings, choose_time(deepcopy(self.rng), self.time_type, 0)
        self.revisions = build_revisions(self.history, list(self.attribute_types), settings, time_example)
        generated = [*settings["key"], "revision_number", "valid_from", "is_current"]
        generated += ["is_deleted"] * (settings["on_delete"] == "new_record")
        generated += ["is_inferred"] * ("infer_from" in settings)
        columns = {name: name for name in generated} | {"valid_to": "stored_valid_to"}
        for prefix, names in [
            ("", self.attribute_types),
            ("previous_", settings.get("add_previous", [])),
            ("current_", settings.get("add_current", [])),
        ]:
            columns |= {prefix + self.column_names.get(name, name): prefix + name for name in names}
        special_members = {-1: "Unknown"}
        if "not_applicable" in settings:
            special_members[-2] = settings["not_applicable"].get("name")
        return DimensionTable(self.revisions, columns, special_members)

    def _record_features(self, rows, run_time, allows_deletes):
        """Records what a successful load exercised, for the test of the seeds' coverage."""
        settings = self.settings
        self.features |= {name for name, value in settings.items() if value or value == {}}
        self.features |= {f"{name}={value}" for name, value in settings.items() if isinstance(value, str | bool)}
        self.features |= {f"{self.key_kind} key", f"{self.time_type} ranges"}
        events = [event for key in self.history.list_keys() for event in self.history.list_events(key)]
        conditions = {
            "sample": "effective_at" not in settings,
            "hindsight_allow_deletes": allows_deletes,
            "future row": any(row.effective_at.year > run_time.year for row in rows),
            "sentinel": any(row.deleted_at and row.deleted_at.year == 9999 for row in rows),
            "run-time delete": any(event.run_number and event.is_delete for event in events),
            "run-time revision": any(event.run_number and not event.is_delete for event in events),
            "inferred member": any(revision["is_inferred"] for revision in self.revisions),
        }
        self.features |= {name for name, is_met in conditions.items() if is_met}
