import gzip
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from dateline.neighbours import neighbours
from examples.build import build
from jobs.warehouse.snapshot import Snapshot
from tests.warehouses import rows

CRAWL = Path(__file__).parents[1] / "examples" / "crawl"
HERALD = "https://www.harbour-herald.example"
LENS = f"{HERALD}/news/lighthouse-lens-found"
GROWERS = "https://www.shuchuan-ribao.example/news/1187.html"


def contents(folder):
    """Not the files' bytes, which change with the versions of zlib and Arrow."""
    return {
        path.name: gzip.decompress(path.read_bytes())
        if path.suffix == ".gz"
        else pq.read_table(path).to_pylist()
        for path in folder.iterdir()
    }


def test_the_committed_crawl_is_what_its_sources_build(tmp_path):
    build(tmp_path)
    assert contents(tmp_path) == contents(CRAWL), "Run: python -m examples.build"


@pytest.fixture(scope="module")
def articles(example_warehouse):
    return {row["url"]: row for row in rows(example_warehouse, "articles")}


def test_every_post_is_a_dated_article_and_nothing_else_is(articles, example_warehouse):
    assert len(articles) == 26
    assert all(article["published_date"] for article in articles.values())
    assert rows(example_warehouse, "rejects") == []


def test_reprints_are_traced_to_their_origins(example_warehouse):
    stories = rows(example_warehouse, "stories")
    assert {story["origin_url"]: story["copies"] for story in stories if story["copies"] > 1} == {
        LENS: 4,
        GROWERS: 3,
        f"{HERALD}/news/electric-ferry": 2,
        f"{HERALD}/news/apple-harvest": 2,
        "https://coast-wire.example/item/4966": 2,
        "https://www.shuchuan-ribao.example/news/1544.html": 2,
    }


def test_the_crawl_dates_the_pages_that_give_no_date(articles):
    copy = articles["http://daily-digest.example/read/treasure-in-the-hayloft"]
    assert copy["published_method"] == "copies"
    assert date(2024, 3, 4) <= copy["published_date"] <= date(2024, 3, 9)
    post = articles["https://field-notes.example/polishing-prisms/"]
    assert (post["published_method"], post["published_date"]) == ("links", date(2024, 6, 2))


def test_a_front_page_loses_a_link_between_fetches(example_warehouse):
    def linked(day):
        found = neighbours(Snapshot.open(str(example_warehouse)), HERALD, day)
        return {link.target for link in found.links_out}

    assert linked(date(2024, 3, 6)) & linked(date(2024, 12, 3)) == {LENS}
    assert f"{HERALD}/winter-timetable" in linked(date(2024, 3, 6))


def test_context_tells_the_fruit_from_the_company_and_finds_may_2008(articles, example_warehouse):
    contexts = {row["story_id"]: row for row in rows(example_warehouse, "context")}

    def apple_is_a_name(url):
        senses = contexts[articles[url]["story_id"]]["senses"]
        return {sense["is_name"] for sense in senses if sense["lemma"].lower() == "apple"}

    assert apple_is_a_name(f"{HERALD}/news/apple-harvest") == {False}
    assert apple_is_a_name("https://coast-wire.example/item/4966") == {True}
    growers = contexts[articles[GROWERS]["story_id"]]
    assert "2008-05" in {time["value"] for time in growers["times"]}
    assert "Sichuan" in {place["name"] for place in growers["places"]}


def test_separate_reports_in_both_languages_make_one_event(example_warehouse):
    [event] = (row for row in rows(example_warehouse, "events") if row["stories"] > 1)
    assert (event["stories"], event["sites"], event["languages"]) == (3, 3, ["en", "zh"])
    assert (event["first_date"], event["last_date"]) == (date(2024, 8, 14), date(2024, 8, 15))
    assert {"Halifax", "Chengdu"} <= {place["name"] for place in event["places"]}
    assert event["title"] == "Two giant pandas land in Halifax"
