import gc
from datetime import UTC, datetime

from schemas.ledger import REJECTS
from schemas.pages import PAGES
from tests.udfs.extract.pages import STORY, URL, article, paragraphs, thread
from udfs.extract.choose import body
from udfs.extract.limits import MAX_DEPTH
from udfs.extract.read import read_page
from udfs.extract.rows import page_rows, pages_table
from udfs.urls import key_prefix

FETCHED = datetime(2022, 1, 1, tzinfo=UTC)
TOO_DEEP = "<div>" * (MAX_DEPTH + 1)


def captures(pages):
    unknown = ("url_key", "site", "digest", "batch", "source", "offset")
    headers = ("content_encoding", "content_type", "last_modified")
    for number, html in enumerate(pages):
        known = {"url": f"{URL}?{number}", "capture_id": number, "fetched_at": FETCHED}
        yield dict.fromkeys(unknown + headers) | known, html.encode()


def rows_of(pages):
    written = list(page_rows(captures(pages)))
    return [
        [row for table, rows in written if table is wanted for row in rows]
        for wanted in (PAGES, REJECTS)
    ]


def test_rows_say_what_read_page_says_and_keep_their_order():
    pages = [article(), "", thread(STORY), article(paragraphs(STORY[:2])), "<p>Closed"] * 50
    rows, rejects = rows_of(pages)
    assert not rejects
    for html, row in zip(pages, rows, strict=True):
        page = read_page(html, row["url"], fetched_at=FETCHED)
        for name in ("title", "text", "page_type", "published_date"):
            assert row[name] == getattr(page, name)


def test_each_page_keeps_its_own_links_in_arrow_without_the_excluded():
    links = ["<a href=//b.example/1>One</a><a href=//c.example/>Gone</a>", "", "<a href=/2>Two</a>"]
    [(_, rows)] = page_rows(captures(links), exclusions=[key_prefix("c.example")])
    table = pages_table([row | {"capture_id": None} for row in rows])
    assert table.schema.names == list(PAGES.names)
    anchors = [[link["anchor"] for link in each] for each in table["links"].to_pylist()]
    assert anchors == [["One"], [], ["Two"]]
    assert table["links"][0][0]["target_key"].as_py() == "example,b)/1"
    assert not pages_table([])


def test_a_long_run_of_refused_pages_does_not_end_the_reading():
    rows, rejects = rows_of([TOO_DEEP] * 30 + [article()])
    assert [row["capture_id"] for row in rows] == [30]
    assert [reject["reason"] for reject in rejects] == ["too_deep"] * 30


def test_a_page_that_breaks_the_classifier_takes_no_other_with_it(monkeypatch):
    claims = body.claims
    monkeypatch.setattr(
        body, "claims", lambda layout: 1 / 0 if layout.url.endswith("?1") else claims(layout)
    )
    rows, rejects = rows_of([article()] * 3)
    assert [(row["capture_id"], row["text"]) for row in rows] == [
        (number, "\n".join(STORY)) for number in (0, 2)
    ]
    assert [(row["record_id"], row["reason"]) for row in rejects] == [(1, "unreadable_page")]


def test_the_garbage_collector_is_left_as_it_was():
    before = gc.get_threshold()
    for _ in page_rows(captures([article()])):
        assert gc.get_threshold() == before
