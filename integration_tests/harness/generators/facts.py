"""A fact with random lookups, which generates its own loads."""

from copy import deepcopy
from dataclasses import dataclass

from harness.generators.values import KEY_COUNT, KEY_TYPES, build_key, build_name, choose_subset, choose_time, get_day
from harness.reference.facts import NOT_APPLICABLE, FactTable
from harness.reference.rows import LoadError

SALE_COUNT, BATCH_COUNT = 90, 6


@dataclass(frozen=True)
class FactLoad:
    """The model's arguments and source rows for one run. It is expected to give these rows or to raise `error`."""

    name: str
    dimension: str
    arguments: dict
    columns: dict
    rows: list
    stored_rows: list
    queued_rows: list
    error: LoadError | None


class RandomFact:
    """`options` are fixed arguments, and `lookup_fields` are fixed fields of the lookup by key."""

    def __init__(self, name, rng, dimension, options, lookup_fields):
        self.name, self.rng, self.dimension, self.lookup_fields = name, rng, dimension, lookup_fields
        self.settings = {name: name for name in choose_subset(rng, ["row_id", "changed_at"], 0.5)} | options
        self.columns = {"sale": "varchar", "version": "integer", "batch": "integer", **KEY_TYPES[dimension.key_kind]}
        self.columns |= {"name": "varchar", "size": "integer", "sold_on": "date", "sold_at": "timestamp"}
        self.columns |= {options["is_deleted"]: "boolean"} if "is_deleted" in options else {}
        self.table, self.features, self.past_deliveries = FactTable(), set(), []
        self.configure()

    def configure(self):
        rng, by_key = self.rng, {column: column for column in self.dimension.settings["key"]}
        match = rng.choice([by_key, by_key | {"name": "name"}, {"name": "name"}, {"size": "size", "name": "name"}])
        other = {"match": match, "ignore_case": rng.random() < 0.5}
        other |= rng.choice([{"at": "sold_on"}, {"at": "sold_at"}, {"latest": True}])
        other |= {"optional": True} if "not_applicable" in self.dimension.settings and rng.random() < 0.5 else {}
        lookups = {"sold_key": {"match": by_key} | self.lookup_fields, "other_key": other}
        self.settings["lookups"] = {
            name: fields | {"dimension": self.dimension.name} for name, fields in lookups.items()
        }

    def generate_load(self, run_time, may_fail=False, is_full_refresh=False):
        table = FactTable() if is_full_refresh else deepcopy(self.table)
        rows, stored_rows, queued_rows, error = self._generate_rows(get_day(run_time)), [], [], None
        try:
            rows = rows + self._generate_invalid_rows(get_day(run_time)) if may_fail else rows
            table.load(rows, self.settings)
        except LoadError as raised:
            error = raised
            self.features.add(f"error: {error.reason}")
        else:
            self.table = table
            self.past_deliveries.append(rows)
            stored_rows, queued_rows = table.resolve_rows(self.dimension.revisions, self.settings)
            self._record_features(stored_rows, queued_rows)
        source_rows = [tuple(render_value(row[name]) for name in self.columns) for row in rows]
        arguments = deepcopy(self.settings)
        return FactLoad(
            self.name, self.dimension.name, arguments, self.columns, source_rows, stored_rows, queued_rows, error
        )

    def _generate_rows(self, today):
        rng, settings = self.rng, self.settings
        is_idempotent = "unique_key" in settings or "replace_by" in settings
        if self.past_deliveries and rng.random() < 0.3:
            return rng.choice([[], rng.choice(self.past_deliveries)]) if is_idempotent else []
        if not is_idempotent:
            return [self._create_row(len(self.past_deliveries) * SALE_COUNT + index, today) for index in range(40)]
        batches = rng.sample(range(BATCH_COUNT), 3) if "replace_by" in settings else range(BATCH_COUNT)
        numbers = [number for number in range(SALE_COUNT) if number % BATCH_COUNT in batches]
        rows = [self._create_row(number, today) for number in rng.choices(numbers, k=45)]
        rows += [row for row in choose_subset(rng, self.table.rows, 0.3) if row["batch"] in batches]
        if "append" in settings:
            return rows + rows[:2]
        # One row for each identity, since the load rejects different rows that no tiebreak ranks.
        identity = ["sale", *(["version", settings.get("is_deleted", "sale")] if "tiebreak" in settings else [])]
        return list({tuple(row[name] or None for name in identity): row for row in rows}.values())

    def _generate_invalid_rows(self, today):
        row = self._create_row(SALE_COUNT, today)
        if "replace_by" in self.settings:
            return [row | {"batch": None}]
        if "is_deleted" in self.settings and "tiebreak" not in self.settings:
            return [row | {self.settings["is_deleted"]: is_deleted} for is_deleted in [False, True]]
        return []

    def _create_row(self, number, today):
        """A few rows have a null, a key that the dimension never has, or another batch than their sale had."""
        rng, key_kind = self.rng, self.dimension.key_kind
        key_number = rng.randrange(KEY_COUNT + 2)
        row = dict(zip(KEY_TYPES[key_kind], build_key(key_kind, key_number), strict=True))
        row |= {"name": build_name(key_number), "size": rng.choice([1, 1, 2])}
        row["sold_on"] = choose_time(rng, "date", rng.randrange(-2, today + 8))
        row["sold_at"] = choose_time(rng, "timestamp", rng.randrange(-2, today + 8))
        row |= dict.fromkeys(choose_subset(rng, list(row), 0.05))
        row |= {"sale": f"ORDER{number // 10:03}-LINE{number % 10:04}", "version": rng.choice([None, 1, 2, 3])}
        row["batch"] = (number + (rng.random() < 0.02)) % BATCH_COUNT
        if "is_deleted" in self.settings:
            row[self.settings["is_deleted"]] = rng.choice([False, False, None, True])
        return row

    def _record_features(self, stored_rows, queued_rows):
        """Records what a successful load exercised, for the test of the seeds' coverage."""
        mode = [name for name in ["append", "tiebreak", "is_deleted", "replace_by"] if name in self.settings]
        features = {*self.settings, " + ".join(mode) or "upsert"}
        for fields in self.settings["lookups"].values():
            features |= {name for name, value in fields.items() if value}
            if "at" in fields:
                features.add(f"{self.columns[fields['at']]} at in {self.dimension.time_type} ranges")
        if queued_rows:
            features.add("queued row")
        if any(row["sold_key"] == NOT_APPLICABLE for row in stored_rows):
            features.add("not applicable row")
        self.features |= {f"fact: {feature}" for feature in features}


def render_value(value):
    return str(value).lower() if isinstance(value, bool) else value
