"""WordNet's entries of several words: "interest rate", "took place", "New York"."""

from functools import cache, lru_cache

import numpy as np

from udfs.compiled.context import PhraseKeys
from udfs.context.words.arrays import load_arrays
from udfs.context.words.lemmas import find_entry, fold
from udfs.context.words.model import Words
from udfs.context.words.tags import AUX
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB, wordnet

MAX_PHRASE_WORDS = 5


@cache
def _tables() -> tuple[PhraseKeys, frozenset[int]]:
    """All phrases, and the entries of those whose words are mostly meant separately."""
    stored = load_arrays("udfs.context.words", "phrases")
    keys = PhraseKeys(np.cumsum(stored["key_gaps"], dtype=np.uint32))
    return keys, frozenset(stored["literal"].tolist())


def find_phrases(words: Words) -> list[tuple[int, int, int]]:
    """The first word, last word and entry of each phrase, longest first from the left."""
    keys, literal = _tables()
    found: list[tuple[int, int, int]] = []
    for first, last in keys.runs_in(words, MAX_PHRASE_WORDS):
        if not found or first > found[-1][1]:
            spelling = "_".join(words.texts[first : last + 1])
            entry = _entry(spelling, words.tags.item(first), words.tags.item(last))
            if entry != NO_ENTRY and entry not in literal:
                found.append((first, last, entry))
    return found


@lru_cache(20_000)
def _entry(spelling: str, first_tag: int, last_tag: int) -> int:
    """The entry that these words spell, if their tags allow it."""
    spelling = fold(spelling).replace("_'s", "'s")
    if first_tag == VERB and (entry := find_entry(spelling, VERB)) != NO_ENTRY:
        return entry
    if last_tag in (NOUN, ADJ) and (entry := find_entry(spelling, NOUN)) != NO_ENTRY:
        return entry
    if last_tag == AUX:
        return NO_ENTRY
    entries = wordnet().entries
    return entries[ADV].get(spelling, entries[ADJ].get(spelling, NO_ENTRY))
