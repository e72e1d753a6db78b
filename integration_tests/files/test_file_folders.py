"""Locations, options that span files, and progress."""

import logging
import os
import subprocess
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import duckdb
import fsspec
import pytest
from file_samples import COLUMNS, HEADER, ROWS, SAVERS, format_csv, get_error, read_rows, save_rows, save_text

from dbt_hindsight import read_folder


def list_source_files(location, **options):
    return read_folder(location, COLUMNS, **options)["source_file"].to_pylist()


def test_directory_of_every_format_is_one_table_in_name_order(tmp_path):
    directory = tmp_path / "price lists [2020] é"
    directory.mkdir()
    for extension in SAVERS:
        save_rows(directory / f"prices.{extension}", [HEADER, ROWS[0]])
    for ignored in ["~$prices.xlsx", ".~lock.prices.ods#", ".DS_Store", "Thumbs.db"]:
        save_text(directory / ignored, "ignored")
    table = read_folder(directory, COLUMNS)
    assert table.column_names == [*COLUMNS, "source_file"]
    assert table["source_file"].to_pylist() == sorted(f"prices.{extension}" for extension in SAVERS)
    assert read_rows(directory) == [ROWS[0]] * len(SAVERS)
    assert list_source_files(directory / "prices.csv") == list_source_files(directory / "*.csv") == ["prices.csv"]


def test_patterns(tmp_path, monkeypatch, caplog):
    for name in ["lists/a.csv", "lists/B.CSV", "lists/old/a.csv", "lists/.checkpoints/a.csv"]:
        save_rows(tmp_path / name, [HEADER, ROWS[0]])
    monkeypatch.chdir(tmp_path)
    assert list_source_files("lists/*.csv") == ["B.CSV", "a.csv"]
    assert list_source_files("lists/**/*.csv") == list_source_files("lists/**") == ["B.CSV", "a.csv", "old/a.csv"]
    assert list_source_files("l*/*/a.csv") == ["lists/old/a.csv"]
    assert list_source_files("lists/[a-c].csv") == ["a.csv"]
    with caplog.at_level(logging.INFO, "dbt_hindsight"):
        assert list_source_files("lists/") == ["B.CSV", "a.csv"]
    assert caplog.messages == ["the subfolder old of lists/ is not read. A pattern with ** would include it."]


@pytest.mark.parametrize("pattern", ["*.xlsx", "nowhere/*.csv", "prices.csv", ""])
def test_no_match_is_rejected(tmp_path, pattern):
    save_text(tmp_path / "~$prices.xlsx", "lock")
    assert get_error(tmp_path / pattern).startswith(f"No file matches {tmp_path / pattern}")


def test_file_of_another_kind_is_not_skipped(tmp_path):
    save_rows(tmp_path / "prices.csv", [HEADER, *ROWS])
    save_text(tmp_path / "prices.pdf", "%PDF")
    assert get_error(tmp_path).startswith("prices.pdf: only .csv")


