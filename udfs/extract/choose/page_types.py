"""The fitted classifier of page types: a network on the page's shape, and a vote of its words."""

from dataclasses import dataclass
from math import exp

import numpy as np

from udfs.extract.fitted import Arrays, Network, TermWeights
from udfs.extract.words import SLOTS, Floats, Ints

PAGE_TYPES = ("article", "forum", "documentation", "listing", "collection", "product", "service")
# The three parts of `page_terms` share one table.
TERMS = 3 * SLOTS
# The words of a page with few of them count for less.
FEW_TERMS = 100
# The two judges are fitted apart and often see the same thing, so neither counts in full.
SHAPE_WEIGHT, TERMS_WEIGHT = 0.7, 0.75


@dataclass(frozen=True, slots=True)
class TypeClassifier:
    shape: Network
    words: TermWeights

    @classmethod
    def stored(cls, arrays: Arrays) -> "TypeClassifier":
        return cls(Network.stored(arrays, "shape"), TermWeights.stored(arrays, TERMS))

    def arrays(self) -> Arrays:
        return {**self.words.arrays(), **self.shape.arrays("shape")}

    def chances(self, shape: Floats, terms: Ints) -> Floats:
        """Of each type, given `page_shape` and `page_terms`."""
        votes, known = self.words.sums(terms)
        per_vote = TERMS_WEIGHT * (known + FEW_TERMS) ** -0.5
        pairs = zip(self.shape.logits(shape).tolist()[0], votes.tolist(), strict=True)
        logits = [SHAPE_WEIGHT * logit + per_vote * vote for logit, vote in pairs]
        most = max(logits)
        odds = [exp(logit - most) for logit in logits]
        return np.array([each / sum(odds) for each in odds], np.float32)
