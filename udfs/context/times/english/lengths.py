"""Durations, offsets ("two years ago") and times that repeat."""

import re
from re import Match

from udfs.context.times import values
from udfs.context.times.english import words
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.english.words import NUMBER, UNIT, VAGUE, WEEKDAY
from udfs.context.times.values import Time, duration

_AGE = re.compile(r"[-\s]olds?\b|\sof age")
_YEAR_EARLIER = re.compile("-(?:ago|earlier)")
_ADVERBS = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "day",
    "weekly": "week",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
}


@ENGLISH.rule(
    r"(?:(?:the )?(?P<which>past|last|next|first|coming|previous|following|latest|final|recent) )?"
    rf"(?:(?P<halved>half )?(?P<count>{VAGUE}|{NUMBER})(?P<half>[-\s]and[-\s](?:a[-\s])?half)?"
    rf"(?:(?:-| to | or ){NUMBER}(?=\s))?(?:-| )"
    r"(?:(?:more|full|straight|consecutive|additional|business|trading|working) )?)?"
    rf"(?P<unit>{UNIT})(?P<and_half> and a half)?(?:-long)?"
    r"(?: (?:or so )?(?P<side>ago|earlier|later|from now))?"
)
def _length(match: Match[str], story: Story) -> Time | None:
    word, unit, side = match["unit"], words.UNITS[match["unit"]], match["side"]
    plural = word.endswith("s") or word == "millennia"
    count = words.count_of(match["count"])
    if not (match["count"] or plural):
        if match["which"] not in ("past", "first", "final") and not match[0].endswith("-long"):
            return None
        count = 1
    if (
        _YEAR_EARLIER.match(story.after(match))
        or _AGE.match(story.after(match))
        or not _is_length(match, story, plural)
    ):
        return None
    if count is not None:
        count = count / 2 if match["halved"] else count
        count += 0.5 if match["half"] or match["and_half"] else 0
    if not side:
        return duration([(count, unit)])
    sign = -1 if side in ("ago", "earlier") else 1
    if count is None or (unit in ("year", "millennium") and count >= 2000):
        return Time("date", "PAST_REF" if sign < 0 else "FUTURE_REF")
    if side == "later":
        return values.away(unit, count, story.focus, None)
    # Accounts compare a quarter with the same one "a year earlier".
    if (sign * count, unit) == (-1, "year") and story.quarter:
        return values.period("quarter", story.quarter, -4)
    if side == "earlier":
        return values.away(unit, -count, story.anchor, None)
    return values.away(unit, sign * count, story.today, story.clock)


def _is_length(match: Match[str], story: Story, plural: bool) -> bool:
    """Rule out "a second term", "a quarter of the vote" and "living quarters"."""
    if (
        match[0] == match["unit"]
        and story.is_capital(match.start())
        and story.word_before(match).isalpha()
    ):
        return False  # A name, such as Weeks.
    if match["unit"] in ("second", "quarter"):
        return bool(match["side"]) or ("-" in match[0] and match["unit"] == "second")
    if match["unit"] == "quarters":
        return bool(match["which"]) or (bool(match["count"]) and "three" not in match[0])
    return match["count"] not in ("a", "an") or not plural


@ENGLISH.rule(
    rf"(?:every|each|per) (?:(?P<count>other|{NUMBER}|few) )?(?P<unit>{UNIT})",
)
def _every_unit(match: Match[str], story: Story) -> Time:
    count = 2 if match["count"] == "other" else words.count_of(match["count"] or "one")
    return duration([(count, words.UNITS[match["unit"]])], "set")


@ENGLISH.rule(words.any_of(_ADVERBS))
def _adverb(match: Match[str], story: Story) -> Time | None:
    before = story.word_before(match)
    in_title = story.is_capital(match.end() + 1) or (
        before.isalpha() and story.is_capital(match.start() - len(before) - 1)
    )
    if story.is_capital(match.start()) and in_title:  # The Daily Mail.
        return None
    return duration([(1, _ADVERBS[match[0]])], "set")


@ENGLISH.rule(
    rf"(?:every|each) ({WEEKDAY}|morning|afternoon|evening|spring|summer|autumn|fall|winter"
    rf"|{words.FULL_MONTH})",
    rf"({WEEKDAY})s",
)
def _every_named(match: Match[str], story: Story) -> Time:
    name = match[1]
    if name in words.DAY_PARTS:
        time = values.at_clock(values.period("day", None), words.DAY_PARTS[name])
    elif name in words.SEASONS:
        time = values.season(None, words.SEASONS[name])
    elif name.endswith("day"):
        time = values.weekday_in_week(None, words.WEEKDAYS[name[:3]])
    else:
        time = values.calendar_date(None, words.MONTHS[name[:3]])
    return time._replace(kind="set")
