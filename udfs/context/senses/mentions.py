"""Senses as they are reported."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from udfs.context.senses.english import NO_SENSE
from udfs.context.words.model import Words
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import wordnet

NAME_CONFIDENCE = 0.9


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


class Senses:
    """The fields of `Sense`, column by column. A story has hundreds, and a table wants columns."""

    def __init__(self) -> None:
        self.columns: dict[str, list] = {name: [] for name in Sense._fields}

    def __len__(self) -> int:
        return len(self.columns["start"])

    def add(
        self, text: str, starts: np.ndarray, ends: np.ndarray, **others: Iterable[object]
    ) -> None:
        """Add some words of `text`. `others` are their fields from `lemma` on."""
        first, last = starts.tolist(), ends.tolist()
        words = [text[start:end] for start, end in zip(first, last, strict=True)]
        for name, values in {"start": first, "end": last, "word": words, **others}.items():
            self.columns[name] += values

    def as_list(self) -> list[Sense]:
        # Twice as fast as calling the class.
        return list(map(partial(tuple.__new__, Sense), zip(*self.columns.values(), strict=True)))


def add_english(
    found: Senses, text: str, offset: int, words: Words, senses: np.ndarray, beliefs: np.ndarray
) -> None:
    """`words` are those of the passage of `text` that starts at `offset`."""
    at = np.flatnonzero((senses != NO_SENSE) | words.is_name)
    if not len(at):
        return
    is_name = senses[at] == NO_SENSE
    listed, pos, synset_ids, keys = zip(*map(_meaning, senses[at].tolist()), strict=True)
    lemmas = list(listed)
    for place in np.flatnonzero(is_name).tolist():
        lemmas[place] = words.texts[at[place]]
    found.add(
        text,
        words.starts[at] + offset,
        words.ends[at] + offset,
        lemma=lemmas,
        pos=pos,
        synset_id=synset_ids,
        sense_key=keys,
        is_name=is_name.tolist(),
        confidence=np.where(is_name, NAME_CONFIDENCE, beliefs[at].round(2)).tolist(),
    )


@lru_cache(50_000)
def _meaning(sense: int) -> tuple[str, str, str | None, str | None]:
    if sense == NO_SENSE:
        return "", "PROPN", None, None
    lexicon = wordnet()
    entry = lexicon.sense_entry.item(sense)
    return (
        lexicon.lemmas[entry].replace("_", " "),
        TAGS[lexicon.entry_pos.item(entry)],
        lexicon.synset_id(lexicon.sense_synset.item(sense)),
        lexicon.sense_key(sense),
    )
