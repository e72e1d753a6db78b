"""Seeded properties: a random table reads back equal in any dialect, and a damaged file does or raises `ReadError`.

Set HINDSIGHT_FUZZ_SEEDS to a larger number of seeds to fuzz.
"""

import csv
import gzip
import io
import os
import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from file_samples import SAVERS, format_csv, read_rows, save_rows, save_text

from dbt_hindsight import ReadError

SEEDS = range(int(os.environ.get("HINDSIGHT_FUZZ_SEEDS", 60)))
COLUMNS = {"sku": "text", "name": "text", "price": "decimal(12,2)", "day": "date", "seen_at": "timestamp"}
NAME_PARTS = ["Bolt", "é", "漢", "007", " ", ",", ";", "\t", "|", "~", "'", '"', "\\", "\n", "NULL"]
NUMBER_STYLES = [("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), ("'", ".")]
DATE_STYLES = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%A, %B %d, %Y"]
CLOCK_STYLES = [" %H:%M:%S", "T%H:%M:%S.%f", " %I:%M:%S %p", " %H:%M:%S+00:00"]


@dataclass(frozen=True)
class Sample:
    rows: list
    text: str
    dialect: dict
    options: dict


def generate_rows(generator, name_parts=NAME_PARTS):
    def generate_row(index):
        values = [
            "".join(["x", *generator.choices(name_parts, k=generator.randrange(5))]).strip()[generator.randrange(2) :],
            Decimal(generator.randrange(-(10**5), 10 ** generator.randint(5, 10))).scaleb(-2),
            date(1950, 1, 1) + timedelta(days=generator.randrange(40_000)),
            datetime(1950, 1, 1) + timedelta(seconds=generator.randrange(3 * 10**9)),
        ]
        values[0] = values[0].strip() or None
        return [f"P{index:03}", *(None if generator.random() < 0.1 else value for value in values)]

    return [generate_row(index) for index in range(generator.randint(1, 8))]


def generate_sample(generator):
    separator, mark = generator.choice(NUMBER_STYLES)
    negative = generator.choice(["-{}", "({})", "{}-"])
    date_style, clock_style = generator.choice(DATE_STYLES), generator.choice(CLOCK_STYLES)
    null = generator.choice(["", "NULL"])
    dialect = {"delimiter": generator.choice(",;\t|~"), "lineterminator": generator.choice(["\n", "\r\n", "\r"])}
    options = {"dayfirst": date_style.startswith("%d"), "delimiter": "~" if dialect["delimiter"] == "~" else None}
    dialect["quoting"] = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    name_parts = NAME_PARTS
    match generator.randrange(6):
        case 0:
            dialect["quotechar"] = options["quote"] = "'"
        case 1:
            dialect |= {"escapechar": "\\", "doublequote": False}
            options |= {"escape": "\\", "quote": '"'}
        case 2:
            dialect |= {"escapechar": "\\", "quoting": csv.QUOTE_NONE, "quotechar": None}
            options |= {"escape": "\\", "quote": None}
        case 3:
            options["quote"] = '"'
        case _:
            # Under the default quote, lines inside a value are an error if they could be rows.
            name_parts = [part for part in NAME_PARTS if part != "\n"]

    def format_row(sku, name, price, day, seen_at):
        digits = f"{abs(price or 0):,.2f}".translate(str.maketrans({",": separator, ".": mark}))
        return [
            sku,
            name,
            null if price is None else negative.format(digits) if price < 0 else digits,
            day.strftime(date_style) if day else null,
            seen_at.strftime(date_style + clock_style) if seen_at else null,
        ]

    rows = generate_rows(generator, name_parts)
    return Sample(rows, format_csv([list(COLUMNS), *(format_row(*row) for row in rows)], **dialect), dialect, options)


def is_valid_table(text, dialect):
    """Whether another CSV parser finds the header's number of cells in every row."""
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text, newline=""), **{**dialect, "doublequote": True}, strict=True)
        return all(len(row) == len(COLUMNS) for row in rows if "".join(row).strip())
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_csv_reads_back_equal(tmp_path, seed):
    generator = random.Random(seed)
    sample = generate_sample(generator)
    prefix = generator.choice(["", "Price list\n\n", "sep=;\n"])
    mark, encoding = generator.choice([("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "gb18030")])
    content = (mark + prefix + sample.text).encode(encoding)
    path = tmp_path / generator.choice(["prices.csv", "prices.csv.gz"])
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    assert read_rows(path, COLUMNS, encoding="cp1252" if mark else encoding, **sample.options) == sample.rows


@pytest.mark.parametrize("seed", SEEDS[::10])
@pytest.mark.parametrize("extension", ["xlsx", "xlsb", "xls", "ods"])
def test_workbook_reads_back_equal_or_is_rejected_if_damaged(tmp_path, seed, extension):
    generator = random.Random(seed)
    rows = generate_rows(generator, [part for part in NAME_PARTS if not part.isspace()])
    path = SAVERS[extension](tmp_path / f"prices.{extension}", [list(COLUMNS), *rows])
    assert read_rows(path, COLUMNS) == rows
    content = path.read_bytes()
    for _ in range(3):
        path.write_bytes(content[: generator.randrange(len(content))])
        with suppress(ReadError):
            assert read_rows(path, COLUMNS) == rows


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_csv_reads_back_equal_or_is_rejected(tmp_path, seed):
    generator = random.Random(seed)
    sample = generate_sample(generator)
    quote = sample.dialect.get("quotechar") or '"'
    for insertion in [None, quote, "\n"] * 2:
        index = generator.randrange(len(sample.text))
        text = sample.text[:index] + ("" if insertion is None else insertion + sample.text[index:])
        try:
            rows = read_rows(save_text(tmp_path / "prices.csv", text), COLUMNS, **sample.options)
        except ReadError:
            continue
        assert rows == sample.rows or is_valid_table(text, sample.dialect), text
        assert insertion is None or len(rows) == len(sample.rows), text


@pytest.mark.parametrize("seed", SEEDS)
def test_random_value_raises_nothing_but_read_error(tmp_path, seed):
    generator = random.Random(seed)
    examples = {
        "decimal(12,2)": ["1,234.50", "(1.234,5 €)", "12%", "1.2E+3", "$-"],
        "bigint": ["-12", "1 234 567", "9223372036854775807"],
        "double": ["1e-300", "-0,5"],
        "date": ["13/04/2020", "20200413", "Mon, 13th April 20", "2020-04-13T00:00"],
        "timestamptz": ["2020-04-13T09:05:00.123+01:00", "4/13/2020 9:05 PM", "0001-01-01 00:00Z"],
        "time": ["9:05:00.5 am", "23:59"],
    }
    for type_name, texts in examples.items():
        characters = list(generator.choice(texts))
        for _ in range(generator.randint(1, 2)):
            index = generator.randrange(len(characters) + 1)
            characters[index : index + generator.randrange(2)] = generator.choice(["", *"0159.,-+:/eETZ%$( \n\xa0٣²é"])
        path = save_rows(tmp_path / "values.csv", [["id", "value"], [1, "".join(characters)]])
        with suppress(ReadError):
            assert len(read_rows(path, {"value": type_name})) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_random_text_raises_nothing_but_read_error(tmp_path, seed):
    generator = random.Random(seed)
    body = "".join(generator.choices([*'a1,,,""\\ \r\n\n=\0é', "A1,b,2\n", "Sum,,4\n"], k=generator.randrange(20)))
    options = {
        "quote": generator.choice(["auto", '"', None]),
        "escape": generator.choice([None, "\\"]),
        "ragged_rows": generator.random() < 0.5,
        "skip_footer": generator.randrange(3),
        "exclude_rows": generator.choice([None, {"b": "^a"}]),
    }
    path = save_text(tmp_path / "a.csv", generator.choice(["a,b,c\n", ",b,c,\n", ""]) + body)
    with suppress(ReadError):
        assert len(read_rows(path, {"b": "text", "c": "integer"}, **options)) <= len(body.splitlines())
