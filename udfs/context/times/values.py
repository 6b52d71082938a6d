"""TIMEX values and the days they cover. An unknown day is None, and gives a value with Xs.

A day that the calendar lacks raises ValueError or OverflowError.
"""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from udfs.context.times.mention import Kind

DAYS_IN = {"day": 1, "week": 7, "weekend": 7}
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
SECONDS_IN = {"hour": 3600, "minute": 60, "second": 1}
# Meteorological seasons of the northern hemisphere. A winter is named for the year it starts in.
SEASON_STARTS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12}
_UNRESOLVED = {
    "day": "XXXX-XX-XX",
    "week": "XXXX-WXX",
    "weekend": "XXXX-WXX-WE",
    "month": "XXXX-XX",
    "quarter": "XXXX-QX",
    "half": "XXXX-HX",
    "year": "XXXX",
    "decade": "XXX",
    "century": "XX",
}
# Each unit's designator in an ISO 8601 duration, and how many of those it holds.
_DESIGNATORS = {
    "millennium": ("Y", 1000),
    "century": ("Y", 100),
    "decade": ("Y", 10),
    "year": ("Y", 1),
    "quarter": ("M", 3),
    "month": ("M", 1),
    "fortnight": ("W", 2),
    "week": ("W", 1),
    "weekend": ("WE", 1),
    "day": ("D", 1),
    "hour": ("H", 1),
    "minute": ("M", 1),
    "second": ("S", 1),
}
_LEAP_YEAR = 2000


class Time(NamedTuple):
    kind: Kind
    value: str
    earliest: date | None = None
    latest: date | None = None
    unit: str = ""


Found = tuple[int, int, Time]


def shift(day: date, unit: str, count: int) -> date:
    if unit in DAYS_IN:
        return day + timedelta(days=count * DAYS_IN[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def period(unit: str, day: date | None, offset: int = 0) -> Time:
    """The week, month or other unit that holds `day`, or the one `offset` units from it."""
    if day is None:
        return Time("date", _UNRESOLVED[unit], unit=unit)
    day = shift(day, unit, offset) if offset else day
    if unit == "day":
        return Time("date", day.isoformat(), day, day, unit)
    if unit in DAYS_IN:
        year, week, weekday = day.isocalendar()
        sunday = day + timedelta(days=7 - weekday)
        days, mark = (7, "") if unit == "week" else (2, "-WE")
        value = f"{year:04}-W{week:02}{mark}"
        return Time("date", value, sunday - timedelta(days=days - 1), sunday, unit)
    length = MONTHS_IN[unit]
    year, month = divmod((day.year * 12 + day.month - 1) // length * length, 12)
    if length >= 12:
        value = f"{year:04}"[: len(_UNRESOLVED[unit])]
    elif unit == "month":
        value = f"{year:04}-{month + 1:02}"
    else:
        value = f"{year:04}-{unit[0].upper()}{month // length + 1}"
    return _months(value, year, month + 1, length, unit)


def _months(value: str, year: int, month: int, length: int, unit: str) -> Time:
    last_year, last_month = divmod(year * 12 + month + length - 2, 12)
    latest = date(last_year, last_month + 1, monthrange(last_year, last_month + 1)[1])
    # The first century and decade start in a year 0 that the calendar lacks.
    return Time("date", value, date(max(year, 1), month, 1), latest, unit)


def calendar_date(year: int | None, month: int | None = None, day: int | None = None) -> Time:
    """A year, month or day, given as far down as the text gives it."""
    unit = "day" if day is not None else "month" if month is not None else "year"
    if year is not None:
        return period(unit, date(year, 1 if month is None else month, 1 if day is None else day))
    date(_LEAP_YEAR, 1 if month is None else month, 1 if day is None else day)
    parts = ["XXXX", f"{month:02}" if month else "XX", f"{day or 0:02}"]
    return Time("date", "-".join(parts[: ("year", "month", "day").index(unit) + 1]), unit=unit)


def part_of_year(year: int | None, unit: str, number: int) -> Time:
    """A numbered quarter or half."""
    if year is None:
        return Time("date", f"XXXX-{unit[0].upper()}{number}", unit=unit)
    return period(unit, date(year, number * MONTHS_IN[unit], 1))


def season(year: int | None, code: str) -> Time:
    if year is None or year < 1:
        return Time("date", f"XXXX-{code}", unit="season")
    return _months(f"{year:04}-{code}", year, SEASON_STARTS[code], 3, "season")


def weekday_in_week(day: date | None, weekday: int, weeks: int = 0) -> Time:
    """A weekday (Monday is 0) of the week that holds `day`, or of the one `weeks` from it."""
    if day is None:
        return Time("date", f"XXXX-WXX-{weekday + 1}", unit="day")
    return period("day", day, 7 * weeks + weekday - day.weekday())


def nearest_weekday(day: date | None, weekday: int, days_ahead: int) -> Time:
    """The last such weekday that is at most `days_ahead` after `day`."""
    if day is None:
        return weekday_in_week(None, weekday)
    limit = day + timedelta(days=days_ahead)
    return period("day", limit, -((limit.weekday() - weekday) % 7))


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date:
    """The nth such weekday of a month; -1 is the last."""
    first = (weekday - date(year, month, 1).weekday()) % 7 + 1
    days = range(first, monthrange(year, month)[1] + 1, 7)
    return date(year, month, days[-1] if nth < 0 else first + 7 * (nth - 1))


def year_of(month: int, near: date | None, months_ahead: int) -> int | None:
    """The year of the last such month that is at most `months_ahead` after `near`."""
    if near is None:
        return None
    return (near.year * 12 + near.month + months_ahead - month) // 12


def full_year(two_digits: int, near: date | None) -> int:
    """Read "'08" as a year at most 20 ahead of `near`; with no anchor, as POSIX does."""
    limit = near.year + 20 if near else 2068
    return limit - (limit - two_digits) % 100


def at_clock(day: Time, clock: str) -> Time:
    """Add a clock time or a part of the day, such as "14:30" or "MO"."""
    return day._replace(kind="time", value=f"{day.value}T{clock}")


def away(unit: str, count: float | None, day: date | None, clock: datetime | None) -> Time:
    """The time `count` units after `day`, as exact as the unit: "two years ago" is a year."""
    if count is None:
        raise ValueError("an offset needs a count")
    if unit in SECONDS_IN:
        if clock is None:
            return Time("time", "XXXX-XX-XXTXX:XX")
        moment = clock + timedelta(seconds=count * SECONDS_IN[unit])
        return at_clock(period("day", moment.date()), f"{moment:%H:%M}")
    if unit in ("fortnight", "decade", "century", "millennium"):
        unit, count = "week" if unit == "fortnight" else "year", count * _DESIGNATORS[unit][1]
    if unit == "year" and count % 1:
        unit, count = "month", count * 12
    return period(unit, day, int(count))


def duration(parts: Iterable[tuple[float | None, str]], kind: Kind = "duration") -> Time:
    """An ISO 8601 duration from counts and units. A count of None is unknown."""
    days, clock = "", ""
    for count, unit in sorted(parts, key=lambda part: list(_DESIGNATORS).index(part[1])):
        designator, size = _DESIGNATORS[unit]
        amount = "X" if count is None else f"{count * size:.2f}".rstrip("0").rstrip(".")
        if unit in SECONDS_IN:
            clock += amount + designator
        else:
            days += amount + designator
    return Time(kind, f"P{days}T{clock}" if clock else f"P{days}")
