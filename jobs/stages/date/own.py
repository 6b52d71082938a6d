"""What an article's own captures and versions, and the lists that show it, say about its date."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import header
from jobs.stages.date import feeds
from jobs.stages.date.clues import with_listings
from jobs.stages.date.columns import day_from, host_of, if_real, states_a_day, utc_day
from jobs.stages.date.zones import with_clock_readings
from udfs.date.clocks import EASTERNMOST
from udfs.date.zones import CLOCK_SLACK_MINUTES

OWN_DATE = (
    *("published_date", "published_at", "published_offset", "published_local"),
    *("published_precision", "published_method"),
)
OF_MEMBERS = ("url_key", "url", "site", "story_id", "language", "reused_at")
OF_PAGES = ("url_key", "is_article", "fetched_at", "modified_at", "site_name", *OWN_DATE)
OF_CAPTURES = ("url_key", "url", "status", "fetched_at", "headers")
OF_LISTS = ("source", "source_key", "target", "target_key", "shown_date")

# Servers with no clock, and builds made to be reproducible, send 1970 or 1980.
_FIRST_CREDIBLE_HEADER = "1995-01-01"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def own_dates(
    members: DataFrame, pages: DataFrame, captures: DataFrame, entries: DataFrame, lists: DataFrame
) -> DataFrame:
    """The rows of `datings`, but for their `direction` and their case."""
    articles = with_own_dates(members, pages, captures, feeds.own_entries(entries))
    lists = lists.unionByName(feeds.as_links(entries), allowMissingColumns=True)
    return with_clock_readings(with_listings(articles, lists))


def with_own_dates(
    members: DataFrame, pages: DataFrame, captures: DataFrame, entries: DataFrame
) -> DataFrame:
    """Each member with its page's date, its first fetch, its Last-Modified and its `entries`."""
    facts = _claims(pages)
    for more in (_fetches(captures), entries):
        facts = facts.unionByName(more, allowMissingColumns=True)
    # At a reused address, only the fetches since then are of this article.
    reused = members.where(F.col("reused_at").isNotNull()).select("url_key", "reused_at")
    is_current = F.col("reused_at").isNull() | (F.col("fetched_at") >= F.col("reused_at"))
    facts = facts.join(reused, "url_key", "left").where(is_current)
    by_key = facts.groupBy("url_key").agg(
        F.min("claim").alias("claim"),
        F.max("revision")["modified_at"].alias("modified_at"),
        F.max("naming")["site_name"].alias("site_name"),
        F.max("answer")["move"].alias("move"),
        *(
            F.min(name).alias(name)
            for name in ("first_fetched_at", "header_day", "feed", "sitemap")
        ),
    )
    fetch, claim = F.col("first_fetched_at"), F.col("claim")
    last_possible = utc_day(fetch, EASTERNMOST)
    possible = fetch.isNull() | (claim["published_date"] <= last_possible)
    # A time past the fetch has the wrong zone, but its day and its clock stand.
    overshoot = F.unix_seconds(claim["published_at"]) - F.unix_seconds(fetch)
    is_timed = F.unix_seconds(fetch) % 86_400 != 0
    too_late = F.coalesce(overshoot > 0, F.lit(False))
    own = {name: claim[name] for name in OWN_DATE} | {
        "published_at": F.when(~too_late, claim["published_at"]),
        "published_offset": F.when(~too_late, claim["published_offset"]),
        "published_precision": F.when(
            too_late & claim["published_local"].isNull(), "day"
        ).otherwise(claim["published_precision"]),
        "is_after_fetch": is_timed & (overshoot > CLOCK_SLACK_MINUTES * 60),
    }
    return members.join(by_key, "url_key", "left").select(
        *members.columns,
        *(F.when(possible, value).alias(name) for name, value in own.items()),
        *("modified_at", "first_fetched_at", "header_day", "feed", "sitemap", "move", "site_name"),
        host_of("url_key").alias("host"),
        utc_day(fetch).alias("fetched"),
        last_possible.alias("last_possible"),
    )


def _claims(pages: DataFrame) -> DataFrame:
    """The first version to give a day speaks for all: a later one may show the day of an edit."""
    claim = F.struct(
        (~states_a_day()).alias("is_vague"),
        (F.col("published_method") == "header").alias("is_header"),
        F.col("fetched_at").isNull().alias("is_untimed"),
        "fetched_at",
        "published_date",
        F.col("published_at").isNull().alias("has_no_time"),
        F.col("published_local").isNull().alias("has_no_clock"),
        *OWN_DATE[1:],
    )
    revision = F.struct("fetched_at", "modified_at")
    return pages.where("is_article").select(
        *("url_key", "fetched_at"),
        F.when(if_real("published_date").isNotNull(), claim).alias("claim"),
        F.when(if_real("modified_at").isNotNull(), revision).alias("revision"),
        F.struct("fetched_at", "site_name").alias("naming"),
    )


def _fetches(captures: DataFrame) -> DataFrame:
    """An error page or a redirect does not show that the article was there."""
    is_served = F.coalesce("status", F.lit(200)).isin(200, 203, 206, 304)
    location = header("headers", "location")
    is_moved = F.col("status").isin(301, 308) & location.isNotNull()
    move = F.when(is_moved, F.struct("url", location.alias("location")))
    stamp = F.lower(header("headers", "last-modified"))
    month = F.regexp_extract(stamp, _MONTHS.replace(" ", "|"), 0)
    # By name, because Spark 3.5's `F.array_position` cannot look for a column's value.
    number = F.call_function("array_position", F.split(F.lit(_MONTHS), " "), month).cast("string")
    numbered = F.regexp_replace(stamp, F.lit(_MONTHS.replace(" ", "|")), number)
    day = day_from(numbered, r"\b(\d\d?)[ -](\d\d?)[ -](\d{4})\b", "$3-$2-$1")
    is_credible = is_served & (day >= F.lit(_FIRST_CREDIBLE_HEADER).cast("date"))
    return captures.where(is_served | is_moved).select(
        *("url_key", "fetched_at"),
        F.when(is_served, if_real("fetched_at")).alias("first_fetched_at"),
        F.when(is_credible, if_real(day)).alias("header_day"),
        F.struct("fetched_at", move.alias("move")).alias("answer"),
    )
