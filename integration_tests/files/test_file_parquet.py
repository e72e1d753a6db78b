"""Parquet files are read under the same declared types as any other."""

from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import HEADER, ROWS, get_error, read_rows, save_rows, save_text


@pytest.fixture
def save_table(tmp_path):
    def save_columns(columns):
        pq.write_table(pa.table(columns), tmp_path / "prices.parquet")
        return tmp_path / "prices.parquet"

    return save_columns


def test_parquet_and_csv_share_a_directory(save_table, tmp_path):
    columns = {name.upper(): values for name, *values in zip(HEADER, *ROWS, strict=True)}
    save_table({"tags": [["a"], [], None], **columns})
    save_rows(tmp_path / "prices.csv", [HEADER, *ROWS])
    save_text(tmp_path / "_SUCCESS", "")
    assert read_rows(tmp_path) == ROWS * 2


@pytest.mark.parametrize(
    ("values", "type_name", "expected"),
    [
        (pa.array([2**63 - 1, None]), "bigint", [2**63 - 1, None]),
        (pa.array([2**63 - 1]), "text", [str(2**63 - 1)]),
        (pa.array([Decimal("1.234"), Decimal("0E-10")]), "decimal(9,3)", [Decimal("1.234"), 0]),
        (pa.array([0.1 + 0.2, 1.2e11]), "decimal(14,2)", [Decimal("0.3"), 120_000_000_000]),
        (pa.array([0.1 + 0.2, 1e300, float("inf")]), "double", [0.1 + 0.2, 1e300, float("inf")]),
        (pa.array([0.1], pa.float32()), "decimal(9,1)", [Decimal("0.1")]),
        (pa.array([" a ", "", "NULL"]).dictionary_encode(), "text", ["a", None, "NULL"]),
        (pa.array(["1,234.50", "NULL"], pa.large_string()), "double", [1234.5, None]),
        (pa.array([Decimal("1.234"), None]), "double", [1.234, None]),
        (pa.array([True, False]), "boolean", [True, False]),
        (pa.array([time(9, 5)]), "time", [time(9, 5)]),
        (pa.array([datetime(2020, 7, 1)]), "date", [date(2020, 7, 1)]),
        (pa.array([999], pa.timestamp("ns")), "timestamp", [datetime(1970, 1, 1)]),
        (pa.array([0], pa.timestamp("ms", "+09:00")), "timestamptz", [datetime(1970, 1, 1, tzinfo=UTC)]),
        (pa.nulls(2), "date", [None, None]),
        (pa.array([], pa.float64()), "decimal(9,2)", []),
    ],
)
def test_types(save_table, values, type_name, expected):
    assert read_rows(save_table({"value": values}), {"value": type_name}) == [[value] for value in expected]


@pytest.mark.parametrize(
    ("values", "type_name", "expected"),
    [
        ([1.5, 0.125], "decimal(9,2)", "row 2, column A (value): '0.125' has more decimal places"),
        ([Decimal("100.000000000001")], "decimal(9,2)", "row 1, column A (value): '100.000000000001' has more"),
        ([2**40], "integer", "row 1, column A (value): '1099511627776' is out of range"),
        ([[1]], "text", "column A (value): the Parquet type list<element: int64> cannot be read"),
        ([b"\xff"], "text", "column A (value): the Parquet type binary cannot be read"),
    ],
)
def test_value_is_rejected(save_table, values, type_name, expected):
    assert get_error(save_table({"value": values}), {"value": type_name}).startswith(f"prices.parquet, {expected}")


def test_rows_are_data_unless_excluded(save_table):
    path = save_table({"sku": ["A1", "A2", "Total"], "status": ["ok", "draft", None], "price": [1.25, 2.25, 3.5]})
    assert read_rows(path, {"price": "double"}, exclude_rows={"status": "draft"}) == [[1.25], [3.5]]


def test_missing_column_and_damage(save_table):
    path = save_table({"name": ["Nut"]})
    assert get_error(path).startswith("prices.parquet: no column matches 'product_number'")
    path.write_bytes(path.read_bytes()[:-20])
    assert get_error(path).startswith("prices.parquet: the Parquet file is damaged")
