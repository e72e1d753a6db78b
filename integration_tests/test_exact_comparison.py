"""Values whose 64-bit hashes collide on DuckDB are different values."""

from harness.batches import RUN_TIMES, dimension, fact, scenario, scenarios
from harness.scenarios import FEB, JAN, OPEN

ROOMS = ["Room 102 Floor 0", "Room 105 Floor 5"]
SAMPLE = {"effective_at": None, "columns": "id integer, colour varchar"}
SKU_COLUMNS = "id varchar, colour varchar, on_day date"


def build_skus(stores, on_day=JAN, sku_count=1000):
    return [(f"STORE{store:03}-SKU{sku:04}", "red", on_day) for store in stores for sku in range(sku_count)]


@scenarios(
    sample={"dim": dimension([(1, ROOMS[0])], [(1, ROOMS[1])], **SAMPLE)},
    feed={"dim": dimension([(1, ROOMS[0], JAN)], [(1, ROOMS[1], FEB)])},
    extracts={"dim": dimension([(1, ROOMS[0], JAN)], [(1, ROOMS[1], FEB)], full_extracts=True)},
    stacked_extracts={"dim": dimension([(1, ROOMS[0], JAN), (1, ROOMS[1], FEB)], full_extracts=True)},
)
def test_a_colliding_value_opens_a_revision(dim):
    assert dim[-1].revisions("revision_number, colour") == [(1, ROOMS[0]), (2, ROOMS[1])]


@scenario(dim=dimension([(1, ROOMS[0], JAN)], [(1, ROOMS[1], JAN)]))
def test_a_colliding_value_corrects_a_row(dim):
    assert dim[-1].timeline == [(1, ROOMS[1], JAN, OPEN)]


@scenario(dim=dimension([(1, ROOMS[0], JAN), (1, ROOMS[1], JAN)], full_extracts=True))
def test_colliding_values_of_one_key_and_time_are_a_tie(dim):
    dim[0].assert_error("id = 1")


@scenario(fct=fact([(1, ROOMS[0])], [(1, ROOMS[1])], columns="sale integer, room varchar"))
def test_a_colliding_value_updates_a_fact(fct):
    assert fct[-1].rows() == [(1, ROOMS[1])]


@scenario(dim=dimension(build_skus(range(9)), build_skus([9]), columns=SKU_COLUMNS))
def test_colliding_keys_all_load(dim):
    assert dim[1].message == "1000 new, 0 closed"
    assert dim[1].revisions("id, colour, valid_from") == build_skus(range(10))


@scenario(
    dim=dimension(
        [(room, "red") for room in ROOMS], [(ROOMS[0], "red")], effective_at=None, columns="id varchar, colour varchar"
    )
)
def test_a_colliding_key_that_leaves_a_sample_is_closed(dim):
    assert dim[-1].revisions("id, valid_to") == [(ROOMS[0], f"{OPEN} 00:00:00"), (ROOMS[1], RUN_TIMES[1])]


@scenario(
    dim=dimension(
        build_skus(range(10), JAN, 100), build_skus(range(9), FEB, 100), columns=SKU_COLUMNS, full_extracts=True
    )
)
def test_colliding_keys_that_leave_an_extract_are_closed(dim):
    assert dim[-1].rows("id, colour, valid_to", where=lambda row: not row["is_current"]) == build_skus([9], FEB, 100)
