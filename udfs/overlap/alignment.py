"""The passages that two texts share: their longest common subsequence, where it is dense."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Editops, LCSseq

from udfs.overlap.tokens import Positions, Tokens

# Rewording leaves gaps of a few words. A longer gap in both texts ends a passage.
MAX_GAP_WORDS = 6
# Unrelated texts share runs of small words, but hardly this many so close together.
MIN_PASSAGE_WORDS = 6
# With this much of a text found in order, there is no need to look for moved sentences.
MIN_IN_ORDER = 0.9


@dataclass(frozen=True, slots=True)
class Alignment:
    """Token `left[i]` of one text matches `right[i]` of the other."""

    left: Positions
    right: Positions


def align(left: Tokens, right: Tokens) -> Alignment:
    ours, theirs = _string(_symbols(left)), _symbols(right)
    order = None
    edits = LCSseq.editops(ours, _string(theirs))
    common = (len(ours) + len(theirs) - len(edits)) // 2
    if common < MIN_IN_ORDER * min(len(ours), len(theirs)):
        order = _in_order_of(left, right)
        if order is not None:
            edits = LCSseq.editops(ours, _string(theirs[order]))
    in_left, in_right = _matches(edits)
    return _dense(left, in_left, in_right if order is None else order[in_right])


def _matches(edits: Editops) -> tuple[Positions, Positions]:
    """The places that no edit deletes from the left text or inserts from the right."""
    left, right = bytearray(b"\1" * edits.src_len), bytearray(b"\1" * edits.dest_len)
    for kind, in_left, in_right in edits.as_list():  # type: ignore[misc]  # its stub is wrong
        if kind == "delete":
            left[in_left] = 0
        else:
            right[in_right] = 0
    return np.frombuffer(left, bool).nonzero()[0], np.frombuffer(right, bool).nonzero()[0]


def _dense(left: Tokens, in_left: Positions, in_right: Positions) -> Alignment:
    weights = left.weights[in_left]
    left_step, right_step = _steps(in_left), _steps(in_right)
    gap = (np.maximum(left_step, np.abs(right_step)) - 1) * weights
    passage = ((gap > MAX_GAP_WORDS) | (right_step < 0)).astype(np.intp).cumsum()
    # Only a word that follows another match counts: lone matches are chance.
    adjacent = (left_step == 1) & (right_step == 1)
    is_dense = np.bincount(passage, weights * adjacent) >= MIN_PASSAGE_WORDS - 1
    kept = is_dense[passage]
    return Alignment(in_left[kept], in_right[kept])


def _steps(positions: Positions) -> Positions:
    steps = np.zeros(len(positions), np.intp)
    np.subtract(positions[1:], positions[:-1], out=steps[1:])
    return steps


def _in_order_of(left: Tokens, right: Tokens) -> Positions | None:
    """The tokens of `right`, with each sentence moved to where `left` has it, if any moves."""
    values, firsts = left.lone_shingles
    if not len(values):
        return None
    theirs, sentence = right.shingles, right.sentence
    found = values.searchsorted(theirs)
    seeds = (values.take(found, mode="clip") == theirs).nonzero()[0]
    sizes = np.bincount(sentence[seeds])
    seeded = sizes.nonzero()[0]
    sizes = sizes[seeded]
    middles = sizes.cumsum() - sizes // 2 - 1
    places = firsts[found[seeds[middles]]]
    if not np.count_nonzero(places[1:] < places[:-1]):
        return None
    # A sentence with no seed stays behind the one before it.
    before = seeded[1:].searchsorted(sentence, side="right")
    return places[before].argsort(kind="stable")


def _symbols(tokens: Tokens) -> np.ndarray:
    """A character for each token, since rapidfuzz reads strings fastest."""
    return (tokens.hashes >> np.uint64(44)).astype(np.uint32) + np.uint32(0x10000)


def _string(symbols: np.ndarray) -> str:
    return symbols.tobytes().decode("utf-32-le")
