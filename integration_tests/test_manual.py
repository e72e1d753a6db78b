"""The manual's code samples run, and its recipes give the tables that it promises."""

import re

import pytest
from harness import ROOT, Project
from harness.manual import SOURCES, create_sources, read_samples, run_samples, write_readme_models
from harness.scenarios import APR, FEB, JAN, MAR, OPEN

pytestmark = pytest.mark.engines("duckdb")

DOCS = ROOT / "docs"
PAGES = [page for page in sorted(DOCS.glob("*.md")) if read_samples(page) and page.stem not in ["recipes", "snapshots"]]
RANGE = "cast(valid_from as date), cast(valid_to as date)"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_samples_of_a_page_run(project, page):
    create_sources(project)
    write_readme_models(project)
    run_samples(project, read_samples(page))


def test_a_hand_built_table_and_its_fact_migrate_with_no_key_changed(project):
    create_sources(project)
    project.sql(
        "create table @fct_purchases as select *, case purchase_id when 1 then 70 else 90 end as supplier_key"
        " from @purchases_in where purchase_id < 3"
    )
    run_samples(project, read_samples(DOCS / "snapshots.md"))
    [(new_key,)] = project.revisions("dim_supplier", "max(revision_key)")
    assert project.revisions("dim_supplier", "revision_key, country") == [(70, "FR"), (90, "DE"), (new_key, "IT")]
    assert project.rows("fct_purchases", "purchase_id, supplier_key") == [(1, 70), (2, 90), (3, new_key)]
    assert project.rows("fct_purchases__repairs") == []


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    """A project that has built the recipes, taken a day of late changes and deletes, and then done the renames."""
    project = Project(tmp_path_factory.mktemp("recipes"))
    create_sources(project)
    write_readme_models(project)
    samples = read_samples(DOCS / "recipes.md")
    *first_samples, column_rename, model_rename, restore = samples
    run_samples(project, first_samples)
    for name, rows in {
        "contacts": [(1, "Cy", FEB, False), (2, "Bo", MAR, True)],
        "employees": [(1, "Legal", "2024-02-10", None)],
        "orders": [(1, 1, JAN, FEB, None, FEB)],
        "products": [(456, "Bolt", 7, 1, "2024-01-15", APR)],
        "order_lines": [(3, 2, 456, FEB, 30, True, APR), (4, 3, 456, MAR, 40, True, APR)],
    }.items():
        project.deliver(name, SOURCES[name][0], rows)
    project.run()
    project.write(*column_rename)
    project.remove("models/dim_deal.sql")
    project.write(*model_rename)
    project.operation("restore", model="dim_opportunity", from_="dim_deal", confirm=True)
    assert "{model: dim_opportunity, from: dim_deal, confirm: true}" in restore[1]
    project.run("dim_contact", "dim_opportunity")
    return project


def test_fivetran_soft_deletes_keep_their_past_under_a_renamed_column(recipes):
    assert recipes.revisions("dim_contact", f"contact_id, account_manager, {RANGE}") == [
        (1, "Ann", JAN, FEB),
        (1, "Cy", FEB, OPEN),
        (2, "Bo", JAN, MAR),
    ]


def test_fivetran_history_mode_has_no_gaps(recipes):
    assert recipes.revisions("dim_deal", "stage, valid_from, valid_to") == [
        ("open", f"{JAN} 00:00:00", f"{FEB} 00:00:00"),
        ("won", f"{FEB} 00:00:00", f"{OPEN} 00:00:00"),
    ]


def test_a_renamed_model_keeps_its_revision_keys(recipes):
    assert recipes.rows("dim_opportunity") == recipes.rows("dim_deal")


def test_debezium_events_rank_by_log_position(recipes):
    assert recipes.revisions("dim_subscription", f"plan, {RANGE}") == [("pro", JAN, FEB)]


def test_the_periodic_snapshot_follows_a_late_change(recipes):
    assert recipes.rows("fct_monthly_headcount") == [
        (JAN, "Sales", 2),
        (FEB, "Legal", 1),
        (FEB, "Sales", 1),
        (MAR, "Legal", 1),
    ]


def test_the_accumulating_snapshot_gains_its_key_at_the_milestone(recipes):
    joined = "select order_id, name from @fct_fulfilment join @dim_carrier on revision_key = carrier_key order by 1"
    assert recipes.sql(joined) == [(1, "Swift"), (2, "Not shipped yet")]


def test_the_incremental_aggregate_sees_repairs_and_deletes(recipes):
    joined = "select cost, amount, row_count from @daily_sales join @dim_product on revision_key = product_key"
    assert sorted(recipes.sql(joined)) == [(6, 20, 1), (7, 10, 1)]


def test_the_semantic_layer_joins_on_the_revision_key(recipes):
    entities = {model.name: model.entities for model in recipes.manifest.semantic_models.values()}
    joined = {name: entity.expr for name in entities for entity in entities[name] if entity.name == "product_revision"}
    assert joined == {"products": "revision_key", "sales": "product_key"}


def test_every_link_has_a_target():
    for page in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
            assert not anchor or anchor in anchors, (page.name, anchor)
