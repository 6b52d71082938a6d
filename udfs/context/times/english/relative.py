"""Times counted from the publish date ("last Tuesday") or from the story ("the next day")."""

import re
from re import Match

from udfs.context.times import values
from udfs.context.times.english import words
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.english.words import DAY_PART, WEEKDAY
from udfs.context.times.values import Time, at_clock, period

_CALENDAR_UNIT = "(?P<unit>day|weekend|week|month|quarter|year|decade|century)"
_STEPS = {
    "last": -1,
    "past": -1,
    "previous": -1,
    "prior": -1,
    "preceding": -1,
    "next": 1,
    "coming": 1,
    "following": 1,
}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
# In a plan, a weekday is the next one; otherwise it is the last one, today included.
_DAYS_AHEAD = {"future": 6, "past": 0, "": 0}
_OF_SOMETHING = re.compile(r"\sof\b")


@ENGLISH.rule(
    rf"(?:(?P<which>last|next|this(?: past| coming)?|the (?:previous|following|next)) )?"
    rf"(?P<weekday>{WEEKDAY})(?: (?:of )?(?P<week>last|this|next) week)?"
)
def _weekday(match: Match[str], story: Story) -> Time:
    weekday = words.WEEKDAYS[match["weekday"][:3]]
    if match["week"]:
        return values.weekday_in_week(story.today, weekday, _STEPS.get(match["week"], 0))
    which = (match["which"] or "this").split()
    step = _STEPS.get(which[-1], 0)
    ahead = {-1: -1, 1: 7}[step] if step else _DAYS_AHEAD[story.tense(match)]
    return values.nearest_weekday(
        story.focus if which[0] == "the" else story.anchor, weekday, ahead
    )


@ENGLISH.rule(r"(?:the day (before|after) )?(yesterday|today|tomorrow)")
def _near_day(match: Match[str], story: Story) -> Time | None:
    if story.word_before(match) == "usa":
        return None
    if match[2] == "today" and story.is_history:
        return Time("date", "PRESENT_REF")
    further = {"before": -1, "after": 1}.get(match[1], 0)
    return period("day", story.today, _DAYS[match[2]] + further)


@ENGLISH.rule(
    rf"(?P<which>this|last|that|(?:the )?(?:next|following|previous|same)|the) {DAY_PART}",
    "(?P<which>to|over)(?P<part>night)",
)
def _part_of_day(match: Match[str], story: Story) -> Time:
    which = match["which"].split()[-1]
    near = story.today if which in ("this", "last", "to") else story.focus
    near = story.anchor if which in ("the", "over") else near
    return at_clock(period("day", near, _STEPS.get(which, 0)), words.DAY_PARTS[match["part"]])


@ENGLISH.rule(
    r"(?P<the>the )?(?P<which>this(?: past| coming)?|that(?: same)?|last|next|previous|prior"
    rf"|preceding|following|coming|same|current|latest) (?:fiscal |calendar )?{_CALENDAR_UNIT}"
)
def _neighbouring_unit(match: Match[str], story: Story) -> Time | None:
    which, unit = match["which"].split()[-1], match["unit"]
    is_length = which == "last" or unit == "decade" or _OF_SOMETHING.match(story.after(match))
    if match["the"] and which in ("last", "next") and unit != "day" and is_length:
        return values.duration([(1, unit)])
    if which == "last" and unit == "day":
        return period("day", None)
    step = -1 if which == "latest" and unit == "quarter" else _STEPS.get(which, 0)
    if which in ("that", "same", "following") or (unit == "day" and which != "this"):
        near = story.focus
    elif match["the"] or which in ("previous", "prior", "preceding"):
        near = story.anchor
    else:
        near = story.today
    return period(unit, near, step)


@ENGLISH.rule(rf"the (?:fiscal |full )?{_CALENDAR_UNIT}(?: (?P<side>before|after))?")
def _the_unit(match: Match[str], story: Story) -> Time | None:
    unit = match["unit"]
    if story.after(match).startswith("-"):
        return None
    if match["side"]:
        return period(unit, story.focus, 1 if match["side"] == "after" else -1)
    if (
        unit == "day" and not story.is_history and story.word_before(match) != "in"
    ):  # It may mean any day, not only the publish date.
        return period(unit, None)
    # Reports speak of the quarter and the weekend that have ended.
    ended = unit in ("quarter", "weekend") and story.tense(match) != "future"
    on_weekend = unit == "weekend" and story.today is not None and story.today.weekday() >= 5
    return period(unit, story.anchor, -1 if ended and not on_weekend else 0)


@ENGLISH.rule(r"(?:the )?(year|month|week)(?:'s |-| )end")
def _end_of_unit(match: Match[str], story: Story) -> Time:
    return period(match[1], story.anchor)


@ENGLISH.rule(r"(?:the )?year-(?:ago|earlier)(?: (quarter|period|month))?")
def _year_earlier(match: Match[str], story: Story) -> Time:
    if story.quarter and match[1] != "month":
        return period("quarter", story.quarter, -4)
    if match[1] in ("quarter", "period"):
        return period("quarter", story.today, -5)
    return period("month", story.today, -13) if match[1] else period("year", story.today, -1)


@ENGLISH.rule(r"(?:right )?now|currently|current|nowadays|these days|at present|the moment")
def _present(match: Match[str], story: Story) -> Time | None:
    if story.after(match).startswith((" that", " account")):
        return None
    return Time("date", "PRESENT_REF")


@ENGLISH.rule(r"recently|formerly|the (?:recent )?past", r"(?<=at\s)the time|that time")
def _past(match: Match[str], story: Story) -> Time:
    return Time("date", "PAST_REF")


@ENGLISH.rule(r"the (?:near |foreseeable |immediate )?future")
def _future(match: Match[str], story: Story) -> Time:
    return Time("date", "FUTURE_REF")
