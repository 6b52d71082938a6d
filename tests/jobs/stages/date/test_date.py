"""The date stage on tables made up here, so that no other stage's judgement is involved."""

import shutil
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from urllib.parse import urljoin

import pytest
from pyspark.sql import Row

from jobs.stages.date import rounds
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, FEED_ENTRIES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES
from tests.warehouses import rows, write_dump
from udfs.urls import url_key

FETCHED = datetime(2024, 6, 1, 20, tzinfo=UTC)
day = date.fromisoformat


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def as_row(value):
    if isinstance(value, dict):
        return Row(**{name: as_row(inner) for name, inner in value.items()})
    return list(map(as_row, value)) if isinstance(value, list) else value


def address(name):
    return f"https://{name}" if "/" in name else f"https://blog.example/{name}"


class Crawl:
    def __init__(self):
        self.tables = {MEMBERS: {}, PAGES: [], CAPTURES: [], LINKS: [], FEED_ENTRIES: []}

    def article(self, name, published=None, fetched=FETCHED, story=None, headers=None, **page):
        named = self.capture(name, 200, fetched, headers) | {"digest": f"{name} {fetched}"}
        member = {"article_id": name, "story_id": story or name, "site": named["url"].split("/")[2]}
        self.tables[MEMBERS][name] = named | member
        stated = {"published_date": published and day(published), "published_precision": "day"}
        stated["published_method"] = "page" if published else "unknown"
        self.tables[PAGES].append(named | stated | {"is_article": True} | page)

    def capture(self, name, status, fetched=FETCHED, headers=None):
        named = {"url": address(name), "url_key": url_key(address(name)), "fetched_at": fetched}
        pairs = [{"name": key, "value": value} for key, value in (headers or {}).items()]
        self.tables[CAPTURES].append(named | {"status": status, "headers": pairs})
        return named

    def link(self, source, target, **link):
        ends = {"source": address(source), "target": address(target)}
        keys = {f"{end}_key": url_key(url) for end, url in ends.items()}
        self.tables[LINKS].append(ends | keys | {"in_body": False, "first_seen": FETCHED} | link)

    def entry(self, feed, target, moment, kind="feed"):
        self.capture(feed, 200)
        self.tables[CAPTURES][-1] |= {"capture_id": feed, "digest": feed, "site": "feeds.example"}
        ends = {"source": address(feed), "target": address(target)}
        keys = {f"{end}_key": url_key(url) for end, url in ends.items()}
        when = {"kind": kind, "day": at(moment).date(), "at": at(moment), "offset": 0}
        self.tables[FEED_ENTRIES].append(ends | keys | when | {"capture_id": feed})

    def dated(self, dateline, warehouse):
        with writing(str(warehouse)) as publisher:
            for table, given in self.tables.items():
                given = given.values() if table == MEMBERS else given
                publisher.write(table, [row | {"batch": "made"} for row in given])
            publisher.publish()
        dateline("date", "--warehouse", warehouse)
        return warehouse


