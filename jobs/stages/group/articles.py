"""Choosing each article's version, and taking its site's template out."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import article_id
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from schemas.pages import PAGES
from schemas.table import spark_schema
from udfs.group.batches import CLEANED, clean
from udfs.group.templates import PAGES_PER_SHARE

# Cleaning is quick, so a task needs many pages to outweigh its start.
PAGES_PER_TASK = 20_000


def latest_articles(work: Work) -> DataFrame:
    """For each `url_key`, the version fetched last of those that are articles.

    Captures tell which that is, since a page can change back to an earlier version.
    """
    pages = work.read(PAGES, ["url", "url_key", "site", "digest", "capture_id", "is_article"])
    fetches = work.read(CAPTURES, ["url", "digest", "fetched_at"])
    # A null time sorts first. Of URLs fetched together, the shortest is likely the plain one.
    rank = F.struct("fetched_at", -F.length("url"), "url", "digest", "capture_id", "site")
    return (
        pages.join(fetches, ["url", "digest"], "left")
        .where(~work.is_excluded(F.col("url_key")))
        .groupBy("url_key")
        .agg(
            F.max(F.when(F.col("is_article"), rank)).alias("latest"),
            F.collect_set("url").alias("urls"),
        )
        .where(F.col("latest").isNotNull())
        .select(
            article_id(F.col("url_key")).alias("article_id"),
            "url_key",
            F.array_sort(F.array_except("urls", F.array("latest.url"))).alias("aliases"),
            *(f"latest.{name}" for name in ("url", "digest", "capture_id", "site")),
        )
        .join(_gone(work), "url_key", "left")
    )


def _gone(work: Work) -> DataFrame:
    """`url_key` and `gone_by`: its first 404 or 410 since it was last served."""
    status, fetched_at = F.col("status"), F.col("fetched_at")
    is_gone = status.isin(404, 410)
    return (
        work.read(CAPTURES, ["url_key", "status", "fetched_at"])
        .groupBy("url_key")
        .agg(
            F.max(F.when(status.between(200, 299), fetched_at)).alias("served"),
            F.collect_set(F.when(is_gone, fetched_at)).alias("missed"),
        )
        .select(
            "url_key",
            F.expr("array_min(filter(missed, at -> served is null or at > served))").alias(
                "gone_by"
            ),
        )
    )


def without_templates(work: Work, articles: DataFrame) -> DataFrame:
    """Add `title`, `language`, the cleaned `text`, and its hash `text_id`."""
    content = work.read(PAGES, ["capture_id", "digest", "title", "text", "language"])
    # A power of two, so that a growing site is seldom dealt out anew.
    site_size = F.count("*").over(Window.partitionBy("site"))
    shares = F.pow(2, F.ceil(F.log2(F.ceil(site_size / PAGES_PER_SHARE)))).cast("long")
    return (
        articles.withColumn("share", F.pmod(F.xxhash64("article_id"), shares))
        .join(content.fillna({"text": ""}), ["capture_id", "digest"], "inner")
        .repartition(work.tasks(work.snapshot.count(PAGES), PAGES_PER_TASK), "site", "share")
        .sortWithinPartitions("site", "share")
        .mapInArrow(clean, spark_schema(CLEANED))
    )
