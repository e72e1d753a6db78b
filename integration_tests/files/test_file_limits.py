"""Input past a stated limit gets a `ReadError`, and does not exhaust memory first."""

import gzip
import struct
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter
from file_samples import HEADER, get_error, read_rows, rewrite_part, save_ods, save_text, save_xlsb, save_xlsx


@pytest.fixture
def path(tmp_path):
    return tmp_path / "prices.xlsx"


def get_error_under_memory_cap(path):
    """The message from a process that may allocate 768 MiB."""
    script = """
import resource, sys
from dbt_hindsight import ReadError, read_folder
resource.setrlimit(resource.RLIMIT_DATA, (768 << 20, 768 << 20))
try:
    read_folder(sys.argv[1], {"name": "text"})
except ReadError as error:
    print(error)
"""
    return subprocess.check_output([sys.executable, "-c", script, path], text=True)


def test_workbook_that_unpacks_past_the_limit(path):
    with zipfile.ZipFile(save_xlsx(path, [HEADER]), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        name = "xl/worksheets/sheet2.xml"
        with archive.open(name, "w") as part:
            for _ in range(1025):
                part.write(b" " * (1 << 20))
    assert "would unpack to 1,025 MiB, past the limit of 1,024 MiB" in get_error_under_memory_cap(path)

    # The last entry of the zip's directory holds that part's unpacked size, 24 bytes in.
    understated = bytearray(path.read_bytes())
    struct.pack_into("<I", understated, understated.rindex(b"PK\x01\x02") + 24, 1000)
    path.write_bytes(understated)
    assert "the file is damaged" in get_error_under_memory_cap(path)


def test_long_text_counts_once_for_each_cell_that_holds_it(path):
    def save_with_shared_text(cells):
        with xlsxwriter.Workbook(path) as workbook:
            workbook.add_worksheet().write_column(0, 0, ["name", *cells])
        return path

    long_text = "x" * 32_000
    assert "past the limit of 1,024 MiB" in get_error_under_memory_cap(save_with_shared_text([long_text] * 34_000))
    assert len(read_rows(save_with_shared_text([long_text] + ["Nut"] * 34_000), {"name": "text"})) == 34_001


@pytest.mark.parametrize("address", ["XFD1048576", "CU1000000", "U1000000"])
def test_sheet_that_spans_too_many_cells(path, address):
    save_xlsx(path, [HEADER], edit=lambda sheet: sheet.__setitem__(address, "stray"))
    assert f"spans too many cells: A1 to {address} is" in get_error_under_memory_cap(path)


def test_formatted_blank_cell_is_not_in_the_span(path):
    save_xlsx(path, [["name"], ["Nut"]], edit=lambda sheet: setattr(sheet["CU1000000"], "number_format", "0.00"))
    assert read_rows(path, {"name": "text"}) == [["Nut"]]


def test_xlsb_sheet_that_spans_too_many_cells(tmp_path):
    path = save_xlsb(tmp_path / "prices.xlsb", [["name"], *[[None]] * 2000, [*[None] * 15_999, 1]])
    assert "spans too many cells: A1 to WQJ2002 is" in get_error_under_memory_cap(path)


def test_ods_that_repeats_a_cell_past_the_limit(tmp_path):
    def repeat(xml):
        xml = xml.replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="1000000"')
        return xml.replace(b"<table:table-cell", b'<table:table-cell table:number-columns-repeated="16000"')

    path = rewrite_part(save_ods(tmp_path / "prices.ods", [["name"]]), "content.xml", repeat)
    assert "spans too many cells" in get_error_under_memory_cap(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\n" + "x" * (19 << 20), "longer than the limit of 16 MiB"),
        ('name\n"' + "x\n" * (10 << 20), "row 2: a quoted value is not closed"),
        ("name" + ",x" * 16_384, "limit of 16,384 columns"),
    ],
    ids=["long line", "unclosed quote", "wide header"],
)
def test_csv_past_a_limit(tmp_path, text, cause):
    assert cause in get_error(save_text(tmp_path / "prices.csv", text), {"name": "text"})


def test_csv_row_just_inside_the_limit(tmp_path):
    long_name = "x" * ((16 << 20) - 10)
    path = save_text(tmp_path / "prices.csv", f'name,id\n"{long_name}",1\nNut,2\n')
    assert read_rows(path, {"name": "text"}) == [[long_name], ["Nut"]]


def test_one_long_row_does_not_widen_the_others(tmp_path):
    path = save_text(tmp_path / "prices.csv", "name\n" + "x\n" * 100_000 + "x," * 100_000)
    assert "row 100002, column B: the row has extra cells" in get_error_under_memory_cap(path)


def test_file_that_does_not_fit_in_memory(tmp_path):
    path = tmp_path / "prices.csv.gz"
    path.write_bytes(gzip.compress(b"name\n") + gzip.compress((b"x" * 1023 + b"\n") * 1024) * 2000)
    assert get_error_under_memory_cap(path).startswith("prices.csv.gz: there is not enough memory")
