"""Years, months and days, as a search names them."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

_SPELLING = re.compile(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")
# The most days that a mention may cover and still count as one of a year, a month, a day,
# with the length of each one's name.
_UNITS = ((366, 4), (31, 7), (1, 10))
YEARS_AND_MONTHS = "0"  # how a `period_term` of either begins


class Days(NamedTuple):
    first: date
    last: date

    def shared_with(self, other: "Days") -> "Days | None":
        shared = Days(max(self.first, other.first), min(self.last, other.last))
        return shared if shared.first <= shared.last else None


@dataclass(frozen=True)
class Period:
    name: str  # 2021, 2021-03 or 2021-03-09
    first: date
    last: date

    @classmethod
    def parse(cls, text: str) -> "Period":
        match = _SPELLING.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a year, month or day")
        year, month, day = (None if part is None else int(part) for part in match.groups())
        assert year is not None  # the pattern demands it
        if month is None:
            return cls(f"{year:04}", date(year, 1, 1), date(year, 12, 31))
        if day is None:
            first = date(year, month, 1)
            last = first.replace(day=calendar.monthrange(year, month)[1])
            return cls(first.isoformat()[:7], first, last)
        only = date(year, month, day)
        return cls(only.isoformat(), only, only)

    @property
    def unit(self) -> str:
        return ("year", "month", "day")[self.name.count("-")]

    @property
    def days(self) -> Days:
        return Days(self.first, self.last)


def period_term(name: str) -> str:
    """The name's length comes first, so that years, months and days each sort by themselves."""
    return f"{len(name):02} {name}"


def period_in(term: str) -> str:
    return term.rpartition(" ")[2]


def days_of_month(month: str) -> str:
    """How the terms of a month's days begin."""
    return period_term(f"{month}-00")[:-2]


def periods_around(name: str) -> list[str]:
    """A period, with the month and year that hold it."""
    return [name[:length] for _, length in _UNITS if length <= len(name)]


def periods_covering(days: Days) -> list[str]:
    """The fewest years, months and days that make up these days."""
    names: list[str] = []
    day = days.first
    while day <= days.last:
        around = map(Period.parse, periods_around(day.isoformat()))
        period = next(one for one in around if one.first == day and one.last <= days.last)
        if period.unit == "year":  # all at once, as there may be thousands
            last_year = days.last.year - ((days.last.month, days.last.day) != (12, 31))
            names += [f"{year:04}" for year in range(day.year, last_year)]
            period = Period.parse(f"{last_year:04}")
        names.append(period.name)
        if period.last == date.max:
            break
        day = period.last + timedelta(1)
    return names


def periods_mentioned(earliest: date, latest: date) -> set[str]:
    """The periods that a mention touches, but none finer than itself: 2021 names no day."""
    days = (latest - earliest).days + 1
    ends = (earliest.isoformat(), latest.isoformat())
    return {end[:length] for most, length in _UNITS if days <= most for end in ends}
