"""A seed's sequence of runs and operations. Options are assigned by rotation, so that few seeds cover them all."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from harness.generators.dimensions import RandomDimension
from harness.generators.facts import RandomFact

FEED = {"effective_at": "updated_at"}
EXTRACTS = FEED | {"full_extracts": True}
SCOPED_EXTRACTS = FEED | {"full_extracts": "region"}
TIEBREAK, DELETED_AT, IS_DELETED = {"tiebreak": "version"}, {"deleted_at": "removed_at"}, {"is_deleted": "removed"}
IMPORTED_KEY, CHANGED_AT, INFER_FROM = (
    {"imported_key": "legacy_key"},
    {"changed_at": "changed_at"},
    {"infer_from": True},
)

# The first six have every argument and value between them, for the engines that run no more than those.
DIMENSION_OPTIONS = [
    FEED | DELETED_AT | TIEBREAK | IMPORTED_KEY,
    FEED | IS_DELETED | CHANGED_AT | {"on_conflict": "new_revision"},
    FEED | DELETED_AT | INFER_FROM | {"full_history": True},
    SCOPED_EXTRACTS | {"on_conflict": "fail"},
    FEED | {"hard_deletes": True, "full_history": "per_key", "on_conflict": "replace"},
    INFER_FROM,
    EXTRACTS | DELETED_AT,
    FEED | DELETED_AT | {"on_conflict": "fail"},
    FEED | DELETED_AT | TIEBREAK | {"on_conflict": "new_revision"},
    FEED | {"hard_deletes": True},
    FEED | IS_DELETED | TIEBREAK | {"on_conflict": "replace"},
    EXTRACTS | IS_DELETED | TIEBREAK,
    FEED | IS_DELETED | TIEBREAK | {"full_history": "per_key"},
    SCOPED_EXTRACTS | DELETED_AT | {"on_conflict": "replace"},
    FEED | IS_DELETED,
    FEED | DELETED_AT | {"hard_deletes": True, "on_conflict": "new_revision"},
]
ORDERED_OPTIONS = [FEED, EXTRACTS, {}, FEED | DELETED_AT | TIEBREAK, FEED | IS_DELETED | CHANGED_AT]
UPSERT = {"unique_key": "sale"}
FACT_OPTIONS = [
    (UPSERT | IS_DELETED | TIEBREAK, {"unmatched": "hold", "optional": True}),
    ({"append": True, "replace_by": "batch"}, {}),
    (UPSERT | {"replace_by": "batch"}, {"unmatched": "hold"}),
    (UPSERT | IS_DELETED, {"optional": True}),
    (UPSERT | TIEBREAK, {"unmatched": "hold"}),
    ({"append": True}, {"optional": True}),
    (UPSERT | IS_DELETED | TIEBREAK | {"replace_by": "batch"}, {}),
    (UPSERT, {}),
]
SCHEMA_CHANGES = ["add", "rename", "widen to varchar", "drop", "replace", "widen to bigint", None]
OPERATIONS = [["rollback"], ["backup", "erase", "restore"], ["erase"], ["backup", "restore"], ["erase", "rollback"]]


@dataclass(frozen=True)
class Run:
    """One `dbt run` at `time`, and the operations that follow it."""

    time: datetime
    is_full_refresh: bool
    dimension_loads: list
    fact_loads: list
    operations: list


@dataclass(frozen=True)
class Sequence:
    runs: list
    features: set


def generate_run_times(rng, run_count):
    """Some runs are on the same day as the one before."""
    times = [datetime(2024, 1, 21, 6, 0, 0, 250)]
    while len(times) < run_count:
        times.append(times[-1] + timedelta(days=rng.choice([0, 1, 3, 3]), hours=1))
    return times


def create_dimension(name, rng, number, options, is_plain=False):
    """`number` rotates the type of the key and of the time, with a shift on each pass through DIMENSION_OPTIONS."""
    number += number // len(DIMENSION_OPTIONS)
    is_scoped = options.get("full_extracts") == "region"
    key_kind = "compound" if is_scoped else ["text", "integer", "compound"][number % 3]
    time_type = ["date", "timestamp"][number % 2] if "effective_at" in options else "timestamp"
    dimension = RandomDimension(name, rng, key_kind, time_type, options, is_plain)
    if "infer_from" in options:
        dimension.settings["infer_from"] = {f"{name}_references": dimension.settings["key"]}
    return dimension


def create_models(seed, dimension_count, fact_count):
    """Each model has a generator of its own, so it gets the same loads whichever other models are in the project."""
    dimensions, facts = [], []
    for index in range(dimension_count):
        rng, number = random.Random(f"{seed} dimension {index}"), seed * dimension_count + index
        options = DIMENSION_OPTIONS[number % len(DIMENSION_OPTIONS)]
        options = options | rng.choice([{}, {}, CHANGED_AT]) | rng.choice([{}, {}, {}, INFER_FROM])
        if "effective_at" in options and "full_extracts" not in options and rng.random() < 0.15:
            options |= IMPORTED_KEY
        dimensions.append(create_dimension(f"dim_{index}", rng, number, options))
    for index in range(fact_count):
        rng, number = random.Random(f"{seed} fact {index}"), seed * fact_count + index
        dimension = dimensions[(index + seed // 2 * 3) % dimension_count]
        options, lookup_fields = FACT_OPTIONS[number % len(FACT_OPTIONS)]
        if lookup_fields.get("optional"):
            dimension.settings["not_applicable"] = rng.choice([{}, {"name": "Not applicable"}])
        lookup_fields = lookup_fields | {"at": ["sold_on", "sold_at"][number // 2 % 2]}
        facts.append(RandomFact(f"fct_{index}", rng, dimension, options, lookup_fields))
    return dimensions, facts


def generate_sequence(seed, dimension_count, fact_count, run_count):
    """The files of the models change before few runs, because each change costs a parse of the project."""
    rng = random.Random(seed)
    dimensions, facts = create_models(seed, dimension_count, fact_count)
    schema_run, last_run = 2, run_count - 1
    full_refresh_run = rng.randrange(3, last_run)
    operations = {}
    for index, dimension in enumerate(dimensions):
        names = OPERATIONS[(seed + index // 2) % len(OPERATIONS)] if (seed // 2 + index) % 2 == 0 else []
        run_indexes = sorted(dimension.rng.sample(range(1, last_run), len(names)))
        operations[dimension] = list(zip(run_indexes, names, strict=True))
    failing_runs = {model: model.rng.randrange(3, last_run) for model in dimensions + facts}

    runs = []
    for run_index, time in enumerate(generate_run_times(rng, run_count)):
        if run_index == schema_run:
            for index, dimension in enumerate(dimensions):
                if change := SCHEMA_CHANGES[(seed * dimension_count + index) % len(SCHEMA_CHANGES)]:
                    dimension.change_schema(change)
        if run_index == schema_run + 1:
            for model in dimensions + facts:
                if model.rng.random() < 0.4:
                    model.configure()
        is_full_refresh = run_index == full_refresh_run
        dimension_loads = [model.generate_load(time, failing_runs[model] == run_index) for model in dimensions]
        failed_names = [load.name for load in dimension_loads if load.error]
        fact_loads = [
            fact.generate_load(time, failing_runs[fact] == run_index, is_full_refresh)
            for fact in facts
            if fact.dimension.name not in failed_names and (fact.rng.random() < 0.8 or run_index in (0, last_run))
        ]
        run_operations = []
        for (model, pending), load in zip(operations.items(), dimension_loads, strict=True):
            # An operation waits until the model has run with its current arguments.
            while pending and pending[0][0] <= run_index and not (load.error and load.is_reconfigured):
                run_operations.append(model.generate_operation(pending.pop(0)[1]))
        runs.append(Run(time, is_full_refresh, dimension_loads, fact_loads, run_operations))
    return Sequence(runs, {feature for model in dimensions + facts for feature in model.features})


def generate_ordered_runs(seed, is_in_order_by_run):
    """Dimensions with plain settings, whose loads are in order where `is_in_order_by_run` is true."""
    rng = random.Random(seed)
    dimensions = [
        create_dimension(f"dim_{index}", rng, seed + index, options, is_plain=True)
        for index, options in enumerate(ORDERED_OPTIONS)
    ]
    return [
        Run(time, False, [model.generate_load(time, is_in_order=is_in_order) for model in dimensions], [], [])
        for time, is_in_order in zip(generate_run_times(rng, len(is_in_order_by_run)), is_in_order_by_run, strict=True)
    ]
