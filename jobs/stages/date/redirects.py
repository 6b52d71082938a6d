"""Following links to old addresses through to the articles that they lead to."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import header
from schemas.dating import MOVES
from udfs.date.moves import moves
from udfs.urls import REDIRECTS

# More addresses than this lead to a page that stands in for missing ones, not to a moved article.
MAX_OLD_ADDRESSES = 8
OF_CAPTURES = ("url_key", "url", "status", "headers")
OF_PAGES = ("url_key", "url", "is_article", "canonical_url")


def moved_keys(captures: DataFrame, pages: DataFrame) -> DataFrame:
    """Rows of `moves`, with no `article_key` yet: addresses that always lead to one other.

    A page with no article that names another as canonical is how a static site redirects.
    """
    redirects = captures.where(F.col("status").isin(*REDIRECTS)).select(
        "url_key", "url", header("headers", "location").alias("location")
    )
    stubs = pages.where(~F.col("is_article") & (F.col("canonical_url") != F.col("url"))).select(
        "url_key", "url", F.col("canonical_url").alias("location")
    )
    found = redirects.union(stubs).where(F.col("location").isNotNull()).distinct()
    return (
        found.mapInArrow(moves, MOVES.spark)
        .groupBy("target_key")
        .agg(F.min("moved_to").alias("moved_to"), F.max("moved_to").alias("other"))
        .where(F.col("moved_to") == F.col("other"))
        .select("target_key", "moved_to", F.lit(None).alias("article_key"))
    )


def followed(moved: DataFrame, articles: DataFrame) -> DataFrame:
    """Fills in `article_key`, for moves that start at no article and reach one in two steps."""
    keys = articles.select(F.col("url_key").alias("target_key"))
    moved = moved.select("target_key", "moved_to")
    steps = moved.join(keys, "target_key", "left_anti")
    onward = steps.toDF("moved_to", "end")
    ends = (
        steps.join(onward, "moved_to", "left")
        .select("target_key", F.coalesce("end", "moved_to").alias("article_key"))
        .join(keys.toDF("article_key"), "article_key", "left_semi")
        .withColumn("addresses", F.count("*").over(Window.partitionBy("article_key")))
        .where(F.col("addresses") <= MAX_OLD_ADDRESSES)
    )
    return moved.join(ends.drop("addresses"), "target_key", "left")


def redirected(links: DataFrame, old_addresses: DataFrame) -> DataFrame:
    """Adds `via`: the address that a link names, where that only leads to its `target_key`."""
    via = F.when(F.col("article_key").isNotNull(), F.col("target"))
    return (
        links.join(old_addresses, "target_key", "left")
        .withColumns({"via": via, "target_key": F.coalesce("article_key", "target_key")})
        .drop("article_key")
        .where(F.col("source_key") != F.col("target_key"))
    )
