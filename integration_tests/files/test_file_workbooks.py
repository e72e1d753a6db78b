"""Sheets, named tables, formulas and damaged workbooks."""

import errno
import re
import shutil
import zipfile
from datetime import date, time

import pytest
from file_samples import (
    COLUMNS,
    HEADER,
    ROWS,
    format_csv,
    get_error,
    read_rows,
    rewrite_part,
    save_ods,
    save_rows,
    save_text,
    save_xlsx,
)
from msoffcrypto.format.ooxml import OOXMLFile
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from dbt_hindsight import read_folder

SHEET_PART = "xl/worksheets/sheet1.xml"


def add_sheet(title, rows, state="visible"):
    def edit(sheet):
        added = sheet.parent.create_sheet(title, 0)
        added.sheet_state = state
        for row in rows:
            added.append(row)
        sheet.parent.active = sheet

    return edit


@pytest.fixture
def path(tmp_path):
    return tmp_path / "prices.xlsx"


@pytest.mark.parametrize(
    "other", [add_sheet("Notes", [["name"], ["=1+1"]]), add_sheet("Empty", []), add_sheet("Old", [HEADER], "hidden")]
)
def test_the_visible_sheet_with_the_columns_is_read(path, other):
    assert read_rows(save_xlsx(path, [HEADER, *ROWS], edit=other)) == ROWS


def test_two_sheets_with_the_columns_need_a_choice(path):
    save_xlsx(path, [HEADER, *ROWS], edit=add_sheet("Draft", [HEADER, ROWS[0]]))
    assert "'Draft' and 'Prices' both have the declared columns. Choose one with sheet=" in get_error(path)
    assert read_rows(path, sheet="prices") == ROWS
    assert read_rows(path, sheet="Draft") == ROWS[:1]
    assert "no sheet named 'Price'. Did you mean 'Prices'?" in get_error(path, sheet="Price")


def test_named_table_leaves_out_its_totals_and_whatever_surrounds_it(path):
    def with_totals(sheet):
        sheet.tables["ProductList"].totalsRowCount = 1

    table = [HEADER, *ROWS, ["Total", None, "=SUM(D3:D5)"]]
    save_xlsx(path, [HEADER, *(["left", *row, "right"] for row in table)], table="B2:E6", edit=with_totals)
    assert read_rows(path, table="productlist") == ROWS
    assert "no table named 'Products'" in get_error(path, table="Products")


@pytest.mark.parametrize("cell", ["ask", "#REF!", "=1+1"])
def test_cell_of_a_named_table_is_named_by_its_address_on_the_sheet(path, cell):
    save_xlsx(path, [[], [None, *HEADER], [None, *ROWS[0]], [None, "1", "Pin", cell]], table="B2:E4")
    assert get_error(path, table="ProductList").startswith("prices.xlsx, sheet 'Prices', row 4, column D (list_price)")


@pytest.mark.parametrize("cells", ["A1:D1", "A1:D2"])
def test_empty_named_table(path, cells):
    assert read_rows(save_xlsx(path, [HEADER], table=cells), table="ProductList") == []


@pytest.mark.parametrize("name", ["prices.xls", "prices.xlsb", "prices.ods"])
def test_only_xlsx_has_named_tables(tmp_path, name):
    assert "only xlsx workbooks have named tables" in get_error(
        save_rows(tmp_path / name, [HEADER]), table="ProductList"
    )


def test_formula_gives_its_saved_result(path):
    save_xlsx(path, [["amount", "unused"], ["=1+1", "=1+2"], [5, "#N/A"]])
    rewrite_part(path, SHEET_PART, lambda xml: re.sub(rb"1\+1</f><v ?(/>|></v>)", b"1+1</f><v>2</v>", xml))
    assert read_rows(path, {"amount": "integer"}) == [[2], [5]]


def test_dates_of_old_mac_workbooks(path):
    save_xlsx(path, [HEADER, *ROWS], edit=lambda sheet: setattr(sheet.parent, "epoch", CALENDAR_MAC_1904))
    assert read_rows(path) == ROWS


def test_merged_title_is_read_past_but_merged_data_is_rejected(path):
    rows = [["Price list"], HEADER, *ROWS]
    assert read_rows(save_xlsx(path, rows, edit=lambda sheet: sheet.merge_cells("A1:D1"))) == ROWS
    save_xlsx(path, rows, edit=lambda sheet: sheet.merge_cells("B3:B5"))
    assert "row 3, column B (name): the cell is merged down to row 5" in get_error(path)


