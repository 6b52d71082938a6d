"""What reading a page gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from udfs.extract.markdown.escaping import paragraphs

if TYPE_CHECKING:
    from udfs.extract.anchors.model import Link


@dataclass(frozen=True)
class Page:
    """One page, judged alone."""

    title: str | None
    text: str  # one block a line; code keeps its own line breaks
    is_article: bool
    page_type: str
    language: str | None  # ISO 639-1
    filter_reason: str | None  # why it is not an article
    canonical_url: str | None
    published_date: date | None
    published_at: datetime | None
    published_offset: int | None
    published_precision: str | None
    published_method: str
    modified_at: datetime | None
    links: list[Link]
    published_local: datetime | None  # the clock time that the page gives, with no zone
    authors: list[str]
    credited_source: str | None  # whom the page says it took the text from
    description: str | None
    section: str | None
    image: str | None
    is_paywalled: bool
    site_name: str | None
    licence: str | None  # of the text, as an SPDX id
    opt_outs: list[str]  # what it asks of robots

    @cached_property
    def markdown(self) -> str:
        """The words of `text`, with their structure. The page is read again on first use."""
        write = self.__dict__.get("_write_markdown")
        return write() if write else paragraphs(self.text)

    def _with_markdown_from(self, write: Callable[[], str]) -> Page:
        # Kept out of the fields, which callers compare, print and turn into JSON.
        self.__dict__["_write_markdown"] = write
        return self


class PageRefused(ValueError):
    """The page is past a limit. `reason` is a short slug to count refusals by."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])
