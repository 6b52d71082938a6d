"""Small fitted neural networks, stored as plain arrays."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from udfs.extract.words import Floats

# BLAS starts threads for larger products, which would take cores from other Spark tasks.
_MAX_PRODUCT = 500_000
# Spark asks this of its workers by default, and a product is then a third faster in one piece.
_HAS_ONE_THREAD = os.environ.get("OPENBLAS_NUM_THREADS", os.environ.get("OMP_NUM_THREADS")) == "1"


@dataclass(frozen=True, slots=True)
class Network:
    """Dense layers with ReLU between them. Each layer's last row is its bias."""

    layers: list[Floats]

    @classmethod
    def stored(cls, arrays: Mapping[str, Floats], name: str) -> "Network":
        keys = sorted(key for key in arrays if key.startswith(f"{name}."))
        return cls([arrays[key].astype(np.float32) for key in keys])

    def arrays(self, name: str) -> dict[str, Floats]:
        return {f"{name}.{number}": layer for number, layer in enumerate(self.layers)}

    @property
    def inputs(self) -> int:
        return len(self.layers[0]) - 1

    def logits(self, rows: Floats) -> Floats:
        values = rows.astype(np.float32, copy=False)
        for number, layer in enumerate(self.layers):
            if number:
                np.maximum(values, 0, out=values)
            values = _product(values, layer[:-1])
            values += layer[-1]
        return values

    def chance(self, rows: Floats) -> Floats:
        """For a network with one output, the chance of "yes" for each row."""
        return 0.5 + 0.5 * np.tanh(self.logits(rows)[:, 0] / 2)


def _product(rows: Floats, weights: Floats) -> Floats:
    step = max(_MAX_PRODUCT // weights.size, 1)
    if _HAS_ONE_THREAD or len(rows) <= step:
        return rows @ weights
    return np.concatenate([rows[at : at + step] @ weights for at in range(0, len(rows), step)])


@cache
def bundled(name: str) -> dict[str, Floats]:
    with (files("udfs.extract") / "data" / f"{name}.npz").open("rb") as file:
        return dict(np.load(file, allow_pickle=False))
