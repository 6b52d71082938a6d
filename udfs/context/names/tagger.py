"""The fitted tagger of people, organisations and places. tools/names/fit.py fits it."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.names import LABELS, ROWS, Lattice, Lexicon, Units, add_scores
from udfs.context.name_spans import Span
from udfs.context.words.arrays import load_arrays

# F1 peaks near half its own value, so a name need not be likelier than not.
MIN_CHANCE = 0.35
# A word of which neither the kind nor the edges are clear still gets no common sense.
MIN_CHANCE_OF_ANY_NAME = 0.6


@dataclass(frozen=True)
class Tagger:
    weights: np.ndarray
    scale: float

    def spans(self, units: Units, *, with_unsure: bool = False) -> list[Span]:
        """In order, and without overlaps. The second pass knows what the first found."""
        scores = np.zeros((len(units), LABELS), np.float32)
        add_scores(scores, units.features, self.weights, self.scale)
        add_scores(scores, Lattice(units, scores).echo_features(), self.weights, self.scale)
        least_of_any = MIN_CHANCE_OF_ANY_NAME if with_unsure else 1
        return Lattice(units, scores).spans(MIN_CHANCE, least_of_any)


@cache
def shipped_tagger(language: str) -> Tagger:
    stored = load_arrays("udfs.context.names", f"weights-{language}")
    weights = np.zeros((ROWS, LABELS), np.int8)
    weights[stored["row_gaps"].cumsum()] = stored["weights"].T
    return Tagger(weights, float(stored["scale"]))


@cache
def lexicons(language: str) -> tuple[Lexicon, Lexicon]:
    """The traits of words, and the lists that names are on."""
    stored = load_arrays("udfs.context.names", f"lexicon-{language}")
    words, names = (
        Lexicon(stored[f"{part}_gaps"].cumsum(dtype=np.uint32), stored[part].T.copy())
        for part in ("words", "names")
    )
    return words, names
