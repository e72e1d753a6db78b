import subprocess
import sys
import time
from contextlib import closing

import pytest
from harness import ENGINE
from harness.scenarios import (
    COLOURS,
    FEB,
    FEED,
    JAN,
    MAR,
    OPEN,
    SALES,
    TIMELINE,
    assert_error,
    build_lookup,
    get_sale_colours,
    load_rows,
)


def list_temporary_tables(project):
    return [table for table in project.tables() if "__hs_" in table]


def test_eight_threads_over_many_models(project):
    names = [f"dim_{n}" for n in range(12 if ENGINE in ("duckdb", "postgres") else 4)]
    for name in names:
        project.dimension(name, source="dim", **FEED)
        project.fact(
            f"fct_{name}",
            source="fct",
            unique_key="sale",
            lookups={"dim_key": build_lookup(name), "first_key": build_lookup(names[0])},
        )
    project.deliver("fct", SALES, [(1, 1, JAN), (2, 1, MAR)])
    for row in [(1, "red", JAN), (1, "blue", FEB)]:
        project.deliver("dim", COLOURS, [row])
        project.run(flags=["--threads", "8"])
    for name in names:
        assert get_sale_colours(project, f"fct_{name}", name) == {1: "red", 2: "blue"}


@pytest.mark.engines("postgres")
def test_two_simultaneous_runs_are_serialized(project):
    slow = "pre_hook='select pg_sleep(1.5)'"
    project.dimension("dim", config=slow, **FEED)
    project.fact("fct", config=slow, unique_key="sale", lookups={"dim_key": build_lookup()})
    project.deliver("dim", COLOURS, [(1, "red", JAN), (1, "blue", FEB)])
    project.deliver("fct", SALES, [(1, 1, JAN), (2, 1, MAR)])
    command = [sys.executable, "-m", "dbt.cli.main", *project.command("run")]
    runs = [subprocess.Popen([*command, "--target-path", f"target_{n}"]) for n in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert (
        project.rows("dim__loads", "load_number, rows_recorded")
        == project.rows("fct__loads", "load_number, rows_loaded")
        == [(1, 2), (2, 0)]
    )
    assert get_sale_colours(project) == {1: "red", 2: "blue"}


@pytest.mark.engines("trino")
def test_runs_that_overlapped_are_detected_by_the_next(project):
    """A second run starts and ends after the first has read its state and staged its rows."""
    project.dimension("dim", **FEED)
    project.fact("fct", unique_key="sale", lookups={"dim_key": build_lookup()})
    project.deliver("dim", COLOURS, [(1, "red", JAN)])
    project.deliver("fct", SALES, [(1, 1, MAR)])
    project.run()

    def run_overlapping(name, other_delivery=None):
        def run_again(model, sql):
            if model == name and not others and (temporary_tables := list_temporary_tables(project)):
                for table in temporary_tables:
                    project.sql(f"alter table @{table} rename to @aside_{table}")
                if other_delivery:
                    project.deliver(name, *other_delivery)
                others.append(
                    subprocess.run(
                        [sys.executable, "-m", "dbt.cli.main", *project.command("run", "-s", name)], check=True
                    )
                )
                for table in temporary_tables:
                    project.sql(f"alter table @aside_{table} rename to @{table}")

        others = []
        with project.statements(run_again):
            project.run(name)
        assert others

    project.deliver("dim", COLOURS, [(1, "blue", FEB)])
    run_overlapping("dim", (COLOURS, [(2, "gold", FEB)]))
    assert_error(project.run("dim", may_fail=True), "dim", "two runs overlapped", "to_load: 1")
    project.operation("rollback", model="dim", to_load=1, confirm=True)
    load_rows(project, "dim", COLOURS, [(1, "blue", FEB)])
    assert project.revisions("dim", TIMELINE) == [(1, "blue", FEB, OPEN), (1, "red", JAN, FEB)]

    # With the same rows, the first run finds its own stored, and only the load log shows the overlap.
    project.deliver("dim", COLOURS, [(2, "gold", FEB)])
    run_overlapping("dim")
    assert_error(project.run("dim", may_fail=True), "dim", "two runs overlapped", "dim__loads")
    project.sql("drop table @dim__loads")
    project.run("dim")
    assert project.revisions("dim", TIMELINE) == [(1, "blue", FEB, OPEN), (1, "red", JAN, FEB), (2, "gold", FEB, OPEN)]

    run_overlapping("fct")
    assert_error(project.run("fct", may_fail=True), "fct", "two runs overlapped", "fct__loads")
    project.sql("drop table @fct__loads")
    project.run("fct")
    assert get_sale_colours(project) == {1: "blue"}


@pytest.mark.engines("trino")
def test_operations_that_only_read_leave_a_running_load_alone(project):
    project.dimension("dim", **FEED)
    load_rows(project, "dim", COLOURS, [(1, "red", JAN)])
    operations = {"backup": f"{{to: {project.schema}_backups}}", "rollback": "{model: dim, to_load: 0}"}

    def run_operations(model, sql):
        while model == "dim" and operations and list_temporary_tables(project):
            name, arguments = operations.popitem()
            command = project.command("run-operation", f"hindsight.{name}", "--args", arguments)
            subprocess.run([sys.executable, "-m", "dbt.cli.main", *command], check=True)

    with project.statements(run_operations):
        load_rows(project, "dim", COLOURS, [(1, "blue", FEB)])
    assert operations == {}
    assert project.revisions("dim", "colour") == [("blue",), ("red",)]


def run_while_source_is_locked(project, name, *commands, timeout=120):
    """Starts each dbt command once the ones before it wait for a lock, then unlocks the source. Returns exit codes."""
    import psycopg2

    # The connections of other tests have another application_name.
    project.profile["application_name"] = project.schema
    waiting = f"application_name = '{project.schema}' and wait_event_type = 'Lock'"
    processes, deadline = [], time.monotonic() + timeout
    with closing(psycopg2.connect(**project.engine.login)) as connection:
        connection.cursor().execute(f"lock table {project.schema}.{name}_in")
        project.dbt("parse")
        for index, command in enumerate(commands):
            arguments = [*project.command(*command), "--target-path", f"target_{index}"]
            processes.append(subprocess.Popen([sys.executable, "-m", "dbt.cli.main", *arguments]))
            while (
                processes[-1].poll() is None
                and len(project.rows("pg_catalog.pg_stat_activity", "pid", waiting)) <= index
            ):
                assert time.monotonic() < deadline
                time.sleep(0.1)
    return [process.wait(timeout) for process in processes]


@pytest.mark.engines("postgres")
def test_overlapping_first_runs_append_each_row_once(project):
    project.fact("fct", append=True, where="sale > (select max(sale) from {{ this }})")
    project.deliver("fct", SALES, [(1, 1, JAN), (2, 1, MAR)])
    assert run_while_source_is_locked(project, "fct", ["run"], ["run"]) == [0, 0]
    assert project.rows("fct", "sale") == [(1,), (2,)]


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("name", ["dim", "fct"])
def test_an_incremental_run_waits_for_a_full_refresh(project, name):
    if name == "dim":
        project.dimension("dim", **FEED, where="true")
    else:
        project.fact("fct", unique_key="id", where="true")
    load_rows(project, name, COLOURS, [(1, "red", JAN)])
    # A wider column makes the full refresh take an exclusive lock on history too.
    project.deliver(name, COLOURS.replace("integer", "bigint"), [(1, "blue", FEB)])
    assert run_while_source_is_locked(project, name, ["run", "--full-refresh"], ["run"]) == [0, 0]
    assert project.rows(name, "id", "colour = 'blue'") == [(1,)]


@pytest.mark.engines("postgres")
def test_overlapping_loads_under_repeatable_read_share_no_revision_key(project, monkeypatch):
    select = f"select * from {project.schema}.dim_in where id = {{{{ 2 if flags.FAIL_FAST else 3 }}}}"
    project.dimension("dim", **FEED)
    load_rows(project, "dim", COLOURS, [(1, "red", JAN)])
    project.model("dim", f"{{{{ hindsight.dimension(**{FEED}) }}}} {select}")
    project.deliver("dim", COLOURS, [(2, "blue", JAN), (3, "gold", JAN)])
    monkeypatch.setenv("PGOPTIONS", r"-c default_transaction_isolation=repeatable\ read")
    first, second = run_while_source_is_locked(project, "dim", ["run", "--fail-fast"], ["run"])
    assert first == 0
    assert project.revisions("dim", "revision_key, id") == [(1, 1), (2, 2), *([(3, 3)] if second == 0 else [])]
    project.run()
    assert project.revisions("dim", "revision_key, id") == [(1, 1), (2, 2), (3, 3)]
