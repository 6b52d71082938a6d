from datetime import UTC, datetime, timedelta

import pytest

from tests.udfs.date.copies import copy
from udfs.date.clocks import with_clock

DAY, CHINA = "2021-03-01", "Asia/Shanghai"


def entry(text):
    moment = datetime.fromisoformat(text)
    offset = moment.utcoffset() // timedelta(minutes=1)
    return {"at": moment.astimezone(UTC), "offset": offset, "url": "feed", "via": None}


@pytest.mark.parametrize(
    ("page", "feed", "more", "expected"),
    [
        (DAY, f"{DAY} 07:00+08:00", {}, (True, 480, None)),
        (DAY, "2021-02-28 23:00Z", {"zone": CHINA}, (True, None, 480)),
        (DAY, "2021-02-28 23:00Z", {}, (True, None, None)),
        (DAY, f"{DAY} 20:00Z", {"zone": CHINA}, (False, None, 480)),
        (DAY, "2021-03-09 07:00+08:00", {}, (False, None, None)),
        (DAY, f"{DAY} 15:00Z", {"fetched": f"{DAY} 12:00"}, (False, None, None)),
        (f"{DAY} 15:00", f"{DAY} 07:00Z", {"feed_offset": 480}, (True, 480, None)),
        (f"{DAY} 15:00", f"{DAY} 07:23Z", {}, (False, None, None)),
        (f"{DAY} 15:00", f"{DAY} 15:00Z", {"feed_offset": 0, "zone": CHINA}, (False, None, 480)),
    ],
    ids=[
        *("its zone", "in UTC", "in UTC, zone unknown", "another local day", "restamped"),
        *("after the fetch", "the page's clock", "another time", "local time called GMT"),
    ],
)
def test_a_feeds_time_is_taken_where_it_fits_the_page(page, feed, more, expected):
    feed = entry(feed)
    row = with_clock(copy("a", page, feed=feed, **more))
    is_taken = row["published_at"] == feed["at"]
    assert (is_taken, row["published_offset"], row["inferred_offset"]) == expected
    assert [piece["url"] for piece in row["date_evidence"]] == ["feed"] * is_taken


def test_no_zone_is_inferred_beside_a_stated_one_or_without_a_day():
    assert with_clock(copy("a", f"{DAY} 15:00-05:00", zone=CHINA))["inferred_offset"] is None
    assert with_clock(copy("a", zone=CHINA))["inferred_offset"] is None


@pytest.mark.parametrize(
    ("zone", "is_kept"), [("Europe/London", False), ("America/Los_Angeles", True), (None, True)]
)
def test_a_time_that_cannot_fall_on_the_pages_day_is_dropped(zone, is_kept):
    next_morning = {"published_at": datetime(2021, 3, 2, 7, 40, tzinfo=UTC)}
    row = with_clock(copy("a", DAY, zone=zone, published_precision="minute", **next_morning))
    assert str(row["published_date"]) == DAY
    assert bool(row["published_at"]) == (row["published_precision"] == "minute") == is_kept


def test_an_estimate_has_no_clock():
    row = with_clock(copy("a", f"{DAY} 15:00Z", published_method="header", published_earliest=None))
    assert (row["published_at"], row["published_offset"], row["published_local"]) == (None,) * 3
