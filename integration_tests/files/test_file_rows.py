"""Totals, notes and other rows that are not data, and the arguments that leave them out."""

import logging
from decimal import Decimal

import pytest
from file_samples import get_error, get_suggestion, read_rows, save_rows, save_text

COLUMNS = {"sku": "text", "name": "text", "price": "decimal(12,2)"}
CODES = "A1,Bolt,1.25\nA2,Nut,2.25\n"
WORDS = "bolts,Bolt,1.25\nnuts,Nut,2.25\n"
MORE_CODES = "B1,Saw,10\nB2,File,4.5\n"


def parse_lines(text):
    rows = [[cell or None for cell in line.split(",")] for line in text.splitlines()]
    return [[*row[:2], row[2] and Decimal(row[2])] if len(row) == 3 else row for row in rows]


@pytest.fixture(params=["csv", "xlsx"])
def save_lines(request, tmp_path):
    return lambda text: save_rows(tmp_path / f"prices.{request.param}", [list(COLUMNS), *parse_lines(text)])


@pytest.mark.parametrize("data", [CODES, WORDS])
@pytest.mark.parametrize(
    "footer",
    [
        *["Total 2024,,3.50", "Total,EUR,3.50", ",,3.50", "Gesamtergebnis,,3.50", "合计,,3.50", ",Razem,3.50"],
        *["(2 rows)", "EOF 0000002", "Prices exclude tax\nValid for a year", "\nSales", "-----", ",,9.99"],
        *["\nTOTAL,,3.50", ",,3.50\n\nPrices exclude tax"],
    ],
)
def test_footer_is_rejected_until_skipped(save_lines, data, footer):
    path = save_lines(data + footer)
    message = get_error(path, COLUMNS)
    assert f"row {5 if footer.startswith(chr(10)) else 4}, column" in message
    assert read_rows(path, COLUMNS, **get_suggestion(message, "skip_footer")) == parse_lines(data)


@pytest.mark.parametrize("footer", ["Average,,1.75", "Net,,3.50\nTax,,0.70\nGross,,4.20", "Total 2024,,0"])
def test_footer_below_codes_need_not_be_a_sum(save_lines, footer):
    path = save_lines(CODES + footer)
    assert read_rows(path, COLUMNS, **get_suggestion(get_error(path, COLUMNS), "skip_footer")) == parse_lines(CODES)


@pytest.mark.parametrize(
    ("above", "row"),
    [
        (CODES, "Hardware Total,,3.50"),
        (CODES, "Hardware Total,EUR,3.50"),
        (WORDS, "Hardware Total,,3.50"),
        (CODES, ",,3.50"),
        ("A1,Bolt,1.25\n", "Hardware Total,,1.25"),
        (CODES, "Tools (hand)"),
        ("", "Hardware"),
        ("", "All products,,14.5"),
    ],
)
def test_row_among_the_data_is_rejected_until_excluded(save_lines, above, row):
    path = save_lines(f"{above}{row}\n{MORE_CODES}")
    message = get_error(path, COLUMNS)
    assert f"row {above.count(chr(10)) + 2}, column" in message
    assert read_rows(path, COLUMNS, **get_suggestion(message, "exclude_rows")) == parse_lines(above + MORE_CODES)


@pytest.mark.parametrize("data", [CODES, WORDS])
def test_suggestion_adds_to_the_exclusions_already_passed(save_lines, data):
    path = save_lines(f"{data}Hardware Total,,3.50\n{data}Tools Total,,3.50\n{data}")
    options = get_suggestion(get_error(path, COLUMNS), "exclude_rows")
    options = get_suggestion(get_error(path, COLUMNS, **options), "exclude_rows")
    assert read_rows(path, COLUMNS, **options) == parse_lines(data * 3)


