"""The kinds of fitted model, each stored as plain arrays."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from udfs.compiled.blocks import Layers, TreeWalker, as_chances, sum_of_terms
from udfs.extract.words import Floats, Ints

Arrays = Mapping[str, np.ndarray]


class Network:
    """Dense layers with ReLU between them. Each layer's last row is its bias."""

    def __init__(self, layers: list[Floats]) -> None:
        self.layers, self._compiled = layers, Layers(layers)

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "Network":
        return cls([arrays[key] for key in sorted(arrays) if key.startswith(f"{name}.")])

    def arrays(self, name: str) -> Arrays:
        return {f"{name}.{number}": layer for number, layer in enumerate(self.layers)}

    def logits(self, rows: Floats) -> Floats:
        return self._compiled.logits(rows)

    def chance(self, rows: Floats) -> Floats:
        """For a network with one output, the chance of "yes" for each row."""
        return as_chances(self.logits(rows))


class Trees:
    """Boosted decision trees. Each array has a row for each tree.

    Node `n` leads to `2n + 2` if its feature is above its threshold, or else to `2n + 1`.
    """

    _NAMES = ("trees.features", "trees.thresholds", "trees.leaves")

    def __init__(self, features: np.ndarray, thresholds: Floats, leaves: Floats) -> None:
        self._arrays = features, thresholds, leaves
        self._walker = TreeWalker(*self._arrays)

    @classmethod
    def stored(cls, arrays: Arrays) -> "Trees":
        return cls(*(arrays[name] for name in cls._NAMES))

    def arrays(self) -> Arrays:
        return dict(zip(self._NAMES, self._arrays, strict=True))

    def chance(self, rows: Floats) -> Floats:
        return as_chances(self._walker.sums(rows))


class TermWeights:
    """A linear model: a row of weights, one for each class, for some of `size` possible terms."""

    def __init__(self, terms: Ints, weights: Floats, size: int) -> None:
        if len(terms) > np.iinfo(np.uint16).max:
            raise ValueError(f"{len(terms)} terms are too many to number in 16 bits")
        self._terms, self._weights = terms, np.ascontiguousarray(weights, np.float32)
        self._rows = np.full(size, len(terms), np.uint16)
        self._rows[terms] = np.arange(len(terms))

    @classmethod
    def stored(cls, arrays: Arrays, size: int) -> "TermWeights":
        return cls(arrays["terms"], arrays["term_weights"], size)

    def arrays(self) -> Arrays:
        weights = self._weights.astype(np.float16)
        return {"terms": self._terms.astype(np.intc), "term_weights": weights}

    def sums(self, terms: Ints) -> tuple[Floats, int]:
        """For each class, and how many of the terms have weights."""
        return sum_of_terms(terms, self._rows, self._weights)


@cache
def bundled(name: str) -> Arrays:
    with (files("udfs.extract") / "data" / f"{name}.npz").open("rb") as file:
        return dict(np.load(file, allow_pickle=False))