@pytest.fixture(scope="module")
def crawl():
    crawl = Crawl()
    crawl.article("edited", "2020-01-05", at("2020-02-01"))
    crawl.article("edited", "2023-09-09")
    crawl.article("eastern", "2024-06-02")
    crawl.article("restamped", fetched=at("2019-01-01"))
    crawl.article("restamped", "2023-09-09")
    crawl.article("untimed", fetched=None)
    crawl.article("static", headers={"Last-Modified": "Tue, 03 Mar 2020 10:00:00 GMT"})
    crawl.article("garbled", headers={"Last-Modified": "Tue, 31 Feb 2020 25:00:00 GMT"})
    crawl.capture("garbled", 404, at("2010-01-01"))
    crawl.article("announced")
    crawl.link("home", "announced", first_seen=at("2022-02-02"))

    crawl.article("moved")
    crawl.capture("old", 301, headers={"Location": "/older"})
    crawl.capture("older", 302, headers={"Location": "/moved"})
    crawl.link("home", "old", shown_date=day("2021-07-07"))
    crawl.link("home", "edited", shown_date=day("2023-09-09"))

    for name in ("renamed", "restored"):
        crawl.article(f"{name}-from", "2020-01-05", at("2020-02-01"), story=name)
        crawl.capture(f"{name}-from", 301, at("2022-01-01"), {"Location": f"/{name}"})
        crawl.article(name)
    crawl.capture("restored-from", 200)

    for name, published in {"today": "2024-05-30", "latest": None}.items():
        crawl.article(name, "2020-01-05", at("2020-02-01"))
        crawl.article(name, published)
        crawl.tables[MEMBERS][name]["reused_at"] = FETCHED
        crawl.link("home", name, shown_date=day("2020-01-05"), first_seen=at("2020-02-01"))
        crawl.link("edited", name, in_body=True, first_seen=at("2020-02-01"))

    crawl.article("updated", "2023-09-09", modified_at=at("2023-09-09"))
    crawl.link("home", "updated", shown_date=day("2020-04-04"))

    # This blog calls the newer post "previous".
    posts = ["first", "second", "third", "fourth", "fifth"]
    for name, published in zip(
        posts, ["2021-02-01", "2021-03-01", None, None, "2021-03-10"], strict=True
    ):
        crawl.article(name, published)
    for older, newer in pairwise(posts):
        crawl.link(older, newer, rel="prev")
        crawl.link(newer, older, rel="next")
    crawl.link("third", "eastern", in_body=True)

    crawl.article("reply", fetched=at("2022-01-01"))
    crawl.link("reply", "news.example/2021/11/20/item", in_body=True, first_seen=at("2022-01-01"))
    crawl.link("reply", "news.example/2021/12/30/added-later", in_body=True)

    crawl.article("answer", "2021-12-31")
    crawl.link("answer", "reply", in_body=True)

    crawl.article("added")
    crawl.article("reworked", "2015-02-09", modified_at=at("2023-09-09"))
    crawl.link("reworked", "added", in_body=True)

    for site, published in {
        "a": "2001-01-01",
        "b": "2021-05-01",
        "c": "2021-05-02",
        "d": None,
    }.items():
        crawl.article(f"{site}.example/wire", published, story="wire")

    # A chain of body links, one of them through a redirect, that ends at a list.
    for name in ("cited", "citing", "citing-that"):
        crawl.article(name)
    crawl.capture("cited-once", 301, headers={"Location": "/cited"})
    crawl.link("citing", "cited-once", in_body=True)
    crawl.link("citing-that", "citing", in_body=True)
    crawl.link("citing", "news.example/2022/07/07/item", in_body=True)
    crawl.link("home", "citing-that", shown_date=day("2022-08-08"))

    crawl.article("last-day", fetched=at("9999-12-31T23:59:59"))
    crawl.article("yesterday", "9999-12-30", fetched=at("9999-12-31T23:59:59"))
    crawl.link("last-day", "untimed", shown_date=day("9999-12-31"), first_seen=at("9999-12-31"))

    # A site whose feed, in UTC, shows that its clock is in New York.
    for name, clock in {"a": "2023-01-10 09:15", "b": "2023-07-10 09:15", "c": None}.items():
        stated = clock and {"published_local": at(clock).replace(tzinfo=None)}
        crawl.article(f"east.example/{name}", clock and clock[:10], story=name, **stated or {})
    crawl.entry("east.example/rss", "east.example/a", "2023-01-10 14:15:20")
    crawl.entry("east.example/rss", "east.example/c", "2023-03-02 02:30")
    crawl.article("west.example/b", "2023-07-10", story="b", published_at=at("2023-07-10 15:45"))
    crawl.article("mapped")
    crawl.entry("sitemap.xml", "mapped", "2019-09-09 12:00", "sitemap")
    return crawl


@pytest.fixture(scope="module")
def dated(dateline, crawl, tmp_path_factory):
    return crawl.dated(dateline, tmp_path_factory.mktemp("dated"))


@pytest.fixture(scope="module")
def articles(dated):
    return {row["article_id"]: as_row(row) for row in rows(dated, "articles")}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("edited", "page 2020-01-05 2020-01-05 2020-01-05"),
        ("eastern", "page 2024-06-02 2024-06-02 2024-06-02"),
        ("restamped", "unknown None None 2019-01-01"),
        ("untimed", "unknown None None None"),
        ("static", "unknown None None 2020-03-03"),
        ("garbled", "unknown None None 2024-06-01"),
        ("announced", "unknown None None 2022-02-02"),
        ("today", "page 2024-05-30 2024-05-30 2024-05-30"),
        ("latest", "unknown None None 2024-06-01"),
        ("moved", "links 2021-07-07 2021-07-07 2021-07-07"),
        ("updated", "links 2020-04-04 2020-04-04 2020-04-04"),
        ("third", "links 2021-03-01 2021-03-04 2021-03-10"),
        ("fourth", "links 2021-03-01 2021-03-07 2021-03-10"),
        ("reply", "links 2021-11-20 2021-12-10 2021-12-31"),
        ("added", "unknown None None 2024-06-01"),
        ("d.example/wire", "copies 2021-04-01 2021-05-01 2021-06-01"),
        ("last-day", "unknown None None None"),
        ("yesterday", "unknown None None None"),
        ("east.example/c", "links 2023-03-01 2023-03-01 2023-03-01"),
        ("mapped", "links None 2019-09-09 2019-09-09"),
    ],
)
def test_method_bounds_and_day(articles, name, expected):
    found = (
        articles[name][f"published_{part}"] for part in ("method", "earliest", "date", "latest")
    )
    assert " ".join(map(str, found)) == expected


