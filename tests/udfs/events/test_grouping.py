"""Which reports make one event."""

import random
from datetime import date, timedelta

import pytest

from tests.udfs.events.reports import (
    FIRST_DAY,
    about,
    events_of,
    groups_of,
    invented_words,
    person,
    report,
)
from udfs.events import days, links

LANDED = (
    "Two giant pandas landed in Halifax after a flight of 11,500 kilometres. A keeper and a "
    "veterinarian flew with them, with 320 kilograms of bamboo. "
    "Quarantine at the zoo lasts 35 days."
)
LEFT = (
    "两只大熊猫乘专机前往哈利法克斯动物园，航程约11500公里。饲养员和兽医全程陪同，"
    "飞机上装了320公斤竹子。熊猫抵达后要接受35天的隔离检疫。"
)
TEA = "清明将至，高山茶园昨天正式开采。茶农背着竹篓上山，采下第一批嫩芽，当晚就要揉捻、烘干。"


def several(name, day, subject="flood", count=3, **columns):
    return [about(f"{name}{number}", day, subject, **columns) for number in range(count)]


def place(name, country, admin1=None, geonames_id=None):
    fields = {"name": name, "country": country, "admin1": admin1, "geonames_id": geonames_id}
    return fields | {"start": 0, "text": name, "confidence": 0.9}


def test_reports_of_one_subject_within_days_are_one_event():
    reports = [about("a", 0, "flood"), about("b", 0, "flood"), about("c", 3, "flood")]
    assert groups_of([*reports, about("d", 0, "fire")]) == [["a", "b", "c"], ["d"]]


def test_a_like_event_a_month_later_is_another():
    assert groups_of([*several("a", 0), *several("b", 30)]) == [
        ["a0", "a1", "a2"],
        ["b0", "b1", "b2"],
    ]


@pytest.mark.parametrize(("day", "events"), [(30, 1), (365, 1), (366, 2), (-30, 1), (-366, 2)])
def test_a_lone_report_joins_a_greater_event_within_a_year(day, events):
    assert len(groups_of([*several("a", 0), about("late", day, "flood")])) == events


@pytest.mark.parametrize("a_day", [1, 3])
def test_a_running_topic_does_not_chain_into_one_event(a_day):
    reports = [story for day in range(120) for story in several(f"{day} ", day, count=a_day)]
    longest = max(event["last_date"] - event["first_date"] for event in events_of(reports))
    assert timedelta(1) <= longest <= timedelta(links.STEPS * links.NEAR_DAYS)


