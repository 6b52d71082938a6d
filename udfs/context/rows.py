"""The context stage's work on Arrow batches: read each story, then weigh it against the crawl."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, date, timedelta, timezone

import pyarrow as pa

from schemas.context import CONTEXT, KEYWORD, PLACE_MENTION, STORIES_READ, TIME_MENTION
from schemas.ledger import NO_BATCH, REJECTS
from schemas.table import DOUBLE, STRING, Table, list_of, struct
from udfs.batches import Batches, Row, batches_of, collecting_seldom, rows_of
from udfs.context.keywords import NO_CRAWL, Frequencies, ranked
from udfs.context.places.confidence import in_the_crawl
from udfs.context.read import Context, read
from udfs.context.senses.english import Scorer, load_scorer

CANDIDATE = struct(word=STRING, prominence=DOUBLE, usual_share=DOUBLE, near=list_of(STRING))
# A story between the two steps. With a `failure`, it has no context.
READINGS = pa.schema(
    [
        *(field for field in CONTEXT.arrow if field.name != "keywords"),
        STORIES_READ.arrow.field("fingerprint"),
        ("terms", list_of(STRING)),
        ("candidates", list_of(CANDIDATE)),
        ("url", STRING),
        ("failure", STRING),
    ]
)
# A story's senses take about 100 kB as Python objects.
STORIES_PER_BATCH = 50


def read_stories(method: str, model: str | None, batches: Batches) -> Iterator[pa.RecordBatch]:
    # Outside the guard for single stories: a missing encoder must stop the run.
    score = load_scorer(method, model)
    readings = (_read_story(story, score) for story in rows_of(batches))
    with collecting_seldom():
        yield from batches_of(readings, READINGS, STORIES_PER_BATCH)


def _read_story(story: Row, score: Scorer) -> Row:
    keys = ("story_id", "article_id", "published_year", "published_date", "fingerprint", "url")
    row = {key: story[key] for key in keys}
    try:
        reading = read(
            story["text"] or "", story["language"], published_of(story), score, story["title"]
        )
    except Exception as error:
        return row | {"failure": f"{type(error).__name__}: {error}"}
    weighing = {"candidates": reading.candidates, "terms": reading.terms}
    return row | context_row(reading.context) | weighing


def context_row(context: Context) -> Row:
    """All but the keywords, which a crawl weighs anew."""
    return {
        "language": context.language,
        "context_words": context.context_words,
        "senses": context.senses,
        "times": _structs(context.times, TIME_MENTION),
        "places": _structs(context.places, PLACE_MENTION),
        "names": context.names,
    }


def published_of(story: Row) -> date | None:
    """On the publisher's clock, since "yesterday" is meant on it."""
    if story["published_at"] is None or story["published_offset"] is None:
        return story["published_date"]
    zone = timezone(timedelta(minutes=story["published_offset"]))
    moment = story["published_at"]
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(zone)


def _structs(mentions: Iterable[object], kind: pa.StructType) -> list[Row]:
    names = [field.name for field in kind]
    return [{name: getattr(mention, name) for name in names} for mention in mentions]


def finish_stories(
    frequencies: Mapping[str, Frequencies], batches: Batches
) -> Iterator[tuple[Table, pa.RecordBatch]]:
    """Rows of `context`, `stories_read` and `rejects`, from batches of READINGS."""
    for batch in batches:
        yield STORIES_READ, batch.select(STORIES_READ.names)
        failed = batch.filter(batch["failure"].is_valid())
        if len(failed):
            rejects = [_reject(story) for story in failed.to_pylist()]
            yield REJECTS, pa.RecordBatch.from_pylist(rejects, REJECTS.arrow)
        done = batch.filter(batch["failure"].is_null())
        crawls = [frequencies.get(language, NO_CRAWL) for language in done["language"].to_pylist()]
        columns = dict(zip(done.column_names, done.columns, strict=True))
        columns["keywords"] = _keywords(done["candidates"], crawls)
        columns["places"] = _believed(done["places"], crawls)
        yield CONTEXT, pa.record_batch(columns, CONTEXT.arrow)


def _keywords(candidates: pa.ListArray, crawls: list[Frequencies]) -> pa.ListArray:
    fields = ("word", "prominence", "usual_share")
    edges, best, weights = _picked(candidates, fields, crawls, ranked)
    keywords = [best.field("word"), weights, best.field("near")]
    return pa.ListArray.from_arrays(edges, pa.StructArray.from_arrays(keywords, fields=KEYWORD))


def _believed(places: pa.ListArray, crawls: list[Frequencies]) -> pa.ListArray:
    def weigh(rows: list[tuple], crawl: Frequencies) -> list[tuple[int, float]]:
        beliefs = (in_the_crawl(name, confidence, crawl.having) for name, confidence in rows)
        return [(at, belief) for at, belief in enumerate(beliefs) if belief]

    edges, kept, beliefs = _picked(places, ("text", "confidence"), crawls, weigh)
    fields = [beliefs if f.name == "confidence" else kept.field(f.name) for f in PLACE_MENTION]
    return pa.ListArray.from_arrays(edges, pa.StructArray.from_arrays(fields, fields=PLACE_MENTION))


def _picked(
    lists: pa.ListArray,
    fields: Iterable[str],
    crawls: list[Frequencies],
    weigh: Callable[[list[tuple], Frequencies], list[tuple[int, float]]],
) -> tuple[list[int], pa.StructArray, pa.Array]:
    """The items that `weigh` picks from each list: where each list's begin, they, their weights.

    Only `fields` become Python objects.
    """
    items = lists.flatten()
    rows = list(zip(*(items.field(name).to_numpy(False).tolist() for name in fields), strict=True))
    edges, places, weights, start = [0], [], [], 0
    for count, crawl in zip(lists.value_lengths().to_pylist(), crawls, strict=True):
        for at, weight in weigh(rows[start : start + count], crawl):
            places.append(start + at)
            weights.append(weight)
        edges.append(len(places))
        start += count
    return edges, items.take(pa.array(places, pa.int64())), pa.array(weights, DOUBLE)


def _reject(story: Row) -> Row:
    return {
        "url": story["url"],
        "record_id": story["article_id"],
        "stage": "context",
        "reason": "context_failed",
        "detail": story["failure"],
        "batch": NO_BATCH,
    }
