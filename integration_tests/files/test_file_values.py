"""Values are read exactly as their declared type, or refused."""

import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pytest
from file_samples import format_csv, get_error, get_suggestion, read_rows, save_text, save_xlsx

from dbt_hindsight import ReadError

MONEY = "decimal(12,2)"


@pytest.fixture
def save_column(tmp_path):
    """Save values as the only column of a CSV file."""

    def save_values(values, delimiter=";"):
        rows = [["id", "value"], *enumerate(values)]
        return save_text(tmp_path / "values.csv", format_csv(rows, delimiter=delimiter))

    return save_values


def read_values(path, type_name, **options):
    return [value for (value,) in read_rows(path, {"value": type_name}, **options)]


@pytest.mark.parametrize(
    "text",
    [
        *["1234.5", "1234.500", "+1234.5", "1,234.50", "1234,5", "1.234,50", "1 234,5", "1\u202f234,5", "1'234.50"],
        *["$1,234.50", "1.234,50 €", "1.2345E+3", "123450%", "\uff11\uff12\uff13\uff14\uff0e\uff15"],
    ],
)
def test_number_styles(save_column, text):
    assert read_values(save_column([text, ""]), MONEY) == [Decimal("1234.5"), None]


@pytest.mark.parametrize("text", ["-19.5", "\u221219.5", "(19.50)", "19.5-", "-$19.50", "$-19.5", "($19.50)", "-19,5"])
def test_negative_styles(save_column, text):
    assert read_values(save_column([text]), MONEY) == [Decimal("-19.5")]


@pytest.mark.parametrize(
    ("type_name", "texts", "expected"),
    [
        ("integer", ["007", "12.0", "1e3", "-2147483648"], [7, 12, 1000, -(2**31)]),
        ("bigint", ["9223372036854775807", "1,234,567", "12,34,567"], [2**63 - 1, 1234567, 1234567]),
        ("bigint", ["1.200", "1.234.567"], [1200, 1234567]),
        ("decimal(9,3)", ["1.234", "0,5"], [1234, Decimal("0.5")]),
        ("decimal(9,3)", ["1.234", "0.5"], [Decimal("1.234"), Decimal("0.5")]),
        ("decimal(38,2)", ["9" * 36 + ".99"], [Decimal("9" * 36 + ".99")]),
        ("double", ["0,1", "1,5E+20"], [0.1, 1.5e20]),
        *[(name, ["NULL", "null", "\\N"], [None] * 3) for name in [MONEY, "bigint", "date", "time", "boolean"]],
        ("date", ["2020-07-01", "NULL"], [date(2020, 7, 1), None]),
        (MONEY, ["$1.50", "$-", " $ -   ", "$ (2.00)", "(3.00) $"], [Decimal("1.5"), 0, 0, -2, -3]),
        (MONEY, ["- €", "1,50 €"], [0, Decimal("1.5")]),
        ("integer", ["1,200.00", "-5"], [1200, -5]),
        ("double", ["-1.5e-3", "1e-300", "12.5%", "(1.5)"], [-0.0015, 1e-300, 0.125, -1.5]),
        ("time", ["23:59:59.9999999", "12:00 am", "12:30 p.m."], [time.max, time(0), time(12, 30)]),
        ("timestamp", ["9999-12-31 23:59:59.9999999"], [datetime.max]),
        ("timestamp", ["1 Jul 2020 at 9:05\u202fPM"], [datetime(2020, 7, 1, 21, 5)]),
        ("timestamp", ["2020-07-01T09:05:00,5 UTC"], [datetime(2020, 7, 1, 9, 5, 0, 500_000)]),
        ("timestamp", ["13.07.2020\xa09:05-0130"], [datetime(2020, 7, 13, 10, 35)]),
        ("date", ["1850-01-02", "0001-01-01"], [date(1850, 1, 2), date.min]),
        ("date", ["Mon 13/04/2020", "03/04/2020"], [date(2020, 4, 13), date(2020, 4, 3)]),
        ("boolean", ["TRUE", "no", "1", ""], [True, False, True, None]),
        ("text", ["NULL", "n/a", "1.50", " "], ["NULL", "n/a", "1.50", None]),
        ("time", ["9:05", "1:02:03 PM"], [time(9, 5), time(13, 2, 3)]),
        ("date", ["03/04/2020", "13/04/2020"], [date(2020, 4, 3), date(2020, 4, 13)]),
        ("date", ["03/04/2020", "4/13/2020"], [date(2020, 3, 4), date(2020, 4, 13)]),
        ("date", ["01/01/2020", "9999-12-31"], [date(2020, 1, 1), date(9999, 12, 31)]),
        ("timestamp", ["2020-07-01 18:00+09:00"], [datetime(2020, 7, 1, 9)]),
        ("timestamp", ["2020-07-01T18:00+09", "2020-07-01"], [datetime(2020, 7, 1, 9), datetime(2020, 7, 1)]),
        ("timestamp", ["7/13/2020 1:05 PM"], [datetime(2020, 7, 13, 13, 5)]),
        ("timestamp", ["2020-07-01 10:00:00.1234560"], [datetime(2020, 7, 1, 10, 0, 0, 123456)]),
        ("timestamptz", ["2020-07-01 09:00"], [datetime(2020, 7, 1, 9, tzinfo=UTC)]),
        ("timestamptz", ["1 Jul 2020 09:00"], [datetime(2020, 7, 1, 9, tzinfo=UTC)]),
    ],
)
def test_types(save_column, type_name, texts, expected):
    assert read_values(save_column(texts), type_name) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["2020-09-30", "2020/9/30", "20200930", "30.09.2020", "9/30/2020", "30 Sep 2020", "30-SEP-20", "30Sep2020"],
        *["Sept. 30th, 2020", "Wednesday, September 30, 2020", "2020-09-30 00:00:00", "2020-09-30T00:00:00Z"],
    ],
)
def test_date_styles(save_column, text):
    assert read_values(save_column([text]), "date") == [date(2020, 9, 30)]


