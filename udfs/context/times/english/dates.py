"""Dates that name a point of the calendar: days, months, seasons, quarters, years and holidays."""

import re
from datetime import date
from re import Match

from udfs.context.times import values
from udfs.context.times.english import words
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.english.words import DAY, MONTH, ORDINAL, SEASON, WEEKDAY, WHOLE, YEAR
from udfs.context.times.values import Time, calendar_date, period

WHICH = r"(?:(?P<which>last|next|this(?: past| coming)?|that|the following|the previous) )?"
OF_YEAR = (
    rf"(?:(?:\s?,)? (?:of )?(?P<year>{YEAR})"
    r"| (?:of )?(?P<relative>last|next|this|that|the same|the following|the next) year)?"
)
_ON_WEEKDAY = rf"(?:(?:{WEEKDAY}|(?:mon|tues?|wed|thur?s?|fri|sat|sun)\.?),? )?"
_PREPOSITIONS = frozenset(
    str.split(
        "in on of by since until till from to through during before after between and or for "
        "early late mid around throughout last next this"
    )
)
# What follows a quantity that only looks like a year.
_COUNTED = re.compile(
    r"\s?(?:%|(?:percent|per cent|hours|hrs|gmt|utc|km|kg|mph|rpm|feet|ft|metres|meters|miles|tons"
    r"|tonnes|men|people|troops|soldiers|dollars|euros|pounds|yen|points|shares|units|words|acres"
    r"|million|billion|px|x|mhz|mb|calories|times|pages|students|workers|employees)\b)"
)
_LABELS = frozenset(str.split("no. no room flight suite box route page resolution ext. rule model"))


def year_in(match: Match[str], story: Story, month: int, length: int = 1) -> int | None:
    """The year of something that starts in `month` and lasts `length` months."""
    groups = match.groupdict()
    if groups.get("year"):
        return int(groups["year"])
    word = (groups.get("relative") or groups.get("which") or "").split()
    if not word:
        return story.year_for(month, match)
    near = story.focus if word[0] in ("that", "the") else story.today
    step = {"last": -1, "past": -1, "previous": -1, "next": 1, "coming": 1, "following": 1}.get(
        word[-1], 0
    )
    if near is None:
        return None
    if groups.get("relative") or (step == 0 and month + length <= 13):
        return near.year + step
    return values.year_of(month, near, {-1: -length, 0: 6, 1: 12}[step])


@ENGLISH.rule(
    rf"{_ON_WEEKDAY}{WHICH}{MONTH}(?: (?:the )?{DAY}{WHOLE})?{OF_YEAR}",
    rf"{_ON_WEEKDAY}(?:the )?{DAY} (?:of )?{MONTH}{OF_YEAR}",
    rf"{DAY}-{MONTH}-(?P<year>{YEAR})",
)
def _month_or_day(match: Match[str], story: Story) -> Time | None:
    name, day = match["month"], match["day"]
    capital = story.is_capital(match.start("month"))
    if not (day or match["year"]):
        if name.rstrip(".") in words.MONTHS.keys() - {"may"} or not _is_month(match, story):
            return None
    elif not capital and name in ("may", "march", "mar") and not (day and match["year"]):
        return None
    month = words.MONTHS[name[:3]]
    return calendar_date(year_in(match, story, month), month, int(day) if day else None)


def _is_month(match: Match[str], story: Story) -> bool:
    """Tell a lone month from the verbs "may" and "march", and from Theresa May or June Carter."""
    if match["month"] not in ("march", "april", "may", "june", "august"):
        return True
    if not story.is_capital(match.start("month")):
        return match["month"] in ("april", "june", "august") and (
            story.word_before(match) in _PREPOSITIONS
        )
    before = story.word_before(match)
    if match["which"] or match["relative"] or before in ("in", "since", "until", "during"):
        return True
    next_word = story.text[match.end() : match.end() + 2]
    if next_word[:1] == " " and next_word[1:].isupper():
        return False
    if before in _PREPOSITIONS or before in ("the", "its", "a"):
        return True
    after_name = before.rstrip(".").isalpha() and story.is_capital(match.start() - len(before) - 1)
    return match["month"] != "may" and not after_name


@ENGLISH.rule(
    r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:t(?P<at>\d\d:\d\d)\S{0,15}(?<=[\dz]))?"
)
def _year_first(match: Match[str], story: Story) -> Time:
    day = calendar_date(int(match["year"]), int(match["month"]), int(match["day"]))
    return values.at_clock(day, match["at"]) if match["at"] else day


