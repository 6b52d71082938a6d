"""What resolves an incomplete time: the publish date, and the times that the text named before."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from udfs.context.times.english.words import WEEKDAY
from udfs.context.times.rules import Grammar
from udfs.context.times.values import Time, year_of

_YEAR = re.compile(r"(1\d{3}|20\d\d)\b")
_NEWS_WORDS = re.compile(rf" (?:{WEEKDAY}|yesterday|tomorrow|(?:last|this) (?:week|month|year))\b")
_SENTENCE_END = re.compile(r"[a-z0-9]{4}[.!?]\W|\n\n")
_TENSE = re.compile(
    r"\b(?:(?P<future>will|shall|won't|'ll|(?:is|are) to|scheduled|expect(?:s|ed)?|due|plans?"
    r"|planned|slated|set (?:for|to)|upcoming|begins|starts|opens|expires?|payable|would|matur\w+)"
    r"|(?P<past>was|were|had|did|since|said|told|began|took|came|went|fell|rose|won|left|met"
    r"|[a-z]{3,}ed))\b"
)
# These words announce a plan, which counts from the publish date even in a history.
_PLAN = re.compile(r"\b(?:will|(?:is|are) (?:due|scheduled|expected|to))\b[^.]*$")
# A clause's verb is seldom further than this many characters from its time.
_CLAUSE = 110
# A history is a text whose dates follow its own years. It has at least this many old years for
# each word like "yesterday".
_OLD_YEARS_PER_NEWS_WORD = 4
# A history may run up to the present, so a recent year says little.
_RECENT_YEAR_WEIGHT = 1 / 16
# A history moves forward, so a month with no year is more often ahead than behind.
_HISTORY_MONTHS_AHEAD = 7
# A lone year this far from a history's latest date is an aside, such as "the treaty of 1839".
_ASIDE_YEARS = 3
# A quoted "last year" or "tomorrow" must not move a history to the present.
_MAX_YEARS_UNSAID = 15
_IN_NUMBERS = re.compile(r"(?<![\d/-])(\d\d?)([-/])(\d\d?)\2(?:(?:19|20)\d\d|\d\d)(?![-/]?\d)")
# News is mostly about the days around its publish date.
_NEAR_DAYS = 14
_MONTHS_AHEAD = {"past": 1, "future": 10, "": 4}


@dataclass
class Story:
    text: str
    lower: str
    today: date | None
    clock: datetime | None
    # The last time that the text named, and the last that had a month.
    latest: Time | None = None
    latest_month: Time | None = None
    # Where `latest` ends, if it spelled out its year.
    year_named_at: int | None = None
    # The first day of the latest quarter that the text reports on.
    quarter: date | None = None

    def note(self, start: int, end: int, time: Time) -> None:
        if time.earliest and time.unit not in ("decade", "century", ""):
            has_year = _YEAR.search(self.lower, start, end) is not None
            previous = (self.latest.earliest if self.latest else None) or time.earliest
            leap = abs(time.earliest.year - previous.year)
            if leap > _MAX_YEARS_UNSAID and not has_year and self.is_history:
                return
            # "The worst since 2015" looks back only to compare; the sentence stays in the present.
            compares = self.lower.endswith("since ", 0, start)
            self.year_named_at = end if has_year and not compares else None
            self.latest = time
            if (
                time.unit == "quarter"
                and self.today
                and 0 <= (self.today - time.earliest).days < 270
            ):
                self.quarter = time.earliest
            if time.unit != "year":
                self.latest_month = time

    def reads_day_first(self, first: int, second: int, year: int) -> bool:
        """For 5/6/2020. The text's other dates decide, or else nearness to the publish date."""
        if len(self._day_first) == 1:
            return True in self._day_first
        if not (self.today and first and second):
            return False
        day_first, month_first = (
            abs((date(year, month, day) - self.today).days)
            for month, day in ((second, first), (first, second))
        )
        return day_first <= min(_NEAR_DAYS, month_first)

    @cached_property
    def _day_first(self) -> set[bool]:
        """Whether the day comes first, in each of the text's unambiguous numeric dates."""
        pairs = ((int(match[1]), int(match[3])) for match in _IN_NUMBERS.finditer(self.text))
        return {a > b for a, b in pairs if 1 <= min(a, b) <= 12 < max(a, b) <= 31}

    @cached_property
    def is_history(self) -> bool:
        """Whether dates with no year follow the story's own years, and not the publish date."""
        years = [int(year) for year in _YEAR.findall(self.lower)]
        old = sum(self.today is None or year < self.today.year - 1 for year in years)
        if old < _OLD_YEARS_PER_NEWS_WORD:
            return False
        news = len(_NEWS_WORDS.findall(self.lower)) + (len(years) - old) * _RECENT_YEAR_WEIGHT
        return old >= _OLD_YEARS_PER_NEWS_WORD * news

    @property
    def focus(self) -> date | None:
        """The day that "that year" and "two days later" count from."""
        if self.latest is None or self.latest.earliest is None:
            return self.today
        dated = self.latest_month.earliest if self.latest_month else None
        if dated and self.is_history:
            years = self.latest.earliest.year - dated.year
            if years == 0 or not -1 <= years < _ASIDE_YEARS:
                return dated
        return self.latest.earliest

    @property
    def anchor(self) -> date | None:
        """The day that an incomplete date is near."""
        return self.focus if self.is_history else self.today

    def year_for(self, month: int, match: re.Match[str]) -> int | None:
        tense = self.tense(match)
        follows_story = self.is_history or (tense != "future" and self._looks_back(match))
        if not (follows_story and self.latest) or _PLAN.search(self.before(match, 40)):
            return year_of(month, self.today, _MONTHS_AHEAD[tense])
        focus = self.focus
        if focus and self.latest.unit == "year" and focus is self.latest.earliest:
            return focus.year
        return year_of(month, focus, _HISTORY_MONTHS_AHEAD)

    def _looks_back(self, match: re.Match[str]) -> bool:
        """Whether the sentence has just named an earlier year: "In 2008 it struck on 12 May"."""
        if self.year_named_at is None or match.start() - self.year_named_at > _CLAUSE:
            return False
        year = self.latest.earliest.year if self.latest and self.latest.earliest else 0
        is_old = self.today is None or year < self.today.year - 1
        return is_old and not _SENTENCE_END.search(
            self.lower, self.year_named_at - 4, match.start()
        )

    def tense(self, match: re.Match[str]) -> str:
        """Say "past", "future" or nothing, from the verbs before the match, or else after it."""
        before = _SENTENCE_END.split(self.before(match, _CLAUSE))[-1]
        cues = [cue.lastgroup or "" for cue in _TENSE.finditer(before)]
        if cues:
            # In "will be opened", the participle is not the tense.
            passive = cues[-2:] == ["future", "past"] and " be " in before
            return "future" if passive else cues[-1]
        cue = _TENSE.search(_SENTENCE_END.split(self.after(match, _CLAUSE))[0])
        return cue.lastgroup or "" if cue else ""

    def before(self, match: re.Match[str], length: int = 24) -> str:
        return self.lower[max(0, match.start() - length) : match.start()]

    def after(self, match: re.Match[str], length: int = 24) -> str:
        return self.lower[match.end() : match.end() + length]

    def word_before(self, match: re.Match[str]) -> str:
        words = self.before(match).replace("-", " ").split()
        return words[-1] if words else ""

    def is_capital(self, position: int) -> bool:
        return self.text[position : position + 1].isupper()


ENGLISH: Grammar[Story] = Grammar(space=r"\s{1,3}", ending=r"(?![a-z0-9])")