@pytest.mark.parametrize(
    ("type_name", "texts", "cause"),
    [
        *[(MONEY, [text], "not a number") for text in ["n/a", "-", "#DIV/0!", "1,23,4.5", "12 kg", "--1", "1/2", "$"]],
        *[("double", [text], "not a number") for text in ["NaN", "inf"]],
        ("double", ["1e999"], "out of range"),
        ("integer", ["0x10"], "not a number"),
        ("integer", ["1.5"], "more decimal places"),
        ("integer", ["2147483648"], "out of range"),
        ("bigint", ["1.23457E+11"], "lost digits"),
        (MONEY, ["0.125"], "more decimal places"),
        (MONEY, ["0." + "0" * 50 + "1"], "more decimal places"),
        (MONEY, ["12345678901"], "out of range"),
        (MONEY, [str(2**128 + 5)], "out of range"),
        (MONEY, ["1.5", "2,5"], "Write the column one way"),
        (MONEY, ["$1", "€1"], "another currency"),
        ("boolean", ["maybe"], "not a boolean"),
        *[("date", [text], "not a date") for text in ["2021-02-29", "July 2020", "2020", "0000-01-01", "31/02/2020"]],
        ("date", ["44013"], "serial number"),
        ("date", ["2020-07-01 10:00"], "has a time of day"),
        ("date", ["26-Jun-55"], "1955 or 2055"),
        ("date", ["20-07-01"], "dayfirst"),
        ("date", ["13/04/2020", "04/14/2020"], "Write the column one way"),
        *[("timestamp", [f"2020-07-01 {clock}"], "offset") for clock in ["24:00", "13:00 PM", "10:60", "110:00"]],
        *[("date", [text], "not a date") for text in ["1 Foo 2020", "2020-1-2-3", "1/2/202", "٢٠٢٠-01-01"]],
        ("timestamp", ["10:00"], "is not a date"),
        ("integer", ["\uff15²"], "not a number"),
        ("integer", ["1/2"], "not a number"),
        (MONEY, ["100.000000000001"], "more decimal places"),
        (MONEY, ["$1$"], "not a number"),
        (MONEY, ["(-1)"], "not a number"),
        ("timestamp", ["2020-07-01 10:00 EST"], "offset"),
        ("timestamp", ["9999-12-31 23:00-05:00"], "outside the years"),
        ("time", ["10:00Z"], "has a zone"),
    ],
)
def test_invalid_value_is_rejected(save_column, type_name, texts, cause):
    message = get_error(save_column(texts), {"value": type_name})
    assert message.startswith(f"values.csv, row {len(texts) + 1}, column B (value): ")
    assert cause in message


