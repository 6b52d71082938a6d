"""Learning from a site's articles its zone, its outlets, and which way its posts are paged."""

from collections.abc import Mapping
from functools import partial

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from schemas.dating import HOSTS
from udfs.date.batches import hosts_of_sites
from udfs.date.clocks import EASTERNMOST, WESTERNMOST
from udfs.date.zones import ClockCount

# Fetches are compared with clocks in steps of this, so that a site of any size makes few rows.
_STEP_MINUTES = 5
# A site's articles are counted by these, so that one of any size makes few rows.
TALLIED = ("site", *ClockCount._fields[1:], "host", "site_name", "direction")


def with_clock_readings(articles: DataFrame) -> DataFrame:
    """Adds `feed_offset`, and what `udfs.date.zones.ClockCount` takes from an article."""
    feed, fetch = F.col("feed"), F.col("first_fetched_at")
    # `F.nullif` fails on Spark 3.5.0.
    unless_utc = F.when(feed["offset"] != 0, feed["offset"])
    offset = F.coalesce("published_offset", "feed_offset", unless_utc)
    # A fetch at midnight sharp is from a dump that keeps only the day.
    ahead = F.when(F.unix_seconds(fetch) % 86_400 != 0, _minutes_ahead_of(fetch))
    ahead = F.when(ahead >= WESTERNMOST - 60, F.floor(ahead / _STEP_MINUTES) * _STEP_MINUTES)
    month = F.trunc(F.coalesce("published_date", feed["day"]), "month")
    return articles.withColumn("feed_offset", _zone_between_page_and_feed()).withColumns(
        {
            "offset": offset,
            "ahead": ahead,
            "month": F.when(offset.isNotNull() | ahead.isNotNull(), month),
            "hour": F.hour("published_local"),
        }
    )


def learnt_hosts(tallies: DataFrame, given_zones: Mapping[str, str]) -> DataFrame:
    """The rows of `hosts`. A zone that the user has given replaces the learnt one."""
    summed = tallies.repartition("site").groupBy(*TALLIED).agg(F.sum("rows").alias("articles"))
    learn = partial(hosts_of_sites, given_zones=given_zones)
    return summed.sortWithinPartitions(*TALLIED).mapInArrow(learn, HOSTS.spark)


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
