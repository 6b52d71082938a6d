"""The context stage's work on Arrow batches: read each story, then weigh it against the crawl."""

from collections.abc import Iterator, Mapping
from datetime import UTC, date, timedelta, timezone
from operator import attrgetter

import pyarrow as pa

from schemas.context import CONTEXT, KEYWORD, PLACE_MENTION, STORIES_READ, TIME_MENTION
from schemas.ledger import NO_BATCH, REJECTS
from schemas.table import DOUBLE, STRING, Table, list_of, struct
from udfs.batches import Batches, Row, collecting_seldom, rows_of
from udfs.context.analysis import Analysis, Text, analyse
from udfs.context.keywords import NO_CRAWL, Frequencies, context_words_of, ranked
from udfs.context.read import Context
from udfs.context.senses.english import Scorer, load_scorer
from udfs.context.senses.mentions import NO_SENSES
from udfs.context.senses.synsets import sense_lists

CANDIDATE = struct(word=STRING, prominence=DOUBLE, usual_share=DOUBLE, near=list_of(STRING))
# A story between the two steps. With a `failure`, it has no context.
ANALYSED = pa.schema(
    [
        *(field for field in CONTEXT.arrow if field.name != "keywords"),
        STORIES_READ.arrow.field("fingerprint"),
        ("terms", list_of(STRING)),
        ("candidates", list_of(CANDIDATE)),
        ("url", STRING),
        ("failure", STRING),
    ]
)
# Until its batch is built, a story takes about 50 bytes of Python objects for each character.
STORIES_PER_BATCH, CHARACTERS_PER_BATCH = 100, 500_000
_TIME_FIELDS = attrgetter(*(field.name for field in TIME_MENTION))
_PLACE_FIELDS = attrgetter(*(field.name for field in PLACE_MENTION))
_COPIED = ("story_id", "article_id", "published_year", "published_date", "fingerprint", "url")


def read_stories(method: str, model: str | None, batches: Batches) -> Iterator[pa.RecordBatch]:
    # Outside the guard for single stories: a missing encoder must stop the run.
    score = load_scorer(method, model)
    with collecting_seldom():
        for stories in stories_in_batches(batches):
            rows = _analysed_rows(stories, score)
            senses = sense_lists([row.pop("senses", NO_SENSES) for row in rows])
            batch = pa.RecordBatch.from_pylist(rows, ANALYSED)
            yield batch.set_column(ANALYSED.get_field_index("senses"), "senses", senses)


def stories_in_batches(batches: Batches) -> Iterator[list[Row]]:
    """As many at a time as `analyse` should be given."""
    stories, characters = [], 0
    for story in rows_of(batches):
        stories.append(story)
        characters += len(story["text"] or "")
        if len(stories) == STORIES_PER_BATCH or characters >= CHARACTERS_PER_BATCH:
            yield stories
            stories, characters = [], 0
    if stories:
        yield stories


def _analysed_rows(stories: list[Row], score: Scorer) -> list[Row]:
    copied = [{key: story[key] for key in _COPIED} for story in stories]
    try:
        analyses = analyse(list(map(_text_of, stories)), score)
    except Exception as error:
        if len(stories) > 1:  # to find the one that fails, and keep the others
            return [row for story in stories for row in _analysed_rows([story], score)]
        return [copied[0] | {"failure": f"{type(error).__name__}: {error}"}]
    for row, found in zip(copied, analyses, strict=True):
        row |= context_row(found) | {"senses": found.senses, "terms": found.distinct_terms()}
        row["context_words"] = context_words_of(found.candidates)
    return copied


def _text_of(story: Row) -> Text:
    return Text(story["text"] or "", story["language"], published_of(story), story["title"])


def context_row(found: Context | Analysis) -> Row:
    """Its fields, in forms that Arrow can convert."""
    times, places = list(map(_TIME_FIELDS, found.times)), list(map(_PLACE_FIELDS, found.places))
    return vars(found) | {"times": times, "places": places}


def published_of(story: Row) -> date | None:
    """On the publisher's clock, since "yesterday" is meant on it."""
    if story["published_at"] is None or story["published_offset"] is None:
        return story["published_date"]
    zone = timezone(timedelta(minutes=story["published_offset"]))
    moment = story["published_at"]
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(zone)


def finish_stories(
    frequencies: Mapping[str, Frequencies], batches: Batches
) -> Iterator[tuple[Table, pa.RecordBatch]]:
    """Rows of `context`, `stories_read` and `rejects`, from batches of ANALYSED."""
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
        yield CONTEXT, pa.record_batch(columns, CONTEXT.arrow)


def _keywords(candidates: pa.ListArray, crawls: list[Frequencies]) -> pa.ListArray:
    """Each story's best candidates. Only the fields that weigh them become Python objects."""
    items = candidates.flatten()
    fields = (items.field(name) for name in ("word", "prominence", "usual_share"))
    rows = list(zip(*(field.to_numpy(False).tolist() for field in fields), strict=True))
    edges, picked, weights, start = [0], [], [], 0
    for count, crawl in zip(candidates.value_lengths().to_pylist(), crawls, strict=True):
        for at, weight in ranked(rows[start : start + count], crawl):
            picked.append(start + at)
            weights.append(weight)
        edges.append(len(picked))
        start += count
    best = items.take(pa.array(picked, pa.int64()))
    keywords = [best.field("word"), pa.array(weights, DOUBLE), best.field("near")]
    return pa.ListArray.from_arrays(edges, pa.StructArray.from_arrays(keywords, fields=KEYWORD))


def _reject(story: Row) -> Row:
    return {
        "url": story["url"],
        "record_id": story["article_id"],
        "stage": "context",
        "reason": "context_failed",
        "detail": story["failure"],
        "batch": NO_BATCH,
    }
