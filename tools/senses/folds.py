"""SemCor's ambiguous words, split by document for cross-validation."""

from collections.abc import Iterator

import numpy as np

from tools.senses.corpus import Corpus
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.default import with_agreement
from udfs.context.senses.english import NO_SENSE
from udfs.context.words.arrays import ranges, starts_of
from udfs.context.words.model import Words
from udfs.context.words.wordnet import wordnet

FOLDS = 4


class Cases:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.candidates = Candidates.of(corpus.words, corpus.gold != NO_SENSE)
        self.gold = corpus.gold[self.candidates.targets]
        self.documents = corpus.documents[self.candidates.targets]
        self.folds = self.documents % FOLDS
        self.is_right = self.candidates.senses == self.gold[self.candidates.owners]
        # Models that build on held-out evidence are themselves checked on these documents.
        self.is_for_checking = self.documents % 7 == 0

    def by_document(self) -> Iterator[tuple[Words, Candidates]]:
        for span in self.corpus.slices():
            words = self.corpus.part(span)
            yield words, Candidates.of(words, self.corpus.gold[span] != NO_SENSE)

    def accuracy(self, scores: np.ndarray, agreement: float = 0) -> float:
        # Ties are broken by chance, since WordNet's order was counted on this corpus.
        scores = scores + np.random.default_rng(0).random(len(scores)) * 1e-5
        right = []
        for document in np.unique(self.documents[self.is_for_checking]):
            candidates, at = subset(self.candidates, np.flatnonzero(self.documents == document))
            best = candidates.best(with_agreement(candidates, scores[at], agreement))
            right.append(self.is_right[at][best])
        return float(np.concatenate(right).mean())

    def counts(self, is_counted: np.ndarray) -> np.ndarray:
        """For each sense, its uses. A document repeats itself, so its later uses count for less."""
        size = len(wordnet().sense_entry)
        keys = self.documents[is_counted] * size + self.gold[is_counted]
        pairs, uses = np.unique(keys, return_counts=True)
        return np.bincount(pairs % size, uses**0.7, size).astype(np.float32)


def subset(candidates: Candidates, chosen: np.ndarray) -> tuple[Candidates, np.ndarray]:
    """The candidates of some targets, and their places among all."""
    totals = candidates.totals[chosen]
    at = ranges(candidates.starts[chosen], totals)
    owners = np.repeat(np.arange(len(chosen)), totals)
    fields = (totals, starts_of(totals)[:-1], owners, candidates.senses[at], candidates.synsets[at])
    return Candidates(candidates.targets[chosen], *fields), at


class Adam:
    """Updates arrays in place."""

    def __init__(self, arrays: list[np.ndarray]) -> None:
        self._states = [(array, np.zeros_like(array), np.zeros_like(array)) for array in arrays]
        self._steps = 0

    def step(self, gradients: list[np.ndarray], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (array, mean, square), gradient in zip(self._states, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-6)
