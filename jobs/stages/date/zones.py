"""Learning each site's zone from its articles."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.joins import broadcast_if_few, with_site_values
from jobs.engine.work import Work
from schemas.dating import OWN_DATES, SITE_CLOCKS
from udfs.date.batches import site_clocks
from udfs.date.clocks import EASTERNMOST, WESTERNMOST
from udfs.extract.rules import changed_hosts

# Fetches are compared with clocks in steps of this, so that a site of any size makes few rows.
_STEP_MINUTES = 5
_READ = (
    *("site", "language", "is_after_fetch", "feed", "feed_offset", "first_fetched_at"),
    *("published_date", "published_offset", "published_local"),
)


def learn_zones(work: Work) -> None:
    """A zone that the user has given for a site is taken for the one that would be learnt."""
    manifest = work.snapshot.manifest
    rules = manifest.rules_with(["zone"])
    ruled = [(site,) for site in changed_hosts(manifest.rules_followed(work.stage), rules)]
    sites = work.scope(
        work.changed(OWN_DATES, "site"),
        work.spark.createDataFrame(ruled, "site string") if ruled else None,
    )
    # A scan that sums as it goes: a site of any size leaves few rows.
    readings = _readings(sites.of(work.read(OWN_DATES, _READ), "site"))
    clocks = readings.mapInArrow(site_clocks, SITE_CLOCKS.spark)
    clocks = with_site_values(clocks, "given", {site: rule["zone"] for site, rule in rules.items()})
    refresh(
        work, SITE_CLOCKS, clocks.withColumn("zone", F.coalesce("given", "zone")), sites, "site"
    )


def with_zones(work: Work, articles: DataFrame) -> DataFrame:
    """Adds the site's `zone` and `is_clock_wrong`."""
    sites = work.scope(articles.select("site"))
    count = sites.count or work.snapshot.count(SITE_CLOCKS)
    return articles.join(
        broadcast_if_few(work.read_in(SITE_CLOCKS, sites, "site"), count), "site", "left"
    )


def with_feed_offset(articles: DataFrame) -> DataFrame:
    return articles.withColumn("feed_offset", _zone_between_page_and_feed())


def _readings(articles: DataFrame) -> DataFrame:
    """Rows of `udfs.date.zones.Reading`, sorted by site."""
    feed, fetch = F.col("feed"), F.col("first_fetched_at")
    # `F.nullif` fails on Spark 3.5.0.
    unless_utc = F.when(feed["offset"] != 0, feed["offset"])
    offset = F.coalesce("published_offset", "feed_offset", unless_utc)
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
