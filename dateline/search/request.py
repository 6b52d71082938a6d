"""What someone searches for, checked once for the command line and the web page alike."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from dateline.search.places import PlaceFilter, places_meant
from jobs.warehouse.errors import WrongUse
from udfs.index.document import NAME, sense_term
from udfs.index.periods import Period
from udfs.urls import site_of

Value = TypeVar("Value")

FILTERS = ("from", "to", "site", "language", "place", "mentions", "sense")
MAX_CHARACTERS = 500
_PERIOD = "a year, month or day, such as 2021, 2021-03 or 2021-03-09"
_EXPECTED = {
    "q": f"at most {MAX_CHARACTERS} characters",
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

    def __init__(self, name: str, value: str) -> None:
        super().__init__(name, value)
        self.name, self.value = name, value[:80]

    def __str__(self) -> str:
        label = "the words" if self.name == "q" else f"--{self.name}"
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
    words: str = ""
    since: Period | None = None
    until: Period | None = None
    site: str | None = None
    language: str | None = None
    places: tuple[PlaceFilter, ...] = ()  # the namesakes among which the index chooses
    mentions: Period | None = None
    sense: Sense | None = None

    @classmethod
    def parse(cls, given: Mapping[str, str | None]) -> "Search":
        """From `q` and the FILTERS. An empty value is one not given."""

        def read(name: str, parse: Callable[[str], Value]) -> Value | None:
            # Undecodable bytes in an argument arrive as surrogates, which tantivy refuses.
            value = (given.get(name) or "").encode(errors="replace").decode().strip()
            if len(value) > MAX_CHARACTERS:
                raise BadValue(name, value)
            try:
                return parse(value) if value else None
            except ValueError:
                raise BadValue(name, value) from None

        since, until = read("from", Period.parse), read("to", Period.parse)
        if since and until and until.last < since.first:
            raise BadValue("to", until.name)
        return cls(
            words=read("q", str) or "",
            since=since,
            until=until,
            site=read("site", site_named),
            language=read("language", _language),
            places=read("place", places_meant) or (),
            mentions=read("mentions", Period.parse),
            sense=read("sense", _sense),
        )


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
