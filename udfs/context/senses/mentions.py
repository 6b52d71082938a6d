"""Senses as they are reported."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from udfs.context.senses.english import NO_SENSE
from udfs.context.words.model import Words
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import wordnet


class Sense(NamedTuple):
    """A content word and its meaning. `start` and `end` count code points.

    A name that WordNet lacks has `is_name` and no synset. Only English words have a `sense_key`.
    `confidence` is about how likely the sense is to be right, from 0 to 1.
    """

    start: int
    end: int
    word: str
    lemma: str
    pos: str
    synset_id: str | None
    sense_key: str | None
    is_name: bool
    confidence: float | None = None


NAME_CONFIDENCE = 0.9
# Twice as fast as calling the class, and half of all words come this way.
_new = tuple.__new__


def name_mention(start: int, end: int, word: str, lemma: str, chance: float = 1.0) -> Sense:
    return Sense(
        start, end, word, lemma, "PROPN", None, None, True, min(NAME_CONFIDENCE, round(chance, 2))
    )


def english_mentions(
    text: str, words: Words, senses: np.ndarray, beliefs: np.ndarray
) -> list[Sense]:
    at = np.flatnonzero((senses != NO_SENSE) | words.is_name)
    columns = (words.starts[at], words.ends[at], senses[at], beliefs[at].round(2))
    return [
        _new(Sense, (start, end, text[start:end], *_meaning(sense), belief))
        if sense != NO_SENSE
        else name_mention(start, end, text[start:end], " ".join(text[start:end].split()))
        for start, end, sense, belief in zip(*(column.tolist() for column in columns), strict=True)
    ]


@lru_cache(50_000)
def _meaning(sense: int) -> tuple[str, str, str, str, bool]:
    lexicon = wordnet()
    entry = lexicon.sense_entry.item(sense)
    return (
        lexicon.lemmas[entry].replace("_", " "),
        TAGS[lexicon.entry_pos.item(entry)],
        lexicon.synset_id(lexicon.sense_synset.item(sense)),
        lexicon.sense_key(sense),
        False,
    )
