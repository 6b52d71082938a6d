"""Bringing each story's copies together, to find its origin and compare the others with it."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from schemas.articles import ARTICLES
from schemas.grouping import MEMBERS
from schemas.pages import PAGE_FACTS, RIGHTS

OF_THE_PAGE = (
    *("url", "digest", "canonical_url", "site_name"),
    *(fact.name for fact in (*PAGE_FACTS, *RIGHTS)),
)
_KEPT = (
    *("modified_at", "first_fetched_at", "fetched", "move", "host", "outlet"),
    *("zone", "is_clock_wrong", "feed", "feed_offset", "sitemap"),
)
OF_A_REPRINT = ("origin_site", "site", "lag_hours", "copy_kind")
OF_MEMBERS = [name for name in MEMBERS.names if name in ARTICLES.names]


def dates(datings: DataFrame, hosts: DataFrame) -> DataFrame:
    """Each article's `url_key`, with its date, its outlet and what is known of its clock."""
    return datings.join(hosts, "host", "left").select("url_key", *_date_columns(), *_KEPT)


def _date_columns() -> list[Column]:
    inferred, day = F.col("inferred"), F.col("day")
    stated = F.struct(
        *(F.col("published_method").alias("kind"), "url", day.alias("date")),
        F.lit("day").alias("precision"),
    )
    method = F.coalesce(inferred["method"], "published_method")
    is_own = method == F.col("published_method")
    published = F.coalesce(day, inferred["day"])
    columns = {
        "published_date": published,
        "published_at": F.when(is_own, F.col("published_at")),
        "published_offset": F.when(is_own, F.col("published_offset")),
        "published_local": F.when(is_own, F.col("published_local")),
        "published_precision": F.when(day.isNull(), inferred["precision"]).otherwise(
            F.col("published_precision")
        ),
        "published_earliest": F.coalesce(day, inferred["earliest"]),
        "published_latest": F.coalesce(day, inferred["latest"]),
        "published_method": method,
        "date_evidence": F.coalesce(inferred["evidence"], F.array(stated)),
        "date_chains": F.coalesce(inferred["chains"], F.array(F.array())),
        "published_year": F.coalesce(F.year(published), F.lit(0)),
    }
    return [value.alias(name) for name, value in columns.items()]


def by_story(members: DataFrame, pages: DataFrame, dates: DataFrame, tasks: int) -> DataFrame:
    """As `udfs.date.batches.articles_and_stories` takes them."""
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
        .repartition(tasks, "story_id")
        .sortWithinPartitions("story_id", *order)
    )


def reprints(copies: DataFrame) -> DataFrame:
    """The rows of `reprints`, from the articles that count in it."""
    month = F.col("origin_month").alias("month")
    return copies.groupBy("origin_outlet", "outlet", month, "origin_site", "site").agg(
        F.count("*").alias("stories"),
        F.count_if(F.col("copy_kind") == "rewritten").alias("rewritten"),
        F.round(F.median("lag_hours"), 2).alias("median_lag_hours"),
    )