def test_evidence_names_the_pages(articles):
    third = articles["third"]
    evidence = [(each.kind, each.url) for each in third.date_evidence]
    assert evidence[:2] == [("older_post", address("second")), ("newer_post", address("fourth"))]
    assert [[step.url for step in chain] for chain in third.date_chains[:2]] == [
        [],
        [address("fourth"), address("fifth")],
    ]


def test_a_chain_has_every_link_and_redirect_and_ends_where_the_date_was_printed(articles):
    cited = articles["cited"]
    assert cited.date_evidence[0][:3] == ("linked_from", address("citing"), day("2022-08-08"))
    assert [step[:3] for step in cited.date_chains[0]] == [
        ("redirect", address("cited-once"), None),
        ("linked_from", address("citing"), None),
        ("linked_from", address("citing-that"), None),
        ("listed", address("home"), day("2022-08-08")),
    ]


def test_a_page_that_moved_for_good_is_one_article(articles):
    renamed = articles["renamed"]
    assert (renamed.aliases, renamed.published_date) == (
        [address("renamed-from")],
        day("2020-01-05"),
    )
    assert renamed.first_fetched_at == at("2020-02-01")
    assert ("renamed-from" in articles, "restored-from" in articles) == (False, True)


def test_a_feed_gives_times_and_teaches_the_zone_of_other_pages(articles):
    a, b, c = (articles[f"east.example/{name}"] for name in "abc")
    assert (a.published_offset, a.inferred_offset, a.published_precision) == (-300, None, "second")
    assert [piece.kind for piece in a.date_evidence] == ["page", "feed"]
    assert (b.published_at, b.published_offset, b.inferred_offset) == (None, None, -240)
    assert (c.published_offset, c.inferred_offset) == (None, -300)
    assert c.published_at.astimezone(UTC) == at("2023-03-02 02:30")


def test_reprints_count_the_lag_across_zones(dated):
    (row,) = (row for row in rows(dated, "reprints") if row["origin_site"] == "east.example")
    sites = ("east.example", "west.example")
    assert tuple(row.values()) == (*sites, day("2023-07-01"), 1, 2.5, *sites, 0)


def test_an_absurd_date_does_not_move_a_story(dated):
    (wire,) = (as_row(row) for row in rows(dated, "stories") if row["story_id"] == "wire")
    assert (wire.origin_id, wire.published_date) == ("b.example/wire", day("2021-05-01"))
    assert (wire.copies, wire.sites) == (4, 4)


def test_rounds_across_the_cluster_agree_with_one_task(
    dateline, crawl, dated, monkeypatch, tmp_path
):
    monkeypatch.setattr(rounds, "MAX_CASES_IN_ONE_TASK", 0)
    assert rows(crawl.dated(dateline, tmp_path), "articles") == rows(dated, "articles")


def test_each_story_of_the_example_has_one_origin(example_warehouse):
    origins = [row for row in rows(example_warehouse, "articles") if row["is_origin"]]
    told = rows(example_warehouse, "stories")
    assert sorted((row["story_id"], row["url"]) for row in origins) == sorted(
        (row["story_id"], row["origin_url"]) for row in told
    )
    assert any(row["copies"] > 1 for row in told)


def test_a_new_list_redates_an_old_article_and_leaves_other_files_alone(
    example_warehouse, dateline, tmp_path
):
    warehouse = shutil.copytree(example_warehouse, tmp_path / "warehouse")
    before = {row["url"]: row for row in rows(warehouse, "articles")}
    files = set(Snapshot.open(str(warehouse)).files(ARTICLES))
    url = min(url for url, row in before.items() if row["published_method"] == "copies")
    listed = before[url]["published_date"] + timedelta(days=1)
    page = f'<h1>Archive</h1><div><h2><a href="{url}">A story</a></h2><p>{listed}</p></div>'
    dump = write_dump(tmp_path / "list.parquet", [(urljoin(url, "/all"), page, None)])
    dateline("run", dump, "--warehouse", warehouse, "--until", "date")

    after = {row["url"]: row for row in rows(warehouse, "articles")}
    assert (after[url]["published_date"], after[url]["published_method"]) == (listed, "links")
    assert len(rows(warehouse, "articles")) == len(before)
    changed = {row["story_id"] for key, row in before.items() if row != after[key]}
    assert changed == {after[url]["story_id"]}
    assert len(files - set(Snapshot.open(str(warehouse)).files(ARTICLES))) == 1
