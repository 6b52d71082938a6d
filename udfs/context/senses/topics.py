"""How well a synset suits what a text is about, nearby and at large.

Words and synsets share one vector space, so this serves any language that is mapped to WordNet.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.context.senses.vectors import PackedVectors
from udfs.context.words.arrays import load_arrays

NO_ROW = -1
# Counted in content words. The near context also stops at the sentence's edge.
NEAR_WORDS, NEAR_DECAY = 3, 0.6
WIDE_WORDS, WIDE_DECAY = 20, 0.93
WHOLE_TEXT_SHARE = 0.6
# Targets are handled in blocks, so that the work grows in step with the text.
BLOCK = 32
_OFFSETS = np.arange(-WIDE_WORDS, WIDE_WORDS + 1)
_NEAR = (NEAR_DECAY ** abs(_OFFSETS) * (abs(_OFFSETS) <= NEAR_WORDS)).astype(np.float32)
_WIDE = (WIDE_DECAY ** abs(_OFFSETS)).astype(np.float32)


@dataclass(frozen=True)
class Topics:
    vectors: PackedVectors  # a word's is longer the rarer it is
    entry_rows: np.ndarray
    synset_rows: np.ndarray


@cache
def topics() -> Topics:
    stored = load_arrays("udfs.context.senses", "topics")
    rows = (np.cumsum(stored[f"{kind}_row_gaps"]) for kind in ("entry", "synset"))
    return Topics(PackedVectors(stored["codes"], stored["scales"]), *rows)


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + np.float32(1e-3)
    return vectors * (1 / lengths)[:, None]


def contexts(
    vectors: np.ndarray, terms: np.ndarray, sentences: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The near and the wide context of each target, in a sequence of content words.

    `terms` gives each word's row in `vectors`. No word is evidence for itself, wherever it recurs.
    """
    edge = np.full(WIDE_WORDS, -1)
    padded, places = np.concatenate([edge, terms, edge]), targets[:, None] + _OFFSETS + WIDE_WORDS
    around = padded[places]
    counts = (around != terms[targets, None]) & (around >= 0)
    same_sentence = sentences.take(places - WIDE_WORDS, mode="clip") == sentences[targets, None]
    shares = np.stack([_NEAR * (counts & same_sentence), _WIDE * counts])
    near, wide = sums = np.empty((2, len(targets), vectors.shape[1]), np.float32)
    for start in range(0, len(targets), BLOCK):
        block = slice(start, start + BLOCK)
        first, last = places[block][0, 0], places[block][-1, -1]
        band = np.zeros((2, len(places[block]), last + 1 - first), np.float32)
        band[:, np.arange(band.shape[1])[:, None], places[block] - first] = shares[:, block]
        sums[:, block] = band @ vectors.take(padded[first : last + 1], axis=0)
    weights = np.sqrt(np.bincount(terms, minlength=len(vectors)), dtype=np.float32)
    own = terms[targets]
    whole = weights @ vectors - weights[own, None] * vectors[own]
    return unit(near), unit(wide) + WHOLE_TEXT_SHARE * unit(whole)