def test_a_great_event_within_a_running_topic_keeps_its_later_reports():
    daily = [about(f"daily {day}", day, "war", shared=10) for day in range(60)]
    burst = [about(f"siege {n}", 30 + n // 6, "war", "siege") for n in range(14)]
    [siege] = (group for group in groups_of([*daily, *burst]) if "siege 0" in group)
    assert {story["story_id"] for story in burst} <= set(siege) and "daily 0" not in siege


def test_a_round_up_of_two_events_does_not_join_them():
    reports = [*several("a", 0), *several("b", 0, "fire"), about("both", 0, "flood", "fire")]
    assert len(groups_of(reports)) == 2


def test_an_undated_story_joins_the_one_event_that_it_fits():
    [event] = events_of([*several("a", 0), about("0 undated", None, "flood")])
    assert (event["event_id"], event["first_date"]) == ("a0", FIRST_DAY)
    assert event["story_ids"][-1] == "0 undated"


@pytest.mark.parametrize(
    ("others", "columns"),
    [
        pytest.param([*several("a", 0, count=9), *several("b", 400, count=9)], {}, id="two fit"),
        pytest.param(several("a", None), {}, id="all are undated"),
        pytest.param(several("a", 0, count=1), {}, id="a single report"),
        pytest.param(several("a", 0), {"shared": 4}, id="a loose fit"),
        pytest.param(several("a", 0), {"published_latest": date(2023, 1, 1)}, id="fetched before"),
    ],
)
def test_an_undated_story_joins_no_event_by_guesswork(others, columns):
    assert ["undated"] in groups_of([*others, about("undated", None, "flood", **columns)])


def test_a_story_that_has_only_a_month_is_not_of_that_months_first_day():
    rough = about("rough", 0, "flood", published_precision="month")
    assert groups_of([about("a", 0, "flood"), rough]) == [["a"], ["rough"]]


def test_reports_in_both_languages_meet_by_their_senses_and_numbers():
    reports = [report("en", 0, LANDED), report("zh", 1, LEFT, language="zh")]
    assert groups_of([*reports, report("tea", 0, TEA, language="zh")]) == [["en", "zh"], ["tea"]]


def test_traditional_characters_meet_simplified_ones():
    traditional = "清明將至，茶園昨天開採。茶農背著竹簍，採下嫩芽。"
    reports = [report("a", 0, TEA, language="zh"), report("b", 0, traditional, language="zh")]
    assert groups_of(reports) == [["a", "b"]]


PERU, LAOS = place("Cusco", "PE", "Cusco"), place("Pakse", "LA", "Champasak")


@pytest.mark.parametrize(
    ("shared", "ours", "theirs", "site", "events"),
    [
        pytest.param(6, [PERU], [PERU, LAOS], None, 1, id="a loose fit in one place"),
        pytest.param(6, [PERU], [LAOS], None, 2, id="a loose fit in two countries"),
        pytest.param(6, [], [], None, 2, id="a loose fit with no place"),
        pytest.param(6, [PERU], [PERU], "paper.example", 2, id="a loose fit on one site"),
        pytest.param(24, [PERU], [PERU], "paper.example", 1, id="a paper's follow-up"),
        pytest.param(24, [], [], "blog.example", 2, id="a blog's series"),
    ],
)
def test_places_and_sites_decide_how_alike_two_reports_must_be(shared, ours, theirs, site, events):
    pair = zip("ab", (ours, theirs), strict=True)
    reports = [about(name, 0, "flood", shared=shared, places=at, site=site) for name, at in pair]
    assert len(groups_of(reports)) == events


def loosely_alike(*days, **columns):
    """Reports that have three main words in common, and 26 of their own."""
    shared = "kvorm tusquel brimzo " * 2
    texts = (" ".join([shared, *invented_words(number, 26)]) for number in range(len(days)))
    columns |= {"places": [PERU]}
    return [report(f"s{n}", days[n], text, **columns) for n, text in enumerate(texts)]


@pytest.mark.parametrize("day", [0, 1])
def test_a_likeness_that_is_too_loose_for_two_stories_joins_one_to_several(day):
    first, second = loosely_alike(0, day)
    assert len(groups_of([first, second])) == 2
    assert len(groups_of([first, first | {"story_id": "twin", "site": "b"}, second])) == 1


def test_shared_words_count_for_more_if_they_are_a_name():
    assert len(groups_of(loosely_alike(0, 0, names=[person("Kvorm Tusquel Brimzo")]))) == 1


@pytest.mark.parametrize(("words", "events"), [("pct Mln qtr didn't won’t", 2), ("NHS BBC FDP", 1)])
def test_short_forms_of_common_words_say_nothing_but_initials_do(words, events):
    assert len(groups_of([report(name, 0, words) for name in "ab"])) == events


def test_words_that_many_of_a_days_stories_use_do_not_join_them():
    reports = [about(f"firm {n}", 0, "jargon", f"firm {n}", shared=12) for n in range(60)]
    assert len(groups_of(reports[:6])) < 4
    assert len(groups_of(reports)) == 60


def test_many_reports_that_share_a_template_and_no_name_are_split_by_their_main_names():
    reports = [about(f"s{n:02}", 0, "results", names=[person(f"P{n // 2}")]) for n in range(12)]
    assert groups_of(reports) == [[f"s{n:02}", f"s{n + 1:02}"] for n in range(0, 12, 2)]
    assert len(groups_of([story | {"language": "de", "names": []} for story in reports])) == 1


def test_a_crawl_that_is_all_about_one_event_has_one_event():
    assert len(groups_of(several("a", 0, count=200))) == 1


def test_a_day_that_is_clustered_in_parts_still_has_whole_events(monkeypatch):
    reports = [story for n in range(20) for story in several(f"{n} ", 0, n, count=6)]
    whole = groups_of(reports)
    monkeypatch.setattr(days, "STORIES_PER_PART", 10)
    assert len(whole) == 20 and groups_of(reports) == whole


def test_an_events_row_sums_up_its_stories():
    ada = person("Ada Quill")
    doubtful = ada | {"name": "Nobody", "confidence": 0.2}
    cusco = place("Cusco", "PE", "Cusco", 3941584)
    [event] = events_of(
        [
            about("b", 0, "flood", names=[ada, ada, doubtful], places=[cusco]),
            about("c", 0, "flood", names=[ada], title="A flood"),
            about("c", 4, "flood", is_origin=False, site="b.example"),
            about("a", 2, "flood", language="de", names=[]),
        ]
    )
    assert event == {
        "event_id": "b",
        "title": "A flood",
        "first_date": FIRST_DAY,
        "last_date": FIRST_DAY + timedelta(2),
        "stories": 3,
        "articles": 4,
        "sites": 3,
        "languages": ["en", "de"],
        "names": [{"name": "Ada Quill", "kind": "person", "stories": 2}],
        "places": [{"name": "Cusco", "geonames_id": 3941584, "country": "PE", "stories": 1}],
        "story_ids": ["b", "c", "a"],
    }


@pytest.mark.parametrize("seed", range(5))
def test_any_stories_are_each_in_one_event_whatever_their_order(seed):
    chance = random.Random(seed)
    texts = [None, "", " ", "\0", "the of", "1,2.3,", "İ" * 50, "😀", LANDED, LEFT, LEFT * 99, TEA]
    dates = [None, date.min, date.max, FIRST_DAY, FIRST_DAY + timedelta(1)]
    reports = [
        report(f"s{n}", None, chance.choice(texts), title=chance.choice(texts))
        | {"language": chance.choice(["en", "zh", "de", None]), "site": chance.choice(["a", None])}
        | {f"published_{name}": chance.choice(dates) for name in ("date", "earliest", "latest")}
        for n in range(80)
    ]
    events = events_of(reports)
    assert sorted(s for e in events for s in e["story_ids"]) == sorted(f"s{n}" for n in range(80))
    assert events_of(chance.sample(reports, len(reports))) == events
