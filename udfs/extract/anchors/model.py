"""A link, as the page that holds it presents it."""

from datetime import date
from typing import Literal, NamedTuple

Rel = Literal["prev", "next"]


class Link(NamedTuple):
    """One address that a page links to, however many times it does."""

    url: str  # absolute, without fragment
    anchor: str
    in_body: bool = False  # in the main text
    rel: Rel | None = None  # the page calls it the previous or next post
    shown_date: date | None = None  # printed beside it, as in a list of posts


class Links(NamedTuple):
    """A page's links as columns, in the order of `Link`'s fields."""

    url: list[str]
    anchor: list[str]
    in_body: list[bool]
    rel: list[Rel | None]
    shown_date: list[date | None]
