"""The fitted classifier of page types: a network on the page's shape, and a vote of its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from udfs.compiled.pages import Outline
from udfs.extract.network import Network
from udfs.extract.words import SLOTS, Floats, Ints

PAGE_TYPES = ("article", "forum", "documentation", "listing", "collection", "product", "service")
# The three parts of a vocabulary share one table.
TERMS = 3 * SLOTS
# The words of a page with few of them count for less.
FEW_TERMS = 100
# The two judges are fitted apart and often see the same thing, so neither counts in full.
SHAPE_WEIGHT, TERMS_WEIGHT = 0.7, 0.75


def vocabulary(page: Outline, chance: Floats) -> Ints:
    """A page's class names, the words of its main text, and those of its short labels."""
    part = np.where(chance > 0.3, SLOTS, (page.size < 60) * (2 * SLOTS)).take(page.words.owner)
    return np.concatenate([page.name_parts.slot, (page.words.slot + part)[part > 0]])


@dataclass(frozen=True, slots=True)
class TypeClassifier:
    shape: Network
    terms: Ints
    weights: Floats  # a row for each of `terms`, and a column for each type
    _row_of_term: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        rows = np.full(TERMS, len(self.terms), np.uint16)
        rows[self.terms] = np.arange(len(self.terms))
        object.__setattr__(self, "_row_of_term", rows)

    @classmethod
    def stored(cls, arrays: Mapping[str, np.ndarray]) -> "TypeClassifier":
        weights = arrays["term_weights"].astype(np.float32)
        return cls(Network.stored(arrays, "shape"), arrays["terms"], weights)

    def arrays(self) -> dict[str, np.ndarray]:
        weights = self.weights.astype(np.float16)
        return {"terms": self.terms, "term_weights": weights, **self.shape.arrays("shape")}

    def chances(self, shape: Floats, terms: Ints) -> Floats:
        """Of each type."""
        present = np.zeros(len(self.terms) + 1, bool)
        present[self._row_of_term.take(terms)] = True
        rows = present[:-1].nonzero()[0]
        share = np.full(len(rows), TERMS_WEIGHT * (len(rows) + FEW_TERMS) ** -0.5, np.float32)
        logits = SHAPE_WEIGHT * self.shape.logits(shape[None])[0]
        logits += share @ self.weights.take(rows, axis=0)
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()
