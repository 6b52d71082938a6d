"""What the events stage keeps of each story, from its articles and its context."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import MIN_CONFIDENCE
from schemas.table import BYTES, DATE, LONG, STRING
from udfs.batches import Row, rows_of
from udfs.compiled.events import Kind
from udfs.events.terms import LEAD_LENGTH, lead_length, term_uses
from udfs.events.vectors import main_terms, story_vector

# The columns of `articles` and `context` that are read.
ORIGIN = (
    *("story_id", "site", "title", "text", "language"),
    *("published_date", "published_precision", "published_earliest", "published_latest"),
)
COPY = ("story_id", "site")
MENTIONS = ("story_id", "names", "places")
# A story features the names, and the places, that it mentions most.
FEATURED = 5

STORY_ROWS = pa.schema(
    {"story_id": STRING, "day": DATE, "day_key": STRING, "main_term": LONG, "story": BYTES}
)


class Story(msgspec.Struct, array_like=True, gc=False):
    story_id: str
    title: str | None
    language: str | None
    day: date | None  # None also where only a month or a year is known
    earliest: date | None
    latest: date | None
    articles: int
    sites: list[str]
    names: list[tuple[str, str]]  # each with its kind
    places: list[tuple[str, int | None, str | None]]  # each with its GeoNames id and its country
    vector: bytes


class _Name(msgspec.Struct, gc=False):
    start: int
    text: str
    name: str
    kind: str


class _Place(msgspec.Struct, gc=False):
    start: int
    text: str
    name: str
    geonames_id: int | None
    country: str | None
    admin1: str | None


Mention = TypeVar("Mention", _Name, _Place)

encode = msgspec.msgpack.Encoder().encode
decode_story = msgspec.msgpack.Decoder(Story).decode
decode_stories = msgspec.msgpack.Decoder(list[Story]).decode


def with_leads(origins: pa.Table) -> pa.Table:
    """Cuts each `text` to what will be read of it."""
    leads = pc.utf8_slice_codeunits(origins["text"], 0, LEAD_LENGTH)
    return origins.drop_columns("text").append_column("text", leads)


def read_stories(origins: pa.Table, copies: pa.Table, mentions: pa.Table) -> pa.Table:
    """A story whose context could not be read has only its words."""
    sites: dict[str, list[str]] = defaultdict(list)
    for story_id, site in zip(*(copies[name].to_pylist() for name in COPY), strict=True):
        sites[story_id].append(site)
    names = _believed(mentions, "names", _Name)
    places = _believed(mentions, "places", _Place)
    stories = (
        _story(origin, sites[story_id], names[story_id], places[story_id])
        for origin in rows_of(origins.to_batches())
        for story_id in [origin["story_id"]]
    )
    return pa.Table.from_pylist(list(map(story_row, stories)), STORY_ROWS)


def story_row(story: Story) -> Row:
    own, translated = main_terms(story.vector)
    return {
        "story_id": story.story_id,
        "day": story.day,
        "day_key": day_key(story),
        "main_term": next(iter(translated or own), 0),
        "story": encode(story),
    }


def day_key(story: Story) -> str:
    """Shared by the stories that are clustered together. An undated story has its own."""
    return story.day.isoformat() if story.day else story.story_id


def _believed(mentions: pa.Table, column: str, kind: type[Mention]) -> dict[str, list[Mention]]:
    """By story. Only the fields of `kind` become Python objects."""
    every = pc.list_flatten(mentions[column])
    is_believed = pc.fill_null(pc.struct_field(every, "confidence"), 1).to_numpy() >= MIN_CONFIDENCE
    is_believed &= pc.struct_field(every, "name").is_valid().to_numpy()
    rows = pc.list_parent_indices(mentions[column]).to_numpy()[is_believed].tolist()
    fields = (pc.struct_field(every, f).filter(is_believed) for f in kind.__struct_fields__)
    story_ids, found = mentions["story_id"].to_pylist(), defaultdict(list)
    for row, mention in zip(rows, map(kind, *(f.to_pylist() for f in fields)), strict=True):
        found[story_ids[row]].append(mention)
    return found


def _vector(origin: Row, names: list[_Name], places: list[_Place]) -> bytes:
    language = origin["language"] or ""
    end = lead_length(language)
    names, places = [n for n in names if n.start < end], [p for p in places if p.start < end]
    named = [(n.text, n.name) for n in names] + [(p.text, p.name) for p in places]
    labels = [(Kind.SITE, origin["site"])] if origin["site"] else []
    labels += [(Kind.COUNTRY, place.country) for place in places if place.country]
    labels += [(Kind.REGION, f"{p.country} {p.admin1}") for p in places if p.admin1]
    terms = term_uses(origin["title"] or "", origin["text"] or "", language, named)
    return story_vector(*terms, labels)


def _story(origin: Row, sites: list[str], names: list[_Name], places: list[_Place]) -> Story:
    has_day = origin["published_precision"] not in ("month", "year")
    return Story(
        story_id=origin["story_id"],
        title=origin["title"],
        language=origin["language"],
        day=origin["published_date"] if has_day else None,
        earliest=origin["published_earliest"],
        latest=origin["published_latest"],
        articles=len(sites),
        sites=sorted(set(filter(None, sites))),
        names=_featured([(name.name, name.kind) for name in names]),
        places=_featured([(place.name, place.geonames_id, place.country) for place in places]),
        vector=_vector(origin, names, places),
    )


def _featured(mentions: list[tuple]) -> list[Any]:
    return [name for name, _ in Counter(mentions).most_common(FEATURED)]
