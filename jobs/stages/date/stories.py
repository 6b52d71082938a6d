"""Bringing each story's copies together, to find its origin and compare the others with it."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from schemas.pages import PAGE_FACTS
from schemas.table import spark_schema
from udfs.date.batches import PLACED, placed_rows

OF_THE_PAGE = ("url", "digest", "canonical_url", "site_name", *(fact.name for fact in PAGE_FACTS))


def placed_in_stories(members: DataFrame, pages: DataFrame, dates: DataFrame) -> DataFrame:
    """The rows of `articles`, with `story` on each origin and `reprint` on some copies."""
    # The other bounds are days in UTC, and must lead by more than a change of zone.
    is_firm = F.col("published_earliest") == F.col("published_latest")
    order = (
        F.asc_nulls_last(F.date_add("published_latest", F.when(is_firm, 0).otherwise(1))),
        F.desc_nulls_last("published_earliest"),
        F.asc_nulls_last("published_at"),
        F.asc_nulls_last("published_local"),
        "article_id",
    )
    return (
        members.join(pages, ["url", "digest"], "left")
        .join(dates, "url_key", "inner")
        .repartition("story_id")
        .sortWithinPartitions("story_id", *order)
        .mapInArrow(placed_rows, spark_schema(PLACED))
    )


def stories(articles: DataFrame) -> DataFrame:
    return articles.where("is_origin").select("story.*")


def reprints(articles: DataFrame) -> DataFrame:
    return (
        articles.where(F.col("reprint").isNotNull())
        .groupBy("reprint.origin_site", "site", "reprint.month")
        .agg(
            F.count("*").alias("stories"),
            F.round(F.median("reprint.lag_hours"), 2).alias("median_lag_hours"),
        )
    )
