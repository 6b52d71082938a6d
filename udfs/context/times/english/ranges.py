"""Ranges. As in TimeML, each end is a mention with its own value; both cover the whole range."""

import re

from udfs.context.times import values
from udfs.context.times.english.words import DAY, MONTH, WHOLE, YEAR
from udfs.context.times.values import Found, Time

_LINK = r"(?:\s?-\s?|\s(?:to|through|until|till)\s)"
_IS_LINK = re.compile(_LINK)
_DAY_BEFORE = re.compile(rf"(?<![\w.,:]){DAY}(?={_LINK}$|\sand\s$)")
_DAY_AFTER = re.compile(
    rf"(?:{_LINK}|\sand\s)(?P<end>{DAY}{WHOLE}(?:,\s(?P<year>{YEAR}))?)(?!\w|\s[ap]\.?m\b)"
)
_SHORT_YEAR_AFTER = re.compile(rf"[-/](\d\d){WHOLE}(?![\w-])")
_STARTS_WITH_MONTH = re.compile(MONTH)
_HAS_YEAR = re.compile(r"\d{4}|year|last|next")


def with_ranges(found: list[Found], lower: str) -> list[Found]:
    """Add the shortened ends of "3-5 May" and "1914-18", then mark the ends of each range."""
    ends: list[Found] = []
    for index, mention in enumerate(found):
        if ends and mention[0] < ends[-1][1]:  # The year of "May 3-5, 2008" is already taken.
            continue
        limit = next(
            (
                start
                for start, _, time in found[index + 1 : index + 3]
                if time.unit != "year" or not lower.endswith(", ", 0, start)
            ),
            len(lower),
        )
        try:
            ends += _with_short_ends(mention, lower, ends[-1][1] if ends else 0, limit)
        except ValueError:  # The short end is not on the calendar.
            ends.append(mention)
    for index in range(len(ends) - 1):
        (start, end, first), (next_start, next_end, last) = ends[index : index + 2]
        link, before = lower[end:next_start], lower[max(0, start - 8) : start]
        if not (_IS_LINK.fullmatch(link) or (link, before) == (" and ", "between ")):
            continue
        if not _HAS_YEAR.search(lower, start, end) and _HAS_YEAR.search(
            lower, next_start, next_end
        ):
            first = _in_year_before(first, last)
        if first.earliest and last.latest and first.earliest <= last.latest:
            whole = (first.earliest, last.latest)
            ends[index] = start, end, Time("range", first.value, *whole)
            ends[index + 1] = next_start, next_end, Time("range", last.value, *whole)
    return ends


def _in_year_before(first: Time, last: Time) -> Time:
    """In "from May to July 2008", the first end takes its year from the last."""
    parts = re.fullmatch(r"\w{4}-(\d\d)(?:-(\d\d))?", first.value)
    if not (parts and last.latest):
        return first
    month, day = int(parts[1]), int(parts[2]) if parts[2] else None
    try:
        return values.calendar_date(values.year_of(month, last.latest, 0), month, day)
    except ValueError:
        return first


def _with_short_ends(mention: Found, lower: str, floor: int, limit: int) -> list[Found]:
    start, end, time = mention
    day = time.earliest
    if day is None or time.kind != "date":
        return [mention]
    if time.unit == "year" and (short := _SHORT_YEAR_AFTER.match(lower, end)):
        year = day.year // 100 * 100 + int(short[1])
        if year > day.year and short.end() <= limit:
            return [mention, (*short.span(1), values.calendar_date(year))]
    elif time.unit == "day" and lower[start].isdigit():
        before = _DAY_BEFORE.search(lower, max(floor, start - 14), start)
        if before and int(before["day"]) < day.day:
            first = values.calendar_date(day.year, day.month, int(before["day"]))
            return [(*before.span(), first), mention]
    elif time.unit == "day" and _STARTS_WITH_MONTH.match(lower, start):
        after = _DAY_AFTER.match(lower, end)
        if after and after.end() <= limit and int(after["day"]) > day.day:
            year = int(after["year"] or day.year)
            return [
                (start, end, values.calendar_date(year, day.month, day.day)),
                (*after.span("end"), values.calendar_date(year, day.month, int(after["day"]))),
            ]
    return [mention]
