"""Following links to old addresses through to the articles that they lead to."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import header
from jobs.engine.joins import broadcast_if_few
from jobs.stages.date.rounds import Checkpoint
from udfs.date.moves import MOVES, moves
from udfs.urls import REDIRECTS

# More addresses than this lead to a page that stands in for missing ones, not to a moved article.
MAX_OLD_ADDRESSES = 8


def old_addresses(
    captures: DataFrame, pages: DataFrame, articles: DataFrame, checkpoint: Checkpoint
) -> DataFrame | None:
    """`target_key` and `moved_to`, or None in a crawl with no redirects."""
    moved = checkpoint(_moved_keys(captures, pages))
    count = moved.count()
    return broadcast_if_few(checkpoint(_followed(moved, articles)), count) if count else None


def _moved_keys(captures: DataFrame, pages: DataFrame) -> DataFrame:
    """`target_key` and `moved_to`, for addresses that always lead to the same other one.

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
        found.mapInArrow(moves, ", ".join(f"{name} string" for name in MOVES.names))
        .groupBy("target_key")
        .agg(F.min("moved_to").alias("moved_to"), F.max("moved_to").alias("other"))
        .where(F.col("moved_to") == F.col("other"))
        .select("target_key", "moved_to")
    )


def _followed(moved: DataFrame, articles: DataFrame) -> DataFrame:
    """The moves of one or two steps that end at an article, and start at none."""
    keys = articles.select(F.col("url_key").alias("target_key"))
    steps = moved.join(keys, "target_key", "left_anti")
    onward = steps.select(F.col("target_key").alias("moved_to"), F.col("moved_to").alias("end"))
    return (
        steps.join(onward, "moved_to", "left")
        .select("target_key", F.coalesce("end", "moved_to").alias("moved_to"))
        .withColumn("addresses", F.count("*").over(Window.partitionBy("moved_to")))
        .where(F.col("addresses") <= MAX_OLD_ADDRESSES)
        .select("target_key", "moved_to")
    )


def redirected(links: DataFrame, old: DataFrame | None) -> DataFrame:
    """Adds `via`: the address that a link names, where that only leads to its `target_key`."""
    if old is None:
        return links.withColumn("via", F.lit(None).cast("string"))
    via = F.when(F.col("moved_to").isNotNull(), F.col("target"))
    return (
        links.join(old, "target_key", "left")
        .withColumns({"via": via, "target_key": F.coalesce("moved_to", "target_key")})
        .drop("moved_to")
        .where(F.col("source_key") != F.col("target_key"))
    )
