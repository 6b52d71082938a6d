"""The passages that two texts share: their longest common subsequence, where it is dense.

rapidfuzz finds the subsequence with the bit-parallel method of Hyyrö, "Bit-parallel LCS-length
computation revisited" (2004).
"""

from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from udfs.compiled.overlap import dense_matches, sentence_places, symbols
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
    """If too little matches in order, try again with `right`'s sentences in `left`'s order."""
    ours, order = symbols(left.hashes), None
    edits = LCSseq.editops(ours, symbols(right.hashes))
    common = (len(left) + len(right) - len(edits)) // 2
    if common < MIN_IN_ORDER * min(len(left), len(right)):
        places = sentence_places(left, right)
        if places is not None:
            order = places.argsort(kind="stable")
            edits = LCSseq.editops(ours, symbols(right.hashes[order]))
    blocks = edits.as_matching_blocks()
    return Alignment(
        *dense_matches(blocks, left.is_character, order, MAX_GAP_WORDS, MIN_PASSAGE_WORDS)
    )
