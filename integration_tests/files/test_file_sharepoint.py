"""SharePoint folders, read through msgraphfs from a loopback mock of Microsoft Graph."""

import asyncio
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import graph_mock
import httpx2
import msgraphfs.core
import pytest
from file_samples import COLUMNS, HEADER, ROWS, format_csv, get_error, read_rows, save_xlsx

from dbt_hindsight import ReadError, read_folder

LIBRARY = "sharepoint://Sales/Documents"
ONE_ROW = format_csv([HEADER, ROWS[0]]).encode()
SECRETS = [graph_mock.CLIENT_SECRET, graph_mock.ACCESS_TOKEN, graph_mock.DOWNLOAD_TOKEN, "expired-secret"]


@pytest.fixture
def graph(monkeypatch):
    server = graph_mock.Graph()
    server.files["Price Lists/2020.csv"] = ONE_ROW
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    class Loopback(httpx2.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            url = request.url.copy_with(scheme="http", host="127.0.0.1", port=server.server_port)
            local = httpx2.Request(request.method, url, headers=request.headers, stream=request.stream)
            return await super().handle_async_request(local)

    # This transport is the client's only one, so no request leaves the machine.
    client = partial(msgraphfs.core.AsyncOAuth2Client, transport=Loopback(), trust_env=False)
    monkeypatch.setattr(msgraphfs.core, "AsyncOAuth2Client", client)
    monkeypatch.delenv("AZURE_CLIENT_SECRET", raising=False)
    for name in ["TENANT_ID", "CLIENT_ID", "CLIENT_SECRET"]:
        monkeypatch.setenv(f"MSGRAPHFS_{name}", getattr(graph_mock, name))
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def delays(monkeypatch):
    """The waits between attempts, in seconds. They take no time."""
    recorded = []

    async def record_sleep(seconds, sleep=asyncio.sleep):
        recorded.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", record_sleep)
    return recorded


def list_source_files(location, **options):
    return read_folder(location, COLUMNS, **options)["source_file"].to_pylist()


def test_named_table_from_the_site_with_that_exact_name(graph, tmp_path):
    graph.files["Price Lists/2021.xlsx"] = save_xlsx(tmp_path / "a.xlsx", [HEADER, *ROWS], table="A1:D4").read_bytes()
    graph.files["Price Lists/~$2021.xlsx"] = b"lock"
    assert read_rows(f"{LIBRARY}/Price Lists/*.xlsx", table="ProductList") == ROWS


def test_every_page_of_a_listing_is_read(graph, monkeypatch):
    monkeypatch.setattr(graph_mock, "PAGE_SIZE", 10)
    names = [f"{number:03}.csv" for number in range(graph_mock.PAGE_SIZE + 5)]
    graph.files = {f"Daily/{name}": ONE_ROW for name in names}
    assert list_source_files(f"{LIBRARY}/Daily/*.csv") == names
    assert any("$skiptoken=10" in request for request in graph.requests)


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("", ["top.csv"]),
        ("/*.csv", ["top.csv"]),
        ("/**/*[p0].csv", ["Price Lists/2020.csv", "top.csv"]),
        ("/Price Lists", ["2020.csv"]),
        ("/Price Lists/2020.csv", ["2020.csv"]),
        ("/Price Lists/20??.csv", ["2020.csv"]),
        ("/Price Lists/**/*.csv", ["2020.csv", "Région #1/100%25 & more.csv"]),
    ],
)
def test_locations(graph, location, expected):
    graph.files |= {"top.csv": ONE_ROW, "Price Lists/Région #1/100%25 & more.csv": ONE_ROW}
    assert list_source_files(LIBRARY + location) == expected


def test_drive_id_needs_no_search(graph):
    assert list_source_files(f"{LIBRARY}/Price Lists", storage_options={"drive_id": "Sales"}) == ["2020.csv"]
    assert not any("/sites" in request for request in graph.requests)


def test_throttling_is_retried(graph):
    graph.failures = {"children": [429, 503], "download": [429]}
    assert list_source_files(f"{LIBRARY}/Price Lists/*.csv") == ["2020.csv"]
    assert graph.failures == {"children": [], "download": []}


