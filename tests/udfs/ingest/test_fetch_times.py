from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.ingest.entries import Refused
from udfs.ingest.fetch_times import fetch_time, past_fetch_time

MOMENT = datetime(2024, 3, 2, 15, 23, 42, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        MOMENT.replace(tzinfo=None),
        "2024-03-02T23:23:42+08:00",
        " 2024-03-02 15:23:42 UTC",
        "2024/3/2 15:23:42",
        "2024-03-02 15:23:42.000000000",
        "Sat, 02 Mar 2024 15:23:42 GMT",
        b"20240302152342",
        20240302152342,
        20240302152342.0,
        "20240302152342000",
        "02 Mar 2024 3:23:42 PM",
        "March 2, 2024 at 11:23:42 pm +0800",
        "Sat, 02 Mar 2024 23:23:42 +08:00",
        "Sat, 02 Mar 2024 10:23:42 EST",
        "Saturday, 02-Mar-24 15:23:42 GMT",
        "Sat Mar  2 15:23:42 2024",
        "Sat Mar 02 15:23:42 +0000 2024",
        "Sat Mar 02 2024 23:23:42 GMT+0800 (China Standard Time)",
        "2024-03-02 9:23:42-06:00",
        "2024-03-02 15:23:42 +0000 UTC",
        "2024-03-02 23:23:42 +0800 CST",
        "2024-03-02 23:23:42 GMT+8",
        "2024-03-02 03:23:42 PM",
        "2024-03-02T16:23:42+01:00[Europe/Paris]",
        "2024-03-02t15:23:42z",
        "20240302T152342Z",
        "2024年3月2日 15时23分42秒",
    ],
)
def test_spellings_of_one_moment(value):
    assert fetch_time(value) == MOMENT


@given(st.integers(700_000_000, 1_899_999_999), st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_epoch_numbers_of_any_unit(seconds, unit):
    assert fetch_time(seconds * unit) == datetime.fromtimestamp(seconds, UTC)


@pytest.mark.parametrize(
    ("value", "time"),
    [
        ("07 May 2024 10:00 PM", "22:00"),
        ("07 May 2024 12:05 AM", "00:05"),
        ("2024050710", "10:00"),
        (2024050710, "10:00"),
        ("2024-05-07 9:05:00", "09:05"),
        ("7 May 2024", "00:00"),
        ("May 7th, 2024", "00:00"),
    ],
)
def test_short_spellings(value, time):
    assert fetch_time(value) == datetime.fromisoformat(f"2024-05-07T{time}Z")


def test_a_time_in_the_future_is_refused_but_a_local_clock_is_not():
    assert past_fetch_time(datetime.now(UTC) + timedelta(hours=14))
    with pytest.raises(Refused, match="in the future"):
        past_fetch_time(datetime.now(UTC) + timedelta(days=2))


def test_a_day_is_its_midnight():
    assert fetch_time(date(2024, 3, 2)) == fetch_time(20240302) == datetime(2024, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize("value", [None, "", "NULL", float("nan"), 0, "1970-01-01T00:00:00Z"])
def test_no_time_is_null(value):
    assert fetch_time(value) is None


@pytest.mark.parametrize(
    "value",
    [
        "01/02/2024",
        "yesterday",
        12,
        "20241345000000",
        "May 2024",
        "7 May",
        "2024-05-07 10:00 CST",
        "7 May 2024 10:00 IST",
    ],
)
def test_an_unclear_time_is_named(value):
    with pytest.raises(ValueError, match=f"{value}.* is not a fetch time"):
        fetch_time(value)


@pytest.mark.parametrize("day", ["13/05/2024", "13.05.2024", "5/13/2024", "13-5-2024"])
def test_a_day_that_is_unambiguous_may_come_before_its_year(day):
    assert fetch_time(day) == datetime(2024, 5, 13, tzinfo=UTC)
    assert fetch_time(f"{day}, 3:04 PM") == datetime(2024, 5, 13, 15, 4, tzinfo=UTC)


@given(st.one_of(st.text(), st.integers(), st.floats(), st.binary()))
def test_anything_gives_a_utc_time_or_a_value_error(value):
    try:
        found = fetch_time(value)
    except ValueError:
        return
    assert found is None or found.tzinfo == UTC
