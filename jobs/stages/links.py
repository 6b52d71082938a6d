"""The links stage: the life span of every link, as a table and as a compressed graph.

A source's links depend on its own captures alone. So pages are shuffled whole, by source, and each
task writes finished rows and shards: single links are never shuffled.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import Changes
from jobs.engine.columns import header
from jobs.engine.frames import FILE, ROW
from jobs.engine.joins import broadcast_if_few, matching, with_site_values
from jobs.engine.scope import Scope
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from schemas.archive import CAPTURES
from schemas.links import LINK_BLOCKS, LINK_DELETIONS, LINK_NODES, LINK_SOURCES, LINKS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.links.parcels import with_parcels
from udfs.links.shards import link_rows
from udfs.urls import REDIRECTS, site_of

SOURCES_PER_TASK = 5000
# A site's pages link alike, so they compress best together; but one site must not be one task.
SOURCES_PER_SLICE = 500
# A source that changes is only masked in its shard, until this share of the shard is.
MAX_DELETED_SHARE = 0.5
_VERSION = ("url_key", "url", "digest")
_STATE = ("url_key", "fingerprint")


def links(work: Work) -> None:
    fetched = work.scope(work.changed(CAPTURES), work.changed(PAGES))
    pending = work.checkpoint(sources_with_pages(work, fetched))
    if work.snapshot.count(LINK_SOURCES):
        pending = forget_outdated(work, pending, fetched)
    else:
        pending = pending.withColumn("refetched", F.lit(False))
    manifest, (totals, files) = work.snapshot.manifest, plan(pending)
    work.counts["in"] = totals.total()
    # Sources that were fetched again will be again: shards of their own are soon dropped whole.
    for refetched, total in sorted(totals.items()):
        wanted = pending.where(F.col("refetched") == refetched)
        rows = sightings(work, files[refetched], work.scope(wanted.select("url_key")))
        rows = rows.join(in_slices(wanted, total), "url_key", "inner")
        tasks = min(work.tasks(total, SOURCES_PER_TASK), -(-total // SOURCES_PER_SLICE))
        by_source = rows.repartition(tasks, "site", "slice").sortWithinPartitions("url_key")
        build = partial(build_shards, f"{manifest.sequence:08}{refetched:d}", manifest.exclusions)
        work.produce(by_source.drop("site", "slice"), build)


def sources_with_pages(work: Work, scope: Scope) -> DataFrame:
    """Each source, with a fingerprint of what its links are made from."""
    columns = ["url_key", "site", "capture_id", "digest", FILE]
    rows = _captures_and_pages(
        *(work.read_in(table, scope, "url_key", columns) for table in (CAPTURES, PAGES))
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
            F.collect_set(FILE).alias("files"),
        )
        .where("has_page")
        .transform(with_site_values, "rules", _rules_by_site(work))
        .withColumn("fingerprint", F.col("fingerprint").bitwiseXOR(ruled))
        .drop("rules")
    )


def _rules_by_site(work: Work) -> dict[str, str]:
    """A rule changes which of a page's links are in its main text, or are read at all."""
    by_site: dict[str, str] = defaultdict(str)
    for host, rule in sorted(work.snapshot.manifest.rules_followed("extract").items()):
        by_site[site_of(f"http://{host}") or host] += f"{host} {sorted(rule.items())}"
    return by_site


def forget_outdated(work: Work, sources: DataFrame, scope: Scope) -> DataFrame:
    """Forget the links of the changed sources. Returns the sources that now have none."""
    stored = work.read_in(LINK_SOURCES, scope, "url_key", [*LINK_SOURCES.names, FILE, ROW])
    changes = Changes(work.checkpoint(stored), sources, _STATE)
    changed = work.checkpoint(changes.gone)
    known = changed.select("url_key", F.lit(True).alias("refetched"))
    pending = changes.new.join(known, "url_key", "left").fillna({"refetched": False})
    if changed.isEmpty():
        return work.checkpoint(pending)
    work.append(LINK_DELETIONS, changed)
    work.remove(LINK_SOURCES, changed.select(FILE, ROW))
    if not (worn := work.checkpoint(_worn_shards(work, changed))).isEmpty():
        # Their other sources move to new shards.
        others = work.checkpoint(work.pick(LINK_SOURCES, worn, ["url_key"]))
        again = matching(sources_with_pages(work, work.scope(others)), others)
        pending = pending.unionByName(again.withColumn("refetched", F.lit(False)))
        changed = changed.select("url_key").union(others)
        for table in (LINK_BLOCKS, LINK_NODES, LINK_SOURCES, LINK_DELETIONS):
            work.remove(table, worn)
    work.remove(LINKS, changed.select(F.col("url_key").alias("source_key")))
    return work.checkpoint(pending)


def _worn_shards(work: Work, changed: DataFrame) -> DataFrame:
    shards = work.scope(changed.select("shard"))
    live, deleted = (
        shards.of(work.read(table, ["shard"]), "shard").withColumn("deleted", F.lit(number))
        for number, table in enumerate((LINK_SOURCES, LINK_DELETIONS))
    )
    shares = live.union(deleted).groupBy("shard").agg(F.mean("deleted").alias("share"))
    return shares.where(F.col("share") > MAX_DELETED_SHARE).select("shard")


def plan(pending: DataFrame) -> tuple[Counter[bool], dict[bool, set[str]]]:
    """How many sources there are to do, and the files that hold them, by `refetched`."""
    by_file = (
        pending.select("refetched", F.posexplode("files").alias("place", "file"))
        .groupBy("refetched", "file")
        .agg(F.count_if(F.col("place") == 0))
    )
    totals: Counter[bool] = Counter()
    files = defaultdict(set)
    for refetched, file, count in by_file.collect():
        totals[refetched] += count
        files[refetched].add(file)
    return totals, files


def in_slices(sources: DataFrame, total: int) -> DataFrame:
    slices = sources.groupBy("site").agg(F.ceil(F.count("*") / SOURCES_PER_SLICE).alias("slices"))
    sliced = sources.join(slices, "site", "inner").select(
        "url_key", "fingerprint", "site", F.pmod(F.hash("url_key"), "slices").alias("slice")
    )
    return broadcast_if_few(sliced, total)


def sightings(work: Work, files: set[str], scope: Scope) -> DataFrame:
    """The captures and pages in `files`, as `udfs.links.spans.SIGHTINGS` with links in parcels."""
    capture_files, page_files = (
        [file for file in work.snapshot.files(table) if file.name in files]
        for table in (CAPTURES, PAGES)
    )
    location = F.when(F.col("status").isin(*REDIRECTS), header("headers", "location"))
    columns = [*_VERSION, "fetched_at", "status", "headers"]
    captures = work.read_in(CAPTURES, scope, "url_key", columns, capture_files)
    hits = work.read_in(PAGES, scope, "url_key", [FILE, ROW], page_files)
    pages = work.pick(PAGES, hits, [*_VERSION, "links"], with_parcels)
    return _captures_and_pages(captures.withColumn("location", location).drop("headers"), pages)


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
    writes=(LINKS, LINK_BLOCKS, LINK_NODES, LINK_SOURCES, LINK_DELETIONS),
    run=links,
)
