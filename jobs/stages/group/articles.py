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
OF_CAPTURES = ("url_key", "url", "digest", "status", "fetched_at", "capture_id")


def pages_with_windows(
    pages: DataFrame, captures: DataFrame, windows: DataFrame, count: int
) -> DataFrame:
    """The pages that are versions of the `count` articles in `windows`, as `clean` takes them."""
    urls = pages.groupBy("url_key").agg(F.array_sort(F.collect_set("url")).alias("urls"))
    known = _fetches(captures).join(urls, "url_key", "inner").join(windows, "url_key", "inner")
    return (
        pages.where("is_article")
        .fillna({"text": ""})
        .join(broadcast_if_few(known, count), ["url_key", "url", "digest"], "inner")
        .withColumn("article_id", article_id(F.col("url_key")))
    )


def by_window(work: Workspace, pages: DataFrame, count: int) -> DataFrame:
    spread = pages.repartition(work.tasks(count, PAGES_PER_TASK), "site", "window")
    return spread.sortWithinPartitions("site", "window", "article_id")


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
    # Only the ends of a run of like fetches are kept, so a page that never changes has two.
    in_order, body = same_key.orderBy("fetched_at", "capture_id"), F.struct("url", "digest")
    is_within = (F.lag(body).over(in_order) == body) & (F.lead(body).over(in_order) == body)
    is_first_timed = F.lag(fetched_at).over(in_order).isNull()
    is_end = fetched_at.isNotNull() & (is_first_timed | ~F.coalesce(is_within, F.lit(False)))
    return (
        captures.withColumn("served", served)
        .withColumn("fetch", F.when(is_end, F.struct("fetched_at", "capture_id")))
        .withColumn("gone_by", gone_by)
        .groupBy("url_key", "url", "digest", "gone_by")
        .agg(
            F.min("fetched_at").alias("first_seen"),
            F.max("fetched_at").alias("last_seen"),
            F.collect_list("fetch").alias("fetches"),
        )
    )
