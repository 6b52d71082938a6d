"""The default method: a small network weighs a sense's frequency, collocations and topic."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.context.senses import collocations
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.topics import NO_ROW, Topics, contexts, topics
from udfs.context.words import forms as form
from udfs.context.words.arrays import load_arrays
from udfs.context.words.model import Words
from udfs.context.words.wordnet import NO_ENTRY, OPEN_CLASSES, wordnet

# A text tends to keep to one sense of a word: what its other uses choose is worth this much.
AGREEMENT = 1.0


@dataclass(frozen=True)
class Network:
    hidden: np.ndarray
    output: np.ndarray
    direct: np.ndarray

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return self.output @ np.maximum(self.hidden @ evidence, 0) + self.direct @ evidence


@cache
def _model() -> tuple[dict[str, np.ndarray], Network]:
    stored = load_arrays("udfs.context.senses", "default")
    return stored, Network(stored["hidden"], stored["output"], stored["direct"])


def score(words: Words, candidates: Candidates) -> np.ndarray:
    return with_agreement(candidates, score_alone(words, candidates))


def score_alone(words: Words, candidates: Candidates) -> np.ndarray:
    stored, network = _model()
    space = topics()
    rows = collocations.features(words, candidates, stored["frames"])
    fits = np.stack([stored["weights"].take(part).sum(axis=0, dtype=np.int16) for part in rows])
    suits = space.vectors.dot(
        space.synset_rows[candidates.synsets],
        candidates.owners,
        *english_contexts(words, candidates.targets, space),
    )
    counts = stored["counts"][candidates.senses].astype(np.float32)
    scores = network(evidence(words, candidates, counts, fits / stored["steps_per_unit"], suits))
    return scores - candidates.crop_penalties()


def english_contexts(
    words: Words, targets: np.ndarray, space: Topics
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.where(words.entries == NO_ENTRY, NO_ROW, space.entry_rows[words.entries])
    counts = rows != NO_ROW
    counts[targets] = True
    distinct, terms = np.unique(rows[counts], return_inverse=True)
    vectors = space.vectors[distinct]
    vectors[distinct == NO_ROW] = 0
    return contexts(vectors, terms, words.sentences[counts], np.cumsum(counts)[targets] - 1)


def evidence(
    words: Words, candidates: Candidates, counts: np.ndarray, fits: np.ndarray, suits: np.ndarray
) -> np.ndarray:
    """The network's input, a column for each candidate."""
    lexicon = wordnet()
    at = candidates.targets[candidates.owners]
    totals = candidates.totals[candidates.owners]
    frequency = np.log(counts + 0.5)
    has_capital = words.forms[at, form.FLAGS] & form.HAS_CAPITAL > 0
    is_inside = (at > 0) & (words.sentences[at - 1] == words.sentences[at])
    is_capitalised = lexicon.sense_is_capitalised[candidates.senses]
    pos = lexicon.synset_pos[candidates.synsets]
    rows = [
        *(value - candidates.max(value) for value in (frequency, *fits, *(2 * suits))),
        *suits,
        frequency / 2,
        np.log1p(candidates.sum(counts)) / 3,
        np.log(totals) / 2,
        is_capitalised & ~has_capital,
        is_capitalised & has_capital & is_inside,
        ~is_capitalised & has_capital & is_inside,
        *(pos == kind for kind in OPEN_CLASSES),
    ]
    return np.array(rows, np.float32)


def with_agreement(
    candidates: Candidates, scores: np.ndarray, weight: float = AGREEMENT
) -> np.ndarray:
    beliefs = candidates.softmax(scores)
    _, same, uses = np.unique(candidates.senses, return_inverse=True, return_counts=True)
    return scores + weight * (np.bincount(same, beliefs)[same] - beliefs) / uses[same]
