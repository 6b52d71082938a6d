"""A year, month or day as people type it."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from udfs.index.periods import Days, Period

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})?")
_ORDINAL = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)\b(?: of\b)?")
_SEPARATORS = re.compile(r"[-/.,\s年月日号號]+|(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])")
_CHINESE_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_CHINESE_TEN = re.compile("([1-3])?十([1-9])?")
_UNTIL = re.compile(r"\.\.+|\sto\s|\s-\s|[至到~～–—]+|(?<=^[0-9]{4})-(?=[0-9]{4}$)")


class Span(NamedTuple):
    """From the start of one period to the end of another. Either end may be open."""

    since: Period | None
    until: Period | None

    @property
    def days(self) -> Days:
        first = self.since.first if self.since else date.min
        return Days(first, self.until.last if self.until else date.max)


class AmbiguousDate(ValueError):
    def __init__(self, meanings: list[Period]) -> None:
        super().__init__(meanings)
        self.meanings = meanings


def typed_period(text: str) -> Period:
    """2012-01-05, 2012/1/5, 2012年1月, Jan 2012, 5 January 2012, 25/1/2012, but not 1/5/2012."""
    meanings = []
    for parts in dict.fromkeys(_orders(_parts(text))):
        with suppress(ValueError):
            meanings.append(Period.parse("-".join(parts)))
    meanings = list(dict.fromkeys(meanings))
    if not meanings:
        raise ValueError(f"{text!r} is not a year, month or day")
    if meanings[1:]:
        raise AmbiguousDate(meanings)
    return meanings[0]


def typed_span(text: str) -> Span:
    """One period, or a range: 2008..2010-06, 2008-2010, May 2008 to 2010, 2008.. or ..2010."""
    ends = [typed_period(end) if end.strip() else None for end in _UNTIL.split(text, 1)]
    span = Span(ends[0], ends[-1])
    if not any(span) or span.days.last < span.days.first:
        raise ValueError(text)
    return span


def _parts(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text).strip().lower().translate(_CHINESE_DIGITS)
    text = _CHINESE_TEN.sub(lambda ten: (ten[1] or "1") + (ten[2] or "0"), text)
    compact = _COMPACT.fullmatch(text)
    return tuple(
        filter(None, compact.groups() if compact else _SEPARATORS.split(_ORDINAL.sub("", text)))
    )


def _orders(parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Each way to read the parts as a year, a month and a day."""
    for at, part in enumerate(parts):
        for number, month in enumerate(_MONTHS, 1):
            if len(part) >= 3 and month.startswith(part):
                others = sorted(parts[:at] + parts[at + 1 :], key=len, reverse=True)
                return [(*others[:1], str(number), *others[1:])]
    if parts and len(parts[0]) < 4:
        return [parts[::-1], (parts[-1], *parts[:-1])]
    return [parts]
