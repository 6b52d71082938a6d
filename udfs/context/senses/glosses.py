"""What a synset means, in words. Only `describe` and the `wca` method load this."""

from functools import cache
from typing import NamedTuple

import numpy as np

from udfs.context.words.arrays import load_arrays, starts_of, unpack_lines
from udfs.context.words.wordnet import wordnet

POS_NAMES = ("noun", "verb", "adjective", "adverb")


class Description(NamedTuple):
    lemmas: list[str]
    gloss: str
    label: str


class Glosses:
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.definitions = unpack_lines(stored["definitions"])
        self._first_related = starts_of(stored["related_total"])
        self._related_gaps = stored["related_gaps"]
        self._senses = np.lexsort((stored["place_in_synset"], wordnet().sense_synset))
        self._first_sense = starts_of(np.bincount(wordnet().sense_synset))

    def lemmas(self, synset: int) -> list[str]:
        lexicon = wordnet()
        senses = self._senses[self._first_sense[synset] : self._first_sense[synset + 1]]
        return [lexicon.lemmas[lexicon.sense_entry[sense]].replace("_", " ") for sense in senses]

    def related(self, synset: int) -> list[int]:
        """The synsets one pointer of any kind away."""
        gaps = self._related_gaps[self._first_related[synset] : self._first_related[synset + 1]]
        return (synset + np.cumsum(gaps)).tolist()


@cache
def glosses() -> Glosses:
    return Glosses(load_arrays("udfs.context.senses", "glosses"))


def describe(synset_id: str) -> Description:
    """A synset's lemmas, its definition, and a short label that tells it from its namesakes.

    Raises KeyError for an id that WordNet 3.0 lacks.
    """
    lexicon, words = wordnet(), glosses()
    synset = lexicon.find_synset(synset_id)
    lemmas = words.lemmas(synset)
    broader = words.lemmas(lexicon.hypernym[synset]) if lexicon.hypernym[synset] != synset else []
    labels = [word for word in broader + lemmas if word != lemmas[0]]
    label = labels[0] if labels else POS_NAMES[lexicon.synset_pos[synset]]
    return Description(lemmas, words.definitions[synset], label)
