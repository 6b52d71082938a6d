"""The fitted tagger of people, organisations and places. tools/names/fit.py fits it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.names import LABELS, ROWS, Lattice, Lexicon, Units, add_scores
from udfs.context.names.model import MAX_CHANCE, OTHER, Span
from udfs.context.words.arrays import load_arrays

# F1 peaks near half its own value, so a name need not be likelier than not.
MIN_CHANCE = 0.35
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
        lattice = Lattice(units, scores)
        spans = _likeliest(lattice.names(MIN_CHANCE))
        return sorted(spans + _unsure_names(units, lattice, spans)) if with_unsure else spans


def _likeliest(found: Iterable[tuple[int, int, int, float]]) -> list[Span]:
    chosen: list[Span] = []
    for start, end, kind, chance in found:
        span = Span(start, end, kind, min(round(chance, 2), MAX_CHANCE))
        if not chosen or start >= chosen[-1].end:
            chosen.append(span)
        elif chance > chosen[-1].chance:
            chosen[-1] = span
    return chosen


def _unsure_names(units: Units, lattice: Lattice, spans: list[Span]) -> list[Span]:
    """Words that are likely in a name, though no one kind and length of it is likely."""
    chances = np.asarray(lattice.chances).sum(1)
    likely = np.asarray(units.spans)[chances > MIN_CHANCE_OF_ANY_NAME]
    edges = np.array([edge for span in spans for edge in span[:2]], np.int32)
    is_outside = edges.searchsorted(likely[:, 0], "right") % 2 == 0
    return [Span(start, end, OTHER, 0) for start, end in likely[is_outside].tolist()]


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
