"""Random keys, times and attribute values."""

from datetime import date, datetime, time, timedelta

KEY_COUNT = 24
EPOCH = date(2024, 1, 1)
TIMES_OF_DAY = [time(0), time(9, 30, 0, 1), time(23, 59, 59, 999_999)]
KEY_TYPES = {
    "integer": {"id": "integer"},
    "text": {"code": "varchar"},
    "compound": {"region": "varchar", "id": "integer"},
}
# Long values that differ in few characters, as real codes do.
COLOURS = ["Room 102 Floor 0", "Room 102 Floor 0", "Room 105 Floor 5", "room 102 floor 0", "O'Brien", "", " ", None]


def build_key(kind, number):
    """A distinct key for each `number`. The parts of a compound key are not unique on their own."""
    return {
        "integer": (number,),
        "text": (f"STORE{number % 10:03}-SKU{number // 10:04}",),
        "compound": (f"REGION-EUROPE-{number % 3:04}", number // 3),
    }[kind]


def build_name(number):
    return f"Product name {number:04} of range 7"


def choose_time(rng, time_type, day):
    """The date `day` days after EPOCH, or a timestamp on it."""
    value = EPOCH + timedelta(days=day)
    return value if time_type == "date" else datetime.combine(value, rng.choice(TIMES_OF_DAY))


def get_day(value):
    """The inverse of `choose_time`."""
    return value.toordinal() - EPOCH.toordinal()


def choose_value(rng, attribute, data_type, key_number):
    """A weight is text whatever its `data_type`, so that widening the column changes no expected value."""
    wide_weights = {"bigint": ["5000000000"], "varchar": ["41B", "0410"]}.get(data_type, [])
    return rng.choice(
        {
            "colour": COLOURS,
            "size": [1, 1, 1, 2, None],
            "name": [build_name(key_number)] * 3 + [f" {build_name(key_number + 1).upper()}", None],
            "weight": ["410"] * 6 + ["7", None, *wide_weights],
            "remark": ["STORE009-SKU0001", "STORE008-SKU0000", None],
        }[attribute]
    )


def choose_subset(rng, items, share):
    return [item for item in items if rng.random() < share]
