"""Nothing that a reader sees is surer than the tables."""

import csv
import io
import json
import re
from datetime import UTC, date, datetime

import pytest

from dateline.cli import main
from dateline.wording import Wording
from jobs.warehouse.publisher import writing
from schemas.grouping import VERSIONS
from tests.dateline.search.stories import article, publish, story
from tests.dateline.web.site import Site, page_of
from udfs.index.published import Published

DAY = date(2021, 3, 2)
LATER = story(article("https://later.example/", "Ferry again", "A ferry.", "2022-01-01"))
FIRST = re.compile(r"first|earliest|later(?!\.)|最早|首发", re.IGNORECASE)


def ferry(*urls, **more):
    urls = urls or ("https://a.example/1", "https://b.example/2")
    return story(*(article(url, "Ferry", "A ferry sails.", str(DAY)) for url in urls), **more)


def traced(warehouse, capsys, *flags):
    assert main(["trace", "ferry", "--warehouse", str(warehouse), *flags]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("certainty", "reason", "more", "said"),
    [
        ("tied", "same_day", {"tied_urls": ["https://b.example/2"]}, "same day"),
        ("unknown", "uncrawled_source", {"credited_source": "新华社"}, "credited to 新华社"),
    ],
)
def test_an_origin_that_is_not_known_is_never_first(
    tmp_path, capsys, certainty, reason, more, said
):
    unsure = ferry(origin_certainty=certainty, origin_reason=reason, **more)
    site = Site(publish(tmp_path, [unsure, LATER]))
    assert said in site.open(page_of(unsure)).texts("#certainty")[0]
    for language in ("en", "zh"):
        for path, shown in (("/", ".results"), (page_of(unsure), "main")):
            assert not FIRST.findall(site.open(path, ui=language).texts(shown)[0])
            assert not site.page.css(".flag, .first")
    assert said in (out := traced(tmp_path, capsys)) and not FIRST.findall(out)


def test_a_large_tie_says_how_many_copies_it_does_not_name(tmp_path):
    urls = [f"https://site{n}.example/" for n in range(28)]
    tie = {"origin_certainty": "tied", "origin_reason": "same_day"}
    many = ferry(*urls, **tie, tied_urls=urls[1:21], tied_copies=27)
    site = Site(publish(tmp_path, [many])).open(page_of(many))
    assert len(site.texts("#certainty a")) == 21
    assert site.texts("#certainty")[0].endswith("and 7 more")


def test_a_known_origin_is_first_and_says_why(tmp_path):
    sure = ferry(origin_certainty="likely", origin_reason="credited")
    site = Site(publish(tmp_path, [sure, LATER]))
    assert site.open("/").texts(".flag") == ["Earliest"]
    assert site.open(page_of(sure)).texts(".summary dt")[:2] == ["First published", "Likely origin"]
    assert site.texts("#certainty") == ["Origin likely Other copies credit it."]


def test_the_first_of_two_results_of_one_day_is_not_the_earliest(tmp_path):
    site = Site(publish(tmp_path, [ferry(), ferry("https://c.example/")]))
    assert (len(site.open("/").titles), site.texts(".flag")) == (2, [])


def test_two_copies_on_one_site_are_told_apart(tmp_path):
    twice = ferry("https://a.example/1", "https://a.example/2")
    site = Site(publish(tmp_path, [twice])).open(page_of(twice))
    assert site.texts(".key del, .key ins") == ["Only in a.example/1", "Only in a.example/2"]
    assert len(set(site.texts("[name=a] option"))) == 2


LATE = datetime(2021, 3, 1, 17, 30, tzinfo=UTC)
ON_THE_PAGE = datetime(2021, 3, 2, 1, 30)


