"""The context stage: keywords, senses, times and places of each story, from its origin's text."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.frames import numbered
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import read_file
from jobs.warehouse.writer import Rows
from schemas.articles import ARTICLES
from schemas.context import CONTEXT, STORIES_READ
from schemas.ledger import REJECTS
from schemas.table import Table
from udfs.batches import Batches
from udfs.context.keywords import Frequencies
from udfs.context.rows import finish_stories, read_stories
from udfs.context.senses.encoder import EncoderUnavailable
from udfs.context.senses.english import load_scorer

# Some seconds of work, as in the extract stage.
STORIES_PER_TASK = 1500
# The commonest terms are all that the driver holds. Any other counts as one story's own.
MAX_VOCABULARY = 200_000
# No term is empty, so this one can stand in every story and count them.
EVERY_STORY = ""
_READ_FROM = ("text", "language", "published_date", "published_at", "published_offset")
_KEY = ["article_id", "fingerprint"]


def context(work: Work) -> None:
    origins = origin_articles(work)
    if work.snapshot.files(STORIES_READ):
        origins = origins.join(keep_unchanged(work, origins), "article_id", "left_anti")
    work.counts["in"] = total = origins.count()
    if not total:
        return
    method, model = work.settings.senses, work.settings.senses_model
    try:
        load_scorer(method, model)
    except (ValueError, EncoderUnavailable) as error:
        raise DatelineError(str(error)) from error
    spread = origins.repartition(work.tasks(total, STORIES_PER_TASK), "story_id")
    in_order = spread.sortWithinPartitions("published_year", "story_id")
    readings, files = work.set_aside(
        in_order, partial(read_stories, method, model), total, "stories"
    )
    assert readings  # there are stories
    columns = ["language", "terms"]
    terms = work.read(STORIES_READ, columns).unionByName(work.read(readings, columns, files))
    crawl = work.spark.sparkContext.broadcast(document_frequencies(terms))
    numbers, files_of = numbered(work.spark, files, tasks=len(files))
    store = work.store

    def finish(batches: Batches) -> Iterator[tuple[Table, Rows]]:
        for file in files_of(batches):
            for data in read_file(store, readings, file):
                yield from finish_stories(crawl.value, data.to_batches())

    work.produce(numbers, finish)


def origin_articles(work: Work) -> DataFrame:
    columns = ["article_id", "story_id", "url", "published_year", *_READ_FROM]
    return (
        work.read(ARTICLES, [*columns, "is_origin"])
        .where("is_origin")
        .select(*columns, F.xxhash64(*_READ_FROM).alias("fingerprint"))
    )


def keep_unchanged(work: Work, origins: DataFrame) -> DataFrame:
    """Forget the stories that changed or are gone, and return the origins that need no reading.

    A story that only has a new id, because a copy joined it, keeps its context.
    """
    known = work.checkpoint(
        work.read(STORIES_READ, [*_KEY, "story_id"])
        .join(origins.select(*_KEY, F.col("story_id").alias("new_id")), _KEY, "left")
        .select("article_id", "new_id", F.expr("not story_id <=> new_id").alias("is_stale"))
    )
    stale, renamed = known.where("is_stale").agg(F.count("*"), F.count("new_id")).collect()[0]
    if stale:
        new_ids = known.where("is_stale and new_id is not null")
        for table in (CONTEXT, STORIES_READ):
            rows = work.pick(table, new_ids.select("article_id")).join(
                new_ids, "article_id", "inner"
            )
            work.remove(table, known.where("is_stale").select("article_id"))
            if renamed:
                work.append(table, rows.withColumn("story_id", F.col("new_id")))
        gone = known.where("new_id is null").select(F.col("article_id").alias("record_id"))
        work.remove(REJECTS, gone)
    return known.where("new_id is not null").select("article_id")


def document_frequencies(stories: DataFrame) -> dict[str, Frequencies]:
    """By language, from each story's distinct `terms`."""
    commonest = (
        stories.select("language", F.explode(F.array_append("terms", EVERY_STORY)).alias("term"))
        .groupBy("language", "term")
        .count()
        .where((F.col("count") > 1) | (F.col("term") == EVERY_STORY))
        .orderBy(F.col("term") != EVERY_STORY, F.desc("count"), "language", "term")
        .limit(MAX_VOCABULARY)
    )
    having: dict[str, dict[str, int]] = defaultdict(dict)
    for language, term, count in commonest.collect():
        having[language][term] = count
    return {
        language: Frequencies(counts.pop(EVERY_STORY), counts)
        for language, counts in having.items()
    }


STAGE = Stage(
    "context",
    version=1,
    reads=(ARTICLES,),
    writes=(CONTEXT, STORIES_READ),
    run=context,
    settings=("senses", "senses_model"),
)
