"""WordNet 3.0 as flat arrays.

An *entry* is a lemma with a part of speech, a *sense* joins an entry to a synset, and all three
are numbered from zero. The senses of an entry are adjacent, in WordNet's order.
"""

from functools import cache

import numpy as np

from udfs.context.words.arrays import load_arrays, starts_of, unpack_lines

NOUN, VERB, ADJ, ADV = OPEN_CLASSES = range(4)
POS_LETTERS = "nvar"
NO_ENTRY = -1

# Numbers of the lexicographer files (WordNet's `lexnames`) that rules refer to.
ANIMAL, ARTIFACT, FOOD, GROUP, LOCATION, OBJECT, PERSON, PLANT, TIME = (
    5, 6, 13, 14, 15, 17, 18, 20, 28
)  # fmt: skip


class WordNet:
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.lemmas = unpack_lines(stored["lemmas"])
        self.entry_pos = stored["entry_pos"]
        bounds = np.searchsorted(self.entry_pos, range(len(OPEN_CLASSES) + 1)).tolist()
        self.entries = [
            dict(zip(self.lemmas[start:end], range(start, end), strict=True))
            for start, end in zip(bounds, bounds[1:], strict=False)  # noqa: RUF007
        ]
        self.sense_total = stored["sense_total"].astype(np.int64)
        self.first_sense = starts_of(self.sense_total)
        self.sense_entry = np.repeat(np.arange(len(self.lemmas), dtype=np.int32), self.sense_total)
        self.sense_synset = stored["sense_synset"]
        self.sense_count = stored["sense_count"]
        self.sense_is_capitalised = stored["sense_is_capitalised"]
        self.entry_count = np.add.reduceat(self.sense_count, self.first_sense[:-1])
        self.lexfile = stored["lexfile"]
        self.hypernym = stored["hypernym"]
        self.is_instance = stored["is_instance"]
        self.synset_pos = stored["synset_pos"]
        self.offset = np.cumsum(stored["offset_gaps"])
        self.key_tails = unpack_lines(stored["key_tails"])
        self.sense_key_tail = stored["sense_key_tail"]
        self.irregular: list[dict[str, list[str]]] = [{} for _ in OPEN_CLASSES]
        for line in unpack_lines(stored["irregular"]):
            pos, form, *bases = line.split()
            self.irregular[int(pos)].setdefault(form, []).extend(bases)

    def senses(self, entry: int) -> range:
        return range(self.first_sense[entry], self.first_sense[entry + 1])

    def sense_key(self, sense: int) -> str:
        tail = self.key_tails[self.sense_key_tail.item(sense)]
        return f"{self.lemmas[self.sense_entry.item(sense)]}%{tail}"

    def synset_id(self, synset: int) -> str:
        return f"{self.offset.item(synset):08d}-{POS_LETTERS[self.synset_pos.item(synset)]}"

    def find_synset(self, synset_id: str) -> int:
        """The number of the synset with an id such as `07739125-n`; KeyError if there is none."""
        offset, _, letter = synset_id.replace("-s", "-a").partition("-")
        if len(offset) == 8 and offset.isdecimal() and letter in tuple(POS_LETTERS):
            pos = np.uint8(POS_LETTERS.index(letter))
            start, end = (self.synset_pos.searchsorted(pos, side) for side in ("left", "right"))
            synset = int(start + self.offset[start:end].searchsorted(int(offset)))
            if synset < end and self.offset[synset] == int(offset):
                return synset
        raise KeyError(f"{synset_id!r} is not a WordNet 3.0 synset id, such as 07739125-n")


@cache
def wordnet() -> WordNet:
    return WordNet(load_arrays("udfs.context.words", "wordnet"))
