"""From signatures to the pairs worth comparing, in three steps with a shuffle between each two.

A text has 140 bands and more partners still. So these travel in parcels, one for each `part` of
the work, which Spark moves without looking inside.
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
from udfs.group.sieve import Sieve

# In a bucket of one value, the first so many texts are all paired and the rest are dropped:
# that value is a stock phrase, or else its texts meet in their wide bands too.
MAX_NARROW_BUCKET = 8
# In a wide band's bucket a text is paired with the first text and with this many before itself,
# so that the pairs grow with the size of a bucket and not with its square.
NEIGHBOURS = 2
# The cheap test. A value is one vote, and a wide band is enough by itself.
MIN_VOTES = 3
# Past the first few texts of its buckets, a text is in a crowd of copies or of lookalikes, and
# keeps only its likeliest pairs.
CROWD, PAIRS_IN_A_CROWD = 6, 3
# One pair is enough if it has this many votes: the two are all but the same text.
TWIN_VOTES = 40 * MIN_VOTES
# A worker sorts about this many members at a time, however large their bucket: 12 MB.
MEMBERS_AT_ONCE = 500_000

# A part's parcels are read in the order of `slice`, which is that of their texts' ids.
PARCELS = pa.schema([("part", LONG), ("slice", LONG), ("parcel", BYTES)])
PAIRS = pa.schema([("left", STRING), ("right", STRING)])
# A row is a pair, or else a count of what the caps dropped.
DROPS = ("bands_dropped", "pairs_dropped")
CANDIDATES = pa.schema([*PAIRS, *((name, LONG) for name in DROPS)])

_ID = np.dtype("S16")
_MEMBER = np.dtype([("band", np.int64), ("text", _ID), ("in_focus", np.bool_)])
_PROPOSAL = np.dtype([("right", _ID), ("left", _ID), ("votes", np.uint8), ("uncrowded", np.uint8)])
# The parcels of this part hold a count of dropped bands.
_TALLY = -1


class Focus(Enum):
    """Which pairs are wanted, of the texts that are in focus."""

    RIGHT = auto()  # those that the greater text chooses
    EITHER = auto()  # all that have enough votes, and that the caps might have let through


def bucket_members(parts: int, slices: int, signatures: Batches) -> Iterator[pa.RecordBatch]:
    """Each band is a bucket, and lies whole in one part."""
    for batch in signatures:
        yield _in_parts(_members(*_bands_in(batch), True), parts, slices)


def sieve_of(count: int, signatures: Batches) -> Sieve:
    sieve = Sieve.empty(count)
    for batch in signatures:
        bands, _, ids = _bands_in(batch)
        sieve.add(np.concatenate([bands, _as_keys(ids)]))
    return sieve


def sifted_members(
    parts: int, slices: int, sieve: Sieve, signatures: Batches
) -> Iterator[pa.RecordBatch]:
    """Only the buckets of the sieve's texts, which are in focus."""
    held, limit = bytearray(), MEMBERS_AT_ONCE * _MEMBER.itemsize
    for batch in signatures:
        bands, owners, ids = _bands_in(batch)
        in_focus = np.zeros(len(ids), np.bool_)
        in_focus[sieve.passes(_as_keys(ids))] = True
        passed = sieve.passes(bands)
        held += _members(bands[passed], owners[passed], ids, in_focus[owners[passed]]).tobytes()
        if len(held) > 8 * limit:
            held = bytearray(_without_stock(held).tobytes())
            if len(held) > 6 * limit:
                yield _in_parts(np.frombuffer(held, _MEMBER), parts, slices)
                held = bytearray()
    yield _in_parts(_without_stock(held), parts, slices)


def proposals(parts: int, members: Batches, focus: Focus = Focus.RIGHT) -> Iterator[pa.RecordBatch]:
    """The pairs that each bucket proposes. All that have the same `right` go to one part."""
    dropped = 0
    for _, parcels in groupby(rows_of(members), itemgetter("part")):
        for held, place, is_new in _in_rounds(parcels):
            wide = is_wide(held["band"])
            is_dropped = is_new & ~wide & (place >= MAX_NARROW_BUCKET)
            dropped += int(np.count_nonzero(is_dropped & held["in_focus"]))
            right, left = _pairs(held["in_focus"], is_new & ~is_dropped, place, wide, focus)
            proposed = np.empty(len(right), _PROPOSAL)
            proposed["right"], proposed["left"] = held["text"][right], held["text"][left]
            proposed["votes"] = np.where(wide[right], MIN_VOTES, 1)
            proposed["uncrowded"] = proposed["votes"] * (place[right] < CROWD)
            yield _packed(proposed, _as_keys(proposed["right"]) % parts)
    yield pa.record_batch([[_TALLY], [0], [np.int64(dropped).tobytes()]], PARCELS)


