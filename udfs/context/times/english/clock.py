"""Clock times, and the clock or part of the day that joins a date."""

import re
from re import Match

from udfs.context.times import values
from udfs.context.times.english import words
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.values import Time

_ZONE = "(?:gmt|utc|bst|cet|cest|[ecmp][sd]?t|local time)"
_HOUR_WORD = words.any_of([*words.ONES, "ten", "eleven", "twelve"])
_CLOCK = (
    rf"(?:(?P<hour>\d\d?|{_HOUR_WORD})(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?P<oclock> o'clock)?"
    r"(?:\s?(?P<half>[ap])(?:\.m\.?|m)| (?:in the|at) (?P<part>morning|afternoon|evening|night))?"
    rf"|(?P<named>noon|midday|midnight)|(?P<digits>[0-2]\d[0-5]\d)(?= (?:gmt|utc)))"
    rf"(?: (?P<zone>{_ZONE}))?"
)
_CLOCK_AFTER_DATE = ENGLISH.compile(rf"(?:,? at |,? ){_CLOCK}")
_PART_AFTER_DATE = ENGLISH.compile(rf" {words.DAY_PART}")
_BEFORE_A_CLOCK = frozenset(
    ["at", "by", "until", "till", "from", "to", "around", "about", "before", "after", "and"]
)
# What may stand between a clock time and the date after it.
TO_DATE = re.compile(r",?\s(?:on\s|of\s)?")


def _clock_of(match: Match[str], introduced: bool) -> str | None:
    """Give "14:30", or None for a number that nothing marks as a clock time."""
    if match["named"]:
        return "24:00" if match["named"] == "midnight" else "12:00"
    if match["digits"]:
        hour, minute = int(match["digits"][:2]), match["digits"][2:]
    else:
        hour, minute = int(words.count_of(match["hour"]) or 0), match["minute"] or "00"
        marked = match["half"] or match["oclock"] or (introduced and match["part"])
        if not (marked or (":" in match[0] and (introduced or match["zone"]))):
            return None
    if match["half"] or match["part"]:
        late = match["half"] == "p" or match["part"] in ("afternoon", "evening")
        late = late or (match["part"] == "night" and 5 < hour < 12)
        hour = hour % 12 + 12 * late if hour <= 12 else hour
    second = f":{match['second']}" if match["second"] else ""
    return f"{hour:02}:{minute}{second}" if hour <= 24 else None


@ENGLISH.rule(_CLOCK)
def _clock(match: Match[str], story: Story) -> Time | None:
    clock = _clock_of(match, story.word_before(match) in _BEFORE_A_CLOCK)
    if clock is None:
        return None
    on_a_day = story.latest is not None and story.latest.unit == "day"
    return values.at_clock(values.period("day", story.focus if on_a_day else story.anchor), clock)


def with_clock_after(day: Time, end: int, lower: str) -> tuple[int, Time]:
    """Extend "Friday" to "Friday night" or "Friday at 9 p.m."."""
    part = _PART_AFTER_DATE.match(lower, end)
    end = part.end() if part else end
    if (match := _CLOCK_AFTER_DATE.match(lower, end)) and (clock := _clock_of(match, True)):
        end = match.end()
    elif part:
        clock = words.DAY_PARTS[part["part"]]
    else:
        return end, day
    return end, values.at_clock(day, clock)._replace(kind="set" if day.kind == "set" else "time")
