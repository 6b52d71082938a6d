"""The links stage: the life span of every link, as a table and as a compressed graph.

A source's links depend on its own captures alone. So pages are shuffled whole, by source, and each
task writes finished rows and shards: single links are never shuffled.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import header
from jobs.engine.joins import broadcast_if_few, with_site_values
from jobs.engine.keys import EVERYTHING, Keys
from jobs.engine.shards import drop_shards, mark_outdated, tallies
from jobs.engine.slices import Slice
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from schemas.links import LINK_BLOCKS, LINK_NODES, LINK_SOURCES, LINKS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.links.parcels import with_parcels
from udfs.links.shards import link_rows
from udfs.urls import REDIRECTS, site_of

SOURCES_PER_TASK = 5000
# A site's pages link alike, so they compress best together; but one site must not be one task.
SOURCES_PER_SLICE = 500
# A changed source is only marked as deleted. A shard is rewritten when this fraction is marked.
MAX_DELETED_FRACTION = 0.5
_VERSION = ("url_key", "url", "digest")
_SOURCE = ("url_key", "site", "fingerprint")


def links(work: Work) -> None:
    fetched = work.changed(CAPTURES, "url_key") | work.changed(PAGES, "url_key")
    sources = work.save(sources_with_pages(work, fetched))
    changes = mark_outdated(work, LINK_SOURCES, sources, "url_key", fetched)
    touched = tallies(work.table(LINK_SOURCES).having("shard", changes.gone.values("shard")))
    mostly_deleted = [
        shard
        for shard, tally in touched.items()
        if tally.has_more_deleted_than(MAX_DELETED_FRACTION)
    ]
    moving = drop_shards(work, mostly_deleted, LINK_SOURCES, LINK_BLOCKS, LINK_NODES)
    outdated = changes.gone.values("url_key")
    work.delete(work.table(LINKS).having("source_key", outdated | moving.values("url_key")))

    # Refetched pages change often, so they get shards of their own, which are soon dropped whole.
    others = changes.new.lacking("url_key", outdated).saved(*_SOURCE).plus(moving)
    for number, pending in enumerate((others, changes.new.having("url_key", outdated))):
        work.counts["in"] += pending.count
        if pending.count:
            write_links(work, pending, f"{work.snapshot.manifest.sequence:08}{number}")


def write_links(work: Work, sources: Slice, prefix: str) -> None:
    total = sources.count
    # Where most pages are wanted, the join drops the others for less than a look would cost.
    is_most = 2 * total > work.snapshot.count(PAGES)
    keys = EVERYTHING if is_most else sources.values("url_key")
    rows = sightings(*(work.table(table).having("url_key", keys) for table in (CAPTURES, PAGES)))
    rows = rows.join(in_slices(sources.frame(*_SOURCE), total), "url_key", "inner")
    tasks = min(work.tasks(total, SOURCES_PER_TASK), -(-total // SOURCES_PER_SLICE))
    by_source = rows.repartition(tasks, "site", "slice").sortWithinPartitions("url_key")
    build = partial(build_shards, prefix, work.snapshot.manifest.exclusions)
    work.produce(by_source.drop("slice"), build)


def sources_with_pages(work: Work, keys: Keys) -> DataFrame:
    """Each source, with a fingerprint of what its links are made from."""
    columns = ["url_key", "site", "capture_id", "digest"]
    rows = _captures_and_pages(
        *(work.table(table).having("url_key", keys).frame(*columns) for table in (CAPTURES, PAGES))
    )
    exclusions = F.lit("\n".join(sorted(work.snapshot.manifest.exclusions)))
    ruled = F.when(F.col("rules").isNull(), 0).otherwise(F.xxhash64("rules"))
    return (
        rows.where(~work.is_excluded(F.col("url_key")))
        .groupBy("url_key")
        .agg(
            F.bit_xor(F.xxhash64("capture_id", "digest", "is_page", exclusions)).alias(
                "fingerprint"
            ),
            F.min("site").alias("site"),
            F.max("is_page").alias("has_page"),
        )
        .where("has_page")
        .transform(with_site_values, "rules", _rules_by_site(work))
        .withColumn("fingerprint", F.col("fingerprint").bitwiseXOR(ruled))
        .select(*_SOURCE)
    )


def _rules_by_site(work: Work) -> dict[str, str]:
    """A rule changes which of a page's links are in its main text, or are read at all."""
    by_site: dict[str, str] = defaultdict(str)
    for host, rule in sorted(work.snapshot.manifest.rules_followed("extract").items()):
        by_site[site_of(f"http://{host}") or host] += f"{host} {sorted(rule.items())}"
    return by_site


def in_slices(sources: DataFrame, total: int) -> DataFrame:
    slices = sources.groupBy("site").agg(F.ceil(F.count("*") / SOURCES_PER_SLICE).alias("slices"))
    sliced = sources.join(slices, "site", "inner").select(
        "url_key", "fingerprint", "site", F.pmod(F.hash("url_key"), "slices").alias("slice")
    )
    return broadcast_if_few(sliced, total)


def sightings(captures: Slice, pages: Slice) -> DataFrame:
    """As `udfs.links.spans.SIGHTINGS`, with the links in parcels."""
    location = F.when(F.col("status").isin(*REDIRECTS), header("headers", "location"))
    fetches = captures.frame(*_VERSION, "fetched_at", "status", "headers")
    return _captures_and_pages(
        fetches.withColumn("location", location).drop("headers"),
        pages.map(with_parcels, *_VERSION, "links").frame(),
    )


def build_shards(
    run: str, exclusions: list[str], batches: Iterator[pa.RecordBatch]
) -> Iterator[tuple[Table, pa.Table]]:
    task = TaskContext.get()
    assert task  # this runs on an executor
    return link_rows(f"{run}-{task.partitionId():06}", batches, exclusions)


def _captures_and_pages(captures: DataFrame, pages: DataFrame) -> DataFrame:
    return captures.withColumn("is_page", F.lit(False)).unionByName(
        pages.withColumn("is_page", F.lit(True)), allowMissingColumns=True
    )


STAGE = Stage(
    "links",
    version=1,
    reads=(CAPTURES, PAGES),
    writes=(LINKS, LINK_BLOCKS, LINK_NODES, LINK_SOURCES),
    run=links,
)
