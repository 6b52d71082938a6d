"""Reading each version of each feed and sitemap once, and what they say of an article."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.bodies import not_rejected, with_payload_places
from jobs.engine.keys import Keys
from jobs.engine.work import Changes, Work
from jobs.warehouse.bodies import with_bodies
from jobs.warehouse.store import Store
from jobs.warehouse.writer import Rows
from schemas.archive import CAPTURES
from schemas.articles import FEED_ENTRIES
from schemas.table import Table
from udfs.batches import rows_of
from udfs.date.feeds import feed_rows
from udfs.date.model import Kind

FEEDS_PER_TASK = 2000
_FEED_TYPE = r"(?i)^[^;]*(rss|atom|rdf|[/-]xml)"
# Servers and dumps often give a feed no type, or that of a page.
_FEED_ADDRESS = r"(?i)\.(xml(\.gz)?|rss|atom|rdf)(\?|$)|[/?](feeds?|rss2?|atom)(\.\w+)?(=\w+)?$"
_CARRIED = ("content_type", "content_encoding", "source", "offset", "batch")
_OF_CAPTURES = ("capture_id", "url", "url_key", "site", "digest", "status", "fetched_at", *_CARRIED)


def read_new_feeds(work: Work, fetched: Keys) -> Keys:
    """Returns the targets of the entries that came or went."""
    captures = work.table(CAPTURES).having("url_key", fetched).frame(*_OF_CAPTURES)
    feeds = work.save(_feed_captures(captures.where(~work.is_excluded(F.col("url_key")))))
    stored = work.table(FEED_ENTRIES).having("source_key", fetched)
    changes = work.outstanding(stored, feeds, "capture_id")
    pending, added = not_rejected(work, changes.new, fetched), []
    work.counts["feeds"] = total = pending.count
    if total:
        by_place = with_payload_places(work, pending, -(-total // FEEDS_PER_TASK))
        added = work.produce(by_place, partial(_read_feeds, work.store))[FEED_ENTRIES]
    return Changes(changes.gone, work.table(FEED_ENTRIES, added)).keys("target_key")


def own_entries(entries: DataFrame) -> DataFrame:
    """`url_key`, with its site's earliest word on when it appeared and on when it changed."""

    def earliest(kind: Kind) -> Column:
        # An edit can restamp an entry, and only ever later.
        latest_end = F.coalesce("at", F.date_add("day", 2).cast("timestamp")).alias("by")
        entry = F.struct(latest_end, "day", "at", "offset", F.col("source").alias("url"), "via")
        return F.when(F.col("kind") == kind.value, entry).alias(kind.value)

    kinds = (Kind.FEED, Kind.SITEMAP)
    return entries.select(F.col("target_key").alias("url_key"), *map(earliest, kinds))


def as_links(entries: DataFrame) -> DataFrame:
    """Another site's feed is one more page that prints a date beside a link."""
    cited = entries.where(F.col("kind") == Kind.CITED.value)
    # With no key it is never taken for a list on the article's own host, even after a redirect.
    no_key = F.lit("").alias("source_key")
    return cited.select("source", no_key, "target_key", "via", F.col("day").alias("shown_date"))


def _feed_captures(captures: DataFrame) -> DataFrame:
    is_feed = F.col("content_type").rlike(_FEED_TYPE) | F.col("url_key").rlike(_FEED_ADDRESS)
    first = F.struct(F.col("fetched_at").isNull(), "fetched_at", "capture_id", *_CARRIED)
    return (
        captures.where(is_feed & F.col("digest").isNotNull() & F.col("site").isNotNull())
        .where(F.coalesce("status", F.lit(200)).isin(200, 203))
        .groupBy("url", "digest")
        .agg(F.min(first).alias("first"))
        .select("url", "digest", *(f"first.{name}" for name in ("capture_id", *_CARRIED)))
    )


def _read_feeds(store: Store, batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Table, Rows]]:
    return feed_rows(with_bodies(store, rows_of(batches)))
