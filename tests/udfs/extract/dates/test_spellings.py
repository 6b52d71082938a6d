from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.extract.dates.spellings import find_dates
from udfs.months import _BY_LANGUAGE, MONTHS

FETCHED = datetime(2024, 3, 10, 18, 30, tzinfo=UTC)


def values(text, language=None, fetched_at=FETCHED):
    return [each.isoformat() for each in find_dates(text, fetched_at=fetched_at, language=language)]


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("2021-03-04T05:06:07.000+01:00", None, "2021-03-04T05:06:07+01:00"),
        ("Thu, 04 Mar 2021 05:06:07 -0500", "en", "2021-03-04T05:06:07-05:00"),
        ("Thu Mar 4 05:06:07 UTC 2021", "en", "2021-03-04T05:06:07+00:00"),
        ("March 4th, 2021 at 5:06 p.m. ET", "en", "2021-03-04T17:06-05:00"),
        ("5:06 AM ET, Sun July 4, 2021", "en", "2021-07-04T05:06-04:00"),
        ("4 March 2021, 12:06 am GMT+8", "en", "2021-03-04T00:06+08:00"),
        ("4 March 2021, 10:00-11:00", "en", "2021-03-04T10:00"),
        ("Part 2 March 4, 2021", "en", "2021-03-04"),
        ("Mar\xa04,\xa02021", "en", "2021-03-04"),
        ("4. März 2021, 10.15 Uhr", "de", "2021-03-04T10:15"),
        ("04.03.21", "de", "2021-03-04"),
        ("04.03.2112:44", "de", "2021-03-04T12:44"),
        ("04 | 03 | 2021", "de", "2021-03-04"),
        ("le 1er août 2021 à 9h05", "fr", "2021-08-01T09:05"),
        ("4 de marzo de 2021", "es", "2021-03-04"),
        ("4 марта 2021 г. в 10:15", "ru", "2021-03-04T10:15"),
        ("2021. március 4.", "hu", "2021-03-04"),
        ("2021年3月4日 星期四 下午3:04", "zh", "2021-03-04T15:04"),
        ("2021-03-0410:15", "zh", "2021-03-04T10:15"),
        ("2021-03-04 10:15 CST", "zh", "2021-03-04T10:15+08:00"),
        ("二〇二一年十二月二十四日", "zh", "2021-12-24"),
        ("2021년 3월 4일 오후 3:04", "ko", "2021-03-04T15:04"),
        ("March 2021", "en", "2021-03"),
        ("Mar 3", "en", "--03-03"),
        ("03-14", "zh", "--03-14"),
        ("3月14日", "zh", "--03-14"),
    ],
)
def test_spellings(text, language, value):
    assert values(text, language) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "v1.12.10",
        "Flink 1.2.10",
        "10.11.12.13",
        "2021-02-30",
        "3 may apply",
        "5 out of 6",
        "2020-21",
    ],
)
def test_other_numbers_are_not_dates(text):
    assert values(text, "en") == []


@pytest.mark.parametrize(
    ("language", "value"), [("en", "2024-01-02"), ("en-GB", "2024-02-01"), ("fr", "2024-02-01")]
)
def test_the_language_orders_day_and_month(language, value):
    (found,) = find_dates("01/02/2024", language=language)
    assert (found.isoformat(), found.ambiguous) == (value, True)


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("3 hours ago", "en", "2024-03-10T15:30+00:00"),
        ("an hour ago", "en", "2024-03-10T17:30+00:00"),
        ("vor 2 Tagen", "de", "2024-03-08"),
        ("il y a 4 mois", "fr", "2023-11"),
        # It is already the 11th in China.
        ("昨天 08:15", "zh", "2024-03-10T08:15"),
        ("半小时前", "zh", "2024-03-11T02:00+08:00"),
    ],
)
def test_relative_dates_count_back_from_the_fetch(text, language, value):
    assert values(text, language) == [value]
    assert values(text, language, fetched_at=None) == []


def test_hier_is_yesterday_only_in_french():
    assert values("hier", "fr") == ["2024-03-09"]
    assert values("hier", "de") == []


def test_no_two_languages_give_one_name_to_different_months():
    for names in _BY_LANGUAGE.values():
        assert set(names.values()) == set(range(1, 13))
        assert names.items() <= MONTHS.items()


@given(
    st.dates(date(1991, 1, 1), date(2089, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%Y年%m月%d日", "%m/%d/%Y"]),
)
def test_a_written_date_reads_back_with_its_span(day, pattern):
    written = day.strftime(pattern)
    text = f"Notes ({written}) and more"
    (found,) = find_dates(text, language="en")
    assert (found.first_day(), text[found.start : found.end]) == (day, written)


PIECES = [
    *"0129-/.:, TZ+年月日十〇前²٣İ",
    "2020",
    "12",
    "31",
    "May",
    " ago",
    " years",
    "昨天",
    "pm",
    "ET",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.sampled_from([None, "de"]))
def test_any_text_gives_real_dates_in_order(text, language):
    end = 0
    for found in find_dates(text, fetched_at=FETCHED, language=language):
        assert end <= found.start < found.end <= len(text)
        assert date(found.year or 2000, found.month, found.day or 1)
        end = found.end
