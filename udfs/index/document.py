"""A story as a tantivy document."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time
from functools import cache
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from tantivy import Document, Index, Schema, SchemaBuilder

from schemas.articles import STORIES
from udfs.index.periods import periods_mentioned
from udfs.index.terms import analyzer, spaced_for_index, word_key

NAME = "name"  # in place of a synset, for a word that is used as a name
UNDATED_MONTH = 0
_ANALYZER = "words"
# Enough for two lines under a result's title.
_LEAD_CHARACTERS = 240
_SITES_KEPT = 12
# `order` packs the day, the second within it, and the start of the story's id to break ties.
_SECOND_BITS, _TIE_BITS = 18, 23
_UNDATED_DAY = date.max.toordinal() + 1
_MAX_ZONE_SECONDS = 14 * 3600  # a local day begins up to this long before the same day in UTC


@cache
def schema() -> Schema:
    builder = SchemaBuilder()
    # Results are in order of time, so neither frequencies nor positions are ever read.
    builder.add_text_field("words", tokenizer_name=_ANALYZER, index_option="basic")
    for name in ("story_id", "article_id", "url_key", "sense", "area", "mentions"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("site", "language"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("place", indexed=True, fast=True)
    for name in ("order", "day", "month"):
        builder.add_unsigned_field(name, fast=True)
    builder.add_bytes_field("summary", stored=True)
    return builder.build()


def index_at(folder: str) -> Index:
    """Open the index in a folder, or begin one."""
    index = Index(schema(), folder)
    index.config_reader("manual")
    index.register_tokenizer(_ANALYZER, analyzer())
    return index


def document_of(story: dict[str, Any]) -> Document:
    """From a row of `stories` with more columns.

    They are `members`, the origin's `text`, the `fullest` text, `sense_terms`, `times`, `places`.
    """
    members, places = story["members"], story["places"] or ()
    titles = dict.fromkeys(member["title"] for member in members)
    day = story["published_date"]
    document = Document()
    words = "\n".join(filter(None, [*titles, *dict.fromkeys([story["text"], story["fullest"]])]))
    document.add_text("words", spaced_for_index(words))
    document.add_text("story_id", story["story_id"])
    terms: dict[str, Iterable[str]] = {
        name: [member[name] for member in members]
        for name in ("article_id", "url_key", "site", "language")
    }
    terms["area"] = (term for place in places for term in _area_terms(place))
    terms["sense"] = (story["sense_terms"] or "").split("\n")
    terms["mentions"] = (
        period
        for mention in story["times"] or ()
        if mention["earliest"] and mention["latest"]
        for period in periods_mentioned(mention["earliest"], mention["latest"])
    )
    for name, values in terms.items():
        for value in set(filter(None, values)):
            document.add_text(name, value)
    for place in {place["geonames_id"] for place in places} - {None}:
        document.add_unsigned("place", place)
    document.add_unsigned("order", order_of(story))
    document.add_unsigned("day", day.toordinal() if day else _UNDATED_DAY)
    document.add_unsigned("month", month_number(day) if day else UNDATED_MONTH)
    document.add_bytes("summary", _summary(story))
    return document


def order_of(story: dict[str, Any]) -> int:
    """By day, undated last. Within a day by time, and those with no time last."""
    day, moment = story["published_date"], story["published_at"]
    second = last_second = (1 << _SECOND_BITS) - 1
    if day and moment:
        since_midnight = moment - datetime.combine(day, time(), UTC)
        second = min(max(0, int(since_midnight.total_seconds()) + _MAX_ZONE_SECONDS), last_second)
    tie = int.from_bytes(bytes.fromhex(story["story_id"][:6])) >> (24 - _TIE_BITS)
    ordinal = day.toordinal() if day else _UNDATED_DAY
    return (ordinal << _SECOND_BITS | second) << _TIE_BITS | tie


def month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def month_start(number: int) -> date:
    return date(number // 12, number % 12 + 1, 1)


def sense_term(word: str, meaning: str) -> str:
    """A word's terms share a prefix, by which the index lists the word's senses."""
    return f"{word_key(word)}:{meaning}"


def area_term(country: str | None, region: str | None) -> str:
    """For a country, a state or province of one, or a place that has no GeoNames id."""
    return f"{country or ''}/{region or ''}"


def summary_of(document: Document) -> dict[str, Any]:
    """The story's row in `stories`, with its `lead`, `precision`, `offset` and `carried_by`."""
    summary: dict[str, Any] = json.loads(document.get_first("summary") or b"")
    for name, kind in (("published_date", date), ("published_at", datetime)):
        summary[name] = summary[name] and kind.fromisoformat(summary[name])
    return summary


def sense_terms(senses: Iterable[tuple[str, str | None, bool]]) -> str:
    """One term a line, from each sense's `lemma`, `synset_id` and `is_name`."""
    return "\n".join(set(_sense_terms(senses)))


def with_sense_terms(context: pa.Table) -> pa.Table:
    """Rows of `context` with one short value in place of their hundreds of `senses`."""
    every = pc.list_flatten(context["senses"])
    fields = (pc.struct_field(every, name) for name in ("lemma", "synset_id", "is_name"))
    senses = zip(*(field.to_pylist() for field in fields), strict=True)
    counts = pc.list_value_length(context["senses"]).to_pylist()
    terms = pa.array([sense_terms(islice(senses, count or 0)) for count in counts], pa.string())
    return context.drop_columns("senses").append_column("sense_terms", terms)


def _sense_terms(senses: Iterable[tuple[str, str | None, bool]]) -> Iterator[str]:
    for lemma, synset_id, is_name in set(senses):
        if synset_id:
            yield from (synset_id, sense_term(lemma, synset_id))
        elif is_name:  # "Apple Inc" is also a use of "apple" as a name
            yield from (sense_term(word, NAME) for word in (lemma, *lemma.split()))


def _area_terms(place: dict[str, Any]) -> Iterator[str]:
    if country := place["country"]:
        yield from (area_term(country, None), area_term(country, place["admin1"]))
    if place["name"] and place["geonames_id"] is None:
        yield area_term(country, place["name"])


def _summary(story: dict[str, Any]) -> bytes:
    members = sorted(
        story["members"],
        key=lambda m: (m["article_id"] != story["origin_id"], m["published_date"] or date.max),
    )
    summary = {name: story[name] for name in STORIES.names}
    text = (story["text"] or "").removeprefix(f"{story['title']}\n")
    lead = " ".join(text[:_LEAD_CHARACTERS].split())
    summary["lead"] = f"{lead}…" if len(text) > _LEAD_CHARACTERS else lead
    summary["precision"] = members[0]["published_precision"]
    summary["offset"] = members[0]["published_offset"]
    summary["carried_by"] = list(dict.fromkeys(m["site"] for m in members))[:_SITES_KEPT]
    return json.dumps(summary, default=str, ensure_ascii=False).encode()
