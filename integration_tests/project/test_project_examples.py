"""The worked examples. Their exact results on each day are the data tests in tests/examples, which the demo runs."""

import shutil

import pytest
from checkout_copy import copy_checkout, fetch_rows, read_artifact, run_dbt, run_git, run_python
from harness import ROOT

from dbt_hindsight import read_folder

pytestmark = pytest.mark.engines("duckdb")


@pytest.fixture(scope="module")
def demo_run(tmp_path_factory):
    """A checkout in which the demo has run, and what it printed."""
    directory = copy_checkout(tmp_path_factory.mktemp("demo_run"))
    return directory, run_python(directory, "demo/play.py")


def get_example_tests(directory, status):
    results = read_artifact(directory, "run_results")["results"]
    names = [result["unique_id"].removeprefix("test.hindsight.") for result in results if result["status"] == status]
    return {name for name in names if name.startswith("example_")}


def test_the_demo_passes_every_example_twice_and_leaves_the_checkout_clean(demo_run):
    directory, output = demo_run
    lines = [line.split() for line in output.splitlines()]
    assert ["2", "100", "Las", "Vegas", "2006-01-01", "2008-12-31", "N"] in lines
    assert lines.index(["8", "789", "-1", "Unknown", "held"]) < lines.index(
        ["*", "8", "789", "5", "Wall", "clock", "loaded"]
    )
    assert ["*", "6", "11.75", "2012-02-14", "2012-04-01", "4,", "5"] in lines
    [inferred_key] = [line[2] for line in lines if line[:2] + line[3:] == ["8", "789", "Unknown", "True"]]
    assert ["*", "8", "789", inferred_key, "Wall", "clock", "False"] in lines
    assert ["Headphones", "Accessories", "2024-02-15", "9999-12-31", "3,", "5"] in [line[2:] for line in lines]

    assert run_python(directory, "demo/play.py") == output
    assert get_example_tests(directory, "pass") == {file.stem for file in (ROOT / "tests/examples").glob("*.sql")}
    assert (directory / "target/sales_by_region.png").read_bytes().startswith(b"\x89PNG")
    assert run_git(directory, "status", "--porcelain") == ""


def test_every_example_model_and_column_is_described(demo_run):
    directory, _ = demo_run
    nodes = read_artifact(directory, "manifest")["nodes"].values()
    tables = [node for node in nodes if node["resource_type"] in ("model", "seed", "snapshot")]
    built = dict(
        fetch_rows(
            directory / "examples.duckdb", "select table_name, list(column_name) from duckdb_columns() group by all"
        )
    )
    assert len(tables) > 30
    for node in tables:
        described = [name for name, column in node["columns"].items() if column["description"]]
        assert node["description"], node["name"]
        assert sorted(described) == sorted(built[node["name"]]), node["name"]


def test_the_data_tests_detect_a_wrong_key_and_a_duplicate_row(demo_run, tmp_path):
    directory = shutil.copytree(demo_run[0], tmp_path / "corrupted")
    fetch_rows(directory / "examples.duckdb", "update fct_sales set cost_key = 3 where sale_id = 4")
    fetch_rows(directory / "examples.duckdb", "update fct_sales_inferred set product_key = -1 where sale_id = 10")
    fetch_rows(directory / "examples.duckdb", "update fct_orders set product_key = -1 where order_id = 3")
    fetch_rows(directory / "examples.duckdb", "insert into fct_spend select * from fct_spend limit 1")
    run_dbt(directory, "test", "--select", "test_type:singular", "--vars", "{story_day: 3}", status=1)
    assert get_example_tests(directory, "fail") == {
        "example_2_sales",
        "example_2_inferred",
        "example_5_spend",
        "example_6_timeline",
    }


def test_the_script_writes_the_committed_workbooks(tmp_path):
    run_python(ROOT, "scripts/make_price_lists.py", str(tmp_path))
    columns = dict.fromkeys(["product_number", "product_name", "list_price", "dealer_price"], "text")
    written, committed = (
        read_folder(f"{directory}/**/*.xlsx", table="ProductList", columns={**columns, "reporting_date": "date"})
        for directory in [tmp_path, ROOT / "demo/files/price_lists"]
    )
    assert written.to_pylist() == committed.to_pylist()
    assert written.num_rows == 13
