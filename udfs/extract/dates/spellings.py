"""Find the dates in a piece of text.

Every absolute date holds a number, so the search jumps from number to number and tries the few
spellings that can begin there.
"""

import re
from datetime import date, datetime
from functools import lru_cache

from msgspec.structs import astuple, replace

from udfs.compiled.pages import may_have_date
from udfs.extract.dates.calendars import in_other_calendars
from udfs.extract.dates.clocks import clock_beside
from udfs.extract.dates.found import FoundDate, Spelling, exists, in_utc
from udfs.extract.dates.locales import Locale, locale_of
from udfs.extract.dates.relative import RELATIVE_HINT, relative_dates
from udfs.months import MONTHS, is_surely_a_month

__all__ = ["FoundDate", "find_dates"]

_YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko", "hu")
# Two-digit years from here up are in the 1900s; the web has no older pages.
_CENTURY_PIVOT = 90

# In characters: more than a byline or a label has.
_LONGEST_CACHED = 300

# Of one, two or four digits. It opens with a digit, so that the search can skip to one.
_NUMBER = re.compile(r"\d(?<!\d\d)(?:\d\d\d|\d|)(?!\d)")
_DIGIT = re.compile(r"\d")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
_NAME = r"([^\W\d_]{2,12})"
_ORDINAL = r"(?:st|nd|rd|th|er|ST|ND|RD|TH|[.º°])?"
_YEAR = r"((?:1[89]|2[01])\d\d)(?!\d|:\d\d\b(?!:))"
# A further number would make it a version, an address or a telephone number.
_ENDS = r"(?!\d|\.\d{1,3}\b(?![:.]\d))"

_YEAR_MONTH_DAY = re.compile(rf"(\d{{4}}) ?([-/.–]) ?(\d\d?) ?\2 ?(\d\d?)(?:{_ENDS}|(?=\d\d:\d\d))")
_HAN = re.compile(
    r"(?:(\d{4}|\d\d) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?)(?: ?[日号號일]|(?![\d:])))?"
)
_YEAR_NAME_DAY = re.compile(rf"(\d{{4}})[-/.,]? ?{_NAME}\.?[-/ ](\d\d?)(?![\d:])")
_YEAR_MONTH = re.compile(r"(\d{4})[-/](\d\d)(?![\d/-])")
_THREE_NUMBERS = re.compile(
    rf"(\d\d?) ?([-/.|·]) ?(\d\d?) ?\2 ?"
    rf"(?:{_YEAR}|(\d\d)(?:{_ENDS}(?![-/:]\d)|(?=\d\d:\d\d)))"
)
_DAY_NAME = re.compile(
    rf"(\d\d?){_ORDINAL}(?: de | of | d['’]|,? {{0,2}}|[-/]){_NAME}(?![^\W\d_])"
    rf"(?:\.?(?:,? {{0,2}}|[-/]| del? | , ){_YEAR}"
    r"|(?:-|\.? ['’]|\.? (?=\d\d(?:,| \d\d?:|$)))(\d\d)\b)?"
)
_NAME_BEFORE = re.compile(rf"(?<![^\W\d_]){_NAME}(?:\.?,? {{0,2}}|[-/]| del? | the )\Z")
_DAY_AFTER_NAME = re.compile(
    rf"(\d\d?){_ORDINAL}(?:(?: ?, ?| {{1,2}}|[-/]){_YEAR}|,? ['’](\d\d)\b|(?![\w:%]|[.,]\d))"
)
# As C's ctime and Java print it: "Tue Mar 3 10:00:00 UTC 2020".
_YEAR_AFTER_CLOCK = re.compile(rf" \d\d:\d\d:\d\d(?: [A-Z]{{3,4}}| [-+]\d{{4}})? {_YEAR}")
_MONTH_DAY = re.compile(r"(\d\d)([-/])(\d\d)(?![\w%]|[-/.:]\d)")
_DAY_MONTH = re.compile(r"(\d\d?)\.(\d\d?)\.(?!\d)")
_LONGEST_NAME = len("października de ") + 1
_SPACES = str.maketrans(dict.fromkeys("\t\n\r\xa0\u2002\u2003\u2009\u202f\u3000", " "))


