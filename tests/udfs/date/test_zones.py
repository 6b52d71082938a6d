from datetime import date, datetime

import pytest

from udfs.date.zones import ClockCount, offset_at, site_clock

JANUARY, JULY = date(2023, 1, 1), date(2023, 7, 1)


def offsets(site, *counts):
    zone = site_clock(site, counts).zone
    return zone and tuple(offset_at(zone, datetime(2023, month, 15)) / 60 for month in (1, 7))


def stated(month, hours, articles=1):
    return ClockCount(articles, month=month, offset=round(hours * 60))


def fetched(zone_hours, delay, hours=(8, 13, 19), language=None):
    ahead = zone_hours * 60 - delay
    return [ClockCount(1, language, JANUARY, hour=hour, ahead=ahead) for hour in hours]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([stated(JANUARY, -5)], (-5, -4)),
        ([stated(JANUARY, -5), stated(JULY, -5)], (-5, -5)),
        ([stated(JULY, 5.5)], (5.5, 5.5)),
        ([stated(JULY, 10), stated(JANUARY, 11)], (11, 10)),
        ([stated(JULY, 9, articles=9), stated(JULY, -7)], (9, 9)),
        ([stated(JULY, 9), stated(JULY, -7)], None),
        ([stated(JULY, 0, articles=50), stated(JULY, 8)], (8, 8)),
        ([stated(JULY, 0)], None),
    ],
)
def test_pages_that_state_a_zone_teach_it_with_its_summer_time(counts, expected):
    assert offsets("a.example", *counts) == expected


@pytest.mark.parametrize(
    ("site", "language", "expected"),
    [
        ("a.com.cn", "en", (8, 8)),
        ("a.co.uk", "zh", (0, 1)),
        ("a.com", "zh", (8, 8)),
        ("a.io", "ja", (9, 9)),
        ("a.com", "en", None),
        ("a.ca", "zh", None),
    ],
)
def test_the_country_comes_before_the_language(site, language, expected):
    assert offsets(site, ClockCount(3, language), ClockCount(1, "de")) == expected


def test_stated_zones_come_before_the_country_unless_they_are_utc():
    assert offsets("a.cn", stated(JANUARY, -8)) == (-8, -7)
    assert offsets("a.cn", stated(JANUARY, 0)) == (8, 8)


def test_a_crawler_that_keeps_up_shows_the_zone():
    assert offsets("a.com", *fetched(-5, 20)) == (-5, -4)
    assert offsets("a.com", *fetched(-5, 20, language="zh")) == (-5, -4)


def test_a_daily_or_slow_crawl_shows_no_zone():
    assert offsets("a.com", *fetched(-5, 20, hours=(17, 18))) is None
    assert offsets("a.com", *fetched(-5, 0)) != (-5, -4)
    assert offsets("a.cn", *fetched(8, 140)) == (8, 8)


def test_a_zone_that_puts_pages_after_their_fetch_is_ruled_out():
    assert offsets("a.co.uk", *fetched(8, 200, hours=[9])) is None


def test_a_clock_is_wrong_when_more_than_a_stray_page_is_after_its_fetch():
    late = ClockCount(1, is_after_fetch=True)
    assert site_clock("a.com", [late, stated(JULY, 0, 10)]).is_clock_wrong
    assert not site_clock("a.com", [late, stated(JULY, 0, 1000)]).is_clock_wrong
