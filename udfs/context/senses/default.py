"""The default method: a small network weighs a sense's frequency, collocations and topic."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.context import Contexts, evidence, in_other_uses
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.collocations import Classes
from udfs.context.senses.topics import NO_ROW, WINDOWS, Topics, topics
from udfs.context.words.arrays import load_arrays
from udfs.context.words.model import Words
from udfs.context.words.wordnet import NO_ENTRY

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
def _model() -> tuple[dict[str, np.ndarray], Classes, Network]:
    stored = load_arrays("udfs.context.senses", "default")
    stored["counts"] = stored["counts"].astype(np.float32)
    network = Network(stored["hidden"], stored["output"], stored["direct"])
    return stored, Classes(stored["frames"]), network


def score(words: Words, candidates: Candidates) -> np.ndarray:
    return with_agreement(candidates, score_alone(words, candidates))


def score_alone(words: Words, candidates: Candidates) -> np.ndarray:
    stored, classes, network = _model()
    space = topics()
    measures = np.empty((5, len(candidates.senses)), np.float32)
    measures[0] = stored["counts"].take(candidates.senses)
    fits = classes.surroundings(words).fits(candidates, stored["weights"])
    measures[1:3] = fits / stored["steps_per_unit"]
    rows = space.synset_rows.take(candidates.synsets)
    contexts, places = english_contexts(words, candidates.targets, space)
    measures[3:] = contexts.products(places, candidates.starts, rows, space.vectors)
    return network(evidence(words, candidates, measures)) - candidates.crop_penalties()


def english_contexts(
    words: Words, targets: np.ndarray, space: Topics
) -> tuple[Contexts, np.ndarray]:
    """The contexts of the content words, and the place of each target among those words."""
    rows = np.where(words.entries == NO_ENTRY, NO_ROW, space.entry_rows[words.entries])
    is_content = rows != NO_ROW
    is_content[targets] = True
    distinct, terms = np.unique(rows[is_content], return_inverse=True)
    contexts = Contexts(space.vectors[distinct], terms, words.sentences[is_content], WINDOWS)
    return contexts, is_content.cumsum()[targets] - 1


def with_agreement(
    candidates: Candidates, scores: np.ndarray, weight: float = AGREEMENT
) -> np.ndarray:
    beliefs = candidates.softmax(scores)
    return scores + weight * in_other_uses(beliefs, candidates.starts, candidates.senses)