def find_dates(
    text: str, *, fetched_at: datetime | None = None, language: str | None = None
) -> list[FoundDate]:
    """The dates in `text`, in order and without overlaps.

    `language` is a tag such as "de" or "en-GB". It says how to read 01/02/2024, which is marked
    ambiguous all the same. Relative dates are found only when `fetched_at` is given.
    """
    is_absolute = may_have_date(text)
    if not (is_absolute or fetched_at):
        return []
    language, month_first = _read_tag(language)
    if not text.isprintable():
        text = text.translate(_SPACES)
    found: list[FoundDate] = []
    if is_absolute:
        read = _cached_dates if len(text) <= _LONGEST_CACHED else _absolute_dates
        found += read(text, language, month_first)
    if not fetched_at:
        return found
    others: list[FoundDate] = []
    if RELATIVE_HINT.is_in(f"{text.lower()} ") and (now := in_utc(fetched_at)):
        others += relative_dates(text, now, language)
    if not (found or others) and (locale := _locale(language)) and (now := in_utc(fetched_at)):
        others += locale.relative_dates(text, now)
    return _merged(found, others)


def _merged(dates: list[FoundDate], others: list[FoundDate]) -> list[FoundDate]:
    """Of two that overlap, the one that starts first is kept, or else the one in `others`."""
    if not others:
        return dates
    merged: list[FoundDate] = []
    for each in sorted(others + dates, key=lambda each: each.start):
        if not merged or each.start >= merged[-1].end:
            merged.append(each)
    return merged


def _locale(language: str | None) -> Locale | None:
    """Our own patterns cover English and Chinese, so their pages never load dateparser."""
    return None if language in (None, "en", "zh") else locale_of(language)


@lru_cache(maxsize=256)
def _read_tag(tag: str | None) -> tuple[str | None, bool]:
    """Its language, and whether 01/02/2024 has the month first."""
    tag = (tag or "").lower().replace("_", "-")
    language = tag.partition("-")[0] or None
    month_first = tag in ("", "en", "en-us", "en-ca", "en-ph") or language in _YEAR_FIRST_LANGUAGES
    return language, month_first


def _absolute_dates(text: str, language: str | None, month_first: bool) -> tuple[FoundDate, ...]:
    if not text.isascii():
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    dates = _in_our_spellings(text, language, month_first)
    others = list(in_other_calendars(text, language))
    is_missed = not others and not any(each.year and each.day for each in dates)
    if is_missed and (language == "th" or _HAS_YEAR.search(text)) and (locale := _locale(language)):
        others += locale.whole_dates(text)
    real = (each for each in others if exists(each.year, each.month, each.day))
    if better := [_with_clock(text, each, 0, language) for each in real]:
        dates = _merged(dates, better)
    return tuple(dates)


def _in_our_spellings(text: str, language: str | None, month_first: bool) -> list[FoundDate]:
    dates, done = [], 0
    for number in _NUMBER.finditer(text):
        at, end = number.span()
        if at < done:
            continue
        if end - at == 4:
            spelling = _from_year(text, at, done, language)
        else:
            spelling = _from_small_number(text, at, done, language, month_first)
        if spelling is None or not exists(spelling.year, spelling.month, spelling.day):
            continue
        found = _with_clock(text, spelling, done, language)
        done = found.end
        dates.append(found)
    return dates


# A line is read for the page's byline, for its date and for its links, and sidebars recur.
_cached_dates = lru_cache(maxsize=8192)(_absolute_dates)


def _with_clock(text: str, spelling: Spelling, done: int, language: str | None) -> FoundDate:
    start, end, year, month, day, ambiguous = astuple(spelling)
    if day is None:
        return FoundDate(start, end, year, month, None, "month")
    if ":" not in text and not _DIGIT.search(text, end):  # so no clock, before or after
        return FoundDate(start, end, year, month, day, ambiguous=ambiguous)
    clock_from = end
    late = None if year else _YEAR_AFTER_CLOCK.match(text, end)
    if late and exists(int(late[1]), month, day):
        year, end = int(late[1]), late.end()
    whole = date(year, month, day) if year else None
    clock = clock_beside(text, start, clock_from, whole, language, floor=done)
    if clock is None:
        return FoundDate(start, end, year, month, day, ambiguous=ambiguous)
    span = (clock.start, max(end, clock.end))
    return FoundDate(*span, year, month, day, clock.precision, clock.time, clock.offset, ambiguous)


