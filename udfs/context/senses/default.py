"""The default method: a small network weighs a sense's frequency, collocations and topic."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.context import Contexts, distinct, evidence, in_other_uses
from udfs.context.senses.candidates import Candidates, crop_penalties
from udfs.context.senses.collocations import Classes
from udfs.context.senses.topics import NO_ROW, WINDOWS, Topics, topics
from udfs.context.words.arrays import load_arrays
from udfs.context.words.model import Words
from udfs.context.words.wordnet import NO_ENTRY, wordnet

# A text tends to keep to one sense of a word: the choices of its other uses get this weight.
AGREEMENT = 1.0


@dataclass(frozen=True)
class Network:
    hidden: np.ndarray
    output: np.ndarray
    direct: np.ndarray

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        hidden = self.hidden @ evidence
        return self.output @ np.maximum(hidden, 0, out=hidden) + self.direct @ evidence


class _Model:
    """Its tables are by sense, so that the values of one word's senses lie together in memory."""

    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.weights, self.steps_per_unit = stored["weights"], stored["steps_per_unit"]
        self.counts = stored["counts"].astype(np.float32)
        self.classes = Classes(stored["frames"])
        self.network = Network(stored["hidden"], stored["output"], stored["direct"])
        self.topic_rows = topics().synset_rows[wordnet().sense_synset]
        self.penalties = crop_penalties(wordnet().sense_synset, wordnet().sense_total)


@cache
def _model() -> _Model:
    return _Model(load_arrays("udfs.context.senses", "default"))


def score(words: Words, candidates: Candidates) -> np.ndarray:
    return with_agreement(candidates, score_alone(words, candidates))


def score_alone(words: Words, candidates: Candidates) -> np.ndarray:
    model, space, senses = _model(), topics(), candidates.senses
    measures = np.empty((5, len(senses)), np.float32)
    measures[0] = model.counts.take(senses)
    fits = model.classes.surroundings(words).fits(candidates, model.weights)
    measures[1:3] = fits / model.steps_per_unit
    contexts, places = english_contexts(words, candidates.targets, space)
    rows = model.topic_rows.take(senses)
    measures[3:] = contexts.products(places, candidates.starts, rows, space.vectors)
    return model.network(evidence(words, candidates, measures)) - model.penalties.take(senses)


def english_contexts(
    words: Words, targets: np.ndarray, space: Topics
) -> tuple[Contexts, np.ndarray]:
    """The contexts of the content words, and the place of each target among those words."""
    rows = np.where(words.entries == NO_ENTRY, NO_ROW, space.entry_rows[words.entries])
    is_content = rows != NO_ROW
    is_content[targets] = True
    used, terms = distinct(rows[is_content])
    contexts = Contexts(space.vectors[used], terms, words.sentences[is_content], WINDOWS)
    return contexts, is_content.cumsum()[targets] - 1


def with_agreement(
    candidates: Candidates, scores: np.ndarray, weight: float = AGREEMENT
) -> np.ndarray:
    beliefs = candidates.softmax(scores)
    return scores + weight * in_other_uses(beliefs, candidates.starts, candidates.senses)
