"""A load's work follows its size, as the engine's own statistics and query plans show."""

import json

import pytest
from dbt.adapters.factory import get_adapter_by_type
from harness.scenarios import COLOURS, FEB, FEED, JAN, MAR, SALES, build_lookup

KEYS, CHANGED = 100_000, 400


def build_members_sql(count, colour, day):
    """Ids spread over the whole range. The first is deleted."""
    return (
        f"select id, 'sku' || id as sku, '{colour}' as colour, date '{day}' as on_day,"
        f" case when id = 1 then date '{day}' end as gone_on from generate_series(1, {KEYS}, {KEYS // count}) as id"
    )


# Autovacuum may leave either state. Statistics from a large delivery make the planner overestimate a small one.
@pytest.mark.engines("postgres")
@pytest.mark.parametrize("are_statistics_stale", [True, False])
def test_a_small_load_reads_few_rows(project, are_statistics_stale):
    """The server counts the rows read and the scans begun."""
    project.sql("create table @work (model text, rows_read bigint, scans bigint)")
    count = (
        f"insert into {project.schema}.work select '{{{{ this.name }}}}',"
        " sum(seq_tup_read + coalesce(idx_tup_fetch, 0)), sum(seq_scan) from pg_stat_xact_user_tables"
    )
    config = f"post_hook={count!r}"
    only_new = "on_day > '2000-01-01'"
    dimensions = {"dim": {}, "deleting": {"deleted_at": "gone_on"}, "overwriting": {"overwrite": ["sku"]}}
    # The indexes that docs/engines.md advises for a match on another column than the key.
    indexes = [{"columns": ["sku"]}, {"columns": ["lower(btrim(sku, ' ' || chr(9) || chr(160)))"]}]
    indexed = f"{config}, indexes={indexes!r}"
    for name, options in dimensions.items():
        project.dimension(name, "dim", indexed if name == "overwriting" else config, only_new, **FEED, **options)
    by_sku = build_lookup("overwriting", match="sku")
    facts = {"fct": build_lookup(), "by_sku": by_sku, "by_folded_sku": by_sku | {"ignore_case": True}}
    for name, lookup in facts.items():
        project.fact(name, "fct", config if name == "fct" else indexed, unique_key="sale", lookups={"dim_key": lookup})

    project.sql(f"create table @dim_in as {build_members_sql(KEYS, 'red', JAN)}")
    project.sql(f"create table @fct_in as select id as sale, id, sku, date '{MAR}' as sold_on from @dim_in")
    project.run()
    project.sql("analyze @dim_in, @fct_in; truncate @fct_in")

    # In order, late, and a correction.
    for colour, day in [("blue", MAR), ("green", FEB), ("pink", MAR)]:
        project.sql(f"truncate @work, @dim_in; insert into @dim_in {build_members_sql(CHANGED, colour, day)}")
        if not are_statistics_stale:
            project.sql("vacuum analyze " + ", ".join(f"@{table}" for table in ["dim_in", "fct_in", *project.tables()]))
        project.run()
        work = project.rows("work")
        assert len(work) == len(dimensions) + len(facts)
        for model, rows_read, scans in work:
            assert CHANGED <= rows_read < KEYS / 4, (model, colour)
            assert scans < CHANGED / 4, (model, colour)


def list_joins(operators):
    """The (algorithm, join type) of each join in a DuckDB plan."""
    for operator in operators:
        if "Join Type" in operator["extra_info"]:
            yield operator["name"], operator["extra_info"]["Join Type"]
        yield from list_joins(operator["children"])


@pytest.mark.engines("duckdb")
def test_no_outer_join_is_a_nested_loop(project):
    """DuckDB 1.5 plans a nested loop for an outer join whose condition tests a column of the preserved side alone."""
    dimensions = {
        "dim": {},
        "complete": {"full_history": True},
        "per_key": {"full_history": "per_key"},
        "listed": {"hard_deletes": True},
        "extracts": {"full_extracts": True},
        "flagged": {"is_deleted": "is_removed"},
    }
    facts = {
        "deleting": {"unique_key": "sale", "is_deleted": "is_removed", "tiebreak": "sold_on"},
        "replacing": {"unique_key": "sale", "replace_by": "sold_on"},
        "appending": {"append": True, "replace_by": "sold_on"},
    }
    for name, options in dimensions.items():
        project.dimension(name, "dim", **FEED, **options)
    for name, options in facts.items():
        lookup = build_lookup(unmatched="unknown" if "append" in options else "hold")
        project.fact(name, "fct", lookups={"dim_key": lookup}, **options)
    joins = set()

    def record_joins(model, sql):
        if sql.startswith(("create or replace temporary table", "merge")):
            cursor = get_adapter_by_type("duckdb").connections.get_thread_connection().handle.cursor()
            ((_, plan),) = cursor.execute(f"explain (format json) {sql}").fetchall()
            joins.update((model, *join) for join in list_joins(json.loads(plan)))

    # The first load, one in order, and a late one. Each has another range of ids.
    for index, (colour, day) in enumerate([("red", JAN), ("blue", MAR), ("green", FEB)]):
        ids = range(index, index + 5)
        project.deliver("dim", f"{COLOURS}, is_removed boolean", [(id, colour, day, id == 3) for id in ids])
        project.deliver("fct", f"{SALES}, is_removed boolean", [(id, id * 2, MAR, id == index) for id in ids])
        with project.statements(record_joins):
            project.run()
    assert {model for model, _, _ in joins} == {*dimensions, *facts}
    # The inner joins that have no equality have a few constant rows on one side.
    assert not {
        (model, algorithm, join_type)
        for model, algorithm, join_type in joins
        if algorithm in ["BLOCKWISE_NL_JOIN", "NESTED_LOOP_JOIN"] and join_type != "INNER"
    }
