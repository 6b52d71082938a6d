"""Cutting a stream of sightings into shards, and making every table's rows for each."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from schemas.exclusions import coverage
from schemas.links import LINK_BLOCKS, LINK_NODES, LINK_SOURCES, LINKS
from schemas.table import Table
from udfs.batches import naming
from udfs.links.encode import encode_shard
from udfs.links.parcels import with_links
from udfs.links.spans import link_spans

# Bounds a task's memory: a shard is worked on whole, at about 1 KB a link.
SHARD_LINKS = 250_000


def link_rows(
    prefix: str,
    sightings: Iterable[pa.RecordBatch],
    exclusions: Sequence[str],
    shard_links: int = SHARD_LINKS,
) -> Iterator[tuple[Table, pa.Table]]:
    """`sightings` are sorted by `url_key`, with parcels, `site` and `fingerprint`."""
    nodes = [LINK_NODES.arrow.empty_table()]
    for number, rows in enumerate(_whole_sources(sightings, shard_links)):
        shard = f"{prefix}-{number:04}"
        with naming(f"a page from {rows['url_key'][0]} to {rows['url_key'][-1]}"):
            links = _without_targets(link_spans(with_links(rows)), exclusions)
            blocks, shard_nodes = encode_shard(shard, links)
        nodes.append(shard_nodes)
        sources = rows.select(["url_key", "site", "fingerprint"])
        sources = sources.group_by(sources.column_names, use_threads=False).aggregate([])
        yield LINKS, links
        yield LINK_BLOCKS, blocks
        for name, value in (("shard", shard), ("is_deleted", False)):
            sources = sources.append_column(name, pa.repeat(value, len(sources)))
        yield LINK_SOURCES, sources
    yield LINK_NODES, pa.concat_tables(nodes).sort_by("key_hash")


def _without_targets(links: pa.Table, exclusions: Sequence[str]) -> pa.Table:
    keys = pc.unique(links["target_key"]).to_pylist() if exclusions else []
    excluded = list(filter(coverage(exclusions), keys))
    return links.filter(~pc.field("target_key").isin(excluded)) if excluded else links


def _whole_sources(batches: Iterable[pa.RecordBatch], links: int) -> Iterator[pa.Table]:
    """Tables that end at the first change of source after `links` links."""
    held: list[pa.RecordBatch] = []
    size, key = 0, None
    for batch in batches:
        sizes = [count or 1 for count in batch["link_count"].to_pylist()]
        start = 0
        for row, next_key in enumerate(batch["url_key"].to_pylist()):
            if size >= links and next_key != key:
                yield pa.Table.from_batches([*held, batch[start:row]])
                held, size, start = [], 0, row
            size, key = size + sizes[row], next_key
        held.append(batch[start:])
    if size:
        yield pa.Table.from_batches(held)
