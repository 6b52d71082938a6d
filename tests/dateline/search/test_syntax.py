from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.search.index import StoryIndex
from dateline.search.notes import notes_on
from dateline.search.request import Search
from dateline.search.syntax import Words, every, parse
from dateline.search.typed_dates import AmbiguousDate, typed_period, typed_span
from dateline.wording import Wording
from jobs.warehouse.snapshot import Snapshot
from tests.dateline.search.stories import article, publish, story

HEADLINES = [
    'Mayor says "no comment" - Herald',
    "Cold snap: -5 degrees, and NOT over yet",
    '“Fix it” — the 5" pipe (again',
    "Title:race goes to the wire -report",
    "Web site: example.com goes dark",
    "Author: your 401(k) is f***ed, say S&P*",
    "市长：“不予置评”——海湾周报",
]
PIECES = [*'"“()- ', "OR", "NOT", "AND", "title:", "site:", "author:", "wire", "市", "a.b", "\0"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    stories = [story(article(f"https://a.example/{n}", h, "")) for n, h in enumerate(HEADLINES)]
    return StoryIndex(Snapshot.open(str(publish(tmp_path_factory.mktemp("syntax"), stories))))


@pytest.mark.parametrize("headline", HEADLINES)
def test_a_pasted_headline_finds_its_story(index, headline):
    assert [s["title"] for s in index.find(Search(headline)).every()] == [headline]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_query_whose_operators_leave_other_words_alone(index, text):
    search = Search(f"wire goes {text}")
    assert {story["title"] for story in index.find(search).every()} <= {HEADLINES[3]}
    notes_on(search, Wording("zh"))


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("site: a.example", "site:a.example"),
        ("title：市长", "title:市长"),
        ("柯达OR食品安全", "柯达 OR 食品安全"),
        ("柯达NOT胶卷", "柯达 -胶卷"),
        ('"柯达"OR富士', '"柯达" OR 富士'),
        ("柯达，破产、胶卷", "柯达 破产 胶卷"),
        ("a OR(b)", "a OR (b)"),
    ],
)
def test_other_spellings_of_a_query(text, same):
    assert parse(text) == parse(same)


@pytest.mark.parametrize("text", ["401(k)", "5·12", "ORACLE中国", "https://a.example/b_(c)?d=-e"])
def test_what_is_typed_with_no_space_stays_together(text):
    assert list(every(parse(f"({text})"))) == [Words(text)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a or b", "OR"),
        ('"a b"~5', "~5"),
        ("wom*n", "wom*n"),
        ("a*", "three"),
        ("site:gov.uk", "gov.uk"),
        ("site:a.example/news", "no path"),
        ("impl* OR 食品* or", ""),
        ("site:www.gov.uk site:10.0.0.1 site:https://espn.go.com/", ""),
    ],
)
def test_what_is_not_read_as_it_may_be_meant_is_explained(text, said):
    notes = notes_on(Search(text), Wording("en"))
    assert [said in note for note in notes] == [True] * bool(said)


@pytest.mark.parametrize("text", ["2008..2010", "2008-2010", "Jan 2008 to 2010", "2008年至2010年"])
def test_a_range_of_dates(text):
    assert typed_span(text).days == (date(2008, 1, 1), date(2010, 12, 31))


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
    assert [period.first for period in error.value.meanings] == [date(2012, 5, 1), date(2012, 1, 5)]


@pytest.mark.parametrize("text", ["May", "5 May", "12/1/5", "2012/2/30", "0000", "-", "2012 soon"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError, match="not a year"):
        typed_period(text)
