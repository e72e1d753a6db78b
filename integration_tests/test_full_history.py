"""`full_history`: a stored row that the SELECT no longer returns is retracted."""

from harness.batches import ALLOW_DELETES, dimension, fact, query, scenario, scenarios, step, table
from harness.scenarios import APR, FEB, JAN, JUN, MAR, OPEN, build_lookup

ROWS = [(1, "red", JAN), (1, "blue", FEB), (1, "gold", MAR), (2, "red", JAN)]
WITHOUT_BLUE = [ROWS[0], ROWS[2]]
KEY_1_WITHOUT_BLUE = [(1, "gold", MAR, OPEN), (1, "red", JAN, MAR)]
RANGE_JOIN = """
    select p.id, c.colour, greatest(p.valid_from, c.valid_from) as on_day
    from {{ ref('$product') }} as p
    join {{ ref('$category') }} as c on c.id = p.category and c.valid_from < p.valid_to and p.valid_from < c.valid_to
"""


@scenarios(
    true={"dim": dimension(ROWS, WITHOUT_BLUE, full_history=True), "expected": KEY_1_WITHOUT_BLUE},
    per_key={
        "dim": dimension(ROWS, WITHOUT_BLUE, full_history="per_key"),
        "expected": [*KEY_1_WITHOUT_BLUE, (2, "red", JAN, OPEN)],
    },
)
def test_a_missing_row_is_retracted_and_other_revisions_keep_their_keys(dim, expected):
    assert dim[1].timeline == expected
    assert set(dim[1].revisions("revision_key, id, colour")) < set(dim[0].revisions("revision_key, id, colour"))


@scenarios(
    unset={"dim": dimension(ROWS, WITHOUT_BLUE)}, false={"dim": dimension(ROWS, WITHOUT_BLUE, full_history=False)}
)
def test_a_plain_feed_retracts_nothing(dim):
    assert dim[1].rows() == dim[0].rows()


@scenario(dim=dimension(ROWS, WITHOUT_BLUE, WITHOUT_BLUE, full_history=True), loads=query("loads(ref('$dim'))"))
def test_retracted_rows_are_counted_once(dim, loads):
    assert dim[1].message.endswith(", 2 retracted")
    assert dim[2].message == "0 new, 0 closed"
    assert loads[-1].rows("load_number, rows_retracted") == [(1, 0), (2, 2), (3, 0)]


@scenario(dim=dimension(ROWS, WITHOUT_BLUE, ROWS, full_history=True))
def test_a_retracted_row_can_be_delivered_again(dim):
    assert dim[2].timeline == dim[0].timeline


@scenario(dim=dimension(ROWS, [(1, "pink", FEB), *WITHOUT_BLUE], WITHOUT_BLUE, full_history=True))
def test_retracting_a_corrected_row_does_not_restore_its_old_values(dim):
    assert dim[-1].timeline == KEY_1_WITHOUT_BLUE


@scenario(dim=dimension(ROWS, ROWS[:3], [*ROWS[:3], (3, "red", JAN)], full_history=True))
def test_a_retracted_revision_key_is_not_reused(dim):
    [(new_key,)] = dim[2].rows("revision_key", where=lambda row: row["id"] == 3)
    assert (new_key,) not in dim[0].revisions("revision_key")


@scenario(
    dim=dimension(ROWS, WITHOUT_BLUE, full_history=True),
    fct=fact([(1, 1, FEB), (2, 2, FEB), (3, 1, APR)], [], lookups={"dim_key": build_lookup("$dim")}),
)
def test_facts_follow_a_retraction(dim, fct):
    assert fct[-1].resolve_keys(dim[-1]) == {1: "red", 2: -1, 3: "gold"}


@scenario(
    dim=dimension(
        [(id, "red", JAN) for id in range(30)],
        [(id, "red", JAN) for id in range(14)],
        step([(id, "red", JAN) for id in range(14)], allow=ALLOW_DELETES),
        full_history=True,
    )
)
def test_max_delete_share_guards_keys_that_vanish(dim):
    dim[1].assert_error("16 of 30", ALLOW_DELETES)
    assert len(dim[2].timeline) == 14


@scenario(dim=dimension(ROWS, [], full_history=True))
def test_an_empty_select_is_an_error(dim):
    dim[1].assert_error(ALLOW_DELETES)


@scenario(dim=dimension(ROWS, [], full_history="per_key"))
def test_an_empty_select_changes_nothing_per_key(dim):
    assert dim[1].rows() == dim[0].rows()


@scenario(
    product=dimension([(1, 10, JAN)], [(1, 20, FEB)], columns="id integer, category integer, on_day date"),
    category=dimension([(10, "A", JAN), (10, "A renamed", MAR), (20, "B", JAN)]),
    dim=dimension([], [], step([], full_history=True), sql=RANGE_JOIN),
)
def test_a_dimension_over_dimensions_needs_full_history_once_a_row_vanishes(dim):
    dim[1].assert_error("id = 1", "full_history")
    assert dim[2].timeline == [(1, "A", JAN, FEB), (1, "B", FEB, OPEN)]


def build_redated_source(**arguments):
    """A type 2 source that moves its change from March to June."""
    return {
        "ranges": table(
            *([(1, "red", JAN, change), (1, "blue", change, None)] for change in [MAR, JUN]),
            columns="id integer, colour varchar, valid_from date, valid_to date",
        ),
        "dim": dimension(
            [],
            [],
            sql="{{ hindsight.changes_from(ref('$ranges'), 'id') }}",
            effective_at="effective_at",
            deleted_at="deleted_at",
            **arguments,
        ),
    }


@scenario(**build_redated_source())
def test_a_redated_change_in_changes_from_needs_full_history(dim):
    dim[1].assert_error("id = 1", "full_history")


@scenarios(
    true={**build_redated_source(full_history=True), "change": JUN},
    false={**build_redated_source(full_history=False), "change": MAR},
)
def test_full_history_decides_a_redated_change(dim, change):
    assert dim[1].timeline == [(1, "blue", change, OPEN), (1, "red", JAN, change)]


@scenario(
    parent=dimension(ROWS, [(1, "pink", APR)]),
    dim=dimension(
        [],
        [],
        sql="select id, colour, valid_from as on_day from {{ ref('$parent') }} where revision_key > 0 and is_current",
    ),
)
def test_a_derived_model_may_omit_rows_before_its_earliest_delivered_time(dim):
    assert dim[1].timeline == [(1, "gold", MAR, APR), (1, "pink", APR, OPEN), (2, "red", JAN, OPEN)]