@pytest.mark.parametrize(
    ("columns", "shown", "exported"),
    [
        ({"published_precision": "year", "published_method": "links"}, "about 2021", "2021"),
        ({"published_precision": "month"}, "Mar 2021", "2021-03"),
        ({}, "2 Mar 2021", "2021-03-02"),
        ({"published_at": LATE}, "2 Mar 2021", "2021-03-02"),
        (
            {"published_at": LATE, "published_offset": 480},
            "2 Mar 2021 01:30 UTC+08:00",
            "2021-03-02T01:30+08:00",
        ),
        (
            {"published_local": ON_THE_PAGE, "inferred_offset": 480},
            "2 Mar 2021 01:30 UTC+08:00 (zone inferred)",
            "2021-03-02T01:30+08:00",
        ),
        ({"published_local": ON_THE_PAGE}, "2 Mar 2021 01:30 (zone unknown)", "2021-03-02T01:30"),
    ],
)
def test_a_date_has_its_precision_and_one_zone(columns, shown, exported):
    published = Published.of(article("https://a.example/", "", "", str(DAY)) | columns)
    assert (Wording("en").when(published), published.isoformat()) == (shown, exported)


def test_the_chart_of_a_story_keeps_one_zone(tmp_path):
    east = article("https://a.example/", "Ferry", "", str(DAY), 1, published_offset=480)
    west = article("https://b.example/", "Ferry", "", str(DAY), 20, published_offset=-300)
    both = story(east, west)
    ends = Site(publish(tmp_path, [both])).open(page_of(both)).texts(".ends span")
    assert ends == ["2 Mar 2021 09:00 UTC+08:00", "3 Mar 2021 04:00 UTC+08:00"]


def test_a_guess_at_the_year_and_its_chain_show_as_such_everywhere(tmp_path, capsys):
    near, far = "https://near.example/", "https://far.example/"
    chain = [{"kind": "linked_from", "url": url, "date": None} for url in (near, far)]
    chain[-1]["date"] = date(2021, 12, 1)
    dating = {"published_precision": "year", "published_method": "links", "date_chains": [chain]}
    dating["date_evidence"] = [chain[-1] | {"url": near}]
    guess = story(article("https://a.example/", "Ferry", "A ferry.", str(DAY), **dating))
    site = Site(publish(tmp_path, [guess]))
    assert (
        site.open("/").texts(".when") == site.open(page_of(guess)).texts("dd")[:1] == ["about 2021"]
    )
    steps = ["Linked from near.example/", "Linked from a page of this date: far.example/"]
    assert site.texts(".chain li") == steps
    out = traced(tmp_path, capsys)
    assert out.startswith("about 2021 ") and f"2021-12-01: Linked from {near} -> " in out
    (row,) = json.loads(traced(tmp_path, capsys, "--json"))
    (cells,) = csv.DictReader(io.StringIO(site.client.get("/stories.csv").text))
    assert row["published"] == cells["published"] == "2021"
    assert row["evidence"] == json.loads(cells["evidence"])
    assert [step["url"] for step in row["evidence"][0]] == [near, far]


def test_a_story_shows_its_edits_and_that_it_is_gone(tmp_path):
    gone = story(article("https://a.example/", "Ferry", "", str(DAY), gone_by=LATE))
    versions = [
        {"article_id": gone["origin_id"], "capture_id": f"{day:032}", "title": "Ferry"}
        | {
            "text": f"The ferry has {seats} seats on two decks.",
            "changed": 0.1 if day > 1 else None,
        }
        | dict.fromkeys(("first_seen", "last_seen"), datetime(2021, 2, day, tzinfo=UTC))
        for day, seats in enumerate((100, 200, 300), 1)
    ]
    with writing(str(publish(tmp_path, [gone]))) as publisher:
        publisher.write(VERSIONS, versions)
        publisher.publish()
    site = Site(tmp_path).open(page_of(gone))
    assert site.texts(".versions li")[1].startswith("Version 2 Seen 2 Feb 2021 00:00 UTC 10% chan")
    assert site.texts(".versions .gone") == ["The page was gone by 1 Mar 2021 17:30 UTC."]
    assert site.texts("#edits .changes :is(del, ins)") == ["200", "300"]
    assert site.follow(".versions a").texts("#edits .changes :is(del, ins)") == ["100", "200"]
