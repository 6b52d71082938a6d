from collections import Counter

from dateline.search.timeline import Bar, bars_of
from udfs.index.periods import periods_around


def bars_for(*dates):
    counts = Counter(name for one in dates for name in periods_around(one))
    days = {name: counts.pop(name) for name in list(counts) if len(name) == 10}
    return bars_of(counts, lambda month: {d: n for d, n in days.items() if d.startswith(month)})


def test_a_short_span_goes_by_month_with_its_gaps():
    bars = bars_for("2020-12-01", "2021-02-01")
    assert bars == [Bar("2020-12", 1), Bar("2021-01", 0), Bar("2021-02", 1)]


def test_a_long_span_goes_by_year():
    bars = bars_for("2010-01-01", "2010-05-01", "2021-02-01")
    assert (bars[0], len(bars)) == (Bar("2010", 2), 12)


def test_one_absurd_date_does_not_make_a_thousand_bars():
    assert len(bars_for("0001-01-01", "2021-02-01")) == 2


def test_days_fill_their_month():
    assert len(bars_for("2024-02-10")) == 29
    assert bars_for("9999-12-31")[-1] == Bar("9999-12-31", 1)


def test_no_bar_is_finer_than_a_date_in_it():
    assert bars_for("2014") == [Bar("2014", 1)]
    assert bars_for("2014-06") == [Bar("2014-06", 1)]
    assert [bar for bar in bars_for("2014", "2014-06-29") if bar.count] == [Bar("2014-06-29", 1)]
    assert bars_for("2014", "2021-03-02")[0] == Bar("2014", 1)
