from dataclasses import astuple

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from schemas.links import LINK_BLOCKS, LINK_NODES, LINKS
from tests.udfs.links.crawls import crawls, expected_spans, fetch, sightings, spans
from udfs.links.arrays import pack, unpack
from udfs.links.blocks import BLOCK_NODES
from udfs.links.decode import Block, Shard
from udfs.links.parcels import with_parcels
from udfs.links.shards import link_rows


def build(fetches, shard_links, batch_rows=100):
    rows = with_parcels(sightings(fetches))
    rows = rows.append_column("fingerprint", pa.repeat(0, len(rows)))
    rows = rows.append_column("site", pa.repeat("a.example", len(rows)))
    parts = list(link_rows("run", rows.to_batches(batch_rows), [], shard_links))
    return {
        table: pa.concat_tables([table.arrow.empty_table(), *(p for t, p in parts if t == table)])
        for table in (LINKS, LINK_BLOCKS, LINK_NODES)
    }


def decoded(tables, direction):
    blocks = {row["block"]: Block(row) for row in tables[LINK_BLOCKS].to_pylist()}
    nodes = tables[LINK_NODES].to_pylist()
    links = (link for row in nodes for link in direction(Shard(row["shard"], blocks), row["node"]))
    return sorted(map(astuple, links), key=repr)


@given(st.lists(st.lists(st.integers(0, 2**63 - 1)), max_size=3))
def test_packed_numbers_come_back(streams):
    packed = pack(*(np.array(stream, np.int64) for stream in streams))
    assert unpack(packed).tolist() == [number for stream in streams for number in stream]


@given(crawls, st.integers(1, 60), st.integers(1, 9))
def test_both_directions_decode_to_the_links_however_shards_are_cut(fetches, links, rows):
    tables = build(fetches, links, rows)
    assert spans(tables[LINKS]) == expected_spans(fetches)
    assert decoded(tables, Shard.links_out) == expected_spans(fetches)
    assert decoded(tables, Shard.links_in) == expected_spans(fetches)


def test_a_hub_is_spread_over_shards_of_bounded_size():
    pages = 3 * BLOCK_NODES
    fetches = [fetch(f"p{n}", n, ["hub", f"p{n + 1}"]) for n in range(pages)]
    tables = build(fetches, shard_links=2 * pages)
    assert len(set(tables[LINK_BLOCKS]["shard"].to_pylist())) == 2 < len(tables[LINK_BLOCKS])
    assert decoded(tables, Shard.links_in) == expected_spans(fetches)


def test_a_site_with_a_template_takes_under_a_byte_a_link():
    menu = [f"topic/{n}" for n in range(30)]
    fetches = [fetch(f"p{n}", n, [*menu, f"p{n * 7 % 300}"]) for n in range(300)]
    tables = build(fetches, shard_links=10**6)
    for direction in ("links_out", "links_in"):
        blocks = tables[LINK_BLOCKS].to_pylist()
        assert sum(len(row[direction]) + len(row["times"]) for row in blocks) < len(tables[LINKS])
