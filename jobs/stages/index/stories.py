"""What the index takes from `stories`, `articles` and `context`."""

from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import fingerprint
from jobs.engine.keys import EVERYTHING, Keys
from jobs.engine.slices import Slice
from jobs.engine.work import Work
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from udfs.index.names import with_name_terms
from udfs.index.senses import with_sense_terms

_OF_MEMBERS = (
    *("article_id", "url_key", "aliases", "site", "title", "language", "authors"),
    *("published_date", "published_precision", "published_method"),
)


def fingerprints(work: Work, keys: Keys) -> DataFrame:
    """`story_id` and a hash of all that is indexed of it. Only hashes are shuffled."""

    def hashed(rows: DataFrame) -> DataFrame:
        return rows.select("story_id", fingerprint(*rows.columns))

    stories, articles, context = _rows_of(work, keys)
    texts = articles.frame("story_id", "text", *_OF_MEMBERS)
    # A story's context follows from its origin's text and date, so it need not be read.
    parts = (stories.frame(), texts, context.frame("story_id", "article_id"))
    return (
        reduce(lambda some, more: some.union(more), map(hashed, parts))
        .groupBy("story_id")
        .agg(F.bit_xor("fingerprint").alias("fingerprint"))
        .join(parts[0].select("story_id"), "story_id", "left_semi")
    )


def with_contents(work: Work, wanted: Slice) -> DataFrame:
    """The wanted stories, as `udfs.index.document.document_of` takes them."""
    is_all = wanted.count == work.snapshot.count(STORIES)
    stories, articles, context = _rows_of(work, EVERYTHING if is_all else wanted.values("story_id"))
    members = (
        articles.frame("story_id", "text", "is_origin", *_OF_MEMBERS)
        .groupBy("story_id")
        .agg(
            F.sort_array(F.collect_list(F.struct(*_OF_MEMBERS))).alias("members"),
            # The fullest copy, since a story's origin may be a brief that others added to.
            F.max(F.struct(F.length("text"), "is_origin", "text"))["text"].alias("fullest"),
            F.max(F.when(F.col("is_origin"), F.col("text"))).alias("text"),
        )
        # It is mostly the origin's text, which need not be shuffled twice.
        .withColumn("fullest", F.expr("if(fullest <=> text, null, fullest)"))
    )
    terms = context.map(_with_terms, "story_id", "senses", "names", "times", "places")
    return (
        wanted.frame()
        .join(stories.frame(), "story_id", "inner")
        .join(members, "story_id", "inner")
        .join(terms.frame(), "story_id", "left")
    )


def _with_terms(context: pa.Table) -> pa.Table:
    return with_name_terms(with_sense_terms(context))


def _rows_of(work: Work, stories: Keys) -> list[Slice]:
    return [work.table(table).having("story_id", stories) for table in (STORIES, ARTICLES, CONTEXT)]