def test_decimals_are_exact_or_rejected_at_every_width(save_column):
    generator = random.Random(1)
    for _ in range(200):
        scale = generator.randint(0, 38)
        number = generator.randrange(1, 10 ** generator.randint(1, 38))
        try:
            result = read_values(save_column([number]), f"decimal(38,{scale})")
        except ReadError:
            result = None
        assert result == ([number] if number < 10 ** (38 - scale) else None)


def test_ambiguous_date_names_the_option_that_resolves_it(save_column):
    path = save_column(["03/04/2020", "2020-01-02"])
    assert "dayfirst=True" in get_error(path, {"value": "date"})
    assert read_values(path, "date", dayfirst=True) == [date(2020, 4, 3), date(2020, 1, 2)]
    assert read_values(path, "date", dayfirst=False) == [date(2020, 3, 4), date(2020, 1, 2)]


def test_options_are_never_overruled_by_a_value(save_column):
    assert "not a date with the month first" in get_error(
        save_column(["13/04/2020"]), {"value": "date"}, dayfirst=False
    )
    assert "not a number with a decimal comma" in get_error(save_column(["1.5"]), {"value": MONEY}, decimal=",")


@pytest.mark.parametrize(("text", "fraction", "thousands"), [("1.234", ".", ","), ("1,234", ",", ".")])
def test_ambiguous_number_names_the_option_that_resolves_it(save_column, text, fraction, thousands):
    path = save_column([text, "7"])
    assert "decimal=','" in get_error(path, {"value": "decimal(9,3)"})
    assert read_values(path, "decimal(9,3)", decimal=fraction) == [Decimal("1.234"), 7]
    assert read_values(path, "decimal(9,3)", decimal=thousands) == [1234, 7]


def test_another_column_determines_the_decimal_mark(tmp_path):
    path = save_text(tmp_path / "stock.csv", "price;quantity\n2,50;1.200\n")
    assert read_rows(path, {"price": MONEY, "quantity": "integer"}) == [[Decimal("2.5"), 1200]]


def test_comma_separated_file_has_decimal_points_where_the_type_agrees(save_column):
    assert read_values(save_column(["1.234"], ","), "decimal(9,3)") == [Decimal("1.234")]
    assert read_values(save_column(["1,234"], ","), "integer") == [1234]
    assert "ambiguous" in get_error(save_column(["1.000"], ","), {"value": "integer"})
    assert "ambiguous" in get_error(save_column(["1.200"], ","), {"value": MONEY})


