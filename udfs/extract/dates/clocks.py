"""The clock time and zone written beside a date."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from udfs.extract.dates.found import Precision

# Hours east of UTC. IST and AST are left out, as each names several zones.
_FIXED_ZONES = {
    **{"Z": 0, "UTC": 0, "UT": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1},
    **{"CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "МСК": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
    **{"NZST": 12, "NZDT": 13, "BRT": -3, "SAST": 2, "WIB": 7},
}
_SEASONAL_ZONES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
CHINA_OFFSET = 8 * 60
# Languages written in one zone, which has no summer time.
SURE_OFFSETS = {"zh": CHINA_OFFSET, "ja": 9 * 60, "ko": 9 * 60}
MAX_OFFSET = 14 * 60

_ZONE_NAMES = "|".join(sorted([*_FIXED_ZONES, *_SEASONAL_ZONES], key=len, reverse=True))
_CLOCK = (
    r"(?P<half>上午|下午|晚上|凌晨|早上|中午|午前|午後|오전|오후)? ?"
    r"(?P<hour>\d\d?)"
    r"(?:(?:[:：]| ?[h时時点] ?|\.(?=\d\d ?(?:Uhr|uur|[apAP]\.?[mM]\b))|(?<=kl\. \d\d)\.)"
    r"(?P<minute>\d\d)分?(?:[:：](?P<second>\d\d)(?:[.,]\d{1,9})?)?(?!\d)"
    r"|(?= ?[apAP]\.?[mM]\b))"
    r"(?: ?(?P<meridiem>[apAP])\.? ?[mM]\b\.?| ?(?:Uhr|uur|h)\b)?"
    rf"(?:,? ?\(?(?P<zone>{_ZONE_NAMES})\b\)?)?"
    r"(?: ?(?P<sign>[-+−])(?P<hours>[01]\d|(?<=[TC].)\d)(?::?(?P<minutes>[0134][05]))?(?![\d:]))?"
)
_WEEKDAY = r"(?:[(（]?(?:星期|周|週)[一二三四五六日天][)）]?|[(（].[)）])"
_AT = r"(?:at|um|à|a las?|às|alle(?: ore)?|ore|om|kl\.?|klo|в|o|godz\.|v|@)"
_DATE_ENDING = r"(?: ?(?:г|r)\.| года|\.(?= (?:오[전후]|\d\d?:)))"
_AFTER = re.compile(rf"{_DATE_ENDING}? ?{_WEEKDAY}?[\s,T|·•/–—:-]{{0,4}}(?:{_AT} )?{_CLOCK}")
_BEFORE = re.compile(
    rf"(?<![\d:]){_CLOCK}[\s,|·•/–—-]{{1,4}}(?:on )?(?:[A-Z][a-z]{{2,8}}\.?,? )?\Z"
)
_HAS_CLOCK = re.compile(r"\d:\d\d")
_LONGEST_CLOCK = len("10:32:57 a.m. GMT+05:30, on Wednesday, ")


class Clock(NamedTuple):
    start: int
    end: int
    time: time
    offset: int | None
    precision: Precision


def clock_beside(
    text: str, start: int, end: int, day: date | None, language: str | None, floor: int = 0
) -> Clock | None:
    """The time that follows `text[start:end]`, or else comes between `floor` and it."""
    match = _AFTER.match(text, end)
    if match is None:
        floor = max(floor, start - _LONGEST_CLOCK)
        if not _HAS_CLOCK.search(text, floor, start):
            return None
        match = _BEFORE.search(text, floor, start)
        if match is None:
            return None
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    half = (match["meridiem"] or match["half"] or "").lower()
    if half in ("p", "下午", "晚上", "午後", "오후") or (half == "中午" and hour < 3):
        hour += 12 if hour < 12 else 0
    elif half in ("a", "上午", "凌晨", "午前", "오전") and hour == 12:
        hour = 0
    if hour > 23 or minute > 59 or second > 59:
        return None
    clock = time(hour, minute, second)
    precision: Precision = "second" if match["second"] else "minute" if match["minute"] else "hour"
    offset = _offset(match, day, clock, language)
    return Clock(min(start, match.start()), max(end, match.end()), clock, offset, precision)


def _offset(
    match: re.Match[str], day: date | None, clock: time, language: str | None
) -> int | None:
    zone = match["zone"]
    # Without seconds or a T, "10:00-11:00" is a span of time.
    if match["sign"] and (zone or match["second"] or match["sign"] == "+" or match[0][0] == "T"):
        minutes = int(match["hours"]) * 60 + int(match["minutes"] or 0)
        if minutes > MAX_OFFSET:
            return None
        return minutes if match["sign"] == "+" else -minutes
    if zone == "CST" and language == "zh":
        return CHINA_OFFSET
    if zone in _FIXED_ZONES:
        return _FIXED_ZONES[zone] * 60
    if zone and day:
        shift = ZoneInfo(_SEASONAL_ZONES[zone]).utcoffset(datetime.combine(day, clock))
        return (shift or timedelta()) // timedelta(minutes=1)
    return None
