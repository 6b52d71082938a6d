"""Counts by year, month and day, as many bars as a chart can show.

A story is in a bar only if its date lies within the bar, so "about 2014" is in no month.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from udfs.index.periods import Period

Counts = Mapping[str, int]  # by a Period's name

# Beyond these, bars get too thin to touch.
_MAX_MONTHS_BY_DAY = 2
_MAX_MONTHS = 48
_MAX_YEARS = 60


@dataclass(frozen=True)
class Bar:
    period: str  # as a Period's name
    count: int


def bars_of(counts: Counts, count_days: Callable[[str], Counts]) -> list[Bar]:
    """`counts` has years and months. `count_days` is asked for a month's days where they fit."""
    months = [name for name in counts if len(name) > 4]
    years = sorted(int(name) for name in counts if len(name) == 4)
    if months:
        with_months = {int(month[:4]) for month in months}
        ends = [int(month[:4]) * 12 + int(month[5:]) - 1 for month in months]
        ends += [year * 12 + end for year in set(years) - with_months for end in (0, 11)]
        span = range(min(ends), max(ends) + 1)
        if len(span) <= _MAX_MONTHS:
            return _short_span([f"{n // 12:04}-{n % 12 + 1:02}" for n in span], counts, count_days)
    if years and years[-1] - years[0] < _MAX_YEARS:
        years = list(range(years[0], years[-1] + 1))
    return _bars([f"{year:04}" for year in years], counts)


def _short_span(
    months: list[str], counts: Counts, count_days: Callable[[str], Counts]
) -> list[Bar]:
    if len(months) <= _MAX_MONTHS_BY_DAY:
        days = {day: count for month in months for day, count in count_days(month).items()}
        if days:
            lengths = {month: Period.parse(month).last.day for month in months}
            return _bars([f"{m}-{d + 1:02}" for m in months for d in range(lengths[m])], days)
    return _bars(months, counts)


def _bars(periods: list[str], counts: Counts) -> list[Bar]:
    return [Bar(period, counts.get(period, 0)) for period in periods]
