"""Stock Wayback and Memento clients, each set up as docs/reference/server.md says."""

import re
from datetime import UTC, datetime, timedelta

import cdx_toolkit
import pytest
import requests
import wayback
from memento_client import MementoClient
from waybackpy import WaybackMachineAvailabilityAPI, WaybackMachineCDXServerAPI

from tests.dateline.replay.conftest import RESPONSES

SITE = "http://a.example"
JUNE = datetime(2020, 6, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def origin(server, monkeypatch):
    """The clients default to public archives, so nothing is sent to any other address."""
    send = requests.adapters.HTTPAdapter.send

    def local_only(adapter, request, **options):
        if not request.url.startswith(f"{server[0]}/"):
            pytest.fail(f"A client was about to ask {request.url}")
        return send(adapter, request, **options | {"proxies": {}})

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", local_only)
    return server[0]


def test_cdx_toolkit(origin, monkeypatch):
    monkeypatch.setitem(cdx_toolkit.myrequests.retry_info["default"], "minimum_interval", 0)
    cdx = cdx_toolkit.CDXFetcher(source=f"{origin}/cdx", wb=f"{origin}/web")
    assert len(list(cdx.iter("a.example/*"))) == len(RESPONSES) + 1
    assert list(cdx.iter("never.example/*")) == []
    (june,) = cdx.iter("a.example", from_ts="202002", filter=["=status:200", "mime:text/html"])
    assert (june["timestamp"], june.content) == ("20200601000000", b"<p>June")
    assert june.fetch_warc_record().rec_headers["WARC-Date"] == "2020-06-01T00:00:00Z"
    (escaped,) = cdx.get("a.example/*", filter="~url:%2F")
    assert escaped.content.decode("gbk") == "<p>苹果"
    (moved,) = cdx.get("a.example/old")
    headers = moved.fetch_warc_record().http_headers
    assert (headers.get_statuscode(), headers["location"]) == ("301", f"{SITE}/older")


def test_wayback(origin, monkeypatch):
    pattern = re.compile(rf"{re.escape(origin)}/(?:wayback|web)/(\d+)(\w\w_)?/(.+)")
    template = origin + "/wayback/{timestamp}{mode}/{url}"
    monkeypatch.setattr(wayback._client, "CDX_SEARCH_URL", f"{origin}/cdx")
    monkeypatch.setattr(wayback._utils, "MEMENTO_URL_TEMPLATE", template)
    monkeypatch.setattr(wayback._utils, "MEMENTO_URL_PATTERN", pattern)
    session = wayback.WaybackSession(search_calls_per_second=0, memento_calls_per_second=0)
    with wayback.WaybackClient(session) as client:
        records = list(client.search("a.example", limit=1))
        assert [record.timestamp.month for record in records] == [1, 3, 6, 9]
        assert client.get_memento(records[2]).content == b"<p>June"
        near = client.get_memento(f"{SITE}/", JUNE + timedelta(hours=5), exact=False)
        assert (near.timestamp, near.content) == (JUNE, b"<p>June")
        with pytest.raises(wayback.exceptions.MementoPlaybackError):
            client.get_memento(f"{SITE}/", JUNE + timedelta(hours=5))
        moved = client.get_memento(next(client.search("a.example/old")))
        assert [step.status_code for step in moved.history] == [301, 302]
        assert (moved.url, moved.content) == (f"{SITE}/zipped", b"<p>Zipped")


def test_waybackpy(origin):
    def api(url, **options):
        client = WaybackMachineCDXServerAPI(url, **options)
        client.endpoint = f"{origin}/cdx"
        return client

    paged = [str(snapshot) for snapshot in api("a.example/*", limit="2").snapshots()]
    assert paged == requests.get(f"{origin}/cdx?url=a.example/*").text.splitlines()
    june = api("a.example").near(year=2020, month=5, day=20, hour=0, minute=0)
    assert requests.get(f"{origin}/web/{june.timestamp}id_/{june.original}").content == b"<p>June"
    available = WaybackMachineAvailabilityAPI("a.example")
    available.endpoint, available.api_call_time_gap = f"{origin}/wayback/available", 0
    assert available.newest().archive_url == f"{origin}/web/20200901000000/{SITE}/"


def test_memento_client(origin):
    with MementoClient(f"{origin}/web/", check_native_timegate=False) as client:
        # It asks the address that it is given for its original, so that must be an archived one.
        info = client.get_memento_info(f"{origin}/web/2/{SITE}/", datetime(2020, 5, 20))
    months = {name: memento["datetime"].month for name, memento in info["mementos"].items()}
    assert (info["original_uri"], months) == (f"{SITE}/", {"first": 1, "closest": 6, "last": 9})
    assert "<p>June" in requests.get(info["mementos"]["closest"]["uri"][0]).text