def _from_year(text: str, at: int, done: int, language: str | None) -> Spelling | None:
    if match := _YEAR_MONTH_DAY.match(text, at):
        return Spelling(at, match.end(), int(match[1]), int(match[3]), int(match[4]))
    if match := _HAN.match(text, at):
        return _from_han(match)
    if (match := _YEAR_NAME_DAY.match(text, at)) and (month := MONTHS.get(match[2].lower())):
        # In "Archive 2020 Mar 3, 2020" the date starts at the month.
        whole = _DAY_AFTER_NAME.match(text, match.start(3))
        if not (whole and whole[2]):
            return Spelling(at, match.end(), int(match[1]), month, int(match[3]))
    if match := _YEAR_MONTH.match(text, at):
        return Spelling(at, match.end(), int(match[1]), int(match[2]), None)
    if (name := _month_before(text, at, done)) and is_surely_a_month(name[1], language):
        return Spelling(name.start(), at + 4, int(text[at : at + 4]), _month(name[1]), None)
    return None


def _from_small_number(
    text: str, at: int, done: int, language: str | None, month_first: bool
) -> Spelling | None:
    continues_a_number = text[at - 1] in ".:/-" and at > max(1, done) and text[at - 2].isdigit()
    if continues_a_number:
        return None
    if match := _THREE_NUMBERS.match(text, at):
        return _from_three_numbers(match, language, month_first)
    if not text.isascii() and (match := _HAN.match(text, at)) and (match[1] or match[3]):
        return _from_han(match)
    day_first = None
    if (match := _DAY_NAME.match(text, at)) and (month := MONTHS.get(match[2].lower())):
        year = _year(match[3] or match[4])
        day_first = Spelling(at, match.end(), year, month, int(match[1]))
        if year:
            return day_first
        # In "Part 2 March 5, 2020" the day comes after the month.
        later = _DAY_AFTER_NAME.match(text, match.end() + 1)
        if (later and later[2]) or not is_surely_a_month(match[2], language):
            day_first = None
    if (match := _DAY_AFTER_NAME.match(text, at)) and (name := _month_before(text, at, done)):
        year = _year(match[2] or match[3])
        if year or is_surely_a_month(name[1], language):
            end = match.end() - (text[match.end() - 1] == ".")
            return Spelling(name.start(), end, year, _month(name[1]), int(match[1]))
    return day_first or _from_two_numbers(text, at, language, month_first)


def _from_han(match: re.Match[str]) -> Spelling:
    day = int(match[3]) if match[3] else None
    return Spelling(*match.span(), _year(match[1]), int(match[2]), day)


def _from_three_numbers(
    match: re.Match[str], language: str | None, month_first: bool
) -> Spelling | None:
    first, mark, second, long_year, short_year = match.groups()
    if short_year:
        after_a_letter = match.string[max(0, match.start() - 1) : match.start()] in ("v", "V")
        if after_a_letter or " " in match[0]:
            return None
        if language in _YEAR_FIRST_LANGUAGES and len(first) == 2 and mark != ".":
            return Spelling(*match.span(), _year(first), int(second), int(short_year))
        # 1.2.10 is a version, except where dates are written so.
        if mark == "." and len(first + second) < 4 and language != "de":
            return None
    month_first = month_first and mark in "-/"
    return _in_order(match, _year(long_year or short_year), int(first), int(second), month_first)


def _from_two_numbers(
    text: str, at: int, language: str | None, month_first: bool
) -> Spelling | None:
    if match := _MONTH_DAY.match(text, at):
        month_first = month_first or match[2] == "-"
        spelling = _in_order(match, None, int(match[1]), int(match[3]), month_first)
        return replace(spelling, ambiguous=False) if match[2] == "-" else spelling
    if language not in (None, "en", "zh") and (match := _DAY_MONTH.match(text, at)):
        return Spelling(at, match.end(), None, int(match[2]), int(match[1]))
    return None


def _in_order(
    match: re.Match[str], year: int | None, first: int, second: int, month_first: bool
) -> Spelling:
    ambiguous = first != second and max(first, second) <= 12
    if second > 12 or (month_first and first <= 12):
        return Spelling(*match.span(), year, first, second, ambiguous)
    return Spelling(*match.span(), year, second, first, ambiguous)


def _month_before(text: str, at: int, done: int) -> re.Match[str] | None:
    if at - done < 2:
        return None
    name = _NAME_BEFORE.search(text, max(done, at - _LONGEST_NAME), at)
    return name if name and name[1].lower() in MONTHS else None


def _month(name: str) -> int:
    return MONTHS[name.lower()]


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= _CENTURY_PIVOT else 2000)
