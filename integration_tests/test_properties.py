"""Seeded sequences of loads, schema changes and operations, compared with the reference model after every step.

HINDSIGHT_SEED is the first seed and HINDSIGHT_SEEDS the number of seeds.
"""

import os

import pytest
from harness import ENGINE
from harness.generators.sequences import generate_ordered_runs, generate_sequence
from harness.sequence_runner import SequenceRunner

FULL_SIZE = {"dimension_count": 8, "fact_count": 4, "run_count": 7}
REDUCED_SIZE = {"dimension_count": 6, "fact_count": 3, "run_count": 5}
DEFAULT_SEED_COUNT, SIZE = (4, FULL_SIZE) if ENGINE in ("duckdb", "postgres") else (1, REDUCED_SIZE)
FIRST_SEED = int(os.environ.get("HINDSIGHT_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("HINDSIGHT_SEEDS", DEFAULT_SEED_COUNT)))

FEATURES_ON_EVERY_ENGINE = {
    *("integer key", "text key", "compound key", "date ranges", "timestamp ranges", "sample", "sentinel", "future row"),
    *("tiebreak", "deleted_at", "is_deleted", "full_history=True", "full_history=per_key", "hard_deletes"),
    *("on_conflict=replace", "on_conflict=new_revision", "on_conflict=fail", "run-time delete", "run-time revision"),
    *("full_extracts=region", "imported_key", "inferred member", "not_applicable", "changed_at", "renamed_columns"),
    *(f"schema change: {name}" for name in ["add", "drop", "rename", "replace", "widen to bigint", "widen to varchar"]),
    *(f"operation: {name}" for name in ["rollback", "backup", "restore", "erase"]),
    *("fact: tiebreak + is_deleted", "fact: replace_by", "fact: append + replace_by"),
    *("fact: queued row", "fact: not applicable row"),
}
ALL_FEATURES = FEATURES_ON_EVERY_ENGINE | {
    *("track", "overwrite", "fixed", "add_previous", "add_current", "ignore_nulls", "backdate_first"),
    *("on_delete=invalidate", "on_delete=new_record", "on_delete=ignore", "end_dates=inclusive", "open_end=2999-01-01"),
    *("full_extracts=True", "hindsight_allow_deletes"),
    *("error: conflict", "error: return to a replaced row", "error: duplicate rows", "error: undeclared rename"),
    *("error: extract without some keys", "error: null in replace_by", "error: live row and delete"),
    *("fact: upsert", "fact: append", "fact: tiebreak", "fact: is_deleted", "fact: tiebreak + is_deleted + replace_by"),
    *("fact: row_id", "fact: changed_at", "fact: latest", "fact: ignore_case"),
    *(f"fact: {at} at in {ranges} ranges" for at in ["date", "timestamp"] for ranges in ["date", "timestamp"]),
}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_sequence_gives_the_reference_tables(project, seed):
    runner = SequenceRunner(project)
    for run in generate_sequence(seed, **SIZE).runs:
        runner.execute_run(run)
    project.dbt("test")


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_loads_in_order_append_revisions(project, seed):
    runner = SequenceRunner(project)
    is_in_order_by_run = [True, True, False, True] if SIZE == FULL_SIZE else [True, True]
    runs = generate_ordered_runs(seed, is_in_order_by_run)
    runner.execute_run(runs[0])
    for run, is_in_order in zip(runs[1:], is_in_order_by_run[1:], strict=True):
        outcome = runner.execute_run(run)
        for load in run.dimension_loads if is_in_order else []:
            assert outcome.strategies[load.name][0].endswith("apply=append_revisions"), load.arguments


def test_default_seeds_cover_every_feature():
    covered = {feature for seed in range(DEFAULT_SEED_COUNT) for feature in generate_sequence(seed, **SIZE).features}
    assert (ALL_FEATURES if SIZE == FULL_SIZE else FEATURES_ON_EVERY_ENGINE) - covered == set()
