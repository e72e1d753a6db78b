"""However a table is laid out and saved, it gives the clean file's rows or an error that names the cell."""

from datetime import date
from decimal import Decimal

import pytest
from file_samples import COLUMNS, HEADER, ROWS, SAVERS, get_error, read_rows, save_rows

from dbt_hindsight import read_folder

LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title rows": [["Price list"], ["Reporting date", "July"], [], HEADER, *ROWS],
    "blank rows": [[], HEADER, [], ROWS[0], [None] * 4, [" "], *ROWS[1:], [], []],
    "blank columns": [[None, *row[:2], None, *row[2:], None] for row in [HEADER, *ROWS]],
    "other order": [row[::-1] for row in [HEADER, *ROWS]],
    "other spelling": [["Product Number", " NAME ", "ListPrice", "reporting\ndate"], *ROWS],
    "undeclared column": [["Colour", *HEADER], *(["red", *row] for row in ROWS)],
    "unnamed index": [[None, *HEADER], *([index, *row] for index, row in enumerate(ROWS))],
    "values as text": [HEADER, *([f" {value} " for value in row] for row in ROWS)],
}


@pytest.fixture(params=SAVERS)
def path(request, tmp_path):
    return tmp_path / f"prices.{request.param}"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_clean_rows(path, layout):
    assert read_rows(save_rows(path, LAYOUTS[layout])) == ROWS


def test_codes_that_start_as_numbers_stay_text(path):
    save_rows(path, [["code"], [410], [411], *[[500]] * 200, ["41B"], ["007"]])
    assert read_rows(path, {"code": "text"}) == [["410"], ["411"], *[["500"]] * 200, ["41B"], ["007"]]


def test_blank_first_cell_empty_column_and_short_row_lose_nothing(path):
    save_rows(path, [HEADER, [None, None, 1.5, date(2020, 7, 1)], ["007"], ["410", None, 2]])
    assert read_rows(path) == [
        [None, None, Decimal("1.5"), date(2020, 7, 1)],
        ["007", None, None, None],
        ["410", None, 2, None],
    ]


def test_header_only_file_has_the_declared_types(path, tmp_path):
    empty = read_folder(save_rows(path, [HEADER]), COLUMNS)
    assert empty.num_rows == 0
    assert empty.schema == read_folder(save_rows(tmp_path / "full.csv", [HEADER, *ROWS]), COLUMNS).schema


def test_real_and_typed_dates_share_a_column(path):
    save_rows(path, [["day"], [date(2020, 7, 21)], ["2020-07-02"], ["3 July 2020"], ["14/07/2020"]])
    assert read_rows(path, {"day": "date"}) == [[date(2020, 7, day)] for day in (21, 2, 3, 14)]


def test_bad_value_is_named_by_file_sheet_row_and_column(path):
    save_rows(path, [["Title"], [], [None, *HEADER], [None, *ROWS[0]], [], [None, "1", "Pin", "ask", None]])
    sheet = "" if path.suffix.endswith("sv") else ", sheet 'Prices'"
    assert get_error(path).startswith(f"{path.name}{sheet}, row 6, column D (list_price): 'ask' is not a number.")


@pytest.mark.parametrize(
    ("rows", "where", "cause"),
    [
        ([HEADER, *ROWS, [*ROWS[0], "x"]], "row 5, column E", "extra cell"),
        ([HEADER, [*ROWS[0], "x"], *ROWS], "row 2, column E", "extra cell"),
        ([[*HEADER, None], [*ROWS[0], None], [*ROWS[1], "x"]], "row 3, column E", "extra cell"),
        ([["product_number", "name", "List prices", "reporting_date"]], "row 1", "{'list_price': ['List prices']}"),
        ([[*HEADER, "Name"]], "row 1", "columns B and E both match 'name'"),
        ([HEADER, *ROWS, HEADER, *ROWS], "row 5, column A", "header appears again"),
    ],
)
def test_ambiguous_layout_is_rejected(path, rows, where, cause):
    message = get_error(save_rows(path, rows))
    assert where in message
    assert cause in message


def test_last_row_may_be_a_product_named_total(path):
    last = ["Total", "Engine oil", 9, date(2020, 7, 1)]
    assert read_rows(save_rows(path, [HEADER, *ROWS, last])) == [*ROWS, last]
