"""Fails copies of a model after each statement of a run, for tests of what the next run does."""

from harness.crashes import failing

RUN_VARIABLES = {"hindsight_now": "2025-01-01"}


def crash_after_each_statement(project, define, prepare, deliver):
    """Returns the names of the failed copies. The copy named "probe" has run without a failure.

    `define(name)` writes a copy, `prepare(names)` brings copies to the state before the run, and `deliver()` fills
    their source.
    """
    define("probe")
    prepare(["probe"])
    deliver()
    with failing({"probe": 0}) as statement_counts:
        project.run("probe", variables=RUN_VARIABLES)
    assert statement_counts["probe"] >= 3
    limits = {f"copy_{n}": n for n in range(1, statement_counts["probe"] + 1)}
    for name in limits:
        define(name)
    prepare(list(limits))
    deliver()
    with failing(limits):
        failures = project.run(*limits, variables=RUN_VARIABLES, may_fail=True).failures
    assert len(failures) >= len(limits) - 2
    assert all("injected failure" in message for message in failures.values()), failures
    return list(limits)


def assert_no_temporary_tables(project):
    suffixes = ("__history", "__loads", "__held", "__repairs", "__deleted")
    assert [table for table in project.tables() if "__" in table and not table.endswith(suffixes)] == []
