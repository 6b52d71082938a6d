"""Dates that our own patterns miss, read with dateparser's words for the page's language.

Its parser takes a whole string and guesses at what is missing. A page needs the place of a date in
its line, and nothing guessed, so only its vocabulary is used.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

from udfs.compiled.pages import AnyWord
from udfs.extract.dates.calendars import ARABIC_VARIANTS, from_buddhist
from udfs.extract.dates.found import FoundDate, Spelling
from udfs.extract.dates.relative import count_back, days_back, home_offset

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
# Where the language detector's code is not dateparser's, or a language has two scripts.
_LOCALES = {
    "no": ("nb", "nn"),
    "tl": ("tl", "fil"),
    **{code: (f"{code}-Latn", f"{code}-Cyrl") for code in ("sr", "bs", "uz", "az")},
}
_SAME_LETTERS = ARABIC_VARIANTS | str.maketrans("İ", "i")
# A vowel sign is no letter to `re`.
_LETTER = r"[^\s\d!-/:-@\[-`{-~،·•–—]"
_GAP = r"[\s.,،/-]{0,3}"
# A case ending, and a word such as "of", "year" or the month's other name.
_ENDING = rf"{_LETTER}{{0,4}}"
_FILLER = rf"(?:{_LETTER}{{1,7}}(?:\.{_LETTER}\.)?{_GAP})??"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?![\d:])"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_THAI_YEAR = r"(?P<year>(?:2[05]\d|[4-9])\d)(?![\d:])"
# Stands for each letter of a month's name, so that all languages share the patterns of a date.
_MONTH_MARK = "\ue000"
_COUNT = re.compile(r"\(\\d[^)]*\)")  # as dateparser's patterns spell it
_DIGITS = re.compile(r"\d+")
_NOT_IN_A_KEY = re.compile(r"[\s.]+0?")


class Locale:
    def __init__(self, language: str, tables: list[dict[str, Any]]) -> None:
        self._language = language
        regions = (table.get("locale_specific", {}).values() for table in tables)
        self._tables = [*tables, *(region for each in regions for region in each)]

    def _words(self, meaning: str, group: str | None = None) -> list[str]:
        tables = (table.get(group, {}) if group else table for table in self._tables)
        words = (_folded(word) for table in tables for word in table.get(meaning, ()))
        return [unicodedata.normalize(form, word) for word in words for form in ("NFC", "NFD")]

    @cached_property
    def _months(self) -> dict[str, int]:
        names = ((name, month) for month, en in enumerate(_MONTHS, 1) for name in self._words(en))
        return {_key(name): month for name, month in names if name[1:] and name[0].isalpha()}

    @cached_property
    def _month(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{_any_of(self._months)})(?!(?<=\d)\d)")

    def whole_dates(self, text: str) -> Iterator[Spelling]:
        """Those with a day, a month's name and a year."""
        text, is_thai = _folded(text), self._language == "th"
        marked = self._month.sub(lambda name: _MONTH_MARK * len(name[0]), text)
        found = (list(order.finditer(marked)) for order in _orders(is_thai) if marked != text)
        for match in next(filter(None, found), ()):
            year = from_buddhist(int(match["year"])) if is_thai else int(match["year"])
            name = self._month.match(text, match.start("month"))
            if name and (month := self._months.get(_key(name[0]))):
                yield Spelling(*match.span(), year, month, int(match["day"]))

    @cached_property
    def _phrases(self) -> dict[str, str | int]:
        """The unit of each phrase that has # for its count, and the days back of the others."""
        phrases: dict[str, str | int] = {}
        for unit in _UNITS:
            names = [name for name in self._words(unit) if len(name) > 1]
            for ago in self._words("ago"):
                phrases |= {_key(f"{ago}#{name}"): unit for name in names}
                phrases |= {_key(f"#{name}{ago}"): unit for name in names}
            for pattern in self._words(rf"\1 {unit} ago", "relative-type-regex"):
                phrases[_key(_COUNT.sub("#", pattern))] = unit
        for days in range(3):
            phrases |= {
                _key(word): days for word in self._words(f"{days} day ago", "relative-type")
            }
        return phrases

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        phrases = _any_of(self._phrases).replace(r"\#", r"\d{1,3}")
        return re.compile(rf"(?<!{_LETTER})(?<!\d)(?:{phrases})(?!{_LETTER}|\d)")

    @cached_property
    def _phrase_hint(self) -> AnyWord:
        """Few lines have a phrase, and its pattern takes long to compile."""
        return AnyWord({max(phrase.split("#"), key=len) for phrase in self._phrases} - {""})

    def relative_dates(self, text: str, fetched_at: datetime) -> Iterator[FoundDate]:
        if not self._phrase_hint.is_in(_folded(text).replace(" ", "").replace(".", "")):
            return
        offset = home_offset(self._language)
        for match in self._phrase.finditer(_folded(text)):
            meaning = self._phrases.get(_key(_DIGITS.sub("#", match[0])))
            count = _DIGITS.search(match[0])
            if isinstance(meaning, int):
                yield days_back(text, match.span(), fetched_at, offset, meaning, self._language)
            elif meaning and count:
                found = count_back(match.span(), fetched_at, offset, int(count[0]), meaning)
                yield from filter(None, [found])


@lru_cache(maxsize=256)
def locale_of(language: str) -> Locale | None:
    """None for a language that dateparser does not know."""
    names = _LOCALES.get(language, (language,) if language.isalpha() else ())
    tables = [table for name in names if (table := _table(name))]
    return Locale(language, tables) if tables else None


def _table(name: str) -> dict[str, Any] | None:
    """Loaded alone, since importing dateparser itself takes as long as reading twenty pages."""
    package = find_spec("dateparser")
    assert package and package.submodule_search_locations
    folder = f"{package.submodule_search_locations[0]}/data/date_translation_data"
    spec = PathFinder.find_spec(name, [folder])
    if spec is None or spec.loader is None:
        return None
    spec.loader.exec_module(module := module_from_spec(spec))
    return module.info


@cache
def _orders(is_thai: bool) -> list[re.Pattern[str]]:
    month, year = f"(?P<month>{_MONTH_MARK}++)", _THAI_YEAR if is_thai else _YEAR
    day = rf"(?:(?:ngày|วันที่) ?)?{_DAY}"
    orders = (
        rf"{day}{_GAP}(?:{_LETTER}{{1,3}} )??{month}{_ENDING}{_GAP}{_FILLER}{year}",
        rf"{_YEAR}{_GAP}{_FILLER}{month}{_ENDING}{_GAP}{_DAY}",
        rf"{_YEAR}{_GAP}{_FILLER}{_DAY}{_GAP}{month}{_ENDING}",
        rf"(?<!{_LETTER}){month}{_GAP}{_DAY}{_GAP}{_YEAR}",
    )
    return list(map(re.compile, orders))


def _folded(text: str) -> str:
    """In lower case, with each character where it was."""
    return text.lower() if text.isascii() else text.translate(_SAME_LETTERS).lower()


def _key(words: str) -> str:
    return _NOT_IN_A_KEY.sub("", words)


def _any_of(keys: Iterable[str]) -> str:
    """A pattern for the keys, however they are spaced and dotted: มี.ค., or tháng 03."""
    longest_first = sorted(keys, key=lambda key: (-len(key), key))
    spelt = ("[ .]?".join(map(re.escape, key)) for key in longest_first)
    return "|".join(re.sub(r"(?<!\d)(\[ \.\]\?)(?=\d)", r"\g<1>0?", each) for each in spelt)
