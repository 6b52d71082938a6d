import gzip
import shutil
from itertools import product

import pytest
from fastapi.testclient import TestClient
from selectolax.lexbor import LexborHTMLParser
from starlette.datastructures import QueryParams

from dateline.replay import cdx, listing
from dateline.replay.history import captures_of, exact_path
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import PAYLOADS
from tests.dateline.replay.conftest import RESPONSES
from udfs.urls import key_prefix

SITE = "http://a.example"
JANUARY = "/web/20200101000000"
BROWSER = {"Accept": "text/html,*/*"}


@pytest.mark.parametrize(
    ("path", "text", "month"),
    [
        (f"1999/{SITE}/", "January", "Jan"),
        ("202003/https:/www.a.example", "January", "Jan"),  # not the redirect to itself
        ("20200520/a.example", "June", "Jun"),
        (f"2030/{SITE}/", "January", "Sep"),  # a revisit
        (f"2/{SITE}/", "January", "Sep"),
        (f"1/{SITE}/", "January", "Jan"),
        ("2020/http%3A//a.example/a%252Fb%3Fq%3D%2520%26r", "苹果", "Jan"),
        (f"2020/{SITE}/zipped", "Zipped", "Jan"),
        (f"2020/{SITE}/a%2Fb?q=%20&r", "苹果", "Jan"),
    ],
)
def test_the_nearest_capture_is_served_with_a_banner(client, path, text, month):
    response = client.get(f"/web/{path}")
    assert response.status_code == 200
    assert text in response.text and "dateline-banner" in response.text
    assert f"01 {month} 2020 00:00:00 GMT" in response.headers["memento-datetime"]


def test_a_capture_with_no_fetch_time_is_served_but_is_not_a_memento(client):
    for timestamp in ("0", "2020"):
        response = client.get(f"/web/{timestamp}/b.example")
        assert "Untimed" in response.text and "memento-datetime" not in response.headers
    assert client.get("/web/timemap/link/http://b.example/").status_code == 404


def test_id_serves_the_stored_bytes(client):
    with client.stream("GET", f"/web/2020id_/{SITE}/zipped") as response:
        assert b"".join(response.iter_raw()) == gzip.compress(b"<p>Zipped", mtime=0)
        assert response.headers["content-encoding"] == "gzip"
    assert client.get(f"/web/2020id_/{SITE}/unzipped").content == b"<p>Unzipped"


@pytest.mark.parametrize(
    ("modifier", "sandbox"), [("", "sandbox allow-downloads"), ("id_", "sandbox")]
)
def test_archived_headers_are_not_sent_and_the_sandbox_is_on(client, modifier, sandbox):
    headers = client.get(f"/web/2020{modifier}/{SITE}/").headers
    assert not {"set-cookie", "refresh", "location", "access-control-allow-origin"} & set(headers)
    assert "preload" not in headers["link"]
    assert headers["content-security-policy"].startswith(f"{sandbox}; default-src 'none'")


def test_a_redirect_keeps_its_status_and_a_star_lists_the_captures(client):
    for modifier in ("", "id_"):
        assert client.get(f"/web/2{modifier}/{SITE}/old").status_code == 301
    assert client.get("/web/*/a.example/old").headers["location"].startswith("/url?url=http")


def test_two_captures_of_one_second_each_have_an_address(client, archive):
    captures = captures_of(Snapshot.open(str(archive)), f"{SITE}/x/twice")
    pages = (client.get(exact_path(capture, captures)).text for capture in captures)
    assert sorted(page.rpartition("<p>")[2][:3] for page in pages) == ["One", "Two"]


def test_redirects_end_inside_the_archive(client):
    assert client.get(f"/web/2020/{SITE}/old").headers["location"] == f"{JANUARY}/{SITE}/zipped"
    away = client.get(f"/web/2020id_/{SITE}/away")
    assert away.headers["location"] == f"{JANUARY}id_/https://live.example/"


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        (f"/web/20201301/{SITE}/", 400, "YYYYMMDD"),
        (f"/web/yesterday/{SITE}/", 400, "YYYYMMDD"),
        ("/web/2020", 400, "Name a time and a URL"),
        (f"/web/2020/{SITE}/never", 404, "not in the archive"),
        ("/web/2020/http://[<b>", 404, "not in the archive"),
        (f"/web/2020/{SITE}/away", 404, "live.example"),
        (f"/web/2020/{SITE}/loop", 404, "no archived page"),
        ("/wayback/available", 400, "Name a URL"),
        ("/wayback/available?url=a.example&timestamp=May", 400, "YYYYMMDD"),
        ("/cdx", 400, "Name a URL"),
        ("/cdx?url=a.example&from=May", 400, "YYYYMMDD"),
        ("/cdx?url=a.example&limit=many", 400, "whole number"),
        ("/cdx?url=a.example&resumeKey=abc", 400, "as the answer before"),
        ("/cdx?url=a.example&fl=size", 400, "statuscode"),
        ("/cdx?url=a.example&filter=original:(", 400, "regular expression"),
    ],
)
def test_a_refusal_says_why_in_plain_text(client, path, status, said):
    response = client.get(path)
    assert (response.status_code, said in response.text) == (status, True)
    assert response.headers["content-type"].startswith("text/plain")


