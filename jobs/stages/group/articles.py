"""Finding each article's versions, and taking its site's template out of them."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import article_id
from jobs.engine.joins import broadcast_if_few
from jobs.stages.group.workspace import Workspace

# Cleaning is quick, so a task needs many pages to outweigh its start.
PAGES_PER_TASK = 20_000
OF_PAGES = (
    *("url_key", "is_article", "parts_key", "part", "url", "digest", "capture_id"),
    *("title", "text", "language", "is_paywalled"),
)
OF_CAPTURES = ("url_key", "url", "digest", "status", "fetched_at")


def pages_in_shares(
    pages: DataFrame, captures: DataFrame, shares: DataFrame, count: int
) -> DataFrame:
    """The pages that are versions of the `count` articles in `shares`, as `clean` takes them."""
    urls = pages.groupBy("url_key").agg(F.array_sort(F.collect_set("url")).alias("urls"))
    known = _fetches(captures).join(urls, "url_key", "inner").join(shares, "url_key", "inner")
    return (
        pages.where("is_article")
        .fillna({"text": ""})
        .join(broadcast_if_few(known, count), ["url_key", "url", "digest"], "inner")
        .withColumn("article_id", article_id(F.col("url_key")))
    )


def by_share(work: Workspace, pages: DataFrame, count: int) -> DataFrame:
    spread = pages.repartition(work.tasks(count, PAGES_PER_TASK), "site", "share")
    return spread.sortWithinPartitions("site", "share", "article_id")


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
