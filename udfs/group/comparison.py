"""Whether one text is a copy of another."""

from typing import NamedTuple

import numpy as np

from udfs.compiled.overlap import paired
from udfs.group.facts import own_facts, swapped_facts
from udfs.group.quotations import have_only_sources_in_common
from udfs.group.series import MIN_REPRINTED
from udfs.overlap.alignment import Alignment, align
from udfs.overlap.likeness import MIN_CONTAINED
from udfs.overlap.tokens import Positions, Tokens

# A text that fills less than this share of a longer one is only quoted there. The lower figure
# applies to a cut copy, where the rest of the longer text is on the same subject.
MIN_OF_LONGER, MIN_OF_LONGER_IF_CUT = 0.15, 0.08
# If each text opens with this many words of its own, they may share only a disclaimer. An opening
# below this share of its text is just a preface.
MIN_OWN_OPENING_WORDS, MAX_PREFACE_SHARE = 25, 0.1
# A rewrite's match breaks off this often, per word. With fewer breaks, a passage was copied as is.
MIN_REWORDED_BREAKS = 0.1
# A text is divided into this many parts, with a bit for each in a signed 64-bit column.
PARTS = 60


class Overlap(NamedTuple):
    """Of two sets of key words: how many are in both, and what share of the smaller set."""

    words: int
    share: float

    def reaches(self, least: "Overlap") -> bool:
        return self.words >= least.words and self.share >= least.share


class RewriteThresholds(NamedTuple):
    """The least that a rewrite has in common with its source."""

    share: float  # of the shorter text, matched in order
    vocabulary: float  # of the key words
    remainder: Overlap  # of the key words outside the match


# A rewrite must meet one of these. The fewer words it keeps in order, the more key words its
# unmatched remainder must have in common. Around a quotation, the remainders have almost none.
REWRITES = (
    RewriteThresholds(0.45, 0.5, Overlap(4, 0.15)),
    RewriteThresholds(0.2, 0.38, Overlap(10, 0.2)),
    RewriteThresholds(0.1, 0.35, Overlap(15, 0.3)),
)
MIN_REWRITTEN_WORDS = 25
SAME_TOPIC = Overlap(4, 0.2)


class Comparison(NamedTuple):
    """The columns of `comparisons`. All but `is_copy` are measured only for copies."""

    is_copy: bool = False
    is_on_topic: bool = False
    is_rewrite: bool = False
    left_share: float = 0.0
    right_share: float = 0.0
    left_parts: int = 0
    right_parts: int = 0
    left_facts: tuple[int, ...] = ()
    right_facts: tuple[int, ...] = ()
    swaps_a_fact: bool = False


class _AlignedText(NamedTuple):
    tokens: Tokens
    matched: Positions
    share: float

    def key_words(self, without: Positions | slice = slice(0)) -> set[int]:
        tokens = self.tokens
        is_wanted = tokens.is_key & ~tokens.is_number
        is_wanted[without] = False
        return set(paired(tokens.hashes, tokens.is_character)[is_wanted].tolist())

    def remainder(self) -> set[int]:
        return self.key_words(without=self.matched)

    def shared(self) -> set[int]:
        return self.key_words(without=np.delete(np.arange(len(self.tokens)), self.matched))

    def start(self) -> int:
        """The first of two adjacent matched words. A lone match before that is chance."""
        matched = np.sort(self.matched)
        return int(matched[(matched[1:] == matched[:-1] + 1).argmax()])

    def opening(self) -> set[int]:
        return self.key_words(without=slice(self.start(), None))

    def has_own_opening(self) -> bool:
        least = max(MIN_OWN_OPENING_WORDS, MAX_PREFACE_SHARE * self.tokens.size)
        start = self.start()
        return start >= least and bool(self.tokens.weights[:start].sum() >= least)

    def parts(self) -> int:
        return int(np.bitwise_or.reduce(1 << (self.matched * PARTS // len(self.tokens))))


def compare_texts(left: Tokens, right: Tokens) -> Comparison:
    alignment = align(left, right)
    words = float(left.weights[alignment.left].sum())
    if not words:
        return Comparison()
    one, other = (
        _AlignedText(tokens, matched, min(1.0, words / tokens.size))
        for tokens, matched in ((left, alignment.left), (right, alignment.right))
    )
    long, short = sorted((one, other), key=lambda side: side.share)
    is_contained = short.share >= MIN_CONTAINED
    if is_contained:
        is_on_topic = long.share >= MIN_CONTAINED or _overlap(
            short.key_words(), long.remainder()
        ).reaches(SAME_TOPIC)
        is_copy = long.share >= (MIN_OF_LONGER_IF_CUT if is_on_topic else MIN_OF_LONGER)
    else:
        is_copy = is_on_topic = words >= MIN_REWRITTEN_WORDS and _is_rewrite(short, long)
    if not is_copy or _are_independent_reports(short, long) or _open_differently(one, other):
        return Comparison()
    swaps = swapped_facts(left, right, alignment)
    if swaps.are_many:
        return Comparison()
    is_rewrite = not is_contained and _breaks(alignment) >= MIN_REWORDED_BREAKS * words
    shares, parts = (one.share, other.share), (one.parts(), other.parts())
    facts = own_facts(left, right)
    return Comparison(True, is_on_topic, is_rewrite, *shares, *parts, *facts, swaps.are_any)


def _are_independent_reports(short: _AlignedText, long: _AlignedText) -> bool:
    """A text that is nearly whole in another is reprinted there, even within quotation marks."""
    return short.share < MIN_REPRINTED and have_only_sources_in_common(
        short.tokens, long.tokens, Alignment(short.matched, long.matched)
    )


def _is_rewrite(short: _AlignedText, long: _AlignedText) -> bool:
    possible = [least for least in REWRITES if short.share >= least.share]
    if not possible or long.share < MIN_OF_LONGER_IF_CUT:
        return False
    remainder = _overlap(short.remainder(), long.remainder())
    return any(
        remainder.reaches(least.remainder)
        and _overlap(short.key_words(), long.key_words()).share >= least.vocabulary
        for least in possible
    )


def _open_differently(one: _AlignedText, other: _AlignedText) -> bool:
    """A reprint often carries its source's disclaimer, which can be longer than the story."""
    if not (one.has_own_opening() and other.has_own_opening()):
        return False
    ours, theirs, shared = one.opening(), other.opening(), one.shared()
    are_prefaces = all(_overlap(words, shared).reaches(SAME_TOPIC) for words in (ours, theirs))
    return not (are_prefaces or _overlap(ours, theirs).reaches(SAME_TOPIC))


def _overlap(ours: set[int], theirs: set[int]) -> Overlap:
    words = len(ours & theirs)
    return Overlap(words, words / max(1, min(len(ours), len(theirs))))


def _breaks(alignment: Alignment) -> int:
    left, right = alignment.left, alignment.right
    return int(np.count_nonzero((left[1:] != left[:-1] + 1) | (right[1:] != right[:-1] + 1)))