def test_subdirectory_that_cannot_be_listed_is_not_skipped(tmp_path, monkeypatch):
    for name in ["open/prices.csv", "shut/prices.csv"]:
        save_rows(tmp_path / name, [HEADER, *ROWS])

    def scandir(path, real=os.scandir):
        if path.endswith("shut"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        assert "Permission denied" in get_error(tmp_path / "**/*.csv")


def test_fsspec_url(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("lists/prices.csv", format_csv([HEADER, *ROWS]))
        archive.writestr("top.csv", format_csv([HEADER, ROWS[0]]))
    assert list_source_files(f"zip://*.csv::{tmp_path}/all.zip") == ["top.csv"]
    assert list_source_files(f"zip://**/*.csv::{tmp_path}/all.zip") == ["lists/prices.csv"] * 3 + ["top.csv"]
    assert read_rows(f"zip://lists/*.csv::{tmp_path}/all.zip") == ROWS
    assert list_source_files("zip://lists", storage_options={"fo": f"{tmp_path}/all.zip"}) == ["prices.csv"] * 3


def test_credentials_in_a_url_or_in_storage_options_are_not_shown():
    class Refusing(fsspec.AbstractFileSystem):
        def __init__(self, **options):
            raise PermissionError(f"{options} were refused")

    fsspec.register_implementation("refusing", Refusing, clobber=True)
    message = get_error("refusing://ann:hunter2@store/a.csv?sig=signature", storage_options={"token": "open sesame"})
    assert message == "Cannot read refusing://store/a.csv. PermissionError: {'token': '***'} were refused"


def test_aliases_and_optional_columns(tmp_path):
    save_rows(tmp_path / "2020.csv", [["Item No", "list_price", "reporting_date"], ["007", 1, "2020-07-01"]])
    save_rows(tmp_path / "2021.csv", [HEADER, *ROWS])
    rows = read_rows(tmp_path, aliases={"product_number": ["sku", "item_no"]}, optional=["name"])
    assert rows == [["007", None, 1, date(2020, 7, 1)], *ROWS]
    assert "optional=['name']" in get_error(tmp_path, aliases={"product_number": "item no"})


def test_awkward_column_names(tmp_path):
    columns = {"order": "integer", "Unit Price": "integer", "région": "text", "a'\"; --": "text"}
    path = save_rows(tmp_path / "odd.csv", [[name.upper() for name in columns], [1, 2, "x", "y"]])
    assert read_rows(path, columns) == [[1, 2, "x", "y"]]


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("prices 2020-07-01 (2).csv", "%Y-%m-%d", date(2020, 7, 1)),
        ("prices_2020-7-1.csv", "%Y-%m-%d", date(2020, 7, 1)),
        ("v2_20201112.csv", "%Y%m%d", date(2020, 11, 12)),
        ("Prices JULY 2020.csv", "%B %Y", date(2020, 7, 1)),
        ("2019 to 2020.csv", "to %Y", date(2020, 1, 1)),
        ("2020/07/01/prices.csv", "%Y/%m/%d", date(2020, 7, 1)),
        ("date=2020-07-01/part-0.csv", "%Y-%m-%d", date(2020, 7, 1)),
        ("archived 2023-01-01/prices 2020-07-01.csv", "%Y-%m-%d", date(2020, 7, 1)),
        ("Wednesday 30 September 2020.csv", "%A %d %B %Y", date(2020, 9, 30)),
        ("20200701T0930.csv", "%Y%m%dT%H%M", datetime(2020, 7, 1, 9, 30)),
    ],
)
def test_file_date(tmp_path, name, pattern, expected):
    base = tmp_path / "1999-12-31"
    save_rows(base / name, [HEADER, ROWS[0]])
    table = read_folder(base / "**/*.csv", COLUMNS, file_date=pattern)
    assert table["file_date"].to_pylist() == [expected]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("prices.csv", "no date"),
        ("202011.csv", "no date"),
        ("20201301.csv", "no date"),
        ("20190701-20200701.csv", "several"),
    ],
)
def test_name_without_one_date_is_rejected(tmp_path, name, cause):
    assert get_error(save_rows(tmp_path / name, [HEADER]), file_date="%Y%m%d").startswith(
        f"{name}: the path has {cause}"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"columns": ["name"]}, "columns must map"),
        ({"columns": {"name": "txt"}}, "Did you mean 'text'?"),
        ({"columns": {"price": "decimal"}}, "decimal(digits,places)"),
        ({"columns": {"price": "decimal(40,2)"}}, "up to 38 digits"),
        ({"columns": {"a_b": "text", "AB": "text"}}, "would match both"),
        ({"columns": {"source_file": "text"}}, "adds the column 'source_file' itself"),
        ({"optional": ["nmae"]}, "Did you mean 'name'?"),
        ({"aliases": {"Item No": ["product_number"]}}, "not in columns"),
        ({"sheet": "a", "table": "b"}, "not both"),
        ({"sheet": 0}, "sheet must be text"),
        ({"file_date": "YYYY-MM-DD"}, "strptime"),
        ({"file_date": "%Y-%Y"}, "is invalid"),
        ({"sheet": []}, "empty list"),
        ({"columns": {"source_sheet": "text"}, "sheet": "*"}, "adds the column 'source_sheet' itself"),
        ({"required": ["nmae"]}, "Did you mean 'name'?"),
        ({"required": "name", "optional": "name"}, "both optional and required"),
        ({"null_values": [0]}, "null_values must be text"),
        ({"null_values": {"price": ["-"]}}, "not in columns"),
        ({"exclude_rows": "Total"}, "must map a column"),
        ({"exclude_rows": {"name": "("}}, "one regular expression"),
        ({"exclude_rows": {"name": ["a"]}}, "one regular expression"),
        ({"skip_footer": -1}, "0 or more"),
        ({"skip_footer": True}, "0 or more"),
        ({"ragged_rows": None}, "True or False"),
        ({"delimiter": "||"}, "one ASCII"),
        ({"quote": ""}, "one ASCII"),
        ({"delimiter": '"'}, "must differ"),
        ({"dayfirst": "false"}, "True or False"),
        ({"decimal": "comma"}, "'.' or ','"),
        ({"encoding": "klingon"}, "unknown"),
    ],
)
def test_bad_argument(tmp_path, arguments, cause):
    assert cause in get_error(tmp_path, **arguments)


def test_file_with_no_rows_is_logged(tmp_path, caplog, capsys):
    save_rows(tmp_path / "empty.csv", [HEADER])
    save_rows(tmp_path / "empty.xlsx", [HEADER])
    save_rows(tmp_path / "full.csv", [HEADER, *ROWS])
    with caplog.at_level(logging.INFO, "dbt_hindsight"):
        assert read_rows(tmp_path) == ROWS
    assert caplog.messages == [
        "empty.csv has a header but no rows",
        "empty.xlsx, sheet 'Prices' has a header but no rows",
    ]
    assert capsys.readouterr().out == ""


def test_dbt_python_model_gets_the_declared_types_and_logs_progress(tmp_path):
    for number in range(30):
        save_rows(tmp_path / f"lists/{number}.csv", [HEADER, *ROWS])
    save_text(tmp_path / "dbt_project.yml", "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}")
    save_text(tmp_path / "profiles.yml", "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}")
    save_text(
        tmp_path / "models/prices.py",
        "from dbt_hindsight import read_folder\n\n"
        f"def model(dbt, session):\n    return read_folder('lists/*.csv', columns={COLUMNS!r})\n",
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    command = [Path(sys.executable).with_name("dbt"), "--warn-error", "run"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    for log in (run.stdout, (tmp_path / "logs/dbt.log").read_text()):
        assert "hindsight: read 3 of 30 files from lists/*.csv (9 rows)" in log
        assert log.count("hindsight: read") == 10
    with duckdb.connect(tmp_path / "shop.duckdb") as warehouse:
        prices = warehouse.sql("from prices where source_file = '7.csv'")
        assert list(map(str, prices.types)) == ["VARCHAR", "VARCHAR", "DECIMAL(12,2)", "DATE", "VARCHAR"]
        assert prices.fetchall() == [(*row, "7.csv") for row in ROWS]
