"""Senses as they are reported."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from udfs.compiled.context import sense_tuples, slices
from udfs.context.senses.english import NO_SENSE
from udfs.context.words.model import Words
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import wordnet

NAME_POS, NAME_CONFIDENCE = "PROPN", 0.9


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


class Senses(NamedTuple):
    """A text's senses as columns of numbers. It has hundreds, and a table needs no `Sense`s."""

    starts: np.ndarray
    ends: np.ndarray
    english_senses: np.ndarray  # NO_SENSE for a Chinese word or a name
    synsets: np.ndarray  # NO_SENSE for a name
    confidences: np.ndarray
    words: list[str]
    other_lemmas: list[str]  # of just the words that have no English sense

    @classmethod
    def joined(cls, parts: Sequence["Senses"]) -> "Senses":
        if len(parts) < 2:
            return parts[0] if parts else NO_SENSES
        *arrays, words, lemmas = zip(*parts, strict=True)
        lists = (list(chain.from_iterable(column)) for column in (words, lemmas))
        return cls._make([*map(np.concatenate, arrays), *lists])

    def as_list(self) -> list[Sense]:
        return sense_tuples(Sense, self, _english_fields, _other_fields)


NO_SENSES = Senses._make([*np.empty((4, 0), int), np.empty(0), [], []])


def english_senses(
    text: str, offset: int, words: Words, senses: np.ndarray, beliefs: np.ndarray
) -> Senses:
    """`words` are those of the passage of `text` that starts at `offset`."""
    at = np.flatnonzero((senses != NO_SENSE) | words.is_name)
    starts, ends, senses = words.starts[at] + offset, words.ends[at] + offset, senses[at]
    is_name = senses == NO_SENSE
    return Senses(
        starts,
        ends,
        senses,
        np.where(is_name, NO_SENSE, wordnet().sense_synset[senses].astype(int)),
        np.where(is_name, NAME_CONFIDENCE, beliefs[at].round(2)),
        slices(text, starts, ends),
        [words.texts[place] for place in at[is_name].tolist()],
    )


@cache
def _english_fields(sense: int) -> tuple[str, str, str, str]:
    lexicon = wordnet()
    entry = lexicon.sense_entry.item(sense)
    return (
        lexicon.lemmas[entry].replace("_", " "),
        TAGS[lexicon.entry_pos.item(entry)],
        lexicon.synset_id(lexicon.sense_synset.item(sense)),
        lexicon.sense_key(sense),
    )


@cache
def _other_fields(synset: int) -> tuple[str, str | None]:
    if synset == NO_SENSE:
        return NAME_POS, None
    return TAGS[wordnet().synset_pos.item(synset)], wordnet().synset_id(synset)
