"""From signatures to the pairs of texts that are worth comparing.

There are three steps, with a shuffle after each of the first two:

1. `bucket_members` puts each text into a bucket for each of its bands.
2. `proposals` pairs the texts within each bucket.
3. `likely_pairs` keeps the pairs that enough buckets have proposed.

A text has 140 bands and even more proposed pairs, which is too many rows for Spark. So the records
are packed into binary "parcels", one for each `part` of the work, and Spark shuffles those.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from schemas.table import BYTES, LONG, STRING
from udfs.batches import Batches, Row, rows_of
from udfs.group.bands import bands_of, is_wide
from udfs.group.bloom_filter import BloomFilter

# In the bucket of a single value, only so many texts are paired and the rest are dropped. A value
# that common is a stock phrase, or else its texts also meet in a wide band's bucket.
MAX_SINGLE_VALUE_BUCKET = 8
# In a wide band's bucket a text is paired with the first text and with this many before itself,
# so that the pairs grow with the size of a bucket and not with its square.
NEIGHBOURS = 2
# A pair needs this many votes. A shared single value is one vote, and a wide band is enough alone.
MIN_VOTES = 3
# A text that comes later than this in its buckets is among many copies or lookalikes, so it keeps
# only the pairs with the most votes.
UNCAPPED_TEXTS, MAX_PAIRS_WHEN_CAPPED = 6, 3
# With this many votes two texts are nearly identical, and that one pair is enough.
NEAR_DUPLICATE_VOTES = 40 * MIN_VOTES
# A worker sorts about this many members at a time, however large their bucket: 12 MB.
MEMBERS_AT_ONCE = 500_000

# A part's parcels are read in the order of `slice`, which is that of their texts' ids.
PARCELS = pa.schema([("part", LONG), ("slice", LONG), ("parcel", BYTES)])
PAIRS = pa.schema([("left", STRING), ("right", STRING)])
# A row is either a pair, or a count of what the caps dropped.
DROPS = ("bands_dropped", "pairs_dropped")
CANDIDATES = pa.schema([*PAIRS, *((name, LONG) for name in DROPS)])

_ID = np.dtype("S16")
_MEMBER = np.dtype([("band", np.int64), ("text", _ID), ("in_focus", np.bool_)])
_PROPOSAL = np.dtype([("right", _ID), ("left", _ID), ("votes", np.uint8), ("uncapped", np.uint8)])
# The parcels of this part hold a count of dropped bands.
_DROP_COUNT_PART = -1


class Focus(Enum):
    """Which pairs to report, when a later run asks only about the texts that are in focus."""

    RIGHT = auto()  # the pairs whose greater id is in focus
    EITHER = auto()  # those with either text in focus, even if a cap might drop them


def bucket_members(parts: int, slices: int, signatures: Batches) -> Iterator[pa.RecordBatch]:
    """A record for each band of each text. All the members of a bucket go to one part."""
    for batch in signatures:
        yield _as_parcels(_members(*_bands_in(batch), True), parts, slices)


def bloom_filter_of(count: int, signatures: Batches) -> BloomFilter:
    """A filter of the ids and the bands of `count` texts."""
    bloom = BloomFilter.empty(count)
    for batch in signatures:
        bands, _, ids = _bands_in(batch)
        bloom.add(np.concatenate([bands, _as_keys(ids)]))
    return bloom


def filtered_members(
    parts: int, slices: int, bloom: BloomFilter, signatures: Batches
) -> Iterator[pa.RecordBatch]:
    """As `bucket_members`, but only for the buckets of the filter's texts, which are in focus."""
    held, limit = bytearray(), MEMBERS_AT_ONCE * _MEMBER.itemsize
    for batch in signatures:
        bands, owners, ids = _bands_in(batch)
        in_focus = np.zeros(len(ids), np.bool_)
        in_focus[bloom.passes(_as_keys(ids))] = True
        passed = bloom.passes(bands)
        held += _members(bands[passed], owners[passed], ids, in_focus[owners[passed]]).tobytes()
        if len(held) > 8 * limit:
            held = bytearray(_without_overflow(held).tobytes())
            if len(held) > 6 * limit:
                yield _as_parcels(np.frombuffer(held, _MEMBER), parts, slices)
                held = bytearray()
    yield _as_parcels(_without_overflow(held), parts, slices)


