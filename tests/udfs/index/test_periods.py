from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.index.periods import Period, periods_mentioned


@given(st.dates(), st.sampled_from([4, 7, 10]))
def test_a_period_holds_its_days_and_is_a_mention_of_itself(day, length):
    period = Period.parse(day.isoformat()[:length])
    assert period.first <= day <= period.last
    assert max(periods_mentioned(period.first, period.last), key=len) == period.name


@pytest.mark.parametrize("text", ["", "21", "0000", "2021-00", "2021-02-30", "2021-1-0", "today"])
def test_what_is_no_period_is_refused(text):
    with pytest.raises(ValueError):
        Period.parse(text)


def test_a_week_counts_for_both_its_months_and_a_decade_for_no_year():
    assert periods_mentioned(date(2021, 3, 29), date(2021, 4, 4)) == {"2021", "2021-03", "2021-04"}
    assert periods_mentioned(date(1990, 1, 1), date(1999, 12, 31)) == set()
