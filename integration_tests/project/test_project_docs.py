"""The dbt docs site, generated on an empty warehouse."""

import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from checkout_copy import copy_checkout, read_artifact, run_command, run_dbt

pytestmark = pytest.mark.engines("duckdb")

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = copy_checkout(tmp_path_factory.mktemp("site"))
    run_dbt(directory, "compile", "--warn-error")
    run_dbt(directory, "docs", "generate")
    return directory


@pytest.fixture(scope="module")
def manifest(site):
    return read_artifact(site, "manifest")


def get_macros(manifest, are_private):
    return [
        macro
        for macro in manifest["macros"].values()
        if macro["package_name"] == "hindsight"
        and bool(re.search("^_|__|^materialization_", macro["name"])) == are_private
    ]


def test_every_public_macro_has_an_example_and_describes_its_arguments(manifest):
    public = get_macros(manifest, are_private=False)
    assert {"dimension", "restore", "test_valid_timeline"} <= {macro["name"] for macro in public}
    for macro in public:
        name = macro["name"].removeprefix("test_")
        signature = re.search(rf"\b{name}\((.*?)\) -?%}}", " ".join(macro["macro_sql"].split())).group(1)
        described = [argument["name"] for argument in macro["arguments"] if argument["description"]]
        assert macro["docs"]["show"], name
        assert re.search(rf"```\w+\n[^`]*hindsight\.{name}\b", macro["description"]), f"{name} has no example"
        assert described == re.findall(r"(?:^|, )(\w+)", signature), name
        assert f"/{macro['unique_id']})" in manifest["docs"]["doc.hindsight.__hindsight__"]["block_contents"], name


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("dimension", "_get_dimension_arguments"),
        ("fact", "_get_fact_arguments"),
        ("fact", "_get_lookup_arguments"),
        ("join_timelines", "_validate_joins"),
    ],
)
def test_every_keyword_argument_has_a_row_in_the_description(manifest, name, table):
    accepted = re.findall(r"^ +'(\w+)': \[", manifest["macros"][f"macro.hindsight.{table}"]["macro_sql"], re.MULTILINE)
    first_cells = re.findall(
        r"^\| (.*?) \|", manifest["macros"][f"macro.hindsight.{name}"]["description"], re.MULTILINE
    )
    assert accepted
    assert set(accepted) <= set(re.findall(r"`(\w+)`", " ".join(first_cells)))


def test_every_private_macro_is_hidden(manifest):
    private = get_macros(manifest, are_private=True)
    assert private
    assert [macro["name"] for macro in private if macro["docs"]["show"]] == [], "run scripts/hide_private_macros.py"


def test_every_link_and_image_resolves(site, manifest):
    text = "\n".join(
        [doc["block_contents"] for doc in manifest["docs"].values() if doc["package_name"] == "hindsight"]
        + [node["description"] for node in manifest["nodes"].values()]
    )
    linked = set(re.findall(r"\(#!/(?!overview)\w+/([\w.]+)\)", text))
    assert linked
    assert linked <= {*manifest["nodes"], *manifest["macros"], *manifest["exposures"]}
    [image] = set(re.findall(r"!\[.*?\]\((.*?)\)", text))
    assert (site / "target" / image).is_file()


@pytest.fixture
def fetch_page(site, tmp_path):
    """A function that returns a page's HTML once its scripts have run."""
    handler = partial(SimpleHTTPRequestHandler, directory=site / "target")
    options = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    options += ["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    options += [f"--user-data-dir={tmp_path}", "--virtual-time-budget=10000", "--dump-dom"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:

        def dump_dom(route):
            html = run_command(tmp_path, CHROMIUM, *options, f"http://127.0.0.1:{server.server_port}/#!/{route}")
            return re.sub(r"(?s)<(script|style)\b.*?</\1>", "", html)

        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield dump_dom
        server.shutdown()


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_a_browser_shows_the_tutorial_and_the_reference(fetch_page):
    overview = fetch_page("overview")
    assert '<a href="#!/model/model.hindsight.sales_by_region">3. A salesperson changes region</a>' in overview

    example = fetch_page("model/model.hindsight.sales_by_region")
    assert re.search("<h3[^>]*>Example 3: a salesperson changes region</h3>", example)
    assert '<img src="docs/images/sales_by_region.png"' in example

    reference = fetch_page("macro/macro.hindsight.dimension")
    assert re.search("<td>(<span[^>]*>)?<code>effective_at</code>", reference)
    assert 'data-nav-unique-id="macro.hindsight.fact"' in reference
    assert 'data-nav-unique-id="macro.hindsight._' not in reference


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_a_model_page_shows_the_summary_first(fetch_page):
    details = re.findall(r'<dd class="detail-value[^>]*>(.*?)</dd>', fetch_page("model/model.hindsight.fct_orders"))
    assert details[0] == "Fact, upserted on order_id; looks up dim_catalog_product at ordered_on"
