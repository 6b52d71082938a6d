from datetime import UTC, datetime

import pyarrow as pa
import pytest

from tests.archives import http
from udfs.ingest.dump_layout import LayoutError, dump_layout
from udfs.ingest.dump_rows import dump_entries

URL, PAGE = "https://a.example/", "<html><p>中文".encode()
MOMENT = datetime(2024, 3, 2, 15, 23, 42, tzinfo=UTC)


def entries(columns, **chosen):
    batch = pa.table(columns)
    return list(dump_entries(batch, dump_layout(batch.schema, chosen), 0))


[CLEAN] = entries({"url": [URL], "html": [PAGE], "fetched_at": [MOMENT]})


@pytest.mark.parametrize(
    "columns",
    [
        {"URL": [URL], "Raw HTML": [PAGE.decode()], "CrawlTime": [MOMENT.isoformat()]},
        {"link": [URL.encode()], "content": [PAGE], "timestamp": [MOMENT.timestamp()]},
        {
            "url": pa.array([URL]).dictionary_encode(),
            "html": pa.array([PAGE.decode()], pa.large_string()),
            "fetched_at": pa.array([MOMENT], pa.timestamp("ns", "Asia/Shanghai")),
        },
        {"url": [URL], "html": [PAGE], "fetched_at": pa.array([MOMENT], pa.timestamp("s"))},
        {"type": ["response"], "target_uri": [URL], "date": [MOMENT], "body": [http(PAGE)]},
        {
            "crawl_date": ["20240302152342"],
            "url": [URL],
            "raw_content": ["mangled"],
            "bytes": [PAGE],
            "http_status_code": ["200"],
            "last_modified_date": [""],
            "mime_type_web_server": ["text/html"],
        },
        {"crawl_date": [20240302152342], "url": [URL], "raw_content": [PAGE], "bytes": [None]},
    ],
)
def test_every_layout_gives_the_same_capture(columns):
    [entry] = entries(columns)
    assert (entry.row["capture_id"], entry.row["is_html"]) == (CLEAN.row["capture_id"], True)


def test_text_is_stored_as_utf8_whatever_charset_it_once_had():
    columns = {"url": [URL], "html": [PAGE.decode()], "content_type": ["text/html; charset=gbk"]}
    [entry] = entries(columns)
    assert (entry.data, entry.row["content_type"]) == (PAGE, "text/html; charset=utf-8")
    assert entry.row["transcoded"]
    assert entry.row["fetched_at"] is None


def test_each_unusable_row_has_a_reason():
    found = entries(
        {
            "url": [None, "a.example/x", URL, URL, URL],
            "html": [PAGE, PAGE, None, PAGE, None],
            "fetched_at": [None, None, None, "01/02/2024", None],
            "status": [200, 200, 200, 200, 301],
        }
    )
    reasons = [entry.row.get("reason") for entry in found]
    assert reasons == ["no_url", "bad_url", "no_html", "bad_fetch_time", None]
    assert found[0].data == PAGE


@pytest.mark.parametrize(
    "times",
    [
        pa.array([2**31 - 1, 1 - 2**31, 19784], pa.int32()).cast(pa.date32()),
        pa.array([2**63 - 1, 1 - 2**63, 19784 * 86400 * 10**6]).cast(pa.timestamp("us")),
        ["infinity", "9999-12-31T23:59:59Z", "2024-03-02"],
    ],
)
def test_an_infinite_time_rejects_only_its_row(times):
    found = entries({"url": [URL] * 3, "html": [PAGE] * 3, "fetched_at": times})
    assert [entry.row.get("reason") for entry in found] == ["bad_fetch_time"] * 2 + [None]


@pytest.mark.parametrize(
    "written",
    ["nan", "NULL", '"text/html"', "text/html charset=utf-8", "['text/html']", "*/*", "unknown"],
)
def test_an_untidy_content_type_still_gives_a_page(written):
    [entry] = entries({"url": [URL], "html": [PAGE], "content_type": [written]})
    assert entry.row["is_html"]
    assert entry.row["content_type"] in (None, "text/html", "text/html; charset=utf-8")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *((each, 404) for each in ("HTTP/1.1 404 Not Found", "HTTP 404", " 404 Gone", 404.0)),
        *((each, 200) for each in ("OK", "", "nan", float("nan"))),
        *((each, "bad_status") for each in (-1, 0, "error", "timeout", 2000)),
    ],
)
def test_a_status_is_read_or_refused(written, read):
    [entry] = entries({"url": [URL], "html": [PAGE], "status": [written]})
    assert entry.row.get("reason", entry.row.get("status")) == read


@pytest.mark.parametrize(
    ("columns", "is_cut"),
    [
        ({"html": [http(PAGE, Content_Length=500)]}, True),
        ({"html": [http(PAGE, Content_Length=len(PAGE))]}, False),
        ({"html": [http(PAGE + b"</html>", Content_Length=500)]}, False),
        ({"html": [http(b"3\r\n<p>\r\nff\r\nab", Transfer_Encoding="chunked")]}, True),
        ({"html": [http(b"3\r\n<p>\r\n0\r\n\r\n", Transfer_Encoding="chunked")]}, False),
        ({"html": [http(PAGE, Transfer_Encoding="chunked")]}, False),
        ({"html": [PAGE], "content_truncated": ["length"]}, True),
        ({"text": ["It rai"], "truncated": [True]}, True),
        ({"html": [PAGE], "truncated": [False]}, False),
    ],
)
def test_a_body_that_is_known_to_be_cut_is_marked(columns, is_cut):
    [entry] = entries({"url": [URL], **columns})
    assert ("WARC-Truncated" in dict(entry.row["warc_headers"] or ())) == is_cut


def test_a_column_can_be_left_unread():
    [entry] = entries({"url": [URL], "html": [PAGE], "status": ["draft"]}, status="")
    assert entry.row["status"] == 200


def test_latin_1_addresses_stay_apart():
    urls = [URL.encode() + path for path in (b"caf\xe9", b"caf\xe8", "café".encode())]
    found = entries({"url": urls, "html": [PAGE] * 3})
    assert [entry.row["url"].removeprefix(URL) for entry in found] == ["caf%E9", "caf%E8", "café"]
    assert len({entry.row["url_key"] for entry in found}) == 3


def test_a_warc_parquet_request_is_not_a_capture():
    columns = {"type": ["request"], "target_uri": [URL], "date": [MOMENT], "body": [b"GET /"]}
    assert entries(columns)[0].kind == "record"


def test_a_chosen_column_wins():
    [entry] = entries({"url": [URL], "html": [b"no"], "Markup": [PAGE]}, html="markup")
    assert entry.data == PAGE


@pytest.mark.parametrize(
    ("names", "chosen", "message"),
    [
        ("url words date", {}, r"the page's HTML or text \(found: url, words, date\)"),
        ("a b", {}, "--column url=NAME --column html=NAME"),
        ("url html", {"html": "page"}, "has no column page"),
        ("url warc_filename warc_record_offset", {}, "Common Crawl's index"),
    ],
)
def test_a_missing_column_is_explained(names, chosen, message):
    with pytest.raises(LayoutError, match=message):
        dump_layout(pa.schema([(name, pa.string()) for name in names.split()]), chosen)
