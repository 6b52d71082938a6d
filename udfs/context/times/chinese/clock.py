"""Clock times and parts of the day, alone or after a date."""

import re
from re import Match

from udfs.context.times import values
from udfs.context.times.chinese import words
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.chinese.words import SMALL, whole
from udfs.context.times.values import Time

_CLOCK = (
    rf"(?P<part>{'|'.join(sorted(words.DAY_PARTS, key=len, reverse=True))})? "
    r"(?:(?:(?P<digits>[0-2]?\d:[0-5]\d(?::[0-5]\d)?)(?!\d)"
    rf"|(?P<hour>{SMALL}) (?P<mark>点钟?|时)(?:(?P<fraction>半|[一三]刻|整)"
    rf"|(?P<minute>{SMALL})(?:分(?:(?P<second>{SMALL})秒)?|(?<=[十\d])|(?<=十.)))?)"
    r"(?: (?P<half>[apAP])\.?[mM]\b\.?)?)?"
)
_AFTER_DATE = CHINESE.compile(rf"(?:\([周星][期一二三四五六日天]{{1,2}}\))?的? {_CLOCK}")
_MINUTES = {"半": 30, "一刻": 15, "三刻": 45, "整": 0}
# 一点 is also "a little", 三点建议 "three suggestions" and 一时 "for a while".
_AFTER_A_CLOCK = re.compile("[之以]?[前后]|左右|[到至起许多]|开始|$")


def _clock_of(match: Match[str], earlier_hour: int = 0) -> str | None:
    part = words.DAY_PARTS.get(match["part"] or "")
    if match["digits"]:
        hour_digits, _, rest = match["digits"].partition(":")
        hour, rest = int(hour_digits), f":{rest}"
    elif match["hour"]:
        hour = whole(match["hour"])
        minute = whole(match["minute"]) if match["minute"] else _MINUTES.get(match["fraction"], 0)
        if minute > 59:
            return None
        rest = f":{minute:02}" + (f":{whole(match['second']):02}" if match["second"] else "")
    else:
        return part
    half = (match["half"] or "").lower()
    if half == "a" or match["part"] == "凌晨":
        hour %= 12
    elif part in ("EV", "NI"):
        hour += 12 if 5 <= hour <= 12 else 0
    elif half == "p" or part == "AF" or (part == "MI" and hour < 3):
        hour += 12 if hour < 12 else 0
    elif not part and hour < earlier_hour <= hour + 12:
        hour += 12
    return f"{hour:02}{rest}" if hour <= 24 else None


@CHINESE.rule(rf"(?!\x20){_CLOCK}(?<!\x20)")
def _clock(match: Match[str], story: Story) -> Time | None:
    is_decimal = (
        match["minute"] and len(match["minute"]) == 1 and not match[0].endswith(("分", "十", "秒"))
    )
    if len(match[0]) < 2 or is_decimal or story.text.endswith("分之", 0, match.start()):
        return None
    if match["hour"] and not (match["part"] or match["fraction"] or story.ends_range):
        spelled = not match["hour"].isdigit() and not match[0].endswith(("分", "钟", "秒"))
        followed = _AFTER_A_CLOCK.match(story.text, match.end())
        if spelled and (match["hour"] == "一" or not followed):
            return None
    earlier = (
        re.search(r"T(\d\d)", story.latest.value) if story.ends_range and story.latest else None
    )
    clock = _clock_of(match, int(earlier[1]) if earlier else 0)
    on_a_day = story.latest is not None and story.latest.unit == "day"
    day = values.period("day", story.focus if on_a_day else story.today)
    return values.at_clock(day, clock) if clock else None


def with_clock_after(day: Time, end: int, text: str) -> tuple[int, Time]:
    """Extend 明天 to 明天下午 or 明天下午五点."""
    match = _AFTER_DATE.match(text, end)
    if not (match and (clock := _clock_of(match))):
        return end, day
    end += len(match[0].rstrip())
    if day.kind == "set":
        day = values.period("day", None) if day.value == "P1D" else day
        return end, values.at_clock(day, clock)._replace(kind="set")
    return end, values.at_clock(day, clock)
