"""Dividing each site's articles into the shares that are judged together, by order of arrival.

The newest are in a small share, and older ones in shares that double in size. So a batch redoes
little more than the newest share of each of its sites.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.changes import Changes, refresh
from jobs.engine.columns import article_id
from jobs.engine.scope import EVERYTHING, Scope
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from schemas.grouping import ARRIVALS
from schemas.pages import PAGES
from udfs.group.templates import LEAST_SHARE, MOST_DOUBLINGS

_ORDER = ("arrived", "whole")
_UNPLACED = ("url_key", "site", *_ORDER)
_BEFORE_ANY_FETCH = -(1 << 62)


def in_shares(articles: DataFrame, *order: str) -> DataFrame:
    """Add the `share` of its `site` in which each is judged. Rows that tie are never divided."""
    return _with_share(_placed(articles, F.lit(0), *order))


def shares_to_clean(work: Work) -> tuple[DataFrame, Scope]:
    """`url_key`, `site` and `share` of the shares that have changed.

    The scope has their keys and ids, and those of what is no longer an article.
    """
    if work.is_whole:
        placed = _placed(_arrivals(work, EVERYTHING), F.lit(0), *_ORDER)
        refresh(work, ARRIVALS, placed, EVERYTHING, "url_key")
        return _with_share(work.read(ARRIVALS)).select("url_key", "site", "share"), EVERYTHING
    touched = _with_other_parts(work, work.scope(work.changed(CAPTURES), work.changed(PAGES)))
    was = work.checkpoint(touched.of(work.read(ARRIVALS), "url_key"))
    sites = _place_anew(work, touched, was)
    shares = work.checkpoint(_changed_shares(work.read(ARRIVALS), sites, touched))
    keys = shares.select("url_key").union(was.select("url_key"))
    return shares, work.scope(keys.select("url_key", article_id(F.col("url_key")).alias("id")))


def _arrivals(work: Work, scope: Scope) -> DataFrame:
    columns = ["url_key", "site", "is_article", "parts_key", "fetched_at"]
    fetch = F.coalesce(F.unix_micros("fetched_at"), F.lit(_BEFORE_ANY_FETCH))
    return (
        work.read_in(PAGES, scope, "url_key", columns)
        .where(~work.is_excluded(F.col("url_key")))
        .groupBy("url_key")
        .agg(
            F.min(F.when(F.col("is_article"), F.col("site"))).alias("site"),
            F.min(F.when(F.col("is_article"), fetch)).alias("arrived"),
            F.coalesce(F.min("parts_key"), "url_key").alias("whole"),
        )
        .where(F.col("site").isNotNull())
        # An article's numbered pages must meet in one share.
        .withColumn("arrived", F.min("arrived").over(Window.partitionBy("site", "whole")))
    )


def _with_other_parts(work: Work, fetched: Scope) -> Scope:
    stored = work.read(ARRIVALS, ["url_key", "whole"])
    named = work.read_in(PAGES, fetched, "url_key", ["parts_key"])
    wholes = work.scope(fetched, named, fetched.of(stored, "url_key"))
    return work.scope(fetched, wholes.of(stored, "whole").select("url_key"))


def _place_anew(work: Work, touched: Scope, was: DataFrame) -> DataFrame:
    """Number each site's articles from the earliest that came, went or moved.

    Returns each touched `site`, with the `count` that it had, and that article's place as `first`.
    """
    stored, now, order = work.read(ARRIVALS), work.checkpoint(_arrivals(work, touched)), _order()
    moved = Changes(was, now, _UNPLACED).either.select("site", order.alias("since"))
    sites = moved.unionByName(was.select("site"), allowMissingColumns=True)
    sites = work.checkpoint(sites.groupBy("site").agg(F.min("since").alias("since")))
    is_later = F.coalesce(order >= F.col("since"), F.lit(False))
    counted = (
        stored.join(touched.beside(sites), "site", "inner")
        .groupBy("site")
        .agg(_count().alias("count"), _count(~is_later).alias("first"))
    )
    sites = work.checkpoint(sites.join(counted, "site", "left").fillna(0))

    every = touched.outside(stored, "url_key").unionByName(now, allowMissingColumns=True)
    later = every.join(touched.beside(sites), "site", "inner").where(is_later)
    staying = was.join(touched.beside(sites), "site", "inner").where(~is_later)
    rows = work.checkpoint(_placed(later, F.col("first"), *_ORDER).unionByName(staying))
    refresh(work, ARRIVALS, rows, work.scope(touched, rows.select("url_key")), "url_key")
    return sites.select(
        "site", "count", F.when(F.col("since").isNotNull(), F.col("first")).alias("first")
    )


def _changed_shares(arrivals: DataFrame, sites: DataFrame, touched: Scope) -> DataFrame:
    """Each share from a site's `first` new place on, and each that has a touched article."""
    old, new, place = F.col("count"), F.col("now"), F.col("place")
    counts = arrivals.join(touched.beside(sites), "site", "left_semi").groupBy("site")
    places = touched.of(arrivals, "url_key").groupBy("site").agg(F.collect_set(place).alias("at"))
    first = F.least("first", _newest(old) * LEAST_SHARE, _newest(new) * LEAST_SHARE)
    start = F.when(F.col("first").isNotNull(), F.least(_share(first, old), _share(first, new)))
    reached = (
        sites.join(counts.agg(_count().alias("now")), "site", "inner")
        .join(places, "site", "left")
        .select(
            *("site", "now", start.alias("start")),
            F.array_distinct(F.transform("at", lambda at: _share(at, new))).alias("shares"),
        )
    )
    return (
        arrivals.join(touched.beside(reached), "site", "inner")
        .withColumn("share", _share(place, new))
        .where((F.col("share") >= F.col("start")) | F.expr("array_contains(shares, share)"))
        .select("url_key", "site", "share")
    )


def _order() -> Column:
    return F.struct(*_ORDER)


def _count(among: Column | None = None) -> Column:
    return F.max("place" if among is None else F.when(among, F.col("place"))) + 1


def _placed(articles: DataFrame, first: Column, *order: str) -> DataFrame:
    rank = F.dense_rank().over(Window.partitionBy("site").orderBy(*order))
    return articles.withColumn("place", (first + rank - 1).cast("long"))


def _with_share(placed: DataFrame) -> DataFrame:
    count = F.max("place").over(Window.partitionBy("site")) + 1
    return placed.withColumn("count", count).withColumn(
        "share", _share(F.col("place"), F.col("count"))
    )


def _newest(count: Column) -> Column:
    """The block with which the newest share begins. It takes in the unfinished one after it."""
    return F.greatest(F.floor(count / LEAST_SHARE) - 1, F.lit(0))


def _share(place: Column, count: Column) -> Column:
    """The first block of its share. The older shares follow the binary digits of their total."""
    block, newest = F.floor(place / LEAST_SHARE), _newest(count)
    doublings = F.least(F.length(F.bin(block.bitwiseXOR(newest))) - 1, F.lit(MOST_DOUBLINGS))
    older = block - block % F.pow(2, doublings).cast("long")
    return F.when(block >= newest, newest).otherwise(older)
