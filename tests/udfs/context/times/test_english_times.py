from datetime import date, datetime

import pytest

from udfs.context.times import find_times

THURSDAY = datetime(2021, 3, 18, 14, 30)


def read(text, published=THURSDAY):
    return [(time.text, time.value) for time in find_times(text, "en", published)]


@pytest.mark.parametrize(
    ("words", "kind", "value"),
    [
        ("May 12, 2008", "date", "2008-05-12"),
        ("Monday, 12th of May 2008", "date", "2008-05-12"),
        ("2008-05-12", "date", "2008-05-12"),
        ("5/12/2008", "date", "2008-05-12"),
        ("25/12/2008", "date", "2008-12-25"),
        ("May 2008", "date", "2008-05"),
        ("last May", "date", "2020-05"),
        ("May last year", "date", "2020-05"),
        ("last Tuesday", "date", "2021-03-16"),
        ("last Thursday", "date", "2021-03-11"),
        ("next Tuesday", "date", "2021-03-23"),
        ("the day before yesterday", "date", "2021-03-16"),
        ("last week", "date", "2021-W10"),
        ("earlier this month", "date", "2021-03"),
        ("last summer", "date", "2020-SU"),
        ("the third quarter of 2019", "date", "2019-Q3"),
        ("the late 1990s", "date", "199"),
        ("the '80s", "date", "198"),
        ("the nineteenth century", "date", "18"),
        ("44 BC", "date", "BC0044"),
        ("Easter 2019", "date", "2019-04-21"),
        ("last Thanksgiving", "date", "2020-11-26"),
        ("Black Friday 2020", "date", "2020-11-27"),
        ("two years ago", "date", "2019"),
        ("three days ago", "date", "2021-03-15"),
        ("two hours ago", "time", "2021-03-18T12:30"),
        ("last night", "time", "2021-03-17TNI"),
        ("9:15 p.m. on Tuesday", "time", "2021-03-16T21:15"),
        ("yesterday at 12 a.m.", "time", "2021-03-17T00:00"),
        ("the morning of 3 June 1944", "time", "1944-06-03TMO"),
        ("twenty-five minutes", "duration", "PT25M"),
        ("two and a half years", "duration", "P2.5Y"),
        ("half an hour", "duration", "PT0.5H"),
        ("several weeks", "duration", "PXW"),
        ("every other week", "set", "P2W"),
        ("every Friday", "set", "XXXX-WXX-5"),
    ],
)
def test_an_expression_gets_its_value(words, kind, value):
    (time,) = find_times(f"It happened {words}, they said.", "en", THURSDAY)
    assert (time.text, time.kind, time.value) == (words, kind, value)


@pytest.mark.parametrize(
    "text",
    [
        "They may march on the capital.",
        "Theresa May spoke to June Carter.",
        "They thanked King and Weeks.",
        "It cost $1999 and weighs 2000 tons.",
        "Call 555-1987 about version 1.2.10.",
        "The fall of the wall sent prices into a fall.",
        "A second term needs a quarter of the vote.",
        "A 30-year-old reads the Daily Mail.",
        "See https://news.example/2019/story for John 3:16.",
    ],
)
def test_lookalikes_are_not_times(text):
    assert read(text) == []


def test_the_verb_says_which_weekday_is_meant():
    assert read("They met on Monday.") == [("Monday", "2021-03-15")]
    assert read("They will meet on Monday.") == [("Monday", "2021-03-22")]


def test_the_verb_says_which_year_is_meant():
    assert read("It opened in November.") == [("November", "2020-11")]
    assert read("It will be opened in November.") == [("November", "2021-11")]


def test_a_sentence_lends_its_year():
    assert read("In 2008 the quake struck on May 12.")[1] == ("May 12", "2008-05-12")


def test_a_history_follows_its_own_years():
    text = (
        "Work began in 1901, stopped in 1903 and resumed in 1904. The roof went on in November "
        "1905. It leaked on 3 February. The next day it was mended."
    )
    assert read(text)[-2:] == [("3 February", "1906-02-03"), ("The next day", "1906-02-04")]


def test_a_month_covers_its_days():
    (time,) = find_times("in February 2008", "en", None)
    assert (time.earliest, time.latest) == (date(2008, 2, 1), date(2008, 2, 29))


@pytest.mark.parametrize(
    ("text", "values", "earliest", "latest"),
    [
        ("from May to July 2008", ["2008-05", "2008-07"], date(2008, 5, 1), date(2008, 7, 31)),
        ("between 2007 and 2009", ["2007", "2009"], date(2007, 1, 1), date(2009, 12, 31)),
        ("in 1914–18", ["1914", "1918"], date(1914, 1, 1), date(1918, 12, 31)),
        ("on 3-5 May 2008", ["2008-05-03", "2008-05-05"], date(2008, 5, 3), date(2008, 5, 5)),
        ("on May 3-5, 2008", ["2008-05-03", "2008-05-05"], date(2008, 5, 3), date(2008, 5, 5)),
    ],
)
def test_both_ends_of_a_range_cover_all_of_it(text, values, earliest, latest):
    found = find_times(text, "en", THURSDAY)
    assert [time.value for time in found] == values
    assert {(time.kind, time.earliest, time.latest) for time in found} == {
        ("range", earliest, latest)
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [("yesterday", "XXXX-XX-XX"), ("last Tuesday", "XXXX-WXX-2"), ("May 12", "XXXX-05-12")],
)
def test_with_no_publish_time_a_relative_time_stays_unresolved(text, value):
    (time,) = find_times(text, "en", None)
    assert (time.value, time.earliest, time.latest) == (value, None, None)


def test_a_year_named_for_comparison_does_not_date_the_rest_of_its_sentence():
    text = "It is the largest crop since 2015, after a mild spring and August brought rain."
    assert [time.value for time in find_times(text, "en", date(2024, 9, 23))] == ["2015", "2024-08"]


@pytest.mark.parametrize(
    ("text", "published", "value"),
    [
        ("They met on 5/6/2020 and on 25/6/2020.", date(2020, 5, 7), "2020-06-05"),
        ("They met on 5/6/2020 and on 6/25/2020.", date(2020, 6, 7), "2020-05-06"),
        ("They met on 5/6/2020.", date(2020, 6, 7), "2020-06-05"),
        ("They met on 5/6/2020.", date(2020, 5, 7), "2020-05-06"),
        ("They met on 5/6/2020.", date(2022, 6, 7), "2020-05-06"),
        ("They met on 5/6/2020.", None, "2020-05-06"),
    ],
)
def test_the_order_of_day_and_month_follows_the_text(text, published, value):
    assert read(text, published)[0] == ("5/6/2020", value)
