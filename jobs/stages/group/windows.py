"""Dividing each site's articles into windows, in order of first fetch.

A site's template is found within each window. The newest articles are in a small window, and older
ones in windows that double in size. So a batch redoes little more than the newest window of each of
its sites.
"""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.columns import article_id, under_any
from jobs.engine.joins import broadcast_if_few
from udfs.group.templates import MAX_DOUBLINGS, MIN_WINDOW

OF_PAGES = ("url_key", "site", "is_article", "parts_key", "fetched_at")
ORDER = ("arrived", "parts_key")
_BEFORE_ANY_FETCH = -(1 << 62)


def arrivals(pages: DataFrame, exclusions: Sequence[str]) -> DataFrame:
    """The rows of the table `arrivals`, but for their `position`."""
    fetch = F.coalesce(F.unix_micros("fetched_at"), F.lit(_BEFORE_ANY_FETCH))
    return (
        pages.where(~under_any(F.col("url_key"), exclusions))
        .groupBy("url_key")
        .agg(
            F.min(F.when(F.col("is_article"), F.col("site"))).alias("site"),
            F.min(F.when(F.col("is_article"), fetch)).alias("arrived"),
            F.coalesce(F.min("parts_key"), "url_key").alias("parts_key"),
        )
        .where(F.col("site").isNotNull())
        # An article's numbered pages must meet in one window.
        .withColumn("arrived", F.min("arrived").over(Window.partitionBy("site", "parts_key")))
        .withColumn("article_id", article_id(F.col("url_key")))
    )


def with_windows(articles: DataFrame, *order: str) -> DataFrame:
    """Add each one's `position` in its `site`, and its `window`. Rows that tie stay together."""
    rank = F.dense_rank().over(Window.partitionBy("site").orderBy(*order))
    count = F.max("position").over(Window.partitionBy("site")) + 1
    numbered = articles.withColumn("position", (rank - 1).cast("long")).withColumn("count", count)
    return numbered.withColumn("window", _window(F.col("position"), F.col("count"))).drop("count")


def changed_windows(stored: DataFrame, was: DataFrame, now: DataFrame, count: int) -> DataFrame:
    """What `with_windows` would give once `now` replaces `was` in `stored`, but only where it may
    differ: for whole windows that have one of those `count` articles, or that are cut anew.

    `stored` is scanned, and only those windows are shuffled.
    """
    both = was.withColumn("step", F.lit(-1)).unionByName(
        now.withColumn("step", F.lit(1)), allowMissingColumns=True
    )
    # 1 for a position that is new, -1 for one that has gone, and 0 for one that stays.
    step = F.signum(F.min("step") + F.max("step")).cast("long")
    positions = both.groupBy("site", *ORDER).agg(
        step.alias("step"), F.max("position").alias("position")
    )
    sites = broadcast_if_few(_affected_windows(stored, positions, count), count)
    window = _window(F.col("position"), F.col("count"))
    others = (
        stored.join(sites, "site", "inner")
        .where((window >= F.col("first_window")) | F.array_contains("windows", window))
        .join(was.select("url_key"), "url_key", "left_anti")
    )
    own = now.join(positions.drop("step"), ["site", *ORDER], "inner").join(sites, "site", "inner")
    rank = F.dense_rank().over(Window.partitionBy("site", _is_moved()).orderBy(*ORDER))
    position = F.when(_is_moved(), F.col("first_position") + rank - 1).otherwise(F.col("position"))
    numbered = others.unionByName(own).withColumn("position", position)
    return numbered.select(*stored.columns, window.alias("window"))


def _affected_windows(stored: DataFrame, positions: DataFrame, count: int) -> DataFrame:
    """For each site among `positions`: its new `count` of positions, and their `windows`.

    Articles are renumbered from the first that came or went (`since`), which is at
    `first_position`. That changes every window from `first_window` on.
    """
    sites = positions.groupBy("site").agg(
        F.min(F.when(F.col("step") != 0, F.struct(*ORDER))).alias("since"),
        F.sum("step").alias("added"),
        F.collect_set("position").alias("positions"),
    )
    counted = (
        stored.join(broadcast_if_few(sites, count), "site", "inner")
        .groupBy("site")
        .agg(
            (F.max("position") + 1).alias("before"),
            (F.max(F.when(~_is_moved(), F.col("position"))) + 1).alias("first_position"),
        )
    )
    old, new = F.col("before"), F.col("before") + F.col("added")
    first = F.least("first_position", _newest(old) * MIN_WINDOW, _newest(new) * MIN_WINDOW)
    first_window = F.least(_window(first, old), _window(first, new))
    return (
        sites.join(counted, "site", "left")
        .fillna({"before": 0, "first_position": 0})
        .select(
            *("site", "since", "first_position", new.alias("count")),
            F.when(F.col("since").isNotNull(), first_window).alias("first_window"),
            F.array_distinct(F.transform("positions", lambda at: _window(at, new))).alias(
                "windows"
            ),
        )
    )


def _is_moved() -> Column:
    return F.coalesce(F.struct(*ORDER) >= F.col("since"), F.lit(False))


def _newest(count: Column) -> Column:
    """The first block of the newest window, which also includes the unfinished block after it."""
    return F.greatest(F.floor(count / MIN_WINDOW) - 1, F.lit(0))


def _window(position: Column, count: Column) -> Column:
    """A window is named by its first block of MIN_WINDOW articles.

    The sizes of the older windows follow the binary digits of the number of their blocks: 13 blocks
    make windows of 8, 4 and 1.
    """
    block, newest = F.floor(position / MIN_WINDOW), _newest(count)
    doublings = F.least(F.length(F.bin(block.bitwiseXOR(newest))) - 1, F.lit(MAX_DOUBLINGS))
    older = block - block % F.pow(2, doublings).cast("long")
    return F.when(block >= newest, newest).otherwise(older)