def proposals(parts: int, members: Batches, focus: Focus = Focus.RIGHT) -> Iterator[pa.RecordBatch]:
    """The pairs that each bucket proposes. All that have the same `right` go to one part."""
    dropped = 0
    for _, parcels in groupby(rows_of(members), itemgetter("part")):
        for held, position, is_new in _in_rounds(parcels):
            wide = is_wide(held["band"])
            is_dropped = is_new & ~wide & (position >= MAX_SINGLE_VALUE_BUCKET)
            dropped += int(np.count_nonzero(is_dropped & held["in_focus"]))
            right, left = _pairs(held["in_focus"], is_new & ~is_dropped, position, wide, focus)
            proposed = np.empty(len(right), _PROPOSAL)
            proposed["right"], proposed["left"] = held["text"][right], held["text"][left]
            proposed["votes"] = np.where(wide[right], MIN_VOTES, 1)
            proposed["uncapped"] = proposed["votes"] * (position[right] < UNCAPPED_TEXTS)
            yield _packed(proposed, _as_keys(proposed["right"]) % parts)
    yield pa.record_batch([[_DROP_COUNT_PART], [0], [np.int64(dropped).tobytes()]], PARCELS)


def likely_pairs(proposed: Batches, focus: Focus = Focus.RIGHT) -> Iterator[pa.RecordBatch]:
    """The pairs that have enough votes, within the cap on each text's pairs."""
    bands_dropped = pairs_dropped = 0
    for number, parcels in groupby(rows_of(proposed), itemgetter("part")):
        joined = b"".join(row["parcel"] for row in parcels)
        if number == _DROP_COUNT_PART:
            bands_dropped = int(np.frombuffer(joined, np.int64).sum())
            continue
        part = _sorted(joined, _PROPOSAL)
        starts = _run_starts(part["right"], part["left"])
        votes, uncapped = (
            np.add.reduceat(part[name], starts, dtype=np.int64) for name in ("votes", "uncapped")
        )
        kept = np.flatnonzero(votes >= MIN_VOTES)
        kept = kept[np.lexsort((-votes[kept], part["right"][starts[kept]]))]
        pairs, votes, uncapped = part[starts[kept]], votes[kept], uncapped[kept]

        rank = _positions(_run_starts(pairs["right"]), len(pairs))
        has_near_duplicate = votes[np.arange(len(pairs)) - rank] >= NEAR_DUPLICATE_VOTES
        is_likely = rank < np.where(has_near_duplicate, 1, MAX_PAIRS_WHEN_CAPPED)
        pairs = pairs[is_likely | (uncapped >= MIN_VOTES) | (focus == Focus.EITHER)]
        pairs_dropped += len(kept) - len(pairs)
        sides = [_in_hex(pairs[side]) for side in PAIRS.names]
        yield pa.record_batch([*sides, *(pa.nulls(len(pairs), LONG) for _ in DROPS)], CANDIDATES)
    yield pa.record_batch([[None], [None], [bands_dropped], [pairs_dropped]], CANDIDATES)


def _bands_in(signatures: pa.RecordBatch) -> tuple[NDArray, NDArray, NDArray]:
    """Each band, the number of its text, and the texts' ids."""
    ids = np.frombuffer(bytes.fromhex("".join(signatures["text_id"].to_pylist())), _ID)
    owners = np.arange(len(ids)).repeat(signatures["bands"].value_lengths().to_numpy())
    return *bands_of(signatures["bands"].flatten().to_numpy().view(np.uint64), owners), ids


def _members(bands: NDArray, owners: NDArray, ids: NDArray, in_focus: NDArray | bool) -> NDArray:
    members = np.empty(len(bands), _MEMBER)
    members["band"], members["text"], members["in_focus"] = bands, ids[owners], in_focus
    return members


def _as_parcels(members: NDArray, parts: int, slices: int) -> pa.RecordBatch:
    slice_of = members["text"].copy().view(">u4")[::4].astype(np.int64) * slices >> 32
    return _packed(members, (members["band"] >> 1) % parts, slice_of, slices)