def test_merged_data_in_ods_is_rejected(tmp_path):
    path = save_ods(tmp_path / "prices.ods", [["id", "name"], [1, "Bolt"], [2, "Nut"], [3, None]])
    rewrite_part(path, "content.xml", lambda xml: xml.replace(b'"Nut"', b'"Nut" table:number-rows-spanned="2"'))
    assert "row 3, column B (name): the cell is merged down to row 4" in get_error(path, {"name": "text"})
    assert read_rows(path, {"id": "integer"}) == [[1], [2], [3]]


def test_workbook_with_another_workbook_extension(tmp_path):
    assert read_rows(save_xlsx(tmp_path / "prices.xls", [HEADER, *ROWS])) == ROWS


@pytest.mark.parametrize("name", ["prices.xlsx", "prices.xlsb", "prices.xls", "prices.ods"])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "there is no header and no data"),
        (lambda data: data[: len(data) // 3], "the file is damaged"),
        (lambda data: b"\n<!DOCTYPE html><table><tr><td>name</td></tr></table>", "the file is HTML or XML"),
    ],
)
def test_damaged_workbook(tmp_path, name, damage, cause):
    path = save_rows(tmp_path / name, [HEADER, *ROWS])
    path.write_bytes(damage(path.read_bytes()))
    assert get_error(path).startswith(f"{name}: {cause}")


def test_sheet_that_is_cut_off_loses_no_rows_silently(path):
    rewrite_part(save_xlsx(path, [HEADER, *ROWS]), SHEET_PART, lambda xml: xml[: xml.index(b'<row r="4"')])
    assert "the file is damaged" in get_error(path)


def test_password_protected_workbook(path, tmp_path):
    plain = save_xlsx(tmp_path / "plain.xlsx", [HEADER, *ROWS * 200])
    with plain.open("rb") as source, path.open("wb") as target:
        OOXMLFile(source).encrypt("open sesame", target)
    assert get_error(path) == "prices.xlsx: the workbook is protected by a password. Save a copy without one."


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("*", ["2021", "2020"]),
        ("20[0-9]0", ["2020"]),
        (["2020"], ["2020"]),
        (["2020", "old", "20??"], ["2020", "Old", "2021"]),
    ],
)
def test_sheets_are_stacked(tmp_path, sheet, expected):
    def add_sheets(first):
        add_sheet("Empty", [])(first)
        add_sheet("Old", [HEADER, ROWS[0]], "hidden")(first)
        add_sheet("2021", [["Title"], HEADER[::-1], ROWS[0][::-1]])(first)

    save_xlsx(tmp_path / "a.xlsx", [HEADER, ROWS[0]], title="2020", edit=add_sheets)
    save_rows(tmp_path / "b.csv", [HEADER, ROWS[0]])
    table = read_folder(tmp_path, COLUMNS, sheet=sheet)
    assert table.column_names == [*COLUMNS, "source_file", "source_sheet"]
    assert table["source_sheet"].to_pylist() == [*expected, None]
    assert read_rows(tmp_path, sheet=sheet) == [ROWS[0]] * (len(expected) + 1)


def test_every_selected_sheet_must_exist_and_have_the_columns(path):
    save_xlsx(path, [HEADER, *ROWS], edit=add_sheet("Notes", [["Prices exclude tax"]]))
    assert get_error(path, sheet="*").startswith("prices.xlsx, sheet 'Notes', row 1: no column matches")
    assert "no visible sheet matches sheet='20*'" in get_error(path, sheet="20*")
    assert "no sheet named '2020'" in get_error(path, sheet=["Prices", "2020"])
    assert "source_sheet" not in read_folder(path, COLUMNS, sheet="Prices").column_names


def save_formula(path, cell_xml):
    """A workbook whose cell B2 is `cell_xml`, in which the prefix x is bound to the main namespace."""
    namespace = b'<worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main" '
    save_xlsx(path, [["id", "name"], [1, 0]])
    rewrite_part(path, SHEET_PART, lambda xml: xml.replace(b"<worksheet ", namespace))
    return rewrite_part(path, SHEET_PART, lambda xml: re.sub(rb'<c r="B2".*?</c>', cell_xml, xml))


