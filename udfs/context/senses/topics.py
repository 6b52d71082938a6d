"""How well a synset suits what a text is about, nearby and at large.

Words and synsets share one vector space, so this serves any language that is mapped to WordNet.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from udfs.context.senses.vectors import PackedVectors
from udfs.context.words.arrays import load_arrays

NO_ROW = -1


class Windows(NamedTuple):
    """Counted in content words. The near context also stops at the sentence's edge."""

    near_words: int
    near_decay: float
    wide_words: int
    wide_decay: float
    whole_text_share: float


WINDOWS = Windows(3, 0.6, 20, 0.93, 0.6)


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