def test_an_archived_error_page_keeps_its_status(client):
    response = client.get(f"/web/2020/{SITE}/missing")
    assert (response.status_code, "No such page" in response.text) == (404, True)


def notes(client, path, status=200):
    response = client.get(path, headers=BROWSER, follow_redirects=True)
    assert response.status_code == status
    return [node.text() for node in LexborHTMLParser(response.text).css("[role=note]")]


@pytest.mark.parametrize(
    ("timestamp", "said"),
    [
        ("20200301", ["You asked for 1 Mar 2020. The nearest capture is from 9 months later."]),
        ("2023", ["You asked for 2023. The nearest capture is from 2 years earlier."]),
        *((near, []) for near in ("2020", "202011", "20201220", "2", "1", "0")),
    ],
)
def test_the_banner_says_when_a_capture_is_far_from_the_time_asked_for(client, timestamp, said):
    assert notes(client, f"/web/{timestamp}/{SITE}/y/late") == said


def test_a_redirect_is_noted_only_if_the_archive_has_it(client):
    said = "a.example/{} redirected here (1 Jan 2020 00:00 UTC)."
    assert notes(client, f"/web/2020/{SITE}/old") == [said.format("old")]
    assert notes(client, f"/web/2020/{SITE}/away", 404) == [said.format("away")]
    assert notes(client, f"/web/2020/{SITE}/y/there") == [said.format("y/there")]  # by a loop
    for source in ("a.example%2Fold", "a.example%2Fzipped", "%3Cb%3E"):
        assert notes(client, f"/web/2020,from={source}/{SITE}/unzipped") == []


def test_a_good_file_beats_a_nearer_error_which_keeps_its_own_second(client):
    assert client.get(f"/web/20201202/{SITE}/y/s.css").text == "p{color:green}"
    assert client.get(f"/web/20201201000000/{SITE}/y/s.css").status_code == 503


def test_id_at_the_time_of_a_redirect_to_the_same_page_gives_that_redirect(client):
    response = client.get(f"/web/20200301000000id_/{SITE}/")
    assert (response.status_code, response.content) == (301, b"")
    assert "January" in client.get(response.headers["location"]).text


def test_a_page_with_no_declared_type_is_html(client):
    assert "/y/untyped" in client.get("/cdx?url=a.example/*&filter=mimetype:text/html").text
    assert client.get(f"/web/2id_/{SITE}/y/untyped").headers["content-type"] == "text/html"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("a.example", f"20200901000000/{SITE}/"),
        ("a.example&timestamp=202003", f"20200101000000/{SITE}/"),
        ("a.example/old", f"20200101000000/{SITE}/zipped"),
        *((f"a.example/{path}", None) for path in ("missing", "away", "never")),
    ],
)
def test_availability_names_the_nearest_good_capture(client, query, found):
    snapshots = client.get(f"/wayback/available?url={query}").json()["archived_snapshots"]
    assert snapshots.get("closest", {}).get("url") == (found and f"http://testserver/web/{found}")


def test_a_memento_leads_to_its_timegate_and_timemap(client):
    links = client.head(f"/web/2020/{SITE}/").links
    assert links["original"]["url"] == f"{SITE}/"
    gate = links["timegate"]["url"]
    response = client.get(gate, headers={"Accept-Datetime": "Wed, 20 May 2020 00:00:00 GMT"})
    assert (response.status_code, response.headers["vary"]) == (302, "accept-datetime")
    assert response.headers["location"].endswith(f"/web/20200601000000/{SITE}/")
    assert "/20200901000000/" in client.get(gate).headers["location"]
    assert client.get(gate, headers={"Accept-Datetime": "soon"}).status_code == 400

    timemap = client.get(links["timemap"]["url"])
    assert timemap.headers["content-type"] == "application/link-format"
    relations = [line.split('rel="')[1].split('"')[0] for line in timemap.text.splitlines()]
    assert relations == ["original", "self", "timegate", "first memento", "memento", "last memento"]


