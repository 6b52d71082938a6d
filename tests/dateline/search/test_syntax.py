from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.search.index import StoryIndex
from dateline.search.request import Search
from dateline.search.typed_dates import AmbiguousDate, typed_period
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.search.stories import article, publish, story

HEADLINES = [
    'Mayor says "no comment" - Herald',
    "Cold snap: -5 degrees, and NOT over yet",
    '“Fix it” — the 5" pipe (again',
    "Title:race goes to the wire -report",
    "市长：“不予置评”——海湾周报",
]
PIECES = [*'"“()- ', "OR", "NOT", "AND", "title:", "site:", "author:", "wire", "市", "a.b", "\0"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    stories = [story(article(f"https://a.example/{n}", h, "")) for n, h in enumerate(HEADLINES)]
    return StoryIndex(Snapshot.open(str(publish(tmp_path_factory.mktemp("syntax"), stories))))


@pytest.mark.parametrize("headline", HEADLINES)
@pytest.mark.parametrize("name", ["q", "query"])
def test_a_pasted_headline_finds_its_story(index, name, headline):
    assert [s["title"] for s in index.find(Search.parse({name: headline})).every()] == [headline]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_query_whose_operators_leave_plain_words_alone(index, text):
    found = index.find(Search("wire", query=text)).every()
    assert {story["title"] for story in found} <= {HEADLINES[3]}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "2012-01") for text in ("2012年1月", "Jan 2012", "1/2012", "二〇一二年一月")),
        *((text, "2012-01-05") for text in ("2012/1/5", "2012年1月5日", "20120105", "５ Jan 2012")),
        ("January 5th, 2012", "2012-01-05"),
        ("25.1.2012", "2012-01-25"),
        ("1/25/2012", "2012-01-25"),
        ("5/5/2012", "2012-05-05"),
        (" 2012年 ", "2012"),
    ],
)
def test_dates_are_read_as_people_type_them(text, name):
    assert typed_period(text).name == name


def test_a_date_with_two_readings_is_refused_with_both():
    with pytest.raises(AmbiguousDate) as error:
        typed_period("1/5/2012")
    assert [period.first for period in error.value.readings] == [date(2012, 5, 1), date(2012, 1, 5)]


@pytest.mark.parametrize("text", ["May", "5 May", "12/1/5", "2012/2/30", "0000", "-", "2012 soon"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError, match="not a year"):
        typed_period(text)
