"""Holidays, as days of the calendar."""

import re
from re import Match

from dateutil.easter import easter

from udfs.context.times import values
from udfs.context.times.english import words
from udfs.context.times.english.dates import OF_YEAR, WHICH, year_in
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.values import Time, calendar_date, period

_FIXED_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "halloween": (10, 31),
    "may day": (5, 1),
    "fourth of july": (7, 4),
}
# Month, weekday and which one, as kept in the United States.
_MOVING_HOLIDAYS = {
    "thanksgiving": (11, 3, 4),
    "thanksgiving day": (11, 3, 4),
    "memorial day": (5, 0, -1),
    "labor day": (9, 0, 1),
}
_DAYS_FROM_EASTER = {"easter": 0, "easter sunday": 0, "easter monday": 1, "good friday": -2}
_DAYS_FROM_THANKSGIVING = {"black friday": 1, "cyber monday": 4}
_HOLIDAY = words.any_of(
    [*_DAYS_FROM_THANKSGIVING, *_FIXED_HOLIDAYS, *_MOVING_HOLIDAYS, *_DAYS_FROM_EASTER]
)


@ENGLISH.rule(rf"{WHICH}(?P<name>{_HOLIDAY}){OF_YEAR}")
def _holiday(match: Match[str], story: Story) -> Time | None:
    name = " ".join(match["name"].split())
    if re.match(r" (?:island|tree|card|gift|present|egg|bunny)", story.after(match)):
        return None
    if name in _FIXED_HOLIDAYS:
        month, day = _FIXED_HOLIDAYS[name]
        return calendar_date(year_in(match, story, month), month, day)
    days_after = _DAYS_FROM_THANKSGIVING.get(name, 0)
    month, weekday, nth = _MOVING_HOLIDAYS.get("thanksgiving" if days_after else name, (4, 0, 0))
    year = year_in(match, story, month)
    if year is None:
        return period("day", None)
    if name in _DAYS_FROM_EASTER:
        return period("day", easter(year), _DAYS_FROM_EASTER[name])
    return period("day", values.nth_weekday(year, month, weekday, nth), days_after)
