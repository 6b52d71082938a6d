"""From signatures to the pairs worth comparing, in three steps with a shuffle between each two.

A text has 80 bands and more partners still. So these travel in parcels, one for each `part` of
the work, which Spark moves without looking inside.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from schemas.table import BYTES, LONG, STRING
from udfs.batches import Batches, rows_of
from udfs.group.signatures import (
    CROWD,
    MIN_SHARED_BANDS,
    NEIGHBOURS,
    PAIRS_IN_A_CROWD,
    TWIN_BANDS,
)

PARCELS = pa.schema([("part", LONG), ("parcel", BYTES)])
PAIRS = pa.schema([("left", STRING), ("right", STRING)])

_ID = np.dtype("S16")
_MEMBER = np.dtype([("band", np.int64), ("text", _ID)])
_PROPOSAL = np.dtype([("right", _ID), ("left", _ID), ("is_uncrowded", np.bool_)])


def bucket_members(parts: int, signatures: Batches) -> Iterator[pa.RecordBatch]:
    """Each band is a bucket, and lies whole in one part."""
    for batch in signatures:
        texts = np.frombuffer(bytes.fromhex("".join(batch["text_id"].to_pylist())), _ID)
        bands = batch["bands"].flatten().to_numpy()
        members = np.empty(len(bands), _MEMBER)
        members["band"] = bands
        members["text"] = np.repeat(texts, batch["bands"].value_lengths().to_numpy())
        yield _packed(members, bands % parts)


def proposals(parts: int, members: Batches) -> Iterator[pa.RecordBatch]:
    """The pairs that each bucket proposes. All that have the same `right` go to one part."""
    for part in _sorted_parts(members, _MEMBER):
        part = part[_starts(part["band"], part["text"])]
        place = _places(_starts(part["band"]), len(part))
        near = [np.flatnonzero(place > back) for back in range(NEIGHBOURS)]
        far = np.flatnonzero(place > NEIGHBOURS)
        right = np.concatenate([*near, far])
        left = np.concatenate([*(at - 1 - back for back, at in enumerate(near)), far - place[far]])

        proposed = np.empty(len(right), _PROPOSAL)
        proposed["right"], proposed["left"] = part["text"][right], part["text"][left]
        proposed["is_uncrowded"] = place[right] < CROWD
        yield _packed(proposed, proposed["right"].copy().view(np.int64)[::2] % parts)


def likely_pairs(proposed: Batches) -> Iterator[pa.RecordBatch]:
    """The pairs that several buckets propose, but in a crowd only a text's likeliest."""
    for part in _sorted_parts(proposed, _PROPOSAL):
        starts = _starts(part["right"], part["left"])
        bands = np.diff(starts, append=len(part))
        uncrowded = np.add.reduceat(part["is_uncrowded"], starts, dtype=np.int64)
        kept = np.flatnonzero(bands >= MIN_SHARED_BANDS)
        kept = kept[np.lexsort((-bands[kept], part["right"][starts[kept]]))]
        pairs, bands, uncrowded = part[starts[kept]], bands[kept], uncrowded[kept]

        rank = _places(_starts(pairs["right"]), len(pairs))
        has_twin = bands[np.arange(len(pairs)) - rank] >= TWIN_BANDS
        is_likely = rank < np.where(has_twin, 1, PAIRS_IN_A_CROWD)
        pairs = pairs[is_likely | (uncrowded >= MIN_SHARED_BANDS)]
        yield pa.record_batch([_in_hex(pairs[side]) for side in PAIRS.names], PAIRS)


def _packed(records: NDArray, part: NDArray) -> pa.RecordBatch:
    order = np.argsort(part)
    starts = _starts(part[order])
    parcels = [piece.tobytes() for piece in np.split(records.take(order), starts)[1:]]
    return pa.record_batch([part[order[starts]], parcels], PARCELS)


def _sorted_parts(parcels: Batches, record: np.dtype) -> Iterator[NDArray]:
    """Parcels come in order of `part`. Sorting records as bytes is far quicker than by field."""
    for _, rows in groupby(rows_of(parcels), itemgetter("part")):
        joined = b"".join(row["parcel"] for row in rows)
        yield np.sort(np.frombuffer(joined, f"S{record.itemsize}")).view(record)


def _starts(*columns: NDArray) -> NDArray[np.intp]:
    """Where each run of equal rows begins."""
    is_start = np.ones(len(columns[0]), np.bool_)
    is_start[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(is_start)


def _places(starts: NDArray[np.intp], rows: int) -> NDArray[np.intp]:
    """Each row's place in its run, from 0."""
    return np.arange(rows) - np.repeat(starts, np.diff(starts, append=rows))


def _in_hex(ids: NDArray) -> list[str]:
    return ids.tobytes().hex(" ", _ID.itemsize).split()
