"""The neural method: the default's score, plus how near a word's encoding lies to each sense's."""

from functools import cache

import numpy as np

from udfs.context.senses import default
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.encoder import WIDTH, Encoder
from udfs.context.senses.topics import unit
from udfs.context.senses.vectors import PackedVectors
from udfs.context.words.arrays import load_arrays
from udfs.context.words.model import Words
from udfs.context.words.wordnet import wordnet

# The weights of the sentences around a word, its own in the middle.
SENTENCE_WEIGHTS = 0.7 ** np.abs(np.arange(-3, 4, dtype=np.float32))


def ambiguous_synsets() -> np.ndarray:
    """The synsets that have a vector, in the order of their rows."""
    lexicon = wordnet()
    return np.unique(lexicon.sense_synset[lexicon.sense_total[lexicon.sense_entry] > 1])


@cache
def _model() -> tuple[dict[str, np.ndarray], PackedVectors, np.ndarray]:
    stored = load_arrays("udfs.context.senses", "neural")
    stored["projection"] = stored["projection"].astype(np.float32)
    return stored, PackedVectors(stored["codes"], stored["scales"]), ambiguous_synsets()


def score(encoder: Encoder, words: Words, candidates: Candidates) -> np.ndarray:
    stored, vectors, synsets = _model()
    is_first = np.diff(words.sentences, prepend=-1) > 0
    sentences = np.cumsum(is_first) - 1
    edges = [*np.flatnonzero(is_first).tolist(), len(words)]
    encoded = np.empty((len(words), WIDTH), np.float32)
    means = np.empty((len(edges) - 1, WIDTH), np.float32)
    for number in range(len(means)):
        span = slice(edges[number], edges[number + 1])
        encoded[span] = encoder.encode(words.texts[span])
        means[number] = encoded[span].mean(axis=0)
    own = unit(encoded[candidates.targets] - stored["centre"])
    around = surroundings(means - stored["centre"])[sentences[candidates.targets]]
    queries = np.hstack([own, around]) @ stored["projection"]
    nearness = vectors.dot(synsets.searchsorted(candidates.synsets), candidates.owners, queries)
    scores = stored["default_weight"] * default.score_alone(words, candidates) + nearness
    return default.with_agreement(candidates, scores)


def surroundings(sentences: np.ndarray) -> np.ndarray:
    """For each sentence's vector, a blend with its neighbours'."""
    reach = len(SENTENCE_WEIGHTS) // 2
    padded = np.pad(unit(sentences), ((reach, reach), (0, 0)))
    shifted = [padded[at : at + len(sentences)] for at in range(len(SENTENCE_WEIGHTS))]
    return unit(np.tensordot(SENTENCE_WEIGHTS, shifted, 1))
