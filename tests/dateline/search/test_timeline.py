from datetime import date

from dateline.search.timeline import Bar, daily_bars, monthly_or_yearly_bars
from udfs.index.document import month_number


def bars_for(*days):
    return monthly_or_yearly_bars({month_number(day): 1 for day in days})


def test_a_short_span_goes_by_month_with_its_gaps():
    bars = bars_for(date(2020, 12, 1), date(2021, 2, 1))
    assert bars == [Bar("2020-12", 1), Bar("2021-01", 0), Bar("2021-02", 1)]


def test_a_long_span_goes_by_year():
    bars = bars_for(date(2010, 1, 1), date(2010, 5, 1), date(2021, 2, 1))
    assert (bars[0], len(bars)) == (Bar("2010", 2), 12)


def test_one_absurd_date_does_not_make_a_thousand_bars():
    assert len(bars_for(date(1, 1, 1), date(2021, 2, 1))) == 2


def test_days_fill_their_month():
    assert len(daily_bars({date(2024, 2, 10): 1})) == 29
    assert daily_bars({date.max: 1})[-1] == Bar("9999-12-31", 1)
