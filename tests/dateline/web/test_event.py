"""An event's page, a story's link to it, and results grouped by event."""

import json

import pytest

from dateline import cli
from dateline.web import event as event_view
from dateline.web import results
from tests.dateline.search.stories import (
    HOSTILE,
    article,
    exclude,
    publish,
    publish_events,
    story,
)
from tests.dateline.web.site import Site, page_of


def report(site, day=None, hour=None, *copies, **more):
    more = {"origin_certainty": "likely", "language": "en"} | more
    url, title = f"https://{site}.example/flood", f"Flood in the {site}"
    return story(article(url, title, "The river rose.", day, hour, **more), *copies)


HERALD = report("herald", "2021-03-02", 9, article("https://mirror.example/1", "Flood", "Rose."))
RIBAO = report("ribao", "2021-03-02", 14, language="zh", outlet="日报")
GAZETTE = report("gazette", "2021-03-04")
OLDER = report("almanac", "2019-05-01")
SUMMARY = {
    "title": HOSTILE,
    "names": [("Ada Quill", "person", 2), ("River Board", "organisation", 3)],
    "places": [("Chengdu", 1815286, "CN", 3)],
}


def flood_warehouse(folder):
    publish(folder, [HERALD, RIBAO, GAZETTE, OLDER])
    return publish_events(folder, [HERALD, RIBAO, GAZETTE, SUMMARY], [OLDER, {}])


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return flood_warehouse(tmp_path_factory.mktemp("events"))


@pytest.fixture(scope="module")
def site(warehouse):
    return Site(warehouse)


def test_a_story_leads_to_its_event_with_its_lanes_names_and_places(site):
    site.open(page_of(GAZETTE)).follow("#event a", "3 reports on 4 sites, 2 Mar 2021 to 4 Mar 2021")
    assert site.texts("h1") == [HOSTILE] and not site.texts("script")
    assert site.texts(".lanes li .site") == [
        "herald.example · English",
        "日报 · Chinese",
        "gazette.example · English",
    ]
    assert site.texts(".lanes .delay") == ["First to report", "5 hours later", "2 days later"]
    assert site.texts(".facets a") == ["Ada Quill 2", "River Board 3", "Chengdu 3"]
    assert site.page.css_first("#person a").attributes["href"] == (
        "/?from=2021-03-02&to=2021-03-04&name=Ada+Quill"
    )


def test_any_articles_id_opens_its_event(site):
    for copy in HERALD["members"]:
        site.open(f"/event/{copy['article_id']}", ui="zh")
        assert len(site.titles) == 3 and site.texts("#place a") == ["成都 3"]
    site.open(f"/event/{'0' * 32}", 404)


def test_a_lone_report_is_not_called_first(site):
    assert not site.open(page_of(OLDER)).texts("#event")
    site.open(f"/event/{OLDER['story_id']}")
    assert site.texts("#first") == ["The archive has no other report of this event."]


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (report("a", "2021-03-02", 9), report("b", "2021-03-02", 10), "First to report a.example"),
        (report("a", "2021-03-02"), report("b", "2021-03-04"), "First to report a.example"),
        (report("a", "2021-03-02"), report("b", "2021-03-03"), "Likely first a.example"),
        (report("a", "2021-03-02"), report("b"), "Likely first a.example"),
        (
            report("a", "2021-03-02", published_method="links"),
            report("b", "2021-03-09"),
            "Likely first a.example",
        ),
        (report("a", "2021-03-02", 9), report("b", "2021-03-02"), "Tied for first a.example, b."),
        (
            report("a", "2021-03-02", origin_certainty="tied"),
            report("b", "2021-03-09"),
            "First unknown The",
        ),
    ],
)
def test_the_first_report_is_named_no_surer_than_the_dates_allow(tmp_path, first, second, said):
    site = Site(publish_events(publish(tmp_path, [first, second]), [first, second, {}]))
    [shown] = site.open(f"/event/{second['story_id']}").texts("#first")
    assert shown.startswith(said)


def test_a_long_event_has_pages_and_says_where_it_is_cut(site, monkeypatch):
    monkeypatch.setattr(event_view, "REPORTS_PER_PAGE", 1)
    monkeypatch.setattr(event_view, "MAX_REPORTS", 2)
    site.open(f"/event/{HERALD['story_id']}").follow(".pager a", "Next")
    assert site.titles == ["Flood in the ribao"]
    assert site.texts(".note") == ["This page shows the 2 earliest reports."]


def test_an_exclusion_holds_before_the_next_run(tmp_path):
    exclude(flood_warehouse(tmp_path), "example,herald)/")
    site = Site(tmp_path).open(f"/event/{GAZETTE['story_id']}")
    assert site.texts("h1") == ["Flood in the ribao"]
    assert "herald" not in site.page.html and "Quill" not in site.page.html


def test_results_are_grouped_by_event(site, monkeypatch):
    site.open("/", query="river").follow(".button", "Group by event")
    assert site.texts(".findings h2")[0] == "2 events"
    assert site.titles == ["Flood in the almanac", "Flood in the herald"]
    assert site.follow(".results .event a").texts(".kicker") == ["Event"]
    site.open("/", query="river", group="event", site="gazette.example")
    assert site.texts(".results .event .quiet") == ["(1 matches)"]
    monkeypatch.setattr(results, "MAX_GROUPED", 2)
    site.open("/", query="river", group="event")
    assert site.texts(".findings .heading .quiet")[0].startswith("from the first 2 stories")
    site.open("/", 400, group="outlet")


def test_trace_lists_events(warehouse, capsys):
    words = ["trace", "river", "--events", "--warehouse", str(warehouse)]
    assert not cli.main(words)
    out, err = capsys.readouterr()
    assert "3 reports on 4 sites, 2 Mar 2021 to 4 Mar 2021 (3 match)" in out
    assert "Ada Quill, River Board, Chengdu" in out and "2 events from 4 stories." in err
    assert not cli.main([*words, "--json", "--from", "2021-03-03"])
    [row] = json.loads(capsys.readouterr().out)
    assert (row["stories"], row["first_date"]) == (3, "2021-03-02")
    assert row["matching_story_ids"] == [GAZETTE["story_id"]]


def test_without_events_the_page_says_so_and_trace_refuses(tmp_path, capsys):
    site = Site(publish(tmp_path, [HERALD, RIBAO])).open("/", group="event")
    assert len(site.titles) == 2 and "events are behind" in site.texts(".note")[0]
    assert cli.main(["trace", "river", "--events", "--warehouse", str(tmp_path)]) == 1
    assert "dateline run" in capsys.readouterr().err
