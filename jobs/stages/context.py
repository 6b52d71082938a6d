"""The context stage: keywords, senses, times and places of each story, from its origin's text."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import Changes
from jobs.engine.frames import numbered
from jobs.engine.joins import matching
from jobs.engine.scope import Scope
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.warehouse.datafile import read_file
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.writer import Rows
from schemas.articles import ARTICLES
from schemas.context import CONTEXT, STORIES_READ, SYNSETS, TERM_COUNTS
from schemas.ledger import REJECTS
from schemas.table import Table
from udfs.batches import Batches
from udfs.context.keywords import Frequencies
from udfs.context.rows import finish_stories, read_stories
from udfs.context.senses.encoder import EncoderUnavailable
from udfs.context.senses.english import load_scorer
from udfs.context.senses.synsets import synset_rows

# Some seconds of work, as in the extract stage.
STORIES_PER_TASK = 1500
# The commonest terms are all that the driver holds. Any other counts as one story's own.
MAX_VOCABULARY = 200_000
# No term is empty, so this one can stand in every story and count them.
EVERY_STORY = ""
_READ_FROM = ("text", "language", "published_date", "published_at", "published_offset")
_KEY = ["article_id", "fingerprint"]


def context(work: Work) -> None:
    if not work.snapshot.files(SYNSETS):
        work.publisher.write(SYNSETS, synset_rows())
    scope = work.scope(work.changed(ARTICLES))
    origins = origin_articles(work, scope)
    if work.snapshot.files(STORIES_READ):
        origins = work.checkpoint(matching(origins, forget_changed(work, origins, scope)))
    work.counts["in"] = total = origins.count()
    if not total:
        return
    method, model = work.settings.senses, work.settings.senses_model
    try:
        load_scorer(method, model)
    except (ValueError, EncoderUnavailable) as error:
        raise DatelineError(str(error)) from error
    in_order = work.in_ranges(CONTEXT, origins, work.tasks(total, STORIES_PER_TASK))
    readings, files = work.set_aside(
        in_order, partial(read_stories, method, model), total, "stories"
    )
    assert readings  # there are stories
    count_terms(work, work.read(readings, ["language", "terms"], files))
    crawl = work.spark.sparkContext.broadcast(document_frequencies(work.snapshot))
    numbers, files_of = numbered(work.spark, files, tasks=len(files))
    store = work.store

    def finish(batches: Batches) -> Iterator[tuple[Table, Rows]]:
        for file in files_of(batches):
            for data in read_file(store, readings, file):
                yield from finish_stories(crawl.value, data.to_batches())

    work.produce(numbers, finish)


def origin_articles(work: Work, scope: Scope) -> DataFrame:
    columns = ["article_id", "story_id", "url", "published_year", "title", *_READ_FROM]
    # Version 1 did not read titles, and its rows stay until a rebuild.
    state = work.snapshot.manifest.stages.get(work.stage)
    hashed = _READ_FROM if state and state.version == 1 else (*_READ_FROM, "title")
    return (
        work.read_in(ARTICLES, scope, "story_id", [*columns, "is_origin"])
        .where("is_origin")
        .select(*columns, F.xxhash64(*hashed).alias("fingerprint"))
    )


def forget_changed(work: Work, origins: DataFrame, scope: Scope) -> DataFrame:
    """Forget the stories that changed or are gone. Returns the `article_id`s that need reading.

    A story that only has a new id, because a copy joined it, keeps its context.
    """
    named = [*_KEY, "story_id"]
    stored = scope.of(work.read(STORIES_READ, named), "story_id")
    stories = Changes(work.checkpoint(stored), work.checkpoint(origins.select(named)), named)
    stale = work.checkpoint(stories.gone)
    texts = Changes(stale, stories.new, _KEY)
    if not stale.isEmpty():
        renamed = matching(stories.wanted, texts.kept.select(_KEY)).select("article_id", "story_id")
        for table in (CONTEXT, STORIES_READ):
            rows = work.pick(table, renamed.select("article_id")).drop("story_id")
            work.remove(table, stale.select("article_id"))
            work.append(table, rows.join(renamed, "article_id", "inner"))
        work.remove(REJECTS, texts.gone.select(F.col("article_id").alias("record_id")))
    return texts.new.select("article_id")


def count_terms(work: Work, stories: DataFrame) -> None:
    """Add each story's distinct `terms` to the counts, and keep the commonest."""
    terms = stories.select(
        "language", F.explode(F.array_append("terms", EVERY_STORY)).alias("term")
    )
    commonest = (
        terms.withColumn("stories", F.lit(1))
        .union(work.read(TERM_COUNTS))
        .groupBy("language", "term")
        .agg(F.sum("stories").alias("stories"))
        .orderBy(F.col("term") != EVERY_STORY, F.desc("stories"), "language", "term")
        .limit(MAX_VOCABULARY)
    )
    work.publisher.drop(TERM_COUNTS, work.own_files(TERM_COUNTS))
    work.append_as_divided(TERM_COUNTS, commonest)


def document_frequencies(snapshot: Snapshot) -> dict[str, Frequencies]:
    """By language."""
    is_shared = (pc.field("stories") > 1) | (pc.field("term") == EVERY_STORY)
    counted = snapshot.dataset(TERM_COUNTS).to_table(filter=is_shared)
    having: dict[str, dict[str, int]] = defaultdict(dict)
    for language, term, count in zip(*counted.to_pydict().values(), strict=True):
        having[language][term] = count
    return {
        language: Frequencies(counts.pop(EVERY_STORY), counts)
        for language, counts in having.items()
    }


STAGE = Stage(
    "context",
    version=3,
    reads=(ARTICLES,),
    writes=(CONTEXT, STORIES_READ, SYNSETS, TERM_COUNTS),
    run=context,
    settings=("senses", "senses_model"),
)
