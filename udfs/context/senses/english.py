"""Choose a sense for each English word, by one of the three methods."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from udfs.context.senses.candidates import Candidates
from udfs.context.words.model import Words
from udfs.context.words.wordnet import NO_ENTRY, wordnet

METHODS = ("default", "wca", "neural")
NO_SENSE = -1

Scorer = Callable[[Words, Candidates], np.ndarray]


def load_scorer(method: str, model: str | None = None) -> Scorer:
    """Raises ValueError for an unknown method, and EncoderUnavailable if `neural` cannot run."""
    # Imported on demand: each method has data or libraries that the others never need.
    if method == "default":
        from udfs.context.senses import default

        return default.score
    if method == "wca":
        from udfs.context.senses import wca

        return wca.score
    if method == "neural":
        from udfs.context.senses import encoder, neural

        return partial(neural.score, encoder.load_encoder(model or encoder.DEFAULT_MODEL))
    raise ValueError(f"Unknown sense method {method!r}. Choose one of: {', '.join(METHODS)}.")


def choose_senses(
    words: Words, score: Scorer, ruled_out: Collection[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's sense, and how likely it is."""
    lexicon = wordnet()
    chosen = np.where(words.entries == NO_ENTRY, NO_SENSE, lexicon.first_sense[words.entries])
    beliefs = np.ones(len(words))
    candidates = Candidates.of(words)
    if len(candidates.targets):
        scores = score(words, candidates)
        proper = np.flatnonzero(words.is_proper[candidates.targets][candidates.owners])
        senses = candidates.senses[proper]
        is_unfit = np.fromiter(map(ruled_out.__contains__, senses.tolist()), bool, len(senses))
        scores[proper[is_unfit | ~lexicon.sense_is_capitalised[senses]]] = -np.inf
        best = candidates.best(scores)
        chosen[candidates.targets] = candidates.senses[best]
        beliefs[candidates.targets] = candidates.softmax(scores)[best]
    return chosen, beliefs
