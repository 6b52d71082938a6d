"""What the index takes from `stories`, `articles` and `context`."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import fingerprint
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from udfs.index.document import with_sense_terms

_OF_MEMBERS = (
    *("article_id", "url_key", "aliases", "site", "title", "language", "authors"),
    *("published_date", "published_precision", "published_method"),
)


def fingerprints(work: Work, scope: Scope) -> DataFrame:
    """`story_id` and a hash of all that is indexed of it. Only hashes are shuffled."""

    def hashed(rows: DataFrame) -> DataFrame:
        return rows.select("story_id", fingerprint(*rows.columns))

    # A story's context follows from its origin's text and date, so it need not be read.
    articles = work.read_in(ARTICLES, scope, "story_id", ["story_id", "text", *_OF_MEMBERS])
    parts = (
        hashed(work.read_in(STORIES, scope, "story_id"))
        .union(hashed(articles.withColumn("text", F.xxhash64("text"))))
        .union(hashed(scope.of(work.read(CONTEXT, ["story_id", "article_id"]), "story_id")))
    )
    return (
        parts.groupBy("story_id")
        .agg(F.bit_xor("fingerprint").alias("fingerprint"))
        .join(work.read_in(STORIES, scope, "story_id", ["story_id"]), "story_id", "left_semi")
    )


def with_contents(work: Work, wanted: DataFrame) -> DataFrame:
    """The wanted stories, as `udfs.index.document.document_of` takes them."""
    scope = work.scope(wanted.select("story_id"))
    members = (
        work.read_in(ARTICLES, scope, "story_id", ["story_id", "text", "is_origin", *_OF_MEMBERS])
        .join(wanted, "story_id", "left_semi")
        .groupBy("story_id")
        .agg(
            F.sort_array(F.collect_list(F.struct(*_OF_MEMBERS))).alias("members"),
            # The fullest copy, since a story's origin may be a brief that others added to.
            F.max(F.struct(F.length("text"), "is_origin", "text"))["text"].alias("fullest"),
            F.max(F.when(F.col("is_origin"), F.col("text"))).alias("text"),
        )
    )
    columns = ["story_id", "senses", "times", "places"]
    context = work.pick(CONTEXT, wanted.select("story_id"), columns, with_sense_terms)
    return (
        wanted.join(work.read_in(STORIES, scope, "story_id"), "story_id", "inner")
        .join(members, "story_id", "inner")
        .join(context, "story_id", "left")
    )