def _as_keys(ids: NDArray) -> NDArray[np.int64]:
    return ids.copy().view(np.int64)[::2]


def _without_overflow(joined: bytearray) -> NDArray:
    """Drop the members that are already past their bucket's cap, counting only these members."""
    held = _distinct(joined)
    is_early = _positions(_run_starts(held["band"]), len(held)) < MAX_SINGLE_VALUE_BUCKET
    return held[is_early | is_wide(held["band"]) | held["in_focus"]]


def _distinct(joined: bytes | bytearray) -> NDArray:
    held = _sorted(joined, _MEMBER)
    return held[_run_starts(held["band"], held["text"])]


def _in_rounds(parcels: Iterable[Row]) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    """A part's members, a few slices at a time, so that a huge bucket needs little memory.

    Yields the members, each one's position in its bucket, and whether it is new in this round.
    Later texts are paired only with a bucket's first and last members, so only those are carried
    over.
    """
    carried = np.empty(0, _MEMBER)
    for joined in _joined_slices(parcels):
        held = _distinct(carried.tobytes() + joined)
        starts = _run_starts(held["band"])
        position = _positions(starts, len(held))
        sizes = np.diff(starts, append=len(held))
        known = carried["text"][np.argmax(carried["text"])] if len(carried) else None
        yield held, position, np.full(len(held), True) if known is None else held["text"] > known
        carried = held[
            (position < MAX_SINGLE_VALUE_BUCKET) | (sizes.repeat(sizes) - position <= NEIGHBOURS)
        ]


def _joined_slices(parcels: Iterable[Row]) -> Iterator[bytearray]:
    joined = bytearray()
    for _, same in groupby(parcels, itemgetter("slice")):
        if len(joined) >= MEMBERS_AT_ONCE * _MEMBER.itemsize:
            yield joined
            joined = bytearray()
        joined += b"".join(row["parcel"] for row in same)
    yield joined


def _pairs(
    in_focus: NDArray, is_pairing: NDArray, position: NDArray, wide: NDArray, focus: Focus
) -> tuple[NDArray, NDArray]:
    if focus == Focus.RIGHT:
        return _partners(np.flatnonzero(is_pairing & in_focus), position, wide)
    # Adding or removing one of a bucket's first texts can move any of the others past the cap.
    right, left = _partners(
        np.flatnonzero(is_pairing), position, wide & (position >= MAX_SINGLE_VALUE_BUCKET)
    )
    is_wanted = in_focus[right] | in_focus[left]
    return right[is_wanted], left[is_wanted]


def _partners(members: NDArray, position: NDArray, wide: NDArray) -> tuple[NDArray, NDArray]:
    """The indexes of both texts of each pair, the later text first."""
    near = np.where(wide[members], np.minimum(position[members], NEIGHBOURS), position[members])
    right = members.repeat(near)
    left = right - 1 - (np.arange(len(right)) - (near.cumsum() - near).repeat(near))
    far = members[position[members] > near]
    return np.concatenate([right, far]), np.concatenate([left, far - position[far]])


def _packed(
    records: NDArray, part: NDArray, slice_of: NDArray | int = 0, slices: int = 1
) -> pa.RecordBatch:
    address = part * slices + slice_of
    order = np.argsort(address)
    starts = _run_starts(address[order])
    parcels = [piece.tobytes() for piece in np.split(records.take(order), starts)[1:]]
    return pa.record_batch([*np.divmod(address[order[starts]], slices), parcels], PARCELS)


def _sorted(joined: bytes | bytearray, record: np.dtype) -> NDArray:
    """Sorting records as bytes is far quicker than by field."""
    return np.sort(np.frombuffer(joined, f"S{record.itemsize}")).view(record)


def _run_starts(*columns: NDArray) -> NDArray[np.intp]:
    """Where each run of equal rows begins."""
    is_start = np.ones(len(columns[0]), np.bool_)
    is_start[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(is_start)


def _positions(starts: NDArray[np.intp], rows: int) -> NDArray[np.intp]:
    """Each row's position in its run of equal rows, from 0."""
    return np.arange(rows) - np.repeat(starts, np.diff(starts, append=rows))


def _in_hex(ids: NDArray) -> list[str]:
    return ids.tobytes().hex(" ", _ID.itemsize).split()
