"""What a result shows of a story. Summaries lie in a file beside the shard's index."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from schemas.articles import STORIES
from udfs.index.copies import Copy
from udfs.index.published import Published

SUMMARIES = "summaries"
_SITES_KEPT = 12
_READ_AS: dict[str, type[date]] = {
    column.name: date if pa.types.is_date(column.type) else datetime
    for column in STORIES.columns
    if pa.types.is_temporal(column.type)
}
_EMPTY = dict.fromkeys(STORIES.names)


class Place(NamedTuple):
    """Where a summary lies. The index itself stores only this and the story's id."""

    shard: str
    offset: int
    length: int

    def encode(self) -> bytes:
        return " ".join(map(str, self)).encode()

    @classmethod
    def decode(cls, stored: bytes) -> "Place":
        shard, offset, length = stored.decode().split()
        return cls(shard, int(offset), int(length))


def texts_of(story: dict[str, Any]) -> list[str]:
    """All that is searched: the origin's text, the fullest copy's, and every title."""
    text = (story["text"] or "").removeprefix(f"{story['title']}\n")
    fullest = story["fullest"] if story["fullest"] != story["text"] else None
    titles = (member["title"] for member in story["members"])
    return [text, *dict.fromkeys(filter(None, [fullest, story["title"], *titles]))]


def summary_bytes(story: dict[str, Any]) -> bytes:
    members = sorted(
        story["members"],
        key=lambda m: (m["article_id"] != story["origin_id"], m["published_date"] or date.max),
    )
    summary = {name: story[name] for name in STORIES.names if story.get(name) is not None}
    summary["authors"] = members[0]["authors"]
    summary["carried_by"] = list(dict.fromkeys(m["site"] for m in members))[:_SITES_KEPT]
    summary["days"] = list({member["published_date"] for member in members})
    summary["texts"] = texts = texts_of(story)
    summary["sense_spans"] = story["sense_spans"] or ""
    summary["translated_names"] = story["translated_names"] or ""
    summary["text_start"] = len(story["text"] or "") - len(texts[0])
    copies, own = dict.fromkeys(map(Copy.of, members)), Published.day_of(story).period
    summary["copy_dates"] = list(copies) if any(copy.period != own for copy in copies) else []
    return msgspec.json.encode(summary)


def read_summary(stored: bytes) -> dict[str, Any]:
    """A row of `stories`, with `authors`, `carried_by`, `texts` and its copies' `days`."""
    summary = _EMPTY | msgspec.json.decode(stored)
    summary["days"] = [day and date.fromisoformat(day) for day in summary["days"]]
    return summary | {
        name: kind.fromisoformat(summary[name]) for name, kind in _READ_AS.items() if summary[name]
    }


def copies_by_date(summary: dict[str, Any]) -> Sequence[Copy]:
    """The origin is first. Empty where every copy has the story's own date."""
    return [Copy(*copy) for copy in summary["copy_dates"]]


def uses_of_sense(summary: dict[str, Any], meaning: str) -> list[tuple[int, int]]:
    """Where words first have a synset, or are names, if the story has them in other senses too.

    Places count from the start of the first of the `texts`, so those in the title are negative.
    """
    lines = re.findall(rf"^{meaning} ([0-9]+) ([0-9]+)$", summary["sense_spans"], re.MULTILINE)
    shift = summary["text_start"]
    return [(int(start) - shift, int(end) - shift) for start, end in lines]
