"""The context stage's work on Arrow batches: read each story, then weigh it against the crawl."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, timedelta, timezone

import pyarrow as pa

from schemas.context import CONTEXT, PLACE_MENTION, STORIES_READ, TIME_MENTION
from schemas.ledger import NO_BATCH, REJECTS
from schemas.table import DOUBLE, STRING, Table, list_of, struct
from udfs.batches import Batches, Row, batches_of, rows_of
from udfs.context.keywords import NO_CRAWL, Candidate, Frequencies, choose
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
STORIES_PER_BATCH = 100


def read_stories(method: str, model: str | None, batches: Batches) -> Iterator[pa.RecordBatch]:
    # Outside the guard for single stories: a missing encoder must stop the run.
    score = load_scorer(method, model)
    readings = (_read_story(story, score) for story in rows_of(batches))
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
        keywords, places = [], []
        for story in done.select(["language", "candidates", "places"]).to_pylist():
            crawl = frequencies.get(story["language"], NO_CRAWL)
            keywords.append(choose((Candidate(*c.values()) for c in story["candidates"]), crawl))
            places.append(_believed(story["places"], crawl))
        columns = dict(zip(done.column_names, done.columns, strict=True))
        yield (
            CONTEXT,
            pa.record_batch(columns | {"keywords": keywords, "places": places}, CONTEXT.arrow),
        )


def _believed(places: list[Row], crawl: Frequencies) -> list[Row]:
    return [
        place | {"confidence": confidence}
        for place in places
        if (confidence := in_the_crawl(place["text"], place["confidence"], crawl.having))
    ]


def _reject(story: Row) -> Row:
    return {
        "url": story["url"],
        "record_id": story["article_id"],
        "stage": "context",
        "reason": "context_failed",
        "detail": story["failure"],
        "batch": NO_BATCH,
    }