@pytest.mark.parametrize(
    "text",
    [
        CODES + "A3,Total Care,3.50",
        CODES + "Total Care,Shampoo,9",
        CODES + "A3,,3.50",
        CODES + "A3,,",
        CODES + "\nA3,,",
        CODES + ",Washer,9",
        CODES + "MISC,Sundries,9",
        WORDS + "washers,,9",
        WORDS + "washers,,",
        "A1,Bolt,1\nA2,Nut,2\nA3,Washer,3",
        "A,Bolt,5\nB,Nut,10\nC,Washer,15",
        "bolts,Bolt,1\nnuts,Nut,2\nhex washers,Total Care,3",
        "A1,Bolt,5\nA2,Nut,5\nA3,,10\nA4,Pin,20",
        "A1,Bolt,0\nA2,Nut,0\nmisc,Pin,0",
        "bolts,Bolt,2\nnuts,,2",
    ],
)
def test_ordinary_rows_load(save_lines, text):
    assert read_rows(save_lines(text), COLUMNS) == [row for row in parse_lines(text) if any(row)]


def test_consecutive_ids_are_not_a_sum(tmp_path):
    path = save_text(tmp_path / "a.csv", "name,id,note\nBolt,1,a\nNut,2,b\nPin,3,\n")
    assert read_rows(path, {"id": "integer"}) == [[1], [2], [3]]


def test_small_sum_beside_another_number_is_a_coincidence(tmp_path):
    path = save_text(tmp_path / "a.csv", "name,quantity,price\nBolt,1,2\nNut,1,3\nPin,1,4\nSaw,3,20\n")
    assert len(read_rows(path, {"quantity": "integer", "price": "double"})) == 4


def test_total_is_found_in_a_column_that_is_not_declared(save_lines):
    assert "skip_footer=1" in get_error(save_lines(CODES + "Total,EUR,3.50"), {"sku": "text"})


def test_total_of_a_long_file_may_be_rounded(tmp_path):
    rows = "".join(f"A{index},Bolt,1.33\n" for index in range(150_000))
    assert "row 150002, column A" in get_error(
        save_text(tmp_path / "a.csv", f"sku,name,price\n{rows}Sum,all,199600"), COLUMNS
    )


def test_row_count_below_one_column_is_rejected(tmp_path):
    assert "skip_footer=1" in get_error(save_text(tmp_path / "a.csv", "sku\nA1\nA2\n(2 rows)\n"), {"sku": "text"})


def test_detection_can_be_turned_off(save_lines):
    text = CODES + "Bundle,,3.50"
    path = save_lines(text)
    assert read_rows(path, COLUMNS, **get_suggestion(get_error(path, COLUMNS), "detect_totals")) == parse_lines(text)


def test_repeated_header_is_rejected_until_excluded(tmp_path):
    path = save_text(tmp_path / "a.csv", f"\ufeffsku,name,price\n{CODES}" * 2)
    assert read_rows(path, COLUMNS, **get_suggestion(get_error(path, COLUMNS), "exclude_rows")) == parse_lines(
        CODES * 2
    )


def test_rows_are_left_out_before_parsing_and_counted_in_the_log(tmp_path, caplog):
    text = f"sku,name,price\n{CODES}X1,Draft,ask\nX2,old draft\n\nEOF,,3 rows\n\n"
    with caplog.at_level(logging.INFO, "dbt_hindsight"):
        rows = read_rows(
            save_text(tmp_path / "a.csv", text), {"price": "double"}, exclude_rows={"Name": "(?i)draft"}, skip_footer=1
        )
    assert rows == [[1.25], [2.25]]
    assert caplog.messages == ["a.csv: skip_footer left out 1 row", "a.csv: exclude_rows left out 2 rows"]


def test_error_below_excluded_rows_has_its_row_number_in_the_file(tmp_path):
    path = save_text(tmp_path / "a.csv", "sku,name,price\nX1,Draft,1\n\nA1,Bolt,ask\n")
    assert get_error(path, COLUMNS, exclude_rows={"sku": "^X"}).startswith("a.csv, row 4, column C (price): 'ask'")


def test_skip_footer_may_leave_no_rows(save_lines):
    assert read_rows(save_lines(CODES), COLUMNS, skip_footer=5) == []


def test_exclude_rows_must_name_a_column(save_lines):
    assert "Did you mean 'name'?" in get_error(save_lines(CODES), COLUMNS, exclude_rows={"nmae": "x"})
