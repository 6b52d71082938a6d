"""What kind of copy a text is, and how much it has in common with its origin."""

from typing import NamedTuple

import numpy as np

from udfs.overlap.alignment import Alignment, align
from udfs.overlap.tokens import MAX_CREDIT_WORDS, Tokens, tokenize

# A text with this share of its words in the other is a copy, perhaps cut, extended or wrapped.
MIN_CONTAINED = 0.6
# A text counts as whole if it lacks only a credit, or at most this share: a caption or two.
MAX_TRIMMINGS = 0.05
# A cut or extended copy may still have one correction for every so many words.
MIN_WORDS_PER_CORRECTION = 100


class Likeness(NamedTuple):
    copy_kind: str  # `same`, `cut`, `extended`, `edited` or `rewritten`
    similarity: float  # the share of the longer text that both have


def likeness(origin: str, copy: str) -> Likeness:
    if origin == copy:
        return Likeness("same", 1.0)
    ours, theirs = tokenize(origin), tokenize(copy)
    if len(ours) and np.array_equal(ours.hashes, theirs.hashes):
        return Likeness("same", 1.0)
    alignment = align(ours, theirs)
    words = float(ours.weights[alignment.left].sum())
    if not words:
        return Likeness("rewritten", 0.0)
    similarity = min(1.0, words / max(ours.size, theirs.size))
    return Likeness(_kind(ours, theirs, alignment, words), round(similarity, 4))


def _kind(origin: Tokens, copy: Tokens, alignment: Alignment, words: float) -> str:
    if words < MIN_CONTAINED * min(origin.size, copy.size):
        return "rewritten"
    has_dropped, has_added = (
        text.size - words > max(MAX_CREDIT_WORDS, MAX_TRIMMINGS * text.size)
        for text in (origin, copy)
    )
    skips = np.diff(alignment.left) - 1, np.diff(alignment.right) - 1
    if not (has_dropped or has_added):
        return "edited" if _has_inner_edit(origin, copy, alignment) else "same"
    replaced = np.count_nonzero((skips[0] > 0) & (skips[1] > 0))
    if has_dropped == has_added or replaced * MIN_WORDS_PER_CORRECTION > words:
        return "edited"
    return "cut" if has_dropped else "extended"


def _has_inner_edit(origin: Tokens, copy: Tokens, alignment: Alignment) -> bool:
    """Whether the match breaks within a sentence. One word, such as `not`, can turn a story."""
    is_break = (np.diff(alignment.left) != 1) | (np.diff(alignment.right) != 1)
    is_same_sentence = (np.diff(origin.sentence[alignment.left]) == 0) | (
        np.diff(copy.sentence[alignment.right]) == 0
    )
    return bool((is_break & is_same_sentence).any())
