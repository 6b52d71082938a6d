"""What someone searches for, checked once for the command line and the web page alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TypeVar

from dateline.search import syntax
from dateline.search.places import PlaceFilter, places_meant
from dateline.search.typed_dates import AmbiguousDate, typed_period
from jobs.warehouse.errors import WrongUse
from udfs.index.document import NAME, sense_term
from udfs.index.periods import Period
from udfs.index.terms import cut_into_words
from udfs.urls import site_of

Value = TypeVar("Value")

FILTERS = ("from", "to", "site", "language", "place", "mentions", "sense")
SORTS = ("earliest", "relevance", "copies")
MAX_CHARACTERS = 500
_PERIOD = "a year, month or day, such as 2021, 2021-03, 9 March 2021 or 2021年3月"
_EXPECTED = {
    "q": f"at most {MAX_CHARACTERS} characters",
    "query": f"at most {MAX_CHARACTERS} characters",
    "sort": f"one of {', '.join(SORTS)}",
    "from": _PERIOD,
    "to": f"{_PERIOD}, and none before the start",
    "mentions": _PERIOD,
    "site": "a domain, such as news.example",
    "language": "an ISO 639-1 code, such as en or zh",
    "place": "the name of a country, region or town, or its GeoNames id",
    "sense": "a WordNet 3.0 synset, such as 07739125-n, or apple:07739125-n, or apple:name",
}
_SENSE = re.compile(rf"(?:(.+):)?([0-9]{{8}}-[nvar]|{NAME})")


class BadValue(WrongUse):
    """The web page words it anew, in the reader's language."""

    def __init__(self, name: str, value: str, readings: Sequence[Period] = ()) -> None:
        super().__init__(name, value)
        self.name, self.value = name, value[:80]
        self.readings = readings  # of an ambiguous date

    def __str__(self) -> str:
        label = "the words" if self.name == "q" else f"--{self.name}"
        if self.readings:
            either = " or ".join(period.name for period in self.readings)
            return f"{self.value!r} for {label} is ambiguous. Give {either}."
        return f"Cannot use {self.value!r} for {label}. Give {_EXPECTED[self.name]}."


@dataclass(frozen=True)
class Sense:
    word: str | None  # with none, any word that has the sense will do
    meaning: str  # a synset, or NAME

    @property
    def term(self) -> str:
        return sense_term(self.word, self.meaning) if self.word else self.meaning


@dataclass(frozen=True)
class Search:
    words: str = ""  # plain: nothing in them is an operator
    since: Period | None = None
    until: Period | None = None
    site: str | None = None
    language: str | None = None
    places: tuple[PlaceFilter, ...] = ()  # the namesakes among which the index chooses
    mentions: Period | None = None
    sense: Sense | None = None
    query: str = ""
    sort: str = SORTS[0]

    @classmethod
    def parse(cls, given: Mapping[str, str | None]) -> "Search":
        """From `q`, `query`, `sort` and the FILTERS."""
        since, until = (
            read_value(given, "from", typed_period),
            read_value(given, "to", typed_period),
        )
        if since and until and until.last < since.first:
            raise BadValue("to", until.name)
        return cls(
            words=read_value(given, "q", str) or "",
            since=since,
            until=until,
            site=read_value(given, "site", site_named),
            language=read_value(given, "language", _language),
            places=read_value(given, "place", places_meant) or (),
            mentions=read_value(given, "mentions", typed_period),
            sense=read_value(given, "sense", _sense),
            query=read_value(given, "query", str) or "",
            sort=read_value(given, "sort", lambda name: SORTS[SORTS.index(name)]) or SORTS[0],
        )

    @property
    def text(self) -> str:
        return f"{self.words} {self.query}".strip()

    @cached_property
    def tree(self) -> syntax.Group:
        return syntax.Group(syntax.plain_words(self.words).parts + syntax.parse(self.query).parts)

    @property
    def wanted(self) -> list[syntax.Words]:
        """What a match may have in its title or text."""
        return [words for words in syntax.wanted(self.tree) if words.field in (None, "title")]

    @property
    def cut_into_words(self) -> str | None:
        """Its text with spaces between Chinese words, where that is another search."""
        cut = cut_into_words(self.text)
        is_plain = not syntax.looks_like_a_query(self.text)
        return cut if is_plain and cut.split() != self.text.split() else None

    @property
    def days(self) -> tuple[date, date] | None:
        if not (self.since or self.until):
            return None
        first = self.since.first if self.since else date.min
        return first, self.until.last if self.until else date.max


def read_value(
    given: Mapping[str, str | None], name: str, parse: Callable[[str], Value]
) -> Value | None:
    """An empty value is one not given."""
    # Undecodable bytes in an argument arrive as surrogates, which tantivy refuses.
    value = (given.get(name) or "").encode(errors="replace").decode().strip()
    if len(value) > MAX_CHARACTERS:
        raise BadValue(name, value)
    try:
        return parse(value) if value else None
    except AmbiguousDate as error:
        raise BadValue(name, value, error.readings) from None
    except ValueError:
        raise BadValue(name, value) from None


def site_named(text: str) -> str:
    site = site_of(text if "://" in text else f"http://{text}")
    if site is None:
        raise ValueError(text)
    return site


def _language(text: str) -> str:
    if not re.fullmatch("[a-zA-Z]{2,3}", text):
        raise ValueError(text)
    return text.lower()


def _sense(text: str) -> Sense:
    match = _SENSE.fullmatch(text)
    if not match or text == NAME:
        raise ValueError(text)
    return Sense(match[1], match[2])
