"""The Chinese Open Wordnet (COW), and English translations of common words that it lacks."""

from functools import cache, lru_cache

import numpy as np

from udfs.context.words.arrays import load_arrays, starts_of, unpack_lines
from udfs.context.words.wordnet import wordnet

NO_FILE = -1


class ChineseWordNet:
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.entries = {lemma: at for at, lemma in enumerate(unpack_lines(stored["lemmas"]))}
        self.sense_total = stored["sense_total"].astype(np.int64)
        self.first_sense = starts_of(self.sense_total)
        self.sense_synset = stored["sense_synset"]
        # From 0 to 1: how much of the word's use the dictionary's translations give each sense.
        self.sense_share = stored["sense_percent"] / np.float32(100)
        translated = unpack_lines(stored["translated"])
        self.english_entries = dict(zip(translated, stored["translations"].tolist(), strict=True))

    def senses(self, entry: int) -> slice:
        return slice(self.first_sense[entry], self.first_sense[entry + 1])

    def synsets(self, entry: int) -> np.ndarray:
        return self.sense_synset[self.senses(entry)]


@cache
def chinese_wordnet() -> ChineseWordNet:
    return ChineseWordNet(load_arrays("udfs.context.words", "chinese"))


@lru_cache(50_000)
def usual_lexfile(word: str) -> int:
    """The class of a word's likeliest meaning, such as person, food or verb of speech."""
    chinese, english = chinese_wordnet(), wordnet()
    if (entry := chinese.entries.get(word)) is not None:
        synset = chinese.synsets(entry)[chinese.sense_share[chinese.senses(entry)].argmax()]
    elif (entry := chinese.english_entries.get(word)) is not None:
        synset = english.sense_synset[english.first_sense[entry]]
    else:
        return NO_FILE
    return english.lexfile.item(synset)
