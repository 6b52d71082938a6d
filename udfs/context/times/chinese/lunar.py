"""Days of the Chinese lunar calendar, as Gregorian days."""

from datetime import date, timedelta
from functools import lru_cache

from udfs.context.times.chinese.story import Story
from udfs.context.times.values import Time

_JULIAN_DAY_OF_ORDINAL_0 = 1_721_425
# Earlier calendars are reconstructions, and a later year is likelier a mistake than a plan.
_YEARS = range(1368, 2200)
# As for months: news looks back further than ahead, unless it speaks of a plan.
_DAYS_AHEAD, _DAYS_AHEAD_IN_A_PLAN = 120, 330


@lru_cache(maxsize=len(_YEARS))
def _months(year: int) -> dict[int, tuple[date, int]]:
    """The first day and the length of each month. A leap month has a negative number."""
    from lunar_python import LunarYear  # Most texts have no lunar date.

    months = LunarYear.fromYear(year).getMonthsInYear() if year in _YEARS else ()
    return {
        month.getMonth(): (
            date.fromordinal(int(month.getFirstJulianDay()) - _JULIAN_DAY_OF_ORDINAL_0),
            month.getDayCount(),
        )
        for month in months
    }


def lunar_date(year: int | None, month: int, day: int | None) -> Time:
    """The value keeps the numbers as written. The 30th of a short month is its last day."""
    if day is not None and not 1 <= day <= 30:
        raise ValueError("no such lunar day")
    value = f"{year or 'XXXX':0>4}-{abs(month):02}" + (f"-{day:02}" if day else "")
    unit = "day" if day else "month"
    if year is None or month not in _months(year):
        return Time("date", value, unit=unit)
    first, length = _months(year)[month]
    earliest, latest = (first + timedelta(min(day or edge, length) - 1) for edge in (1, length))
    return Time("date", value, earliest, latest, unit)


def lunar_year(story: Story, month: int, day: int | None, *, is_plan: bool) -> int | None:
    """The year that a lunar date leaves out."""
    near = story.anchor
    if near is None:
        return None
    if story.in_sentence and story.latest and story.latest.unit == "year":
        return year_holding(near.year, month, day)
    ahead = _DAYS_AHEAD_IN_A_PLAN if is_plan or story.ends_range else _DAYS_AHEAD
    for year in range(near.year + 1, near.year - 3, -1):
        first = lunar_date(year, month, day).earliest
        if first and (first - near).days <= ahead:
            return year
    return None


def year_holding(year: int, month: int, day: int | None) -> int:
    """The lunar year in which a day falls in this Gregorian year: 2020年除夕 is in January 2020."""
    first = lunar_date(year, month, day).earliest
    return year - 1 if first and first.year > year else year
