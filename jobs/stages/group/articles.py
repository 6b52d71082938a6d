"""Finding each article's versions, and taking its site's template out of them."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import article_id
from jobs.engine.joins import broadcast_if_few
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.stages.group.workspace import Workspace
from schemas.archive import CAPTURES
from schemas.grouping import VERSIONS
from schemas.ledger import NO_BATCH
from schemas.pages import PAGES
from schemas.table import Table, spark_schema
from udfs.group.batches import CLEANED, clean
from udfs.group.stubs import MIN_NOTICE_ADDRESSES

# Cleaning is quick, so a task needs many pages to outweigh its start.
PAGES_PER_TASK = 20_000
_CONTENT = ("url", "digest", "capture_id", "title", "text", "language", "is_paywalled")


def article_versions(work: Work, shares: DataFrame, scope: Scope) -> DataFrame:
    """The rows of CLEANED: one for each distinct title and text of each article in `shares`."""

    def read(table: Table, *columns: str) -> DataFrame:
        return work.read_in(table, scope, "url_key", ["url_key", *columns])

    urls = (
        read(PAGES, "url").groupBy("url_key").agg(F.array_sort(F.collect_set("url")).alias("urls"))
    )
    captures = read(CAPTURES, "url", "digest", "status", "fetched_at")
    count = scope.count or work.snapshot.count(CAPTURES)
    known = _fetches(captures).join(urls, "url_key", "inner").join(shares, "url_key", "inner")
    pages = (
        read(PAGES, "is_article", "parts_key", "part", *_CONTENT)
        .where("is_article")
        .fillna({"text": ""})
        .join(broadcast_if_few(known, count), ["url_key", "url", "digest"], "inner")
        .withColumn("article_id", article_id(F.col("url_key")))
    )
    return by_share(work, pages, count).mapInArrow(clean, spark_schema(CLEANED))


def by_share(work: Workspace, pages: DataFrame, count: int) -> DataFrame:
    spread = pages.repartition(work.tasks(count, PAGES_PER_TASK), "site", "share")
    return spread.sortWithinPartitions("site", "share", "article_id")


def as_articles(versions: DataFrame) -> DataFrame:
    """The columns of `members` but `story_id` and `component`."""
    return versions.where("is_current").withColumn(
        "aliases", F.array_except("urls", F.array("url"))
    )


def as_history(versions: DataFrame) -> DataFrame:
    """The rows of the table `versions`."""
    firsts = {"url": F.col("first_url"), "capture_id": F.col("first_capture_id")}
    return versions.where("not is_notice").withColumns(firsts).select(VERSIONS.names)


def as_rejects(versions: DataFrame) -> DataFrame:
    """A row of `rejects` for each address that has shown nothing but its site's notices."""
    detail = f"The site has this short text under {MIN_NOTICE_ADDRESSES} or more addresses."
    same = {"stage": "group", "reason": "site_notice", "detail": detail, "batch": NO_BATCH}
    return versions.where("is_notice").select(
        F.lit(None).alias("source"),
        F.lit(None).alias("offset"),
        "url",
        F.col("article_id").alias("record_id"),
        *(F.lit(value).alias(name) for name, value in same.items()),
    )


def _fetches(captures: DataFrame) -> DataFrame:
    """When each version was seen, and its key's first 404 or 410 since it was last served."""
    status, fetched_at, same_key = (
        F.col("status"),
        F.col("fetched_at"),
        Window.partitionBy("url_key"),
    )
    is_missed = F.col("served").isNull() | (fetched_at > F.col("served"))
    served = F.max(F.when(status.isin(200, 203, 206, 304), fetched_at)).over(same_key)
    gone_by = F.min(F.when(status.isin(404, 410) & is_missed, fetched_at)).over(same_key)
    return (
        captures.withColumn("served", served)
        .withColumn("gone_by", gone_by)
        .groupBy("url_key", "url", "digest", "gone_by")
        .agg(F.min("fetched_at").alias("first_seen"), F.max("fetched_at").alias("last_seen"))
    )
