from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.replay.timestamps import read_timestamp, timestamp_of


@given(st.datetimes(timezones=st.just(UTC)))
def test_a_timestamp_reads_back_to_the_second(moment):
    assert read_timestamp(timestamp_of(moment)) == moment.replace(microsecond=0)


def test_a_short_timestamp_names_a_period():
    assert timestamp_of(read_timestamp("202402")) == "20240201000000"
    assert timestamp_of(read_timestamp("202402", end=True)) == "20240229235959"
    ends = [
        timestamp_of(read_timestamp(text, end=end)) for text in ("2", "20241") for end in (0, 1)
    ]
    assert ends == ["20000101000000", "29991231235959", "20241001000000", "20241231235959"]


@pytest.mark.parametrize("text", ["", "20242", "2024023", "202413", "20230229", "0000", "２０２４"])
@pytest.mark.parametrize("end", [False, True])
def test_a_bad_timestamp_says_how_to_write_one(text, end):
    with pytest.raises(ValueError, match="YYYYMMDD"):
        read_timestamp(text, end=end)
