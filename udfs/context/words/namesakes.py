"""English names that WordNet has for something else: Amazon the river, Python the dragon."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from udfs.context.words import forms as form
from udfs.context.words import wordnet as wn
from udfs.context.words.model import Words
from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, wordnet

_SUBSTANCE = 27
# Software is named after these, and texts on computing seldom speak of the things themselves.
_LENDS_NAMES = (wn.ANIMAL, wn.FOOD, wn.PLANT, wn.PERSON, wn.LOCATION, _SUBSTANCE)


def rule_out_namesakes(
    words: Words, is_place: Callable[[str], bool], *, is_about_computing: bool
) -> frozenset[int]:
    """Make names of the words that have no sense left. Returns the senses that none can have."""
    if is_about_computing:
        _mark_software(words)
    ruled_out: set[int] = set()
    proper = np.flatnonzero(words.is_proper & (words.tags == NOUN))
    for entry in set(words.entries[proper].tolist()):
        places, people, others = _namesakes(entry)
        if not (places or people):
            continue
        uses = proper[words.entries[proper] == entry].tolist()
        unfit = () if any(is_place(words.texts[at]) for at in uses) else places
        if not any(_is_counted(words, at) for at in uses):
            unfit += people
        ruled_out.update(unfit)
        if len(unfit) == len(places) + len(people) + len(others):
            _mark_names(words, uses)
    return frozenset(ruled_out)


@lru_cache(20_000)
def _namesakes(entry: int) -> tuple[tuple[int, ...], ...]:
    """Its capitalised senses: places, people and the rest. None if it is never a common word."""
    lexicon = wordnet()
    senses = lexicon.senses(entry)
    is_rare = not lexicon.sense_count[senses][lexicon.sense_is_capitalised[senses]].sum() > 2
    if lexicon.sense_is_capitalised[senses].all():
        return (), (), ()
    found: tuple[list[int], ...] = ([], [], [])
    for sense in senses:
        if lexicon.sense_is_capitalised[sense]:
            synset = lexicon.sense_synset[sense]
            file = lexicon.lexfile[synset]
            is_place = file in (wn.LOCATION, wn.OBJECT) and lexicon.is_instance[synset]
            found[0 if is_place and is_rare else 1 if file == wn.PERSON and is_rare else 2].append(
                sense
            )
    return tuple(map(tuple, found))


def _is_counted(words: Words, at: int) -> bool:
    """As a kind of person is: "an Amazon", "Democrats", or a word that is an adjective too."""
    is_plural = len(words.texts[at]) > len(wordnet().lemmas[words.entries[at]])
    ends_phrase = at + 1 == len(words) or words.tags[at + 1] not in (NOUN, ADJ)
    has_article = at > 0 and words.texts[at - 1].lower() in ("a", "an") and ends_phrase
    return is_plural or has_article or words.forms[at, form.ENTRY + ADJ] != NO_ENTRY


def _mark_software(words: Words) -> None:
    """Once a text has Python or Rust as a name, "python" and a heading's "Rust" are names too."""
    lexicon = wordnet()
    nouns = words.forms[:, form.ENTRY + NOUN]
    named = (words.is_name | words.is_proper) & (nouns != NO_ENTRY)
    for entry in set(nouns[named].tolist()):
        first = lexicon.sense_synset[lexicon.first_sense[entry]]
        if lexicon.lexfile[first] not in _LENDS_NAMES or lexicon.entry_count[entry] > 3:
            continue
        uses = np.flatnonzero((nouns == entry) & ~named).tolist()
        uses = [at for at in uses if words.texts[at].lower() == lexicon.lemmas[entry]]
        if words.is_proper[named & (nouns == entry)].any():
            words.entries[uses], words.tags[uses], words.is_proper[uses] = entry, NOUN, True
        else:
            _mark_names(words, uses)


def _mark_names(words: Words, uses: list[int]) -> None:
    words.is_name[uses], words.is_proper[uses] = True, False
    words.entries[uses], words.tags[uses] = NO_ENTRY, NOUN
