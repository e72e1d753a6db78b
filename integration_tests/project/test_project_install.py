"""Another dbt project installs the package with `dbt deps`."""

import pytest
import yaml
from checkout_copy import copy_checkout, fetch_rows, read_artifact, run_dbt

pytestmark = pytest.mark.engines("duckdb")

# The models share their names with examples, which must not get in their way.
SHOP = {
    "dbt_project.yml": "{name: shop, profile: shop}",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
    "models/overview.md": "{% docs __overview__ %}The shop's own page.{% enddocs %}",
    "models/dim_product.sql": """
        {{ hindsight.dimension(key='product_id', effective_at='updated_on') }}
        select * from (values (1, 'red', date '2024-01-01'), (1, 'blue', date '2024-03-01'))
            as products (product_id, colour, updated_on)
    """,
    "models/fct_sales.sql": """
        {{ hindsight.fact(
            unique_key='sale_id',
            lookups={'product_key': {'dimension': 'dim_product', 'match': 'product_id', 'at': 'sold_on'}}
        ) }}
        select * from (values (1, 1, date '2024-02-01'), (2, 1, date '2024-04-01'), (3, 9, date '2024-04-01'))
            as sales (sale_id, product_id, sold_on)
    """,
    "models/models.yml": """
        models:
          - {name: dim_product, data_tests: [hindsight.valid_timeline]}
          - {name: fct_sales, data_tests: [hindsight.keys_are_right]}
    """,
}

# {model: {generated column: its doc block}}
GENERATED_COLUMNS = {
    "dim_store": {
        "revision_key": "hindsight_revision_key",
        "previous_city": "hindsight_previous_value",
        "current_city": "hindsight_current_value",
        "revision_number": "hindsight_revision_number",
        "valid_from": "hindsight_valid_from",
        "valid_to": "hindsight_valid_to",
        "is_current": "hindsight_is_current",
        "is_deleted": "hindsight_is_deleted",
        "is_inferred": "hindsight_is_inferred",
        "modified_at": "hindsight_changed_at",
    },
    "fct_visits": {
        "visit_key": "hindsight_row_id",
        "store_key": "hindsight_lookup_key",
        "modified_at": "hindsight_changed_at",
    },
}

# Models that generate every kind of column.
STORES = {
    "dbt_project.yml": SHOP["dbt_project.yml"],
    "profiles.yml": SHOP["profiles.yml"],
    "models/visits.sql": "select 1 as visit_id, 7 as store_id, date '2024-02-01' as visited_on",
    "models/dim_store.sql": """
        {{ hindsight.dimension(
            key='store_id', effective_at='updated_on', is_deleted='is_closed', on_delete='new_record',
            add_previous='city', add_current='city', infer_from={'visits': 'store_id'}, changed_at='modified_at'
        ) }}
        select 7 as store_id, 'Oslo' as city, date '2024-01-01' as updated_on, false as is_closed
    """,
    "models/fct_visits.sql": """
        {{ hindsight.fact(
            unique_key='visit_id', row_id='visit_key', changed_at='modified_at',
            lookups={'store_key': {'dimension': 'dim_store', 'match': 'store_id', 'at': 'visited_on'}}
        ) }}
        select * from {{ ref('visits') }}
    """,
}


def install_package(directory, files, source):
    """Writes a project of `files` that depends on a copy of the package, runs `dbt deps` and returns its path."""
    package, shop = copy_checkout(directory / "hindsight"), directory / "shop"
    (shop / "models").mkdir(parents=True)
    for path, text in files.items():
        (shop / path).write_text(text)
    entry = {"local": str(package)} if source == "local" else {"git": package.as_uri(), "revision": "main"}
    (shop / "packages.yml").write_text(yaml.safe_dump({"packages": [entry]}))
    run_dbt(shop, "deps")
    return shop


@pytest.mark.parametrize("source", ["local", "git"])
def test_a_project_gets_the_macros_and_nothing_else(tmp_path, source):
    shop = install_package(tmp_path, SHOP, source)
    log = run_dbt(shop, "build", "--warn-error")

    assert "PASS=4 WARN=0" in log
    sales = "select sale_id, colour from fct_sales join dim_product on product_key = revision_key order by sale_id"
    assert fetch_rows(shop / "shop.duckdb", sales) == [(1, "red"), (2, "blue"), (3, None)]
    manifest = read_artifact(shop, "manifest")
    assert {node["package_name"] for node in manifest["nodes"].values()} == {"shop"}
    assert not manifest["disabled"]
    assert not manifest["exposures"]
    overviews = {doc["package_name"] for doc in manifest["docs"].values() if doc["name"] == "__overview__"}
    assert overviews == {"dbt", "shop"}
    assert "doc.hindsight.__hindsight__" in manifest["docs"]


@pytest.fixture(scope="module")
def documented_project(tmp_path_factory):
    """A built project that describes its generated columns with the package's doc blocks."""
    models = [
        {
            "name": model,
            "columns": [
                {"name": column, "description": f"{{{{ doc('hindsight', '{block}') }}}}"}
                for column, block in blocks.items()
            ],
        }
        for model, blocks in GENERATED_COLUMNS.items()
    ]
    files = STORES | {"models/models.yml": yaml.safe_dump({"models": models})}
    shop = install_package(tmp_path_factory.mktemp("documented"), files, "local")
    run_dbt(shop, "build", "--warn-error")
    return shop


@pytest.mark.parametrize(
    ("model", "selected_columns"),
    [("dim_store", {"store_id", "city"}), ("fct_visits", {"visit_id", "store_id", "visited_on"})],
)
def test_doc_blocks_describe_every_generated_column(documented_project, model, selected_columns):
    columns = read_artifact(documented_project, "manifest")["nodes"][f"model.shop.{model}"]["columns"]
    built_columns = {row[0] for row in fetch_rows(documented_project / "shop.duckdb", f"describe {model}")}
    assert {name for name, column in columns.items() if column["description"]} == built_columns - selected_columns


@pytest.mark.parametrize(
    ("model", "expected_summary"),
    [
        ("dim_store", "SCD2 dimension on store_id, from changes dated by updated_on; infers members from visits"),
        ("fct_visits", "Fact, upserted on visit_id; looks up dim_store at visited_on"),
    ],
)
def test_meta_starts_with_a_summary(documented_project, model, expected_summary):
    meta = read_artifact(documented_project, "manifest")["nodes"][f"model.shop.{model}"]["meta"]
    assert list(meta) == ["hindsight_summary", "hindsight"]
    assert meta["hindsight_summary"] == expected_summary
