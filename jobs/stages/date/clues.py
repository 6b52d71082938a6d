"""Gathering a few clues of each kind for every article that its page leaves unsettled.

`articles` has `day` where the page settles it, and a null `day` where the crawl must.
A link to a reused address may mean any article that it has held, so it is no clue.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from jobs.stages.date.columns import day_from, host_of, if_real, states_a_day, utc_day
from schemas.dating import CLUE
from schemas.table import sql_type
from udfs.date.model import Kind
from udfs.date.waves import EARLIEST_COPIES

# The tightest bounds decide; the rest are there to outvote a wrong one. A hub costs no more.
CLUES_PER_KIND = 12
LINK_COLUMNS = (
    *("source", "source_key", "target", "target_key"),
    *("in_body", "rel", "shown_date", "first_seen"),
)
# A page that says it was changed this much later than it appeared may have gained its links then.
_LATE_EDIT_DAYS = 30
_DAY_IN_URL = r"/((?:199|20\d)\d)[/-](\d\d)[/-](\d\d)(?:/|$)"


def with_listings(articles: DataFrame, links: DataFrame) -> DataFrame:
    """Adds `listings`, the dates most often printed beside links to the article, and `day`."""
    same_host = host_of("source_key") == host_of("target_key")
    listings = (
        links.where(if_real("shown_date").isNotNull())
        .groupBy(
            F.col("target_key").alias("url_key"),
            F.when(same_host, Kind.LISTED.value).otherwise(Kind.CITED.value).alias("kind"),
            F.col("shown_date").alias("day"),
        )
        .agg(F.count("*").alias("pages"), F.min(_source()).alias("by"))
        .select("*", "by.*")
        .transform(lambda rows: _first(rows, ["url_key", "kind"], [F.desc("pages"), "day"]))
        .groupBy("url_key")
        .agg(_gathered(_clue("kind", "url", "day", "pages", "via")).alias("listings"))
    )
    is_edit = F.coalesce(
        F.col("published_at") == F.col("modified_at"),
        F.abs(F.datediff(utc_day(F.col("modified_at")), "published_date")) <= 1,
        F.lit(False),
    )
    listed = F.filter("listings", lambda clue: clue["kind"] == Kind.LISTED.value)
    in_feed = is_edit & (F.datediff("published_date", F.col("feed")["day"]) > 1)
    disputed = _is_disputed(listed, is_edit) | F.coalesce(in_feed, F.lit(False))
    day = F.when(states_a_day() & ~disputed, F.col("published_date"))
    # One more list is then no change to an article that its page settles.
    needed = F.when(day.isNull(), F.col("listings"))
    is_listed = F.col("listings").isNotNull()
    listed_articles = articles.join(listings, "url_key", "left").withColumn(
        "listings", F.when(F.col("reused_at").isNull(), F.col("listings"))
    )
    return listed_articles.withColumns(
        {"day": day, "is_edit": is_edit, "is_listed": is_listed, "listings": needed}
    )


def _is_disputed(listed: Column, is_edit: Column) -> Column:
    """Only an earlier day can dispute the page's: a later one may be the day of an edit."""
    own = F.col("published_date")

    def agrees(clue: Column) -> Column:
        # The year of a list's entry is often a guess.
        same_day = F.date_format(clue["day"], "MM-dd") == F.date_format(own, "MM-dd")
        return same_day | (F.abs(F.datediff(clue["day"], own)) <= 1)

    def objects(clue: Column) -> Column:
        # A time with its zone comes from metadata, which is rarely misread.
        outnumbers = (clue["pages"] > 1) & F.col("published_at").isNull()
        return (clue["day"] < own) & (is_edit | outnumbers)

    return F.coalesce(F.exists(listed, objects) & ~F.exists(listed, agrees), F.lit(False))


def link_clues(ends: DataFrame, backwards: DataFrame) -> DataFrame:
    """`url_key` and `clue`, for each body link or neighbouring post of an unsettled article."""
    oriented = ends.join(backwards, "host", "left")
    is_older = (F.col("rel") == "prev") != F.coalesce("backwards", F.lit(False))
    outward = (
        F.when(F.col("rel").isNull(), Kind.LINKS_TO.value)
        .when(is_older, Kind.OLDER_POST.value)
        .otherwise(Kind.NEWER_POST.value)
    )
    inward = (
        F.when(F.col("rel").isNull(), Kind.LINKED_FROM.value)
        .when(is_older, Kind.NEWER_POST.value)
        .otherwise(Kind.OLDER_POST.value)
    )

    def told(near: str, far: str, kind: Column) -> Column:
        day = F.col(f"{far}_day")
        key = F.when(day.isNull(), F.col(f"{far}_key"))
        row = F.struct(
            F.col(f"{near}_key").alias("url_key"),
            *(kind.alias("kind"), F.col(far).alias("url"), day.alias("day"), key.alias("key")),
            "via",
        )
        return F.when(F.col(f"{near}_open") & (day.isNotNull() | F.col(f"{far}_open")), row)

    both = F.array(told("source", "target", outward), told("target", "source", inward))
    clues = oriented.select(F.inline(both)).where(F.col("url_key").isNotNull()).distinct()
    is_floor = F.col("kind").isin(Kind.LINKS_TO.value, Kind.OLDER_POST.value)
    tightness = F.when(is_floor, -F.unix_date("day")).otherwise(F.unix_date("day"))
    kinds = ["url_key", "kind", F.col("day").isNull()]
    return _first(clues, kinds, [tightness, "url", "key", "via"]).select(
        "url_key", _clue("kind", "url", "day", "key", "via").alias("clue")
    )