@pytest.mark.parametrize(
    ("type_name", "cells", "expected"),
    [
        (MONEY, [100.1 - 100, 0.1 + 0.2 - 0.3, 1e6 - 1000000.1], [Decimal("0.1"), 0, Decimal("-0.1")]),
        ("integer", [(100.1 - 100) * 10], [1]),
        ("text", [timedelta(hours=-1, minutes=-30)], ["-1:30:00"]),
        (MONEY, [0.1 + 0.2, 1e-2], [Decimal("0.3"), Decimal("0.01")]),
        ("double", [1 / 3, "2,5"], [1 / 3, 2.5]),
        ("decimal(9,3)", [1.234, "1.234,5", "2.345"], [Decimal("1.234"), Decimal("1234.5"), 2345]),
        ("bigint", [123456789012345, 120000000000], [123456789012345, 120000000000]),
        ("text", [410, 1.5, 0.00001, True, date(2020, 7, 1)], ["410", "1.5", "0.00001", "TRUE", "2020-07-01"]),
        ("text", [timedelta(hours=30, minutes=5)], ["30:05:00"]),
        ("boolean", [True, 0], [True, False]),
        ("time", [time(9, 5)], [time(9, 5)]),
        (
            "timestamp",
            [datetime(2020, 7, 1, 9, 5), date(2020, 7, 2)],
            [datetime(2020, 7, 1, 9, 5), datetime(2020, 7, 2)],
        ),
    ],
)
def test_workbook_cells(tmp_path, type_name, cells, expected):
    path = save_xlsx(tmp_path / "values.xlsx", [["value"], *([cell] for cell in cells)])
    assert read_values(path, type_name) == expected


@pytest.mark.parametrize(
    ("type_name", "cells", "cause"),
    [
        *[(MONEY, [number], "more decimal places") for number in [1 / 3, 0.125, 1e-9, 0.10000001]],
        *[(name, [datetime(1850, 1, 2, 6)], "1850-01-02") for name in ["date", "text", "timestamp", "time"]],
        ("text", [12345678901234567], "only 15 digits"),
        ("bigint", [12345678901234567], "lost digits"),
        ("integer", [date(2020, 7, 1)], "not a number"),
        ("date", [44013], "serial number"),
        ("text", ["#N/A"], "shows the error #N/A"),
        (MONEY, ["=1+1"], "never been calculated"),
        ("date", [date(2020, 3, 4), "13/04/2020"], "swapped day and month"),
    ],
)
def test_workbook_cell_is_rejected(tmp_path, type_name, cells, cause):
    path = save_xlsx(tmp_path / "values.xlsx", [["value"], *([cell] for cell in cells)])
    message = get_error(path, {"value": type_name})
    assert message.startswith("values.xlsx, sheet 'Prices', row 2, column A (value): ")
    assert cause in message


@pytest.mark.parametrize("type_name", [MONEY, "date", "time", "boolean"])
def test_error_names_the_null_values_that_read_the_file(save_column, type_name):
    path = save_column(["n/a"])
    assert read_values(path, type_name, **get_suggestion(get_error(path, {"value": type_name}), "null_values")) == [
        None
    ]


def test_error_cell_may_be_a_null_value(tmp_path):
    path = save_xlsx(tmp_path / "values.xlsx", [["value"], ["#N/A"], [-999], [2]])
    assert "null_values={'value': ['#N/A']}" in get_error(path, {"value": "double"})
    assert read_values(path, "double", null_values=["#N/A", "-999"]) == [None, None, 2]


@pytest.mark.parametrize(
    ("null_values", "expected"),
    [(None, ["NULL", None]), (["NULL"], [None, None]), ("NULL", [None, None]), ({"name": "NULL"}, [None, None])],
)
def test_null_values_apply_to_text_only_if_passed(tmp_path, null_values, expected):
    path = save_text(tmp_path / "values.csv", "name,price\nNULL,NULL\n")
    assert read_rows(path, {"name": "text", "price": MONEY}, null_values=null_values) == [expected]


def test_empty_null_values_turn_off_the_default(save_column):
    assert "'NULL' is not a number" in get_error(save_column(["NULL"]), {"value": MONEY}, null_values=[])


@pytest.mark.parametrize("text", ["", "NULL"])
def test_null_in_a_required_column_is_rejected(save_column, text):
    message = get_error(save_column(["1", text]), {"value": MONEY}, required=["value"])
    assert message.startswith("values.csv, row 3, column B (value): the value is null, but 'value' is in required.")
    assert read_values(save_column(["1"]), MONEY, required=["value"]) == [1]
