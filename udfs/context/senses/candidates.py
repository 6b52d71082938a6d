"""The senses that a text's ambiguous words might have, as flat arrays."""

from dataclasses import dataclass

import numpy as np

from udfs.compiled.context import consecutive, softmax, winners
from udfs.context.words.arrays import starts_of
from udfs.context.words.model import Words
from udfs.context.words.wordnet import FOOD, NO_ENTRY, PLANT, wordnet

# The best value on held-out SemCor.
CROP_PENALTY = 1.0


@dataclass
class Candidates:
    targets: np.ndarray  # the words that have more than one sense
    totals: np.ndarray  # how many each has
    starts: np.ndarray  # where each target's candidates start
    owners: np.ndarray  # for each candidate, its place in `targets`
    senses: np.ndarray
    synsets: np.ndarray

    @classmethod
    def of(cls, words: Words, wanted: np.ndarray | bool = True) -> "Candidates":
        lexicon = wordnet()
        is_ambiguous = (words.entries != NO_ENTRY) & (lexicon.sense_total[words.entries] > 1)
        targets = (is_ambiguous & wanted).nonzero()[0]
        entries = words.entries[targets]
        totals = lexicon.sense_total[entries]
        starts, owners, senses = consecutive(lexicon.first_sense[entries], totals)
        return cls(targets, totals, starts, owners, senses, lexicon.sense_synset[senses])

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts).take(self.owners, axis=0)

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        return softmax(np.ascontiguousarray(scores, float), self.starts)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """Each target's winning candidate. A tie goes to the sense that WordNet lists first."""
        return winners(np.ascontiguousarray(scores, float), self.starts)


def crop_penalties(synsets: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """A fruit and its tree go with the same topics, but texts mostly mean the fruit.

    `synsets` are those of many words, end to end, and `totals` says how many each word has.
    """
    files = wordnet().lexfile[synsets]
    is_edible = np.maximum.reduceat(files == FOOD, starts_of(totals)[:-1]).repeat(totals)
    return np.float32(CROP_PENALTY) * ((files == PLANT) & is_edible)