@pytest.mark.parametrize(
    "cell_xml",
    [
        b'<c r="B2"><x:f>1+1</x:f></c>',
        b'<x:c r="B2"><x:f>1+1</x:f><x:v></x:v></x:c>',
        b'<c r="B2" t="str"><f>A2</f></c>',
        b'<c r="B2"><f t="shared" si="0"/></c>',
        b"<c>\n <f>1+1</f>\n <v/>\n</c>",
    ],
)
def test_formula_with_no_result_is_rejected(path, cell_xml):
    message = get_error(save_formula(path, cell_xml), {"name": "text"})
    assert "row 2, column B (name): the formula has never been calculated" in message


@pytest.mark.parametrize("value_xml", [b"<v></v>", b"<v/>"])
def test_formula_may_return_empty_text(path, value_xml):
    save_formula(path, b'<c r="B2" t="str"><f>""</f>%s</c>' % value_xml)
    assert read_rows(path, {"id": "integer", "name": "text"}) == [[1, None]]


def test_ods_formula_with_no_result_is_rejected(tmp_path):
    path = save_ods(tmp_path / "prices.ods", [["id", "name"], [1, "Nut"]])
    cell = rb'<table:table-cell[^>]*"Nut".*?</table:table-cell>'
    rewrite_part(path, "content.xml", lambda xml: re.sub(cell, b'<table:table-cell table:formula="of:=1+1"/>', xml))
    assert "row 2, column B (name): the formula has never been calculated" in get_error(path, {"name": "text"})


def test_skip_footer_counts_a_row_of_formulas_with_no_result(path):
    assert read_rows(save_xlsx(path, [HEADER, *ROWS, [None, None, "=SUM(C2:C4)"]]), skip_footer=1) == ROWS


def test_cells_beyond_the_last_header_may_be_ignored(path):
    save_xlsx(path, [HEADER, *ROWS], edit=lambda sheet: sheet.cell(3, 7, "ask Sales"))
    assert "row 3, column G: the row has an extra cell" in get_error(path)
    assert read_rows(path, ragged_rows=True) == ROWS


@pytest.mark.parametrize(("name", "shown"), [("a.xls", "before 1900"), ("a.xlsb", "1850-01-02")])
@pytest.mark.parametrize("type_name", ["date", "text"])
def test_date_before_1900_is_rejected(tmp_path, name, shown, type_name):
    cell = (-18259, "yyyy-mm-dd") if name.endswith("xlsb") else date(1850, 1, 2)
    path = save_rows(tmp_path / name, [["day"], [date(2020, 1, 2)], [cell]])
    message = get_error(path, {"day": type_name})
    assert "row 3, column A (day)" in message
    assert shown in message


def test_ods_has_dates_before_1900(tmp_path):
    assert read_rows(save_ods(tmp_path / "a.ods", [["day"], [date(1850, 1, 2)]]), {"day": "date"}) == [
        [date(1850, 1, 2)]
    ]


def test_midnight_beside_negative_numbers_is_a_time(path):
    save_xlsx(path, [["at", "amount"], [time(0), -5]])
    assert read_rows(path, {"at": "text", "amount": "integer"}) == [["00:00:00", -5]]


def test_zip_headers_may_disagree_on_a_time(path):
    content = bytearray(save_xlsx(path, [HEADER, *ROWS]).read_bytes())
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            content[part.header_offset + 10] ^= 1
    path.write_bytes(content)
    assert read_rows(path) == ROWS


def test_content_decides_the_format(tmp_path):
    save_text(tmp_path / "a.xls", "\ufeff" + format_csv([HEADER, *ROWS], delimiter="\t"), "utf-16-le")
    save_xlsx(tmp_path / "b.csv", [HEADER, *ROWS])
    save_rows(tmp_path / "c.xls", [HEADER, *ROWS]).rename(tmp_path / "c.xlsx")
    assert read_rows(tmp_path) == ROWS * 3


def test_password_protected_ods(tmp_path):
    path = save_ods(tmp_path / "prices.ods", [HEADER, *ROWS])
    rewrite_part(path, "content.xml", lambda xml: xml[::-1])
    entry = b'full-path="content.xml"><manifest:encryption-data/></manifest:file-entry><manifest:file-entry '
    rewrite_part(
        path, "META-INF/manifest.xml", lambda xml: xml.replace(b"full-path=", entry + b"manifest:full-path=", 1)
    )
    assert "protected by a password" in get_error(path)


def test_full_temporary_directory_is_not_damage(path, monkeypatch):
    def copy_to_full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_xlsx(path, [HEADER, *ROWS])
    monkeypatch.setattr(shutil, "copyfileobj", copy_to_full_disk)
    assert "Set TMPDIR" in get_error(path)
