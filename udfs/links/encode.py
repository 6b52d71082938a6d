"""Compressing the links of some sources into one shard of the graph."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from schemas.links import LINK_BLOCKS, LINK_NODES
from schemas.table import LONG
from udfs.links.arrays import Ints, as_one_array, is_run_start
from udfs.links.blocks import (
    BLOCK_NODES,
    LABELS,
    block_name,
    encode_lists,
    encode_times,
    encode_urls,
)


def key_hash(url_key: str) -> int:
    return xxh3_64_intdigest(url_key.encode()) >> 1


def encode_shard(shard: str, links: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Rows of `link_blocks` and of `link_nodes`."""
    if not len(links):
        return LINK_BLOCKS.arrow.empty_table(), LINK_NODES.arrow.empty_table()
    urls, keys, source, target = _number_nodes(links)
    owner, times, labels = _label_spans(links, source)
    directions = {
        "links_out": _sorted_lists(source, target, labels),
        "links_in": _sorted_lists(target, source, labels),
    }
    blocks = []
    for first in range(0, len(urls), BLOCK_NODES):
        size = min(BLOCK_NODES, len(urls) - first)
        own = slice(*np.searchsorted(owner, [first, first + size]))
        block = {
            "block": block_name(shard, first),
            "shard": shard,
            "urls": encode_urls(urls[first : first + size]),
            "times": encode_times(np.bincount(owner[own] - first, minlength=size), times[own]),
        }
        for name, (node, neighbour, label) in directions.items():
            own = slice(*np.searchsorted(node, [first, first + size]))
            block[name] = encode_lists(size, node[own] - first, neighbour[own], label[:, own])
        blocks.append(block)
    nodes = [[key_hash(key) for key in keys], pa.repeat(shard, len(keys)), np.arange(len(keys))]
    return pa.Table.from_pylist(blocks, LINK_BLOCKS.arrow), pa.table(nodes, schema=LINK_NODES.arrow)


def _number_nodes(links: pa.Table) -> tuple[list[str], list[str], Ints, Ints]:
    """In the order of their keys, so that a site's pages, which link alike, are side by side."""
    ends = as_one_array(pc.dictionary_encode(_both_ends(links, "source", "target")))
    codes = ends.indices.to_numpy()
    row_of = np.empty(len(ends.dictionary), np.int64)
    row_of[codes] = np.arange(len(codes))
    on_source = row_of < len(links)
    rows = row_of % len(links)
    keys = pc.if_else(on_source, links["source_key"].take(rows), links["target_key"].take(rows))
    nodes = pa.table({"key": keys, "url": ends.dictionary})
    order = pc.sort_indices(nodes, [("key", "ascending"), ("url", "ascending")]).to_numpy()
    source, target = np.split(np.argsort(order)[codes], 2)
    return nodes["url"].take(order).to_pylist(), keys.take(order).to_pylist(), source, target


def _both_ends(links: pa.Table, source: str, target: str) -> pa.ChunkedArray:
    return pa.chunked_array([*links[source].chunks, *links[target].chunks])


def _label_spans(links: pa.Table, source: Ints) -> tuple[Ints, Ints, Ints]:
    """Each source's fetch times as arrays of node and time, and each span's labels."""
    columns = [
        as_one_array(links[name]).cast(LONG) for name in ("first_seen", "last_seen", "gone_by")
    ]
    known = [column.is_valid().to_numpy(zero_copy_only=False) for column in columns]
    owner = np.concatenate([source[rows] for rows in known])
    time = np.concatenate([column.drop_null().to_numpy() for column in columns])
    # Most links share their times with the link before: sort only those that do not.
    fresh = is_run_start(owner, time)
    moments, moment = np.unique(time[fresh], return_inverse=True)
    pairs, place = np.unique(owner[fresh] << 32 | moment, return_inverse=True)
    owners, times = pairs >> 32, moments[pairs & 0xFFFFFFFF]
    is_known = np.stack(known)
    labels = np.zeros((LABELS, len(links)), np.int64)
    labels[is_known] = place.repeat(np.diff(np.flatnonzero(fresh), append=len(fresh)))
    bounds = np.searchsorted(owners, np.arange(source.max() + 2))
    first, last, gone = labels
    first -= (bounds - 1)[source]
    gone -= last
    last[:] = (bounds[1:] - 1)[source] - last
    labels *= is_known
    return owners, times, labels


def _sorted_lists(node: Ints, neighbour: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    order = np.argsort(node << 32 | neighbour, kind="stable")
    return node[order], neighbour[order], labels.take(order, axis=1)