def sightings(unsettled: DataFrame, links: DataFrame) -> DataFrame:
    """The first link of any kind that was seen before the article itself was fetched."""
    seen, fetch = if_real("first_seen"), F.col("first_fetched_at")
    return (
        links.join(
            unsettled.where(F.col("reused_at").isNull()).select("url_key", "first_fetched_at"),
            F.col("target_key") == F.col("url_key"),
            "inner",
        )
        .where(seen.isNotNull() & (fetch.isNull() | (seen < fetch)))
        .groupBy("url_key")
        .agg(F.min(F.struct(utc_day(seen).alias("day"), _source().alias("of"))).alias("by"))
        .select("url_key", "by.day", "by.of.*", F.lit(Kind.LINK_SEEN.value).alias("kind"))
        .select("url_key", _clue("kind", "url", "day", "via").alias("clue"))
    )


def cases(articles: DataFrame, clues: DataFrame, copies: DataFrame) -> DataFrame:
    """Each of the unsettled `articles` with all its `clues`."""
    by_article = clues.groupBy("url_key").agg(_gathered("clue").alias("linked"))
    headers = F.array(_clue("url", kind=F.lit(Kind.HEADER.value), day=F.col("header_day")))
    # A page made afresh for each request is modified when it is fetched.
    is_static = F.coalesce(F.col("header_day") < F.col("fetched"), F.col("header_day").isNotNull())
    lists = (
        F.col("linked"),
        F.col("listings"),
        F.filter("copies", lambda copy: copy["url"] != F.col("url")),
        F.when(is_static, headers),
    )
    return (
        articles.join(by_article, "url_key", "left")
        .join(copies, "story_id", "left")
        .select(*articles.columns, F.flatten(F.array_compact(F.array(*lists))).alias("clues"))
    )


def earliest_copies(articles: DataFrame) -> DataFrame:
    is_unlisted = ~F.col("is_listed") & F.col("feed").isNull()
    order = [F.asc_nulls_last("day"), is_unlisted, "url_key"]
    key = F.when(F.col("day").isNull(), F.col("url_key"))
    copy = _clue("url", "day", "site", "fetched", kind=F.lit(Kind.COPY.value), key=key)
    return (
        _first(articles, ["story_id"], order, EARLIEST_COPIES)
        .groupBy("story_id")
        .agg(_gathered(copy).alias("copies"))
        .where(F.size("copies") > 1)
    )


def with_both_ends(articles: DataFrame, links: DataFrame) -> DataFrame:
    def end(name: str) -> DataFrame:
        listed = F.array_min(F.transform("listings", lambda clue: clue["day"]))
        return articles.where(F.col("reused_at").isNull()).select(
            F.col("url_key").alias(f"{name}_key"),
            F.col("url").alias(f"{name}_url"),
            F.col("day").alias(f"{name}_day"),
            F.col("day").isNull().alias(f"{name}_open"),
            F.coalesce("day", listed, F.col("feed")["day"]).alias(f"{name}_guess"),
            F.col("first_fetched_at").alias(f"{name}_fetched"),
            F.datediff(utc_day(F.col("modified_at")), "day").alias(f"{name}_edited_after"),
        )

    # A body link that the first version lacks was added later, so its target may be newer.
    is_new = F.col("first_seen") > F.col("source_fetched")
    added = F.coalesce(is_new | (F.col("source_edited_after") > _LATE_EDIT_DAYS), F.lit(False))
    is_moved = F.col("via").isNotNull()
    uncrawled = F.col("target_open").isNull() & F.col("source_open")
    in_url = F.when(uncrawled, day_from(F.col("target"), _DAY_IN_URL, "$1-$2-$3"))
    return (
        links.join(end("source"), "source_key", "inner")
        .where(F.col("rel").isNotNull() | ~added)
        .join(end("target"), "target_key", "left")
        .withColumn("target_day", F.coalesce("target_day", in_url))
        .withColumn("host", host_of("source_key"))
        .withColumn("target", F.coalesce(F.when(is_moved, F.col("target_url")), "target"))
        .withColumn("via", F.when(F.col("target_url").isNotNull(), F.col("via")))
    )


def directions(ends: DataFrame) -> DataFrame:
    """`url_key` and `direction`, for each article that links to a previous or next post."""

    def day_of(rel: str) -> Column:
        neighbour = F.when(F.col("rel") == rel, F.coalesce("target_guess", "target_day"))
        return F.coalesce(F.min(neighbour), F.min("source_guess"))

    return (
        ends.where(F.col("rel").isNotNull())
        .groupBy(F.col("source_key").alias("url_key"))
        .agg(F.signum(F.datediff(day_of("next"), day_of("prev"))).alias("direction"))
    )


def _source() -> Column:
    """Of several links, the least of these is direct if any is."""
    return F.struct("via", F.col("source").alias("url"))


def _clue(*columns: str, **values: Column) -> Column:
    """A `udfs.date.model.Clue`, from columns of the same names and from `values`."""
    given = {"pages": F.lit(1)} | {name: F.col(name) for name in columns} | values
    fields = (given.get(f.name, F.lit(None)).cast(sql_type(f.type)).alias(f.name) for f in CLUE)
    return F.struct(*fields)


def _gathered(clue: Column | str) -> Column:
    """In an order of their own, so that the same clues make the same row."""
    return F.sort_array(F.collect_list(clue))


def _first(rows: DataFrame, group: list, order: list, count: int = CLUES_PER_KIND) -> DataFrame:
    """Spark applies such a limit before the shuffle too, so a huge group is no burden."""
    place = F.row_number().over(Window.partitionBy(*group).orderBy(*order))
    return rows.withColumn("place", place).where(F.col("place") <= count).drop("place")
