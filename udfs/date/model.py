"""What the crawl says about an article's date, and what is concluded from it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple

# A date in this year or later is a placeholder, such as 9999-12-31.
NEVER = 2200


class Kind(StrEnum):
    """The values of `date_evidence.kind`."""

    PAGE = "page"
    URL = "url"
    HEADER = "header"  # Last-Modified
    FETCHED = "fetched"
    LINK_SEEN = "link_seen"  # a page that links to it was fetched
    LISTED = "listed"  # a page of its site prints this date beside a link to it
    CITED = "cited"  # a page of another site does
    OLDER_POST = "older_post"
    NEWER_POST = "newer_post"
    LINKS_TO = "links_to"
    LINKED_FROM = "linked_from"
    COPY = "copy"
    FEED = "feed"  # its site's feed gives this as the time of publication
    SITEMAP = "sitemap"  # a sitemap or feed gives this as the time of its last change
    REDIRECT = "redirect"  # only in a chain: the next step's link names this old address


class Step(NamedTuple):
    """One piece of evidence, or one step on the way to the page that has the date."""

    kind: str
    url: str
    date: date | None
    precision: str | None = None  # of `date`: `day`, `month` or `year`


class Clue(NamedTuple):
    """What another page or a header says about an article's date."""

    kind: str
    url: str
    day: date | None  # None while the article at `key` has no date
    key: str | None = None  # the other article's `url_key`, if it is a case too
    pages: int = 1  # how many give this clue
    site: str | None = None  # of a copy
    fetched: date | None = None  # a copy's first fetch
    hops: int = 1  # links between here and the page that has the date
    chain: tuple[Step, ...] = ()  # the steps to that page, unless it is `url` itself
    precision: str = "day"  # `month` or `year` if `day` is only the first of one

    @property
    def step(self) -> Step:
        return Step(self.kind, self.url, self.day, self.precision if self.day else None)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.chain or (self.step,)


@dataclass(frozen=True, slots=True)
class Case:
    """An article whose own page does not settle its day."""

    key: str
    url: str
    clues: tuple[Clue, ...] = ()
    fetched: date | None = None  # the day of its first fetch, in UTC
    last_possible: date | None = None  # the same moment in the easternmost zone
    own_day: date | None = None
    own_precision: str | None = None
    own_method: str | None = None
    own_is_edit: bool = False  # the page gives the same day for its last change


class InferredDate(NamedTuple):
    """What a case's clues give: its best day, and the bounds that it lies within."""

    day: date | None
    earliest: date | None
    latest: date | None
    precision: str | None
    method: str
    evidence: tuple[Clue, ...]
    # The bounds that it passes on to linked articles: the lower to newer ones, the upper to older.
    lower_bound: Clue | None = None
    upper_bound: Clue | None = None

    @property
    def is_firm(self) -> bool:
        return self.day is not None and self.earliest == self.latest
