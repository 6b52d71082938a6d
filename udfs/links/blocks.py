"""The bytes of one block of the compressed graph: 512 nodes, numbered in `url_key` order.

Numbers are LEB128 varints, compressed with raw deflate, which finds the lists that pages share.
Numbering nodes by URL and storing the gaps between sorted neighbours follows Boldi and Vigna, "The
WebGraph Framework I: Compression Techniques" (2004).

urls   Each URL's length in code points; then the URLs end to end, as a zlib stream.
times  The number of nodes, a unit in microseconds, and each node's count of fetch times; then all
       those times, as zigzag differences in that unit.
links  The number of nodes and each one's degree; each node's first neighbour and the gaps to the
       rest; then three labels a link, label by label.

The labels place a span among its source's fetch times: the position of `first_seen`, counted from 1
(0 for null times); the number of times after `last_seen`; and 1 if the link is gone. A link that a
page has always had is (1, 0, 0).
"""

import zlib
from collections.abc import Sequence

import numpy as np

from udfs.links.arrays import Ints, is_run_start, pack, starts_of, unpack

# A lookup decodes a whole block. Fewer nodes would leave deflate fewer similar lists to refer to.
BLOCK_NODES = 512
# The numbers that place a span on its source's timeline: see `span_times`.
LABELS = 3


def block_name(shard: str, node: int) -> str:
    return f"{shard}/{node // BLOCK_NODES:06}"


def encode_urls(urls: Sequence[str]) -> bytes:
    """Deflate finds the prefixes that sorted URLs share."""
    return pack(np.array([len(url) for url in urls], np.int64)) + zlib.compress(
        "".join(urls).encode()
    )


def decode_urls(data: bytes) -> list[str]:
    head = zlib.decompressobj(-zlib.MAX_WBITS)
    head.decompress(data)
    text = zlib.decompress(head.unused_data).decode()
    ends = np.cumsum(unpack(data[: -len(head.unused_data)])).tolist()
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def encode_times(counts: Ints, times: Ints) -> bytes:
    """`counts[n]` of `times` are node n's timeline. Most crawls know whole seconds only."""
    unit = max(1, int(np.gcd.reduce(times)))
    steps = np.diff(times // unit, prepend=0)
    return pack(np.concatenate([[len(counts), unit], counts]), (steps << 1) ^ (steps >> 63))


def decode_times(data: bytes) -> list[list[int]]:
    numbers = unpack(data)
    nodes, unit = numbers[:2]
    counts, steps = numbers[2 : 2 + nodes], numbers[2 + nodes :]
    times = (np.cumsum((steps >> 1) ^ -(steps & 1)) * unit).tolist()
    ends = np.cumsum(counts).tolist()
    return [times[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def encode_lists(nodes: int, node: Ints, neighbour: Ints, labels: Ints) -> bytes:
    """Links sorted by `node` (counted from the block's first), then by `neighbour`."""
    gaps = np.where(is_run_start(node), neighbour, np.diff(neighbour, prepend=0))
    degrees = np.bincount(node, minlength=nodes)
    return pack(np.concatenate([[nodes], degrees]), gaps, labels.ravel())


def decode_lists(data: bytes) -> list[tuple[Ints, Ints]]:
    """Each node's neighbours, and a column of labels for each."""
    numbers = unpack(data)
    degrees, rest = np.split(numbers[1:], [numbers[0]])
    links = rest.reshape(1 + LABELS, -1)
    return [
        (np.cumsum(links[0, start : start + degree]), links[1:, start : start + degree])
        for start, degree in zip(starts_of(degrees).tolist(), degrees.tolist(), strict=True)
    ]


def span_times(
    label: Sequence[int], timeline: Sequence[int]
) -> tuple[int | None, int | None, int | None]:
    """First seen, last seen and gone by. A link that its page has always had is (1, 0, 0)."""
    first, from_end, gone = label
    if not first:
        return None, None, None
    last = len(timeline) - 1 - from_end
    return timeline[first - 1], timeline[last], timeline[last + gone] if gone else None