def likely_pairs(proposed: Batches, focus: Focus = Focus.RIGHT) -> Iterator[pa.RecordBatch]:
    """The pairs with enough votes, but in a crowd only a text's likeliest."""
    bands_dropped = pairs_dropped = 0
    for number, parcels in groupby(rows_of(proposed), itemgetter("part")):
        joined = b"".join(row["parcel"] for row in parcels)
        if number == _TALLY:
            bands_dropped = int(np.frombuffer(joined, np.int64).sum())
            continue
        part = _sorted(joined, _PROPOSAL)
        starts = _starts(part["right"], part["left"])
        votes, uncrowded = (
            np.add.reduceat(part[name], starts, dtype=np.int64) for name in ("votes", "uncrowded")
        )
        kept = np.flatnonzero(votes >= MIN_VOTES)
        kept = kept[np.lexsort((-votes[kept], part["right"][starts[kept]]))]
        pairs, votes, uncrowded = part[starts[kept]], votes[kept], uncrowded[kept]

        rank = _places(_starts(pairs["right"]), len(pairs))
        has_twin = votes[np.arange(len(pairs)) - rank] >= TWIN_VOTES
        is_likely = rank < np.where(has_twin, 1, PAIRS_IN_A_CROWD)
        pairs = pairs[is_likely | (uncrowded >= MIN_VOTES) | (focus == Focus.EITHER)]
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


def _in_parts(members: NDArray, parts: int, slices: int) -> pa.RecordBatch:
    slice_of = members["text"].copy().view(">u4")[::4].astype(np.int64) * slices >> 32
    return _packed(members, (members["band"] >> 1) % parts, slice_of, slices)


def _as_keys(ids: NDArray) -> NDArray[np.int64]:
    return ids.copy().view(np.int64)[::2]


def _without_stock(joined: bytearray) -> NDArray:
    """Without the members that are past the cap of their bucket among these alone."""
    held = _distinct(joined)
    is_early = _places(_starts(held["band"]), len(held)) < MAX_NARROW_BUCKET
    return held[is_early | is_wide(held["band"]) | held["in_focus"]]


def _distinct(joined: bytes | bytearray) -> NDArray:
    held = _sorted(joined, _MEMBER)
    return held[_starts(held["band"], held["text"])]


def _in_rounds(parcels: Iterable[Row]) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    """A part's members, some slices at a time, with their places and whether they are new.

    Of each bucket a round hands on only the ends, which are all that later texts are paired with.
    """
    ends = np.empty(0, _MEMBER)
    for joined in _joined_slices(parcels):
        held = _distinct(ends.tobytes() + joined)
        starts = _starts(held["band"])
        place = _places(starts, len(held))
        sizes = np.diff(starts, append=len(held))
        known = ends["text"][np.argmax(ends["text"])] if len(ends) else None
        yield held, place, np.full(len(held), True) if known is None else held["text"] > known
        ends = held[(place < MAX_NARROW_BUCKET) | (sizes.repeat(sizes) - place <= NEIGHBOURS)]


def _joined_slices(parcels: Iterable[Row]) -> Iterator[bytearray]:
    joined = bytearray()
    for _, same in groupby(parcels, itemgetter("slice")):
        if len(joined) >= MEMBERS_AT_ONCE * _MEMBER.itemsize:
            yield joined
            joined = bytearray()
        joined += b"".join(row["parcel"] for row in same)
    yield joined


def _pairs(
    in_focus: NDArray, is_pairing: NDArray, place: NDArray, wide: NDArray, focus: Focus
) -> tuple[NDArray, NDArray]:
    if focus == Focus.RIGHT:
        return _partners(np.flatnonzero(is_pairing & in_focus), place, wide)
    # One text more or fewer among a bucket's first can move any other of them into the crowd.
    right, left = _partners(np.flatnonzero(is_pairing), place, wide & (place >= MAX_NARROW_BUCKET))
    is_wanted = in_focus[right] | in_focus[left]
    return right[is_wanted], left[is_wanted]


def _partners(members: NDArray, place: NDArray, wide: NDArray) -> tuple[NDArray, NDArray]:
    """Where both texts of each pair are, the later one first."""
    near = np.where(wide[members], np.minimum(place[members], NEIGHBOURS), place[members])
    right = members.repeat(near)
    left = right - 1 - (np.arange(len(right)) - (near.cumsum() - near).repeat(near))
    far = members[place[members] > near]
    return np.concatenate([right, far]), np.concatenate([left, far - place[far]])


def _packed(
    records: NDArray, part: NDArray, slice_of: NDArray | int = 0, slices: int = 1
) -> pa.RecordBatch:
    address = part * slices + slice_of
    order = np.argsort(address)
    starts = _starts(address[order])
    parcels = [piece.tobytes() for piece in np.split(records.take(order), starts)[1:]]
    return pa.record_batch([*np.divmod(address[order[starts]], slices), parcels], PARCELS)


def _sorted(joined: bytes | bytearray, record: np.dtype) -> NDArray:
    """Sorting records as bytes is far quicker than by field."""
    return np.sort(np.frombuffer(joined, f"S{record.itemsize}")).view(record)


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
