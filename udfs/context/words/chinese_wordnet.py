"""The Chinese Open Wordnet (COW), and English translations of common words that it lacks."""

from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from udfs.context.words.arrays import load_arrays, starts_of, unpack_lines
from udfs.context.words.wordnet import wordnet

NO_FILE = -1
# Rough shares of use, for a labelled word's commonest sense and for each of its others.
FIRST_SHARE, OTHER_SHARE = 0.7, 0.15


class ChineseWordNet:
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.entries = {lemma: at for at, lemma in enumerate(unpack_lines(stored["lemmas"]))}
        self.sense_total = stored["sense_total"].astype(np.int64)
        self.first_sense = starts_of(self.sense_total)[:-1]
        self.sense_synset = stored["sense_synset"]
        # From 0 to 1: how much of the word's use the dictionary's translations give each sense.
        self.sense_share = stored["sense_percent"] / np.float32(100)
        self.is_labelled, self.is_particle = np.zeros((2, len(self.entries)), bool)
        translated = unpack_lines(stored["translated"])
        self.english_entries = dict(zip(translated, stored["translations"].tolist(), strict=True))

    def replace_senses(self, usual: dict[str, list[int]]) -> None:
        """Give each word these synsets, the commonest first. One with none keeps its own."""
        synsets: list[int] = []
        shares: list[float] = []
        for word, listed in usual.items():
            entry = self.entries[word]
            self.is_labelled[entry], self.is_particle[entry] = bool(listed), not listed
            if listed:
                self.first_sense[entry] = len(self.sense_synset) + len(synsets)
                self.sense_total[entry] = len(listed)
                synsets += listed
                shares += [FIRST_SHARE] + [OTHER_SHARE] * (len(listed) - 1)
        self.sense_synset = np.append(self.sense_synset, np.array(synsets, np.int32))
        self.sense_share = np.append(self.sense_share, np.array(shares, np.float32))

    def senses(self, entry: int) -> slice:
        first = self.first_sense.item(entry)
        return slice(first, first + self.sense_total.item(entry))

    def synsets(self, entry: int) -> np.ndarray:
        return self.sense_synset[self.senses(entry)]


@cache
def chinese_wordnet() -> ChineseWordNet:
    lexicon = ChineseWordNet(load_arrays("udfs.context.words", "chinese"))
    table = (files("udfs.context.words") / "data" / "usual-senses-zh.tsv").read_text("utf-8")
    rows = (f"{line}\t".split("\t") for line in table.splitlines() if not line.startswith("#"))
    find = wordnet().find_synset
    lexicon.replace_senses({word: list(map(find, ids.split())) for word, ids, *_ in rows})
    return lexicon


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
