"""A date as some text spells it."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from msgspec import Struct

Precision = Literal["second", "minute", "hour", "day", "month", "year"]

# Wide enough for any text, and far from the years at which date arithmetic overflows.
YEARS = range(1800, 2200)
_MINUTE = timedelta(minutes=1)


class FoundDate(Struct, frozen=True, gc=False):
    """The parts that `text[start:end]` gives. Those it leaves out are None."""

    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    precision: Precision = "day"
    clock: time | None = None
    offset: int | None = None  # the zone, in minutes east of UTC
    ambiguous: bool = False  # as in 01/02/2024, where day and month could be swapped
    relative: bool = False  # counted back from the fetch, so `offset` is not the page's word

    def first_day(self) -> date | None:
        """The day, or the first of the month. None without a year."""
        return None if self.year is None else date(self.year, self.month, self.day or 1)

    def instant(self) -> datetime | None:
        """The moment in UTC. None without a year, a clock time and a zone."""
        if self.year is None or self.clock is None or self.offset is None:
            return None
        wall = datetime.combine(date(self.year, self.month, self.day or 1), self.clock, UTC)
        return wall - self.offset * _MINUTE if self.offset else wall

    def isoformat(self) -> str:
        """ISO 8601, with only the parts that were given."""
        text = f"{self.year or '-'}-{self.month:02}"
        if self.day:
            text += f"-{self.day:02}"
        if self.clock is not None:
            text += "T" + self.clock.isoformat("auto" if self.precision == "second" else "minutes")
            if self.offset is not None:
                hours, minutes = divmod(abs(self.offset), 60)
                text += f"{'-' if self.offset < 0 else '+'}{hours:02}:{minutes:02}"
        return text


class Spelling(Struct, gc=False):
    """A day that may not exist, before its clock time is read."""

    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    ambiguous: bool = False


def exists(year: int | None, month: int, day: int | None) -> bool:
    """Whether the calendar has this date, in some year if none is given."""
    if year is not None and year not in YEARS:
        return False
    try:
        date(year or 2000, month, 1 if day is None else day)
    except ValueError:
        return False
    return True


def in_utc(moment: datetime | None) -> datetime | None:
    """A fetch time or header in UTC. A naive one is UTC already, and an absurd one is unknown."""
    if moment is None or moment.year not in YEARS:
        return None
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)
