"""Counts by month or day, gathered into as many bars as a chart can show."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from udfs.index.document import month_number, month_start

# Beyond these, bars get too thin to touch.
MAX_MONTHS_BY_DAY = 2
_MAX_MONTHS = 48
_MAX_YEARS = 60


@dataclass(frozen=True)
class Bar:
    period: str  # as a Period's name
    count: int


def daily_bars(days: Mapping[date, int]) -> list[Bar]:
    """Every day of the months that have any."""
    first = min(days).replace(day=1)
    last = month_start(min(month_number(max(days)) + 1, month_number(date.max)))
    ordinals = range(first.toordinal(), max(last.toordinal(), max(days).toordinal() + 1))
    return [Bar(day.isoformat(), days.get(day, 0)) for day in map(date.fromordinal, ordinals)]


def fits_by_day(months: Mapping[int, int]) -> bool:
    return bool(months) and max(months) - min(months) < MAX_MONTHS_BY_DAY


def monthly_or_yearly_bars(months: Mapping[int, int]) -> list[Bar]:
    if not months:
        return []
    span = range(min(months), max(months) + 1)
    if len(span) <= _MAX_MONTHS:
        return [Bar(month_start(month).isoformat()[:7], months.get(month, 0)) for month in span]
    years: Counter[int] = Counter()
    for month, count in months.items():
        years[month // 12] += count
    all_years = range(min(years), max(years) + 1)
    shown = all_years if len(all_years) <= _MAX_YEARS else sorted(years)
    return [Bar(f"{year:04}", years[year]) for year in shown]