@pytest.mark.parametrize(
    ("query", "months"),
    [
        ("", "01 03 06 09"),
        ("from=202003&to=202006", "03 06"),
        ("from=2&to=2", "01 03 06 09"),
        ("filter=.* 301 .*", "03"),
        ("filter==status:200&filter=!~mime:revis", "01 06"),
        ("resumeKey=3", "09"),
        ("limit=-1", "09"),
        ("offset=1&limit=2", "03 06"),
        ("filter=!statuscode:3..&filter=mimetype:text/.*", "01 06"),
        ("collapse=timestamp:4", "01"),
        ("closest=20200520&sort=closest&limit=2", "06 03"),
        ("sort=reverse&limit=1", "09"),
    ],
)
def test_cdx_selects_captures(client, query, months):
    lines = client.get(f"/cdx?url=a.example&{query}").text.splitlines()
    assert [line.split()[1][4:6] for line in lines] == months.split()
    assert {len(line.split()) for line in lines} == {7}


def test_cdx_lists_a_prefix_a_page_at_a_time(client):
    path = "/cdx/search/cdx?url=a.example/old*&output=json&fl=original&limit=1&showResumeKey=true"
    header, first, _, [key] = client.get(path).json()
    assert (header, first) == (["original"], [f"{SITE}/old"])
    assert client.get(f"{path}&resumeKey={key}").json() == [header, [f"{SITE}/older"]]
    everything = client.get("/cdx?url=a.example/*").text
    assert everything == client.get("/cdx?url=*.a.example").text
    assert len(everything.splitlines()) == len(RESPONSES) + 1
    assert client.get("/cdx?url=never.example&output=json").json() == []


@pytest.mark.parametrize(
    "query", ["", "collapse=mimetype", "filter=statuscode:200", "sort=reverse", "closest=202004"]
)
def test_resuming_gives_each_line_once(client, query):
    path = f"/cdx?url=*.a.example&output=json&{query}"
    resumed, key = [], ""
    while key is not None:
        rows = client.get(f"{path}&limit=3&showResumeKey=true&resumeKey={key}").json()[1:]
        resumed, key = resumed + rows[:3], rows[4][0] if rows[3:] else None
    assert resumed == client.get(path).json()[1:]


def test_cdx_begins_its_answer_before_it_has_read_all_captures(archive, monkeypatch):
    read, rows = [], listing._rows
    monkeypatch.setattr(listing, "_rows", lambda *of: (read.append(r) or r for r in rows(*of)))
    monkeypatch.setattr(cdx, "_LINES_PER_CHUNK", 2)
    cdx.cdx_response(Snapshot.open(str(archive)), QueryParams(url="a.example/*"))
    assert 0 < len(read) < 10 < len(RESPONSES)


def test_an_excluded_url_is_gone_before_any_stage_has_run(app_of, archive, tmp_path):
    copy = shutil.copytree(archive, tmp_path / "copy")
    with writing(str(copy)) as publisher:
        publisher.draft.exclusions.append(key_prefix(f"{SITE}/zipped"))
        publisher.publish()
    client = TestClient(app_of(copy))
    for path in ("2020/{}/zipped", "2020id_/{}/zipped", "{}/zipped", "2020/{}/old"):
        assert client.get("/web/" + path.format(SITE)).status_code == 404
    for accept, modifier in product(("text/html", "*/*"), ("", "id_")):
        refusal = client.get(f"/web/2020{modifier}/{SITE}/older", headers={"Accept": accept})
        assert refusal.status_code == 404
        assert "example/zipped" not in refusal.text + str(refusal.headers)
    assert "example/zipped" not in client.get("/cdx?url=a.example/*").text


def test_replay_follows_payloads_to_new_files(dateline, app_of, archive, tmp_path):
    copy = shutil.copytree(archive, tmp_path / "copy")
    bodies = Snapshot.open(str(copy)).dataset(PAYLOADS).to_table()
    with writing(str(copy)) as publisher:
        publisher.drop(PAYLOADS, publisher.snapshot.files(PAYLOADS))
        publisher.write(PAYLOADS, bodies.sort_by("body"))
        publisher.publish()
    client = TestClient(app_of(copy))
    assert client.get(f"/web/2020id_/{SITE}/unzipped").status_code == 503
    dateline("index", "--warehouse", copy)
    assert client.get(f"/web/2020id_/{SITE}/unzipped").content == b"<p>Unzipped"
