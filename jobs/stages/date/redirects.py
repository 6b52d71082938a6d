"""Following links to old addresses through to the articles that they lead to."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.columns import header
from jobs.engine.joins import broadcast_if_few
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from schemas.dating import MOVES, OLD_ADDRESSES
from schemas.grouping import MEMBERS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.date.moves import moves
from udfs.urls import REDIRECTS

# More addresses than this lead to a page that stands in for missing ones, not to a moved article.
MAX_OLD_ADDRESSES = 8


def follow_moves(work: Work, fetched: Scope) -> None:
    captures = work.read_in(CAPTURES, fetched, "url_key", ["url_key", "url", "status", "headers"])
    columns = ["url_key", "url", "is_article", "canonical_url"]
    moved = _moved_keys(
        captures.where(~work.is_excluded(F.col("url_key"))),
        work.read_in(PAGES, fetched, "url_key", columns),
    )
    refresh(work, MOVES, moved, fetched, "target_key")
    if not (work.count(MOVES) or work.count(OLD_ADDRESSES)):
        return
    steps = work.read(MOVES)
    ends = work.scope(work.changed(MEMBERS, "url_key"), work.changed(MOVES))
    if not work.is_whole:
        for _ in range(2):
            ends = work.scope(ends, ends.of(steps, "target_key").select("moved_to"))
        before = work.scope(ends, ends.of(steps, "moved_to").select("target_key"))
        steps = before.of(steps, "moved_to").union(ends.of(steps, "target_key")).distinct()
        steps = work.checkpoint(steps)
    articles = work.read_in(MEMBERS, work.scope(steps.select("target_key")), "url_key", ["url_key"])
    refresh(work, OLD_ADDRESSES, ends.of(_followed(steps, articles), "moved_to"), ends, "moved_to")


def with_old_addresses(work: Work, articles: Scope) -> Scope:
    return _widened(work, articles, "moved_to")


def with_new_addresses(work: Work, targets: Scope) -> Scope:
    return _widened(work, targets, "target_key")


def links_into(work: Work, table: Table, articles: Scope, columns: Sequence[str]) -> DataFrame:
    """The links or entries that lead to these articles, and maybe a few more."""
    links = work.read_in(table, with_old_addresses(work, articles), "target_key", columns)
    return _redirected(work, links, articles, "moved_to")


def redirected(work: Work, links: DataFrame) -> DataFrame:
    has_any = work.count(OLD_ADDRESSES)
    targets = work.scope(links.select("target_key") if has_any else None)
    return _redirected(work, links, targets, "target_key")


def _widened(work: Work, keys: Scope, by: str) -> Scope:
    if keys.is_everything or keys.is_empty or not work.count(OLD_ADDRESSES):
        return keys
    return work.scope(keys, work.read_in(OLD_ADDRESSES, keys, by))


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
        found.mapInArrow(moves, MOVES.spark)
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


def _redirected(work: Work, links: DataFrame, keys: Scope, by: str) -> DataFrame:
    """Adds `via`: the address that a link names, where that only leads to its `target_key`."""
    is_to_another = F.col("source_key") != F.col("target_key")
    if not (count := work.count(OLD_ADDRESSES)):
        return links.where(is_to_another).withColumn("via", F.lit(None).cast("string"))
    most = min(count, (keys.count or count) * MAX_OLD_ADDRESSES)
    old = broadcast_if_few(work.read_in(OLD_ADDRESSES, keys, by), most)
    via = F.when(F.col("moved_to").isNotNull(), F.col("target"))
    return (
        links.join(old, "target_key", "left")
        .withColumns({"via": via, "target_key": F.coalesce("moved_to", "target_key")})
        .drop("moved_to")
        .where(is_to_another)
    )
