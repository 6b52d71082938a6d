"""NumPy helpers that let the graph's code run without a Python loop over links."""

import zlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def as_one_array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def order_preserving_codes(texts: pa.Array) -> Ints:
    """Numbers that are equal, and ordered, as the texts are."""
    encoded = texts.dictionary_encode()
    ranks = pc.rank(encoded.dictionary).to_numpy().astype(np.int64)
    return np.asarray(ranks[encoded.indices.to_numpy()])


def is_run_start(*columns: Ints) -> NDArray[np.bool_]:
    """True at the first row, and wherever a row differs from the one before."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def starts_of(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    return np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())


def pack(*streams: Ints) -> bytes:
    """Whole numbers as LEB128 varints, deflated. Each stream gets its own Huffman codes."""
    deflate = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    parts = [deflate.compress(_varints(stream)) + deflate.flush(zlib.Z_BLOCK) for stream in streams]
    return b"".join(parts) + deflate.flush()


def unpack(packed: bytes) -> Ints:
    """The streams of `pack`, end to end."""
    data = np.frombuffer(zlib.decompress(packed, -zlib.MAX_WBITS), np.uint8).astype(np.int64)
    lengths = np.diff(np.flatnonzero(data < 128), prepend=-1)
    shifts = 7 * ranges(np.zeros_like(lengths), lengths)
    return np.add.reduceat((data & 127) << shifts, starts_of(lengths))


def _varints(values: Ints) -> bytes:
    width = -(-int(values.max(initial=1)).bit_length() // 7)
    if width == 1:
        return (values & 127).astype(np.uint8).tobytes()
    data = np.empty((len(values), width), np.uint8)
    used = np.ones(data.shape, bool)
    for place in range(width):
        data[:, place] = values & 127
        if place + 1 < width:
            values = values >> 7
            used[:, place + 1] = more = values > 0
            data[:, place] |= more.view(np.uint8) << 7
    return data[used].tobytes()
