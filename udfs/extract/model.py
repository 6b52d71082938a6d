"""What reading a page gives back."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from udfs.extract.anchors.read import Link


@dataclass(frozen=True, slots=True)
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


class PageRefused(ValueError):
    """The page is past a limit. `reason` is a short slug to count refusals by."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])
