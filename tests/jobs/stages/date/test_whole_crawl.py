"""Every stage on a crawl with chains of links, redirects, a feed and a fetch in the year 9999."""

from datetime import UTC, date, datetime
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jobs.warehouse.publisher import writing
from schemas.archive import CAPTURES
from tests.udfs.group import prose
from tests.warehouses import rows
from udfs.urls import url_key

BLOG, PAPER, PORTAL = "https://blog.example", "https://paper.example", "https://portal.example"
FETCHED = datetime(2024, 6, 1, 12, tzinfo=UTC)
REDIRECTS = {f"{BLOG}/old-two": f"{BLOG}/two", f"{BLOG}/older-two": f"{BLOG}/old-two"}
REDIRECTS |= {f"{BLOG}/old-listed": f"{BLOG}/listed"}


def post(name, *linked, line=""):
    first, *rest = prose.paragraphs(name)
    links = "".join(f' See <a href="/{each}">this note</a> as well.' for each in linked)
    page = prose.page(f"Notes on the matter of {name}", "\n".join([first + links, *rest]))
    return page.replace("</h1>", f'</h1><div class="date">{line}</div>')


@pytest.fixture(scope="module")
def warehouse(dateline, tmp_path_factory):
    entry = '<div><h2><a href="/old-listed">A listed post</a></h2><p>2022-08-08</p></div>'
    item = (
        f"<item><link>{PAPER}/lens</link><pubDate>Mon, 04 Mar 2024 07:30:00 +0100</pubDate></item>"
    )
    canonical = f'<link rel="canonical" href="{PAPER}/lens">'
    credited = post("lens", line="March 4, 2024").replace("</title>", "</title>" + canonical)
    pages = {
        f"{BLOG}/one": post("one"),
        f"{BLOG}/two": post("two", "one", "2021/01/05/note"),
        f"{BLOG}/three": post("three", "older-two", "2021/02/05/note"),
        f"{BLOG}/four": post("four", "three", line="Published March 4, 2021"),
        f"{BLOG}/listed": post("listed", "five"),
        f"{BLOG}/five": post("five"),
        f"{BLOG}/archive": f"<html><body><h1>Archive</h1>{entry}</body></html>",
        f"{PAPER}/lens": post("lens", line="By Ada Pellow"),
        f"{PAPER}/feed": f"<rss><channel>{item}</channel></rss>",
        f"{PORTAL}/1": credited,
    }
    pages |= {
        old: f"HTTP/1.1 301 Moved\r\nLocation: {new}\r\n\r\n" for old, new in REDIRECTS.items()
    }
    folder = tmp_path_factory.mktemp("crawl")
    columns = {"url": list(pages), "html": list(pages.values())}
    pq.write_table(
        pa.table(columns | {"fetched_at": [FETCHED] * len(pages)}), folder / "dump.parquet"
    )
    warehouse = folder / "warehouse"
    dateline("ingest", folder / "dump.parquet", "--warehouse", warehouse)

    # Ingest refuses such a time, but an earlier version of it did not.
    known = next(row for row in rows(warehouse, "captures") if row["url"] == f"{BLOG}/five")
    last_moment = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
    late = {"url": f"{PORTAL}/late", "url_key": url_key(f"{PORTAL}/late"), "site": "portal.example"}
    with writing(str(warehouse)) as publisher:
        publisher.write(
            CAPTURES, [known | late | {"capture_id": "0" * 32, "fetched_at": last_moment}]
        )
        publisher.publish()
    dateline("run", "--warehouse", warehouse)
    return warehouse


@pytest.fixture(scope="module")
def articles(warehouse):
    return {row["url"]: row for row in rows(warehouse, "articles")}


def test_every_linked_from_and_listed_piece_and_step_is_a_row_of_links(warehouse, articles):
    links = {(row["source"], row["target"]): row for row in rows(warehouse, "links")}
    checked = set()
    for url, article in articles.items():
        for piece, chain in zip(article["date_evidence"], article["date_chains"], strict=True):
            steps = chain or [piece]
            own_link = next(step for step in steps if step["kind"] != "redirect")
            assert (own_link["kind"], own_link["url"]) == (piece["kind"], piece["url"])
            for near, step in pairwise([{"kind": "article", "url": url}, *steps]):
                if step["kind"] in ("linked_from", "listed"):
                    link = links[step["url"], near["url"]]
                    assert link["shown_date"] == step["date"] or step["kind"] == "linked_from"
                    checked.add((near["kind"], step["kind"]))
    assert checked >= {
        *(("article", "linked_from"), ("linked_from", "linked_from")),
        *(("redirect", "linked_from"), ("redirect", "listed")),
    }


def test_a_bound_arrives_through_three_links_and_two_redirects(articles):
    one = articles[f"{BLOG}/one"]
    assert one["published_latest"] == date(2021, 3, 4)
    way = [step["url"].removeprefix(BLOG) for step in one["date_chains"][0]]
    assert way == ["/two", "/older-two", "/three", "/four"]


def test_a_fetch_in_the_year_9999_is_no_fetch_time(articles):
    assert articles[f"{PORTAL}/late"]["first_fetched_at"] is None


def test_a_feed_and_a_canonical_link_give_the_origin(warehouse, articles):
    origin, copy = articles[f"{PAPER}/lens"], articles[f"{PORTAL}/1"]
    assert origin["published_at"] == datetime(2024, 3, 4, 6, 30, tzinfo=UTC)
    assert (origin["authors"], origin["copy_kind"], copy["copy_kind"]) == (
        ["Ada Pellow"],
        None,
        "same",
    )
    page = next(row for row in rows(warehouse, "pages") if row["url"] == origin["url"])
    assert origin["capture_id"] == page["capture_id"]
    story = next(row for row in rows(warehouse, "stories") if row["origin_url"] == origin["url"])
    assert (story["origin_certainty"], story["origin_reason"]) == ("likely", "credited")
    reprints = [(row["origin_site"], row["site"]) for row in rows(warehouse, "reprints")]
    assert reprints == [("paper.example", "portal.example")]
