"""CSV dialects, encodings, compression and damage."""

import csv
import unicodedata
import zipfile

import pytest
from compression import bz2, gzip, lzma, zstd
from file_samples import HEADER, ROWS, format_csv, get_error, get_suggestion, read_rows, save_rows, save_text

from dbt_hindsight import read_folder

CLEAN = format_csv([HEADER, *ROWS])
TEXT_COLUMNS = {"sku": "text", "name": "text", "price": "text"}


@pytest.fixture
def save_body(tmp_path):
    return lambda body: save_text(tmp_path / "prices.csv", "sku,name,price\n" + body)


@pytest.mark.parametrize(
    "text",
    [
        format_csv([HEADER, *ROWS], delimiter=";"),
        format_csv([HEADER, *ROWS], delimiter="\t"),
        format_csv([HEADER, *ROWS], delimiter="|"),
        "sep=;\n" + format_csv([HEADER, *ROWS], delimiter=";"),
        "\ufeff" + format_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
        format_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        CLEAN.replace("Nut", ' "Nut"'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n", 2),
        CLEAN.rstrip(),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace("007", '"=""007"""'),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",,\n", 1),
        format_csv([HEADER, *([*row, "", "", ""] for row in ROWS)]),
        '"Best" prices, for "you\n' + CLEAN,
        format_csv([HEADER, *([*row, ""] for row in ROWS)]),
        '"Price list,\nsecond edition"\n\n' + CLEAN,
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\xa0"),
    ],
)
def test_csv_dialect_gives_the_clean_rows(tmp_path, text):
    assert read_rows(save_text(tmp_path / "prices.csv", text)) == ROWS


@pytest.mark.parametrize("note", ["two\nlines", "a, b, c\nd, e", 'say "hi"', "5\" nail's {{ x }}"])
def test_quoted_text_is_kept(tmp_path, note):
    path = save_rows(tmp_path / "notes.csv", [["id", "note"], [1, note], [2, note]])
    assert read_rows(path, {"id": "integer", "note": "text"}) == [[1, note], [2, note]]


@pytest.mark.parametrize("rest", ["3,c\n4,d\n", '3,"c"\n4,d\n', "", "3,c"])
def test_unclosed_quote_swallows_no_rows(tmp_path, rest):
    path = save_text(tmp_path / "notes.csv", f'id,note\n1,a\n2,"b\n{rest}')
    assert get_error(path, {"id": "integer", "note": "text"}).startswith(
        "notes.csv, row 3: a quoted value is not closed"
    )


@pytest.mark.parametrize(("rows", "row"), [("1,Nut,\n2,Bolt, hex,\n", 3), ("2,Bolt, hex,\n1,Nut,\n", 2)])
def test_unquoted_comma_is_rejected_even_if_it_only_displaces_a_blank(tmp_path, rows, row):
    path = save_text(tmp_path / "parts.csv", "id,name,note\n" + rows)
    assert get_error(path, {"name": "text"}).startswith(f"parts.csv, row {row}, column D: the row has extra cells")


def test_header_may_be_the_last_line_and_have_no_line_break(tmp_path):
    assert read_rows(save_text(tmp_path / "prices.csv", "Price list\n" + ",".join(HEADER))) == []


def test_empty_file_is_rejected(tmp_path):
    assert get_error(save_text(tmp_path / "prices.csv", "")).startswith("prices.csv: there is no header")


@pytest.mark.parametrize(("note", "line_break"), [("x" * 60, "\n"), ('"a\r\n""b""\r\n' + "é" * 30 + '"', "\r\n")])
def test_long_file_keeps_its_order_and_row_numbers(tmp_path, note, line_break):
    count = 100_000
    text = "id,note\n" + "".join(f"{index},{note}{line_break}" for index in range(count))
    table = read_folder(save_text(tmp_path / "long.csv", text), {"id": "integer"})
    assert table["id"].to_pylist() == list(range(count))
    assert table["source_file"].to_pylist() == ["long.csv"] * count
    path = save_text(tmp_path / "long.csv", text + "\n0x10,y\n")
    assert f"row {count + 3}, column A (id): '0x10'" in get_error(path, {"id": "integer"})


@pytest.mark.parametrize("filler_count", [0, 100_000])
def test_other_encoding_is_rejected_until_named(tmp_path, filler_count):
    path = save_text(tmp_path / "prices.csv", format_csv([HEADER, *[ROWS[2]] * filler_count, *ROWS]), "cp1252")
    assert read_rows(path, **get_suggestion(get_error(path), "encoding"))[-3:] == ROWS


