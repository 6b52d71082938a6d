"""The extract stage: parse each version of each HTML page, once."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import reconcile
from jobs.engine.columns import header
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.warehouse.bodies import with_bodies
from jobs.warehouse.store import Store
from jobs.warehouse.writer import Rows
from schemas.archive import CAPTURES
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.batches import rows_of
from udfs.extract.rows import page_rows

# Some seconds of work: enough to outweigh a task's start, and little to redo after a failure.
PAGES_PER_TASK = 1500
_CARRIED = (
    *("url_key", "site", "content_type", "content_encoding", "last_modified"),
    *("source", "offset", "batch"),
)


def extract(work: Work) -> None:
    wanted = work.checkpoint(earliest_captures(html_captures(work)))
    unread = reconcile(work, PAGES, wanted, ["capture_id", "digest"])
    unread = unread.withColumn("record_id", F.col("capture_id"))
    pending = reconcile(work, REJECTS, unread, ["record_id"])
    work.counts["in"] = total = pending.count()
    if total:
        by_place = (
            pending.join(work.payload_places(), "digest", "inner")
            .repartition(work.tasks(total, PAGES_PER_TASK), "file", "row_group")
            .sortWithinPartitions("file", "row_group")
        )
        work.produce(by_place, partial(parse_pages, work.store), total)


def html_captures(work: Work) -> DataFrame:
    """Redirects and error pages stay captures, and never become pages."""
    columns = [name for name in CAPTURES.names if name != "warc_headers"]
    return work.read(CAPTURES, columns).where(
        F.col("is_html")
        & F.col("digest").isNotNull()
        & F.col("site").isNotNull()
        & F.coalesce("status", F.lit(200)).isin(200, 203)
        & ~work.is_excluded(F.col("url_key"))
    )


def earliest_captures(captures: DataFrame) -> DataFrame:
    """The first capture of each version. One with no fetch time counts as the last."""
    ranked = F.struct(F.col("fetched_at").isNull(), "fetched_at", "capture_id", *_CARRIED)
    return (
        captures.withColumn("last_modified", header("headers", "last-modified"))
        .groupBy("url", "digest")
        .agg(F.min(ranked).alias("first"))
        .select("url", "digest", *(f"first.{c}" for c in ("fetched_at", "capture_id", *_CARRIED)))
    )


def parse_pages(store: Store, batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Table, Rows]]:
    return page_rows(with_bodies(store, rows_of(batches)))


STAGE = Stage("extract", version=2, reads=(CAPTURES,), writes=(PAGES,), run=extract)
