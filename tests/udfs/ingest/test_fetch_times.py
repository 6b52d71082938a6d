from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.ingest.fetch_times import fetch_time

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
    ],
)
def test_spellings_of_one_moment(value):
    assert fetch_time(value) == MOMENT


@given(st.integers(700_000_000, 1_899_999_999), st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_epoch_numbers_of_any_unit(seconds, unit):
    assert fetch_time(seconds * unit) == datetime.fromtimestamp(seconds, UTC)


def test_a_day_is_its_midnight():
    assert fetch_time(date(2024, 3, 2)) == fetch_time(20240302) == datetime(2024, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize("value", [None, "", "NULL", float("nan"), 0, "1970-01-01T00:00:00Z"])
def test_no_time_is_null(value):
    assert fetch_time(value) is None


@pytest.mark.parametrize("value", ["01/02/2024", "yesterday", 12, "20241345000000"])
def test_an_unclear_time_is_named(value):
    with pytest.raises(ValueError, match=f"{value}.* is not a fetch time"):
        fetch_time(value)


@given(st.one_of(st.text(), st.integers(), st.floats(), st.binary()))
def test_anything_gives_a_utc_time_or_a_value_error(value):
    try:
        found = fetch_time(value)
    except ValueError:
        return
    assert found is None or found.tzinfo == UTC
