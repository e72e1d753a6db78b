"""Histories that others published, shuffled over several loads, give the published ranges."""

import csv
import os
import random
from datetime import date
from itertools import groupby
from pathlib import Path

import pytest
from harness import ROOT
from harness.scenarios import OPEN, declare_sources

DATA = Path(os.environ.get("HINDSIGHT_DATA", ROOT.parent / "shared" / "data"))
pytestmark = pytest.mark.skipif(
    "HINDSIGHT_DATA" not in os.environ and not DATA.is_dir(),
    reason="the published histories are absent: set HINDSIGHT_DATA",
)


def read_csv(path, **options):
    with (DATA / path).open(newline="") as file:
        return list(csv.reader(file, **options))


def load_shuffled(project, name, columns, rows, arguments, loads=3):
    """Turns the ranges into changes with changes_from, then delivers those in a random order."""
    project.deliver("published", columns, rows)
    declare_sources(project, "published_in")
    project.model(
        "changes",
        f"{{{{ hindsight.changes_from(source('raw', 'published_in'), 'id', 'starts', 'ends', {arguments}) }}}}",
    )
    project.run("changes")
    changes = project.rows("changes")
    random.Random(0).shuffle(changes)
    for part in range(loads):
        project.deliver(
            name,
            columns.replace("starts", "effective_at").replace("ends", "deleted_at"),
            changes[part::loads] + changes[:50],
        )
        project.run(name)
        yield


def test_employee_titles_and_the_salaries_paid_under_them(project):
    titles = [(int(id), *rest) for id, *rest in read_csv("employees/title.csv")[1:]]
    salaries = [(int(id), day) for id, _, day, _ in read_csv("employees/salary.csv")[1:]]
    project.dimension("titles", key="id", effective_at="effective_at", deleted_at="deleted_at", open_end="9999-01-01")
    project.fact(
        "pay",
        where="false",
        unique_key=["id", "paid_on"],
        lookups={"title_key": {"dimension": "titles", "match": "id", "at": "paid_on"}},
    )
    project.deliver("titles", "id integer, title varchar, effective_at date, deleted_at date", [])
    project.deliver("pay", "id integer, paid_on date", salaries)
    assert project.run().messages["pay"] == "9488 loaded, 0 repaired, 9488 unknown"

    for _ in load_shuffled(
        project, "titles", "id integer, title varchar, starts date, ends date", titles, "open_end='9999-01-01'"
    ):
        project.run("pay")
    assert project.revisions("titles", "id, title, valid_from, valid_to") == sorted(titles)
    titles_by_id = {id: list(rows) for id, rows in groupby(sorted(titles), lambda row: row[0])}
    expected = {
        (id, day): next((title for _, title, starts, ends in titles_by_id[id] if starts <= day < ends), None)
        for id, day in salaries
    }
    found = project.sql("select pay.id, paid_on, title from @pay as pay join @titles on revision_key = title_key")
    assert {(id, str(day)): title for id, day, title in found} == expected


def test_product_costs(project):
    costs = [
        (int(id), cost, starts[:10], ends[:10] or None)
        for id, starts, ends, cost, _ in read_csv("adventureworks/ProductCostHistory.csv", delimiter="\t")
    ]
    project.dimension("costs", key="id", effective_at="effective_at", deleted_at="deleted_at", end_dates="inclusive")
    list(
        load_shuffled(
            project, "costs", "id integer, cost varchar, starts date, ends date", costs, "end_dates='inclusive'"
        )
    )
    assert project.revisions("costs", "id, cost, valid_from, valid_to") == sorted(
        (*row[:3], row[3] or OPEN) for row in costs
    )


def test_three_employee_histories_joined(project):
    files = {"title": "title.csv", "salary": "salary.csv", "department": "dept_emp.csv"}
    histories = {
        name: [(int(id), *rest) for id, *rest in read_csv(f"employees/{file}")[1:]] for name, file in files.items()
    }
    changes = {}
    for name, rows in histories.items():
        starts = {(id, start) for id, _, start, _ in rows}
        changes[name] = [
            (id, value, start, None if (id, end) in starts else end) for id, value, start, end in rows if start < end
        ]
        random.Random(name).shuffle(changes[name])
        project.dimension(name + "_history", key="id", effective_at="starts", deleted_at="ends")
    joins = ", ".join(
        f"{{'relation': ref('{name}_history'), 'match': 'id', 'columns': ['{name}']}}"
        for name in ["salary", "department"]
    )
    project.model(
        "employees",
        "{{ hindsight.dimension(key='id', effective_at='effective_at', deleted_at='deleted_at', full_history=true) }}"
        f"{{{{ hindsight.join_timelines(ref('title_history'), joins=[{joins}]) }}}}",
    )
    for part in range(3):
        for name, rows in changes.items():
            project.deliver(name + "_history", f"id integer, {name} varchar, starts date, ends date", rows[part::3])
        project.run()

    # The published histories end in 2002, so the last day stands for the open end.
    end_ordinal = date(2003, 1, 1).toordinal()

    def expand_days(rows):
        days = {}
        for value, start, end in rows:
            ordinals = range(
                date.fromisoformat(start).toordinal(), min(date.fromisoformat(end).toordinal(), end_ordinal)
            )
            assert days.keys().isdisjoint(ordinals)
            days.update(dict.fromkeys(ordinals, value))
        return days

    def group_by_id(rows):
        return {
            id: [row[1:] for row in group]
            for id, group in groupby(sorted(rows, key=lambda row: row[0]), lambda row: row[0])
        }

    revisions = project.revisions("employees", "id, title, salary, department, valid_from, valid_to")
    actual = group_by_id((id, tuple(values), start, end) for id, *values, start, end in revisions)
    published = [group_by_id(rows) for rows in histories.values()]
    assert actual.keys() == published[0].keys()
    for id, rows in actual.items():
        titles, salaries, departments = (expand_days(history[id]) for history in published)
        assert expand_days(rows) == {
            day: (title, salaries.get(day), departments.get(day)) for day, title in titles.items()
        }