@pytest.mark.parametrize("argument", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_byte_order_mark_decides_the_encoding(tmp_path, encoding, argument):
    assert read_rows(save_text(tmp_path / "prices.csv", "\ufeff" + CLEAN, encoding), encoding=argument) == ROWS


def test_utf16_with_no_byte_order_mark_names_its_encoding(tmp_path):
    path = save_text(tmp_path / "prices.csv", format_csv([HEADER, ROWS[1]]), "utf-16-le")
    assert read_rows(path, **get_suggestion(get_error(path), "encoding")) == [ROWS[1]]


@pytest.mark.parametrize(
    "body",
    [
        'A1,"Big bolt,1\nA2,Nut,2\nA3,Pipe 3",3\nA4,Pin,4\n',
        'A1,"Big bolt,1\r\nA3,Pipe 3",3\r\n',
        '"A1,Bolt,1\nA2",Nut,2\n',
        'A1,Bolt,"1\nA2,Nut,2"\n',
        'A1,"Big" bolt,1\n',
        'A1,"Big bolt,1\nA2,Nut,2\n',
    ],
)
def test_stray_quotes_are_rejected_until_read_as_text(save_body, body):
    path = save_body(body)
    message = get_error(path, TEXT_COLUMNS)
    assert message.startswith("prices.csv, row 2")
    expected = [line.split(",") for line in body.splitlines()]
    assert read_rows(path, TEXT_COLUMNS, **get_suggestion(message, "quote")) == expected


def test_stray_quotes_are_rejected_in_ragged_rows(save_body):
    assert "quote=None" in get_error(save_body('A1,"Big bolt,1\nA2,Pipe,3"\n'), TEXT_COLUMNS, ragged_rows=True)


def test_explicit_quote_reads_a_value_that_looks_like_rows(save_body):
    path = save_body('A1,"Bolt,zinc\nM8,long",3\n')
    assert "quote='\"'" in get_error(path, TEXT_COLUMNS)
    assert read_rows(path, TEXT_COLUMNS, quote='"') == [["A1", "Bolt,zinc\nM8,long", "3"]]


def test_quote_inside_an_unquoted_value_is_text(save_body):
    assert read_rows(save_body('A1,Pipe 3",1\nA2,Pipe 4",2\n'), {"name": "text"}) == [['Pipe 3"'], ['Pipe 4"']]


@pytest.mark.parametrize("name", ['Bolt "M8" zinc', 'Pipe 3"', '"', 'a", b'])
def test_backslash_escapes_are_rejected_until_named(save_body, name):
    path = save_body('A1,"{}",1\n'.format(name.replace('"', r"\"")))
    assert "escape" in get_error(path, TEXT_COLUMNS)
    assert read_rows(path, TEXT_COLUMNS, escape="\\") == [["A1", name, "1"]]


def test_escape_before_an_ordinary_character_is_text(save_body):
    path = save_body("A1,C:\\temp\\\\x\\, y\\\nz,\\N\n")
    assert read_rows(path, {"name": "text", "price": "integer"}, escape="\\") == [["C:\\temp\\x, y\nz", None]]


@pytest.mark.parametrize(
    ("argument", "dialect"),
    [
        ("delimiter", {"delimiter": "~"}),
        ("delimiter", {"delimiter": "^"}),
        ("delimiter", {"delimiter": "\x01"}),
        ("quote", {"quotechar": "'", "quoting": csv.QUOTE_ALL}),
    ],
)
def test_other_dialect_is_rejected_until_named(tmp_path, argument, dialect):
    path = save_text(tmp_path / "prices.csv", "Price list\n" + format_csv([HEADER, *ROWS], **dialect))
    assert read_rows(path, **get_suggestion(get_error(path), argument)) == ROWS


def test_one_column_may_hold_other_delimiters(tmp_path):
    assert read_rows(save_text(tmp_path / "a.csv", "name\na;b\nc|d\n"), {"name": "text"}) == [["a;b"], ["c|d"]]


@pytest.mark.parametrize(
    ("body", "row_number"),
    [("A1,Bolt,1\nA2,Nu", 3), ("A1,Big\nbolt,1\nA2,Nut,2\n", 2), ("A1,Bolt,1\n5\nA2,Nut,2\n", 3), ("A1,1\n", 2)],
)
def test_short_row_is_rejected(save_body, body, row_number):
    message = get_error(save_body(body), TEXT_COLUMNS)
    assert message.startswith(f"prices.csv, row {row_number}, ")
    assert "cut off, or have a line break" in message


def test_ragged_rows_end_in_nulls(save_body):
    long_name = "x" * 200_000
    path = save_body(f"A1,{long_name}\nA2,Nut,2,,\nA3\nA4,Pin,4\n")
    rows = read_rows(path, TEXT_COLUMNS, **get_suggestion(get_error(path, TEXT_COLUMNS), "ragged_rows"))
    assert rows == [["A1", long_name, None], ["A2", "Nut", "2"], ["A3", None, None], ["A4", "Pin", "4"]]


@pytest.mark.parametrize("extra", [",x", ",,,x,y", ',"", "x"'])
def test_ragged_rows_do_not_drop_a_value(save_body, extra):
    assert "extra cells" in get_error(save_body(f"A1,Bolt,1{extra}\n"), TEXT_COLUMNS, ragged_rows=True)


@pytest.mark.parametrize("footer", ["Tax, delivery, and, so, on are extra", '"Net" prices', "(1 row)\n\n"])
def test_skipped_footer_need_not_be_a_valid_row(save_body, footer):
    assert read_rows(save_body(f"A1,Bolt,1\n{footer}\n"), TEXT_COLUMNS, skip_footer=1) == [["A1", "Bolt", "1"]]


@pytest.mark.parametrize(
    ("extension", "module"), [("gz", gzip), ("GZ", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_compressed_csv(tmp_path, extension, module):
    path = tmp_path / f"prices.csv.{extension}"
    path.write_bytes(module.compress(CLEAN.encode()))
    assert read_rows(tmp_path / f"*.csv.{extension.lower()}") == ROWS
    path.write_bytes(path.read_bytes()[:-5])
    assert get_error(path).startswith(f"{path.name}: the file is damaged")


def test_zip_file_holds_one_csv_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "prices.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("lists/prices.csv", CLEAN)
        archive.writestr("__MACOSX/lists/._prices.csv", "metadata")
    assert read_rows(tmp_path) == ROWS
    with zipfile.ZipFile(tmp_path / "prices.zip", "a") as archive:
        archive.writestr("more.csv", CLEAN)
    assert "'zip://*.csv::prices.zip'" in get_error(tmp_path)
