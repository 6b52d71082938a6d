from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.index.periods import Days, Period, periods_covering, periods_mentioned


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


@given(st.dates(date(9990, 1, 1)), st.dates(date(9990, 1, 1)))
def test_a_few_periods_cover_any_days_exactly(one, other):
    days = Days(*sorted([one, other]))
    runs = [Period.parse(name).days for name in periods_covering(days)]
    assert (runs[0][0], runs[-1][1]) == days and len(runs) <= days.last.year - days.first.year + 82
    assert [last + timedelta(1) for _, last in runs[:-1]] == [first for first, _ in runs[1:]]