@ENGLISH.rule(r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|\d\d)(?![-/.]\d)")
def _year_last(match: Match[str], story: Story) -> Time | None:
    month, day, year = int(match[1]), int(match[3]), int(match[4])
    if year < 100 and match[2] == ".":  # A version number.
        return None
    year = year if year > 99 else values.full_year(year, story.today)
    if month > 12 or match[2] == "." or (day <= 12 and story.reads_day_first(month, day, year)):
        month, day = day, month
    return calendar_date(year, month, day)


@ENGLISH.rule(rf"(?:the year |fiscal (?:year )?|fy\s?)?(?P<year>{YEAR})")
def _lone_year(match: Match[str], story: Story) -> Time | None:
    year, before = int(match["year"]), story.word_before(match)
    if story.text[max(0, match.start() - 1) : match.start()] in tuple("$£€¥#+"):
        return None
    if before in _LABELS or re.search(r"(?<!\d)\d{3}\)?[-\s]$", story.before(match, 6)):
        return None
    dated = before in ("in", "since", "until", "during")
    if not dated and (
        _COUNTED.match(story.after(match)) or (year < 1500 and before not in _PREPOSITIONS)
    ):
        return None
    return calendar_date(year)


@ENGLISH.rule(r"(?<=\s')(\d\d)(?!')")
def _short_year(match: Match[str], story: Story) -> Time:
    return calendar_date(values.full_year(int(match[1]), story.anchor))


@ENGLISH.rule(r"(\d{1,4})\s?(?:(bce?|b\.c\.(?:e\.)?)|ad|ce|a\.d\.)", r"(?:ad|a\.d\.) (\d{1,4})()")
def _year_of_era(match: Match[str], story: Story) -> Time | None:
    if story.text[match.start() : match.end()].islower():
        return None
    return Time("date", f"BC{int(match[1]):04}") if match[2] else calendar_date(int(match[1]))


@ENGLISH.rule(
    rf"(?:the )?(?:((?:1\d|20)\d0|(?:'|(?<='))\d0)'?s|({words.any_of(words.DECADES)}))",
    r"the (\d0)'?s()",
)
def _decade(match: Match[str], story: Story) -> Time | None:
    if match[2] and story.word_before(match) in ("his", "her", "their", "my", "your", "our"):
        return None
    year = words.DECADES[match[2]] if match[2] else int(match[1].lstrip("'"))
    unit = "century" if year % 100 == 0 and 100 < year < 2000 else "decade"
    return period(unit, date(year if year > 99 else 1900 + year, 1, 1))


@ENGLISH.rule(rf"(?:the )?({ORDINAL})[-\s]century( bce?)?")
def _century(match: Match[str], story: Story) -> Time:
    hundreds = words.ordinal_of(match[1]) - 1
    if match[2]:
        return Time("date", f"BC{hundreds:02}")
    return period("century", date(hundreds * 100 + 1, 1, 1))


@ENGLISH.rule(rf"{WHICH}(?P<the>the )?{SEASON}{OF_YEAR}")
def _season(match: Match[str], story: Story) -> Time | None:
    if not (match["which"] or match["year"] or match["relative"]):
        before, after = story.word_before(match), story.after(match)
        if match["season"] in ("fall", "spring") and (
            before not in _PREPOSITIONS - {"to", "and", "or", "after", "before"}
            or after.startswith((" of", " in ", " from"))
        ):
            return None
        if story.is_capital(match.start("season")) and story.is_capital(match.end() + 1):
            return None
    code = words.SEASONS[match["season"]]
    return values.season(year_in(match, story, values.SEASON_STARTS[code], 3), code)


@ENGLISH.rule(
    r"(?:(?:the|its) )?(?:fiscal[-\s])?(?P<nth>first|second|third|fourth|1st|2nd|3rd|4th|final|last"
    rf"|latter)[-\s](?:fiscal )?(?P<unit>quarter|half)(?P<own> of the year)?{OF_YEAR}",
    rf"(?P<unit>q)(?P<nth>[1-4])(?P<own>){OF_YEAR}",
)
def _part_of_year(match: Match[str], story: Story) -> Time | None:
    unit = "half" if match["unit"] == "half" else "quarter"
    length, nth = values.MONTHS_IN[unit], match["nth"]
    if not (match["year"] or match["relative"] or match["own"]) and (
        unit == "half" or nth == "last"  # A game has halves, and "last quarter" is relative.
    ):
        return None
    if nth in ("final", "last", "latter"):
        number = 12 // length
    else:
        number = int(nth) if nth.isdigit() else words.ordinal_of(nth)
    month = (number - 1) * length + 1
    if match["year"] or match["relative"] or story.is_history:
        year = year_in(match, story, month, length)
    else:
        year = values.year_of(month, story.today, 6 if story.tense(match) == "future" else 2)
    return values.part_of_year(year, unit, number)