@pytest.mark.parametrize("request_text", ["/token", "children", "download"])
def test_retry_after_is_obeyed_and_logged(graph, delays, caplog, request_text):
    graph.failures, graph.retry_after = {request_text: [429]}, "600"
    with caplog.at_level(logging.INFO, "dbt_hindsight"):
        assert read_rows(f"{LIBRARY}/Price Lists/*.csv") == ROWS[:1]
    assert delays == [600]
    assert caplog.messages == ["SharePoint answered 429 Too Many Requests; waiting 600 s before attempt 2 of 5"]


def test_retry_after_may_be_a_date(graph, delays):
    graph.failures = {"children": [503]}
    graph.retry_after = format_datetime(datetime.now(UTC) + timedelta(minutes=30), usegmt=True)
    assert read_rows(f"{LIBRARY}/Price Lists/*.csv") == ROWS[:1]
    assert delays == [pytest.approx(1800, abs=300)]


def test_retry_after_past_the_limit_is_an_error(graph, delays):
    graph.failures, graph.retry_after = {"children": [429]}, "7200"
    assert "asked for a wait of 7,200 s, past the limit of 3,600 s" in get_error(f"{LIBRARY}/Price Lists/*.csv")
    assert delays == []


@pytest.mark.parametrize("request_text", ["/token", "children", "download"])
def test_dropped_connection_is_retried_with_backoff(graph, delays, request_text):
    graph.failures = {request_text: [None, None]}
    assert read_rows(f"{LIBRARY}/Price Lists/*.csv") == ROWS[:1]
    assert delays == [2, 4]


@pytest.mark.parametrize("status", [403, 404])
def test_subdirectory_that_cannot_be_listed_is_not_skipped(graph, status):
    graph.files["Price Lists/Old/2019.csv"] = ONE_ROW
    graph.failures = {"Old:/children": [status] * 2}
    assert get_error(f"{LIBRARY}/Price Lists/**/*.csv").startswith("Cannot read")


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("sharepoint://Sales", "sharepoint://site/library/folder"),
        ("sharepoint://Sale/Documents/*.csv", "No sites are named 'Sale'"),
        ("sharepoint://Sales/Shared/*.csv", "Available drives: ['Documents']"),
        (f"{LIBRARY}/Nowhere/*.csv", "No file matches"),
    ],
)
def test_wrong_location(graph, location, cause):
    assert cause in get_error(location)


def test_missing_credentials(graph, monkeypatch):
    monkeypatch.delenv("MSGRAPHFS_CLIENT_SECRET")
    assert "MSGRAPHFS_CLIENT_SECRET" in get_error(f"{LIBRARY}/*.csv")


def test_missing_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "dbt_hindsight._sources.sharepoint", raising=False)
    monkeypatch.setitem(sys.modules, "msgraphfs", None)
    assert "[sharepoint] extra" in get_error(f"{LIBRARY}/*.csv")


@pytest.mark.parametrize(
    ("secret", "failures", "cause"),
    [
        ("expired-secret", {}, "refused the sign-in (invalid_client)"),
        (graph_mock.CLIENT_SECRET, {"children": [403]}, "Sites.Read.All"),
        (graph_mock.CLIENT_SECRET, {"sites?search": [403]}, "Under Sites.Selected, pass the library's id"),
        (graph_mock.CLIENT_SECRET, {"/token": [429] * 5}, "SharePoint answered 429"),
        (graph_mock.CLIENT_SECRET, {"download": [None] * 5}, "The connection to SharePoint failed"),
        (graph_mock.CLIENT_SECRET, {"download": [503] * 5}, "Cannot read 2020.csv. SharePoint answered 503"),
    ],
)
@pytest.mark.usefixtures("delays")
def test_failure_shows_its_cause_and_no_credential(graph, monkeypatch, caplog, secret, failures, cause):
    monkeypatch.setenv("MSGRAPHFS_CLIENT_SECRET", secret)
    graph.failures = failures
    with caplog.at_level(logging.DEBUG), pytest.raises(ReadError) as caught:
        read_folder(f"{LIBRARY}/Price Lists/*.csv", COLUMNS)
    assert cause in str(caught.value)
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text
    assert [secret for secret in SECRETS if secret in shown] == []


def test_debug_log_of_a_good_read_holds_no_credential(graph, caplog):
    with caplog.at_level(logging.DEBUG):
        assert read_rows(f"{LIBRARY}/Price Lists/*.csv") == ROWS[:1]
    assert "download.aspx" in caplog.text
    assert [secret for secret in SECRETS if secret in caplog.text] == []
