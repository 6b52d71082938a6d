"""A story as a tantivy document."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time
from functools import cache
from typing import Any

from tantivy import Document, Index, Schema, SchemaBuilder

from schemas.context import MIN_CONFIDENCE
from udfs.index.copies import Copy, copy_terms
from udfs.index.periods import period_term, periods_mentioned
from udfs.index.published import Published
from udfs.index.summary import texts_of
from udfs.index.terms import Form, analyzer, plain, spaced_for_index
from udfs.urls import article_id, short_hash, url_key

UNDATED_MONTH = 0
_TEXT_FIELDS = ("words", "title", "author")
# `order` packs the day, the second within it, and the start of the story's id to break ties.
_SECOND_BITS, _TIE_BITS = 18, 23
# `reach` packs the number of copies, inverted, before the day and second.
_COPIES_BITS = 23
_UNDATED_DAY = date.max.toordinal() + 1
_MAX_ZONE_SECONDS = 14 * 3600  # a local day begins up to this long before the same day in UTC
# What, read as a query, could keep a headline from finding itself.
_NARROWING = re.compile(r"(?<![^\W_])-\S|NOT|(?i:title|site|author):")


@cache
def schema() -> Schema:
    builder = SchemaBuilder()
    for name in _TEXT_FIELDS:
        builder.add_text_field(name, tokenizer_name=Form.STEM)
        builder.add_text_field(exact_field(name), tokenizer_name=Form.EXACT)
    builder.add_text_field("story_id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in ("article_id", "url_key", "alias", "headline"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("copy", "area", "mentions", "name"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("sense", tokenizer_name="whitespace", index_option="basic")
    for name in ("site", "language", "main_name"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("place", indexed=True, fast=True)
    for name in ("order", "reach", "month"):
        builder.add_unsigned_field(name, fast=True)
    builder.add_bytes_field("summary", stored=True)
    return builder.build()


def exact_field(name: str) -> str:
    return f"exact_{name}"


def new_index(folder: str) -> Index:
    index = Index(schema(), folder)
    index.config_reader("manual")
    for form in (Form.STEM, Form.EXACT):
        index.register_tokenizer(form, analyzer(form))
    return index


def document_of(story: dict[str, Any], summary_place: bytes) -> Document:
    """From a row of `stories` with more columns.

    They are `members`, the origin's `text`, the `fullest` text, `times`, `places`, and those of
    `with_sense_terms` and `with_name_terms`.
    """
    members, places = story["members"], believed_places(story)
    titles = list(dict.fromkeys(member["title"] for member in members if member["title"]))
    authors = dict.fromkeys(name for member in members for name in member["authors"] or ())
    document = Document()
    # A phrase cannot run from one value of a field into the next.
    for name, texts in zip(_TEXT_FIELDS, (texts_of(story), titles, authors), strict=True):
        for for_stems, for_exact_words in map(spaced_for_index, texts):
            document.add_text(name, for_stems)
            document.add_text(exact_field(name), for_exact_words)
    document.add_text("story_id", story["story_id"])
    document.add_text("sense", story["sense_terms"] or "")
    terms: dict[str, Iterable[str | None]] = {
        name: [member[name] for member in members]
        for name in ("article_id", "url_key", "site", "language")
    }
    terms["alias"] = aliases = [url_key(url) for m in members for url in m["aliases"] or ()]
    # A link to a page that has since moved still finds its story.
    terms["article_id"] = [*terms["article_id"], *map(article_id, aliases)]
    terms["copy"] = copy_terms(story, list(map(Copy.of, members)))
    terms["headline"] = map(headline_term, titles)
    terms["area"] = (term for place in places for term in _area_terms(place))
    terms["name"] = (story["name_terms"] or "").split("\n")
    terms["main_name"] = (story["main_names"] or "").split("\n")
    terms["mentions"] = (
        period_term(period)
        for mention in story["times"] or ()
        if mention["earliest"] and mention["latest"]
        for period in periods_mentioned(mention["earliest"], mention["latest"])
    )
    for name, values in terms.items():
        for value in set(filter(None, values)):
            document.add_text(name, value)
    for place in {place["geonames_id"] for place in places} - {None}:
        document.add_unsigned("place", place)
    order, fewer = order_of(story), max(0, (1 << _COPIES_BITS) - 1 - story["copies"])
    document.add_unsigned("order", order)
    document.add_unsigned("reach", fewer << (64 - _COPIES_BITS) | order >> _TIE_BITS)
    document.add_unsigned("month", _month_number(Published.day_of(story)))
    document.add_bytes("summary", summary_place)
    return document


def believed_places(context: dict[str, Any]) -> list[dict[str, Any]]:
    places = context.get("places") or ()
    return [p for p in places if p.get("confidence") is None or p["confidence"] >= MIN_CONFIDENCE]


def order_of(story: dict[str, Any]) -> int:
    """By day, undated last. Within a day by the moment, whatever the zone, then the timeless."""
    day, published = story["published_date"], Published.of(story)
    second = last_second = (1 << _SECOND_BITS) - 1
    if published.clock:
        since_midnight = published.seconds - datetime.combine(day, time(), UTC).timestamp()
        second = min(max(0, int(since_midnight) + _MAX_ZONE_SECONDS), last_second)
    tie = int.from_bytes(bytes.fromhex(story["story_id"][:6])) >> (24 - _TIE_BITS)
    ordinal = day.toordinal() if day else _UNDATED_DAY
    return (ordinal << _SECOND_BITS | second) << _TIE_BITS | tie


def headline_term(text: str) -> str | None:
    """By which a pasted headline finds its story, if it could be taken for a query."""
    text = " ".join(plain(text).split())
    return short_hash(text.encode())[:16] if _NARROWING.search(text) else None


def _month_number(published: Published) -> int:
    """Each year has thirteen, of which the first is for a date that has no month."""
    if published.day is None:
        return UNDATED_MONTH
    return published.day.year * 13 + (0 if published.precision == "year" else published.day.month)


def periods_of_month(number: int) -> list[str]:
    """The names of the year and month, if it has one, that a value of `month` stands for."""
    year, month = divmod(number, 13)
    return [f"{year:04}", f"{year:04}-{month:02}"] if month else [f"{year:04}"]


def area_term(country: str | None, region: str | None) -> str:
    """For a country, a state or province of one, or a place that has no GeoNames id."""
    return f"{country or ''}/{region or ''}"


def _area_terms(place: dict[str, Any]) -> Iterator[str]:
    if country := place["country"]:
        yield from (area_term(country, None), area_term(country, place["admin1"]))
    if place["name"] and place["geonames_id"] is None:
        yield area_term(country, place["name"])
