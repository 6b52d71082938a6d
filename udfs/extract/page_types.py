"""The fitted classifier of page types: a network on the page's shape, and a vote of its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from udfs.extract.network import Network
from udfs.extract.outline import Outline
from udfs.extract.words import SLOTS, Floats, Ints

PAGE_TYPES = ("article", "forum", "documentation", "listing", "collection", "product", "service")
# The three parts of a vocabulary share one table.
TERMS = 3 * SLOTS
# The words of a page with few of them count for less.
FEW_TERMS = 100
# The two judges are fitted apart and often see the same thing, so neither counts in full.
SHAPE_WEIGHT, TERMS_WEIGHT = 0.7, 0.75


def vocabulary(page: Outline, chance: Floats) -> Ints:
    """Each page's class names, the words of its main text, and those of its short labels.

    Page `n` has its terms numbered from `n * TERMS`.
    """
    names, words = page.name_parts, page.words
    part = np.where(chance > 0.3, SLOTS, np.where(page.size < 60, 2 * SLOTS, 0))
    of_words = words.slot + (part + page.blocks.page * TERMS).take(words.owner)
    of_names = names.slot + (page.name_page * TERMS).take(names.owner)
    return np.concatenate([of_names, of_words[(part > 0).take(words.owner)]])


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

    def chances(self, shapes: Floats, terms: Ints) -> Floats:
        """A row for each page, and a column for each type."""
        logits = SHAPE_WEIGHT * self.shape.logits(shapes.reshape(-1, self.shape.inputs))
        present = np.zeros((len(logits), len(self.terms) + 1), bool)
        pages = terms // TERMS
        cells = pages * present.shape[1] + self._row_of_term.take(terms - pages * TERMS)
        present.ravel()[cells] = True
        logits += TERMS_WEIGHT * np.array(
            [self._votes(row.nonzero()[0]) for row in present[:, :-1]]
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def _votes(self, rows: Ints) -> Floats:
        share = np.full(len(rows), (len(rows) + FEW_TERMS) ** -0.5, np.float32)
        return share @ self.weights.take(rows, axis=0)
