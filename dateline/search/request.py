"""What someone searches for, checked once for the command line and the web page alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from dateline.search import syntax
from dateline.search.languages import language_named
from dateline.search.places import PlaceFilter, places_meant
from dateline.search.typed_dates import AmbiguousDate, Span, typed_period, typed_span
from jobs.warehouse.errors import WrongUse
from udfs.index.copies import host_named
from udfs.index.names import name_key
from udfs.index.periods import Days, Period
from udfs.index.senses import NAME, sense_term
from udfs.index.terms import cut_into_words

Value = TypeVar("Value")

FILTERS = ("from", "to", "site", "language", "name", "place", "mentions", "sense")
SORTS = ("earliest", "relevance", "copies")
MAX_CHARACTERS = 500
_PERIOD = "a year, month or day, such as 2021, 2021-03, 9 March 2021 or 2021年3月"
_EXPECTED = {
    "query": f"at most {MAX_CHARACTERS} characters",
    "sort": f"one of {', '.join(SORTS)}",
    "by": "one of day, week and month, and any of site, outlet and language, such as day,outlet",
    "from": _PERIOD,
    "to": f"{_PERIOD}, and none before the start",
    "mentions": f"{_PERIOD}, or a range such as 2008..2010-06",
    "site": "a domain or host with no path, such as news.example",
    "language": "one language's name or ISO 639-1 code, such as English or zh",
    "name": "the name of a person or an organisation, such as Kodak or 柯达",
    "place": "the name of a country, region or town, or its GeoNames id",
    "sense": "a WordNet 3.0 synset, such as 07739125-n, or apple:07739125-n, or apple:name",
}
_SENSE = re.compile(rf"(?:(.+):)?([0-9]{{8}}-[nvar]|{NAME})")


class BadValue(WrongUse):
    """The web page shows its own message for this, in the reader's language."""

    def __init__(self, name: str, value: str, meanings: Sequence[Period] = ()) -> None:
        super().__init__(name, value)
        self.name, self.value = name, value[:80]
        self.meanings = meanings  # of an ambiguous date

    def __str__(self) -> str:
        label = "the words" if self.name == "query" else f"--{self.name}"
        if self.meanings:
            either = " or ".join(period.name for period in self.meanings)
            return f"{self.value!r} for {label} is ambiguous. Give {either}."
        return f"Cannot use {self.value!r} for {label}. Give {_EXPECTED[self.name]}."


@dataclass(frozen=True)
class Sense:
    word: str | None  # with none, any word that has the sense will do
    meaning: str  # a synset, or NAME

    @property
    def is_a_name(self) -> bool:
        return self.meaning == NAME

    @property
    def term(self) -> str:
        return sense_term(self.word, self.meaning) if self.word else self.meaning


@dataclass(frozen=True)
class Search:
    query: str = ""
    since: Period | None = None
    until: Period | None = None
    site: str | None = None  # a host; its subdomains match too
    language: str | None = None
    name: str | None = None  # of a person or an organisation, as typed
    places: tuple[PlaceFilter, ...] = ()  # all the places of that name; the index chooses one
    mentions: Span | None = None
    sense: Sense | None = None
    sort: str = SORTS[0]

    @classmethod
    def parse(cls, given: Mapping[str, str | None]) -> "Search":
        """From `query`, `sort` and the FILTERS."""
        since, until = (
            read_value(given, "from", typed_period),
            read_value(given, "to", typed_period),
        )
        if since and until and until.last < since.first:
            raise BadValue("to", until.name)
        return cls(
            query=read_value(given, "query", str) or "",
            since=since,
            until=until,
            site=read_value(given, "site", host_named),
            language=read_value(given, "language", language_named),
            name=read_value(given, "name", _name),
            places=read_value(given, "place", places_meant) or (),
            mentions=read_value(given, "mentions", typed_span),
            sense=read_value(given, "sense", _sense),
            sort=read_value(given, "sort", lambda name: SORTS[SORTS.index(name)]) or SORTS[0],
        )

    @cached_property
    def tree(self) -> syntax.Group:
        return syntax.parse(self.query)

    @cached_property
    def hosts(self) -> list[list[str]]:
        """Each list is a choice: a match has a copy on one of its hosts, within the filters."""
        typed = [_hosts_among(sites) for sites in syntax.needed_sites(self.tree)]
        return [[self.site], *typed] if self.site else typed

    @property
    def wanted(self) -> list[syntax.Words]:
        """The words to look for in a match's title or text, without the excluded ones."""
        return [words for words in syntax.wanted(self.tree) if words.field in (None, "title")]

    @property
    def cut_into_words(self) -> str | None:
        """The query with spaces between its Chinese words, or None if that changes nothing."""
        cut = cut_into_words(self.query)
        return cut if syntax.is_plain(self.tree) and cut.split() != self.query.split() else None

    @property
    def days(self) -> Days | None:
        return Span(self.since, self.until).days if self.since or self.until else None


def read_value(
    given: Mapping[str, str | None], name: str, parse: Callable[[str], Value]
) -> Value | None:
    """An empty value counts as missing."""
    # Undecodable bytes in an argument arrive as surrogates, which tantivy refuses.
    value = (given.get(name) or "").encode(errors="replace").decode().strip()
    if len(value) > MAX_CHARACTERS:
        raise BadValue(name, value)
    try:
        return parse(value) if value else None
    except AmbiguousDate as error:
        raise BadValue(name, value, error.meanings) from None
    except ValueError:
        raise BadValue(name, value) from None


def _hosts_among(texts: list[str]) -> list[str]:
    hosts = []
    for text in texts:
        with suppress(ValueError):
            hosts.append(host_named(text))
    return hosts


def _name(text: str) -> str:
    if not name_key(text):
        raise ValueError(text)
    return text


def _sense(text: str) -> Sense:
    match = _SENSE.fullmatch(text)
    if not match or text == NAME:
        raise ValueError(text)
    return Sense(match[1], match[2])
