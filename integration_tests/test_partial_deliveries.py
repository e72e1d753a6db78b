"""Deliveries that hold part of the source: extracts per scope, extracts delivered again and arrival filters."""

from harness.batches import ALLOW_DELETES, dimension, scenario, scenarios, step
from harness.scenarios import COLOURS, FEB, JAN, MAR, OPEN

SCOPED = {"columns": "tenant varchar, " + COLOURS, "key": ["tenant", "id"], "full_extracts": "tenant"}
SCOPED_TIMELINE = "tenant, id, valid_from, valid_to"
ARRIVAL_FILTER = {
    "columns": COLOURS + ", loaded_at integer",
    "tiebreak": "loaded_at",
    "where": "loaded_at >= (select max(loaded_at) from ({{ hindsight.history(this) }}) as history)",
}


def build_extract(tenant, on_day, *ids):
    return [(tenant, id, "red", on_day) for id in ids]


A_JAN, A_FEB, A_MAR = build_extract("a", JAN, 1, 2), build_extract("a", FEB, 1), build_extract("a", MAR, 1, 2)
B_JAN, B_FEB, B_MAR = build_extract("b", JAN, 1, 2), build_extract("b", FEB, 2), build_extract("b", MAR, 2)


@scenarios(
    in_order={"dim": dimension(A_JAN + B_JAN, A_FEB, A_MAR + B_MAR, **SCOPED)},
    one_load={"dim": dimension(A_JAN + B_JAN + A_FEB + A_MAR + B_MAR, **SCOPED)},
    late={"dim": dimension(A_MAR + B_JAN, B_MAR + A_JAN, A_FEB, **SCOPED)},
    list_of_columns={"dim": dimension(A_JAN + B_JAN + A_FEB, B_MAR, A_MAR, **SCOPED | {"full_extracts": ["tenant"]})},
)
def test_an_extract_deletes_only_within_its_scopes(dim):
    assert dim[-1].revisions(SCOPED_TIMELINE) == [
        *[("a", 1, JAN, OPEN), ("a", 2, JAN, FEB), ("a", 2, MAR, OPEN)],
        *[("b", 1, JAN, MAR), ("b", 2, JAN, OPEN)],
    ]


@scenario(dim=dimension(A_JAN + B_JAN + A_FEB, B_FEB, **SCOPED))
def test_another_scope_may_deliver_a_stored_date(dim):
    assert dim[-1].revisions(SCOPED_TIMELINE) == [
        ("a", 1, JAN, OPEN),
        ("a", 2, JAN, FEB),
        ("b", 1, JAN, FEB),
        ("b", 2, JAN, OPEN),
    ]


@scenarios(
    whole={
        "dim": dimension(A_JAN, A_JAN[:1], step(A_JAN[:1], allow=ALLOW_DELETES), **SCOPED | {"full_extracts": True}),
        "expected": [("a", 1)],
    },
    scoped={
        "dim": dimension(A_JAN + B_JAN, A_JAN[:1], step(A_JAN[:1], allow=ALLOW_DELETES), **SCOPED),
        "expected": [("a", 1), ("b", 1), ("b", 2)],
    },
)
def test_an_extract_delivered_again_loses_keys_only_if_allowed(dim, expected):
    dim[1].assert_error(JAN, ALLOW_DELETES)
    assert dim[2].revisions("tenant, id") == expected


@scenario(dim=dimension(build_extract("a", JAN, *range(30)), build_extract("a", FEB, *range(14)), **SCOPED))
def test_max_delete_share_guards_a_scoped_extract(dim):
    dim[1].assert_error("16 of 30", ALLOW_DELETES)


@scenario(dim=dimension(A_JAN + B_JAN + A_FEB, step(A_MAR, full_extracts=True), **SCOPED))
def test_changing_the_scope_of_stored_extracts_is_an_error(dim):
    dim[1].assert_error("full_extracts", "rollback")


@scenario(dim=dimension([(1, "red", JAN, None)], [(1, "red", JAN, None), (1, "blue", FEB, 5)], **ARRIVAL_FILTER))
def test_an_arrival_filter_passes_rows_while_history_has_only_null_tiebreaks(dim):
    assert dim[1].timeline == [(1, "blue", FEB, OPEN), (1, "red", JAN, FEB)]


@scenario(
    dim=dimension(
        *[[(id, "red", JAN, 1 if id < 40 else 2) for id in range(100)]] * 2, **ARRIVAL_FILTER, full_extracts=True
    )
)
def test_an_arrival_filter_that_cuts_a_stored_extract_removes_nothing(dim):
    assert dim[1].message == "0 new, 0 closed"
    assert len(dim[1].timeline) == 100
