"""Learning each site's zone from its articles."""

from collections.abc import Mapping

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.joins import with_site_values
from schemas.table import spark_schema
from udfs.date.batches import SITE_CLOCKS, site_clocks
from udfs.date.clocks import EASTERNMOST, WESTERNMOST

# Fetches are compared with clocks in steps of this, so that a site of any size makes few rows.
_STEP_MINUTES = 5


def with_zones(articles: DataFrame, given: Mapping[str, str]) -> DataFrame:
    """Adds the site's `zone` and `is_clock_wrong`, and `feed_offset` for the page's own clock.

    A zone that the user has `given` for a site is taken for the one that would be learnt.
    """
    articles = articles.withColumn("feed_offset", _zone_between_page_and_feed())
    clocks = _readings(articles).mapInArrow(site_clocks, spark_schema(SITE_CLOCKS))
    clocks = with_site_values(clocks, "given", given)
    clocks = clocks.withColumn("zone", F.coalesce("given", "zone")).drop("given")
    return articles.join(clocks, "site", "left")


def _readings(articles: DataFrame) -> DataFrame:
    """Rows of `udfs.date.zones.Reading`, sorted by site."""
    feed, fetch = F.col("feed"), F.col("first_fetched_at")
    offset = F.coalesce("published_offset", "feed_offset", F.nullif(feed["offset"], F.lit(0)))
    # A fetch at midnight sharp is from a dump that keeps only the day.
    ahead = F.when(F.unix_seconds(fetch) % 86_400 != 0, _minutes_ahead_of(fetch))
    ahead = F.when(ahead >= WESTERNMOST - 60, F.floor(ahead / _STEP_MINUTES) * _STEP_MINUTES)
    month = F.trunc(F.coalesce("published_date", feed["day"]), "month")
    return (
        articles.groupBy(
            *("site", "language", "is_after_fetch", offset.alias("offset"), ahead.alias("ahead")),
            F.when(offset.isNotNull() | ahead.isNotNull(), month).alias("month"),
            F.hour("published_local").alias("hour"),
        )
        .agg(F.count("*").alias("articles"))
        .repartition("site")
        .sortWithinPartitions("site")
    )


def _zone_between_page_and_feed() -> Column:
    """In which the feed's instant reads as the page's clock, if there is one."""
    ahead = _minutes_ahead_of(F.col("feed")["at"])
    offset = F.round(ahead / 15) * 15
    is_a_zone = (offset % 60 == 0) | offset.isin(-210, -150, 210, 270, 330, 345, 390, 570, 630)
    fits = is_a_zone & (F.abs(ahead - offset) <= 1) & offset.between(WESTERNMOST, EASTERNMOST)
    return F.when(fits, offset).cast("int")


def _minutes_ahead_of(instant: Column) -> Column:
    # The session's zone is UTC, so the cast keeps the clock's reading.
    wall = F.unix_seconds(F.col("published_local").cast("timestamp"))
    return F.floor(wall / 60) - F.floor(F.unix_seconds(instant) / 60)
