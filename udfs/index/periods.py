"""Years, months and days, as a search names them."""

import calendar
import re
from dataclasses import dataclass
from datetime import date

_SPELLING = re.compile(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")
# The most days that a mention may cover and still count as one of a year, a month, a day,
# with the length of each one's name.
_UNITS = ((366, 4), (31, 7), (1, 10))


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


def periods_mentioned(earliest: date, latest: date) -> set[str]:
    """The periods that a mention touches, but none finer than itself: 2021 names no day."""
    days = (latest - earliest).days + 1
    ends = (earliest.isoformat(), latest.isoformat())
    return {end[:length] for most, length in _UNITS if days <= most for end in ends}
