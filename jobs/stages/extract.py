"""The extract stage: parse each version of each HTML page, once."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.bodies import not_rejected, with_payload_places
from jobs.engine.columns import header
from jobs.engine.keys import Keys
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
from udfs.extract.facts.rights import ROBOTS_HEADERS
from udfs.extract.rows import page_rows, pages_table
from udfs.extract.rules import SELECTORS, Rules, changed_hosts
from udfs.ingest.entries import PUBLISHED_HEADER, TEXT, TITLE_HEADER
from udfs.urls import site_of

# Some seconds of work: enough to outweigh a task's start, and little to redo after a failure.
PAGES_PER_TASK = 1500
_CARRIED = (
    *("url_key", "site", "content_type", "content_encoding", "last_modified"),
    *("source", "offset", "batch", "given", "robots_headers"),
)


def extract(work: Work) -> None:
    manifest = work.snapshot.manifest
    rules = manifest.rules_with(SELECTORS)
    ruled = forget_sites(work, changed_hosts(manifest.rules_followed("extract"), rules))
    fetched = work.changed(CAPTURES, "url_key") | ruled
    captures = work.table(CAPTURES).having("url_key", fetched).frame(*CAPTURES.names)
    versions = earliest_captures(without_truncated(html_captures(work, captures)))
    wanted = work.save(without_stand_ins(versions))
    stored = work.table(PAGES).having("url_key", fetched)
    unread = work.outstanding(stored, wanted, ("capture_id", "digest")).new
    pending = not_rejected(work, unread, fetched)
    work.counts["in"] = total = pending.count
    if total:
        by_place = with_payload_places(work, pending, work.tasks(total, PAGES_PER_TASK))
        work.produce(by_place, partial(parse_pages, work.store, rules, manifest.exclusions), total)


def forget_sites(work: Work, hosts: list[str]) -> Keys:
    """Remove what was read of these hosts' sites, so that it is read again. Returns the keys."""
    sites = Keys.of(site_of(f"http://{host}") for host in hosts)
    stale = work.table(CAPTURES).having("site", sites)
    work.delete(work.table(PAGES).having("site", sites))
    work.delete(work.table(REJECTS).having("record_id", stale.values("capture_id")))
    return stale.keys("url_key")


def html_captures(work: Work, captures: DataFrame) -> DataFrame:
    """Redirects and error pages stay captures, and never become pages."""
    is_text = F.col("record_type") == TEXT
    given = F.struct(
        header("headers", TITLE_HEADER.lower()).alias("title"),
        header("headers", PUBLISHED_HEADER.lower()).alias("published"),
        F.col("headers").isNull().alias("is_whole_page"),
    )
    return captures.withColumn("given", F.when(is_text, given)).where(
        (F.col("is_html") | is_text)
        & F.col("digest").isNotNull()
        & F.col("site").isNotNull()
        & F.coalesce("status", F.lit(200)).isin(200, 203)
        & ~work.is_excluded(F.col("url_key"))
    )


def without_truncated(captures: DataFrame) -> DataFrame:
    """A truncated body is read only while its key has no whole one, and then only the longest."""
    # On a revisit, the field only says that the body was left out.
    is_marked = header("warc_headers", "warc-truncated").isNotNull()
    is_marked &= F.col("record_type") != "revisit"
    size = F.lpad(header("warc_headers", "content-length"), 20, "0")  # to compare as text
    # A WET record does not say whether the page that it was made from was whole.
    is_wet = F.coalesce(F.col("given")["is_whole_page"], F.lit(False))
    same_key = Window.partitionBy("url_key")
    same_body = Window.partitionBy("url_key", "digest")
    longest = F.max(F.when(is_marked, F.struct(size, "digest"))).over(same_key)["digest"]
    is_cut = F.col("is_cut")
    return (
        captures.repartition("url_key")  # one shuffle for both windows
        .withColumn("is_cut", F.max(is_marked).over(same_body))
        .withColumn("is_longest", F.col("digest") == longest)
        .withColumn("has_whole", F.max(~is_cut & ~is_wet).over(same_key))
        .where(~is_cut | (F.col("is_longest") & ~F.col("has_whole")))
        .drop("is_cut", "is_longest", "has_whole")
    )


def earliest_captures(captures: DataFrame) -> DataFrame:
    """The first capture of each version. One with no fetch time counts as the last."""
    ranked = F.struct(F.col("fetched_at").isNull(), "fetched_at", "capture_id", *_CARRIED)
    to_robots = F.filter("headers", lambda pair: F.lower(pair["name"]).isin(*ROBOTS_HEADERS))
    return (
        captures.withColumn("last_modified", header("headers", "last-modified"))
        .withColumn("robots_headers", to_robots)
        .groupBy("url", "digest")
        .agg(F.min(ranked).alias("first"))
        .select("url", "digest", *(f"first.{c}" for c in ("fetched_at", "capture_id", *_CARRIED)))
    )


def without_stand_ins(versions: DataFrame) -> DataFrame:
    """A text stands in for a page only until that page's own HTML has come."""
    is_html = F.col("given").isNull()
    marked = versions.withColumn("has_html", F.max(is_html).over(Window.partitionBy("url")))
    return marked.where(is_html | ~F.col("has_html")).drop("has_html")


def parse_pages(
    store: Store, rules: Rules, exclusions: list[str], batches: Iterator[pa.RecordBatch]
) -> Iterator[tuple[Table, Rows]]:
    for table, rows in page_rows(with_bodies(store, rows_of(batches)), rules, exclusions):
        yield table, pages_table(rows) if table == PAGES else rows


STAGE = Stage(
    "extract", version=6, reads=(CAPTURES,), writes=(PAGES,), run=extract, rules=SELECTORS
)
