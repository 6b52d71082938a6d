"""Finding each article's versions, and taking its site's template out of them."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import article_id
from jobs.engine.work import Work
from jobs.stages.group.workspace import Workspace
from schemas.archive import CAPTURES
from schemas.grouping import VERSIONS
from schemas.ledger import NO_BATCH
from schemas.pages import PAGES
from schemas.table import spark_schema
from udfs.group.batches import CLEANED, clean
from udfs.group.stubs import MIN_NOTICE_ADDRESSES
from udfs.group.templates import PAGES_PER_SHARE

# Cleaning is quick, so a task needs many pages to outweigh its start.
PAGES_PER_TASK = 20_000
_CONTENT = ("url", "digest", "capture_id", "title", "text", "language", "is_paywalled")


def article_versions(work: Work) -> DataFrame:
    """The rows of CLEANED: one for each distinct title and text of each article."""
    fetches = (
        work.read(CAPTURES, ["url", "digest", "fetched_at"])
        .groupBy("url", "digest")
        .agg(F.min("fetched_at").alias("first_seen"), F.max("fetched_at").alias("last_seen"))
    )
    pages = (
        work.read(PAGES, ["url_key", "is_article", "parts_key", "part", *_CONTENT])
        .where("is_article")
        .fillna({"text": ""})
        .join(_articles(work), "url_key", "inner")
        .join(fetches, ["url", "digest"], "left")
    )
    return by_share(work, pages, work.snapshot.count(PAGES)).mapInArrow(
        clean, spark_schema(CLEANED)
    )


def with_share(articles: DataFrame, key: str = "article_id") -> DataFrame:
    """Add the `share` of its `site` in which each article is judged. A `key` is never divided."""
    # A power of two, so that a growing site is seldom divided anew.
    site_size = F.count("*").over(Window.partitionBy("site"))
    shares = F.pow(2, F.ceil(F.log2(F.ceil(site_size / PAGES_PER_SHARE)))).cast("long")
    return articles.withColumn("share", F.pmod(F.xxhash64(key), shares))


def by_share(work: Workspace, pages: DataFrame, count: int) -> DataFrame:
    spread = pages.repartition(work.tasks(count, PAGES_PER_TASK), "site", "share")
    return spread.sortWithinPartitions("site", "share", "article_id")


def as_articles(versions: DataFrame) -> DataFrame:
    """The columns of `members` but `story_id`, and `text_id`."""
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


def _articles(work: Work) -> DataFrame:
    """Each `url_key` that has been an article, with its `urls` and its `share` of its site."""
    return (
        work.read(PAGES, ["url", "url_key", "site", "is_article", "parts_key"])
        .where(~work.is_excluded(F.col("url_key")))
        .groupBy("url_key")
        .agg(
            F.min(F.when(F.col("is_article"), F.col("site"))).alias("site"),
            F.array_sort(F.collect_set("url")).alias("urls"),
            F.min("parts_key").alias("whole"),
        )
        .where(F.col("site").isNotNull())
        .join(_gone(work), "url_key", "left")
        .withColumn("article_id", article_id(F.col("url_key")))
        # An article's numbered pages must meet in one share.
        .withColumn("whole", article_id(F.coalesce("whole", "url_key")))
        .transform(with_share, "whole")
        .drop("whole")
    )


def _gone(work: Work) -> DataFrame:
    """`url_key` and `gone_by`: its first 404 or 410 since it was last served."""
    gone_by = F.expr("array_min(filter(missed, time -> served is null or time > served))")
    status, fetched_at = F.col("status"), F.col("fetched_at")
    return (
        work.read(CAPTURES, ["url_key", "status", "fetched_at"])
        .groupBy("url_key")
        .agg(
            F.max(F.when(status.isin(200, 203, 206, 304), fetched_at)).alias("served"),
            F.collect_set(F.when(status.isin(404, 410), fetched_at)).alias("missed"),
        )
        .select("url_key", gone_by.alias("gone_by"))
    )
