"""English names among a text's words. A name gets no common sense: Macintosh is no raincoat."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from udfs.context import name_spans as kinds
from udfs.context.name_spans import Span
from udfs.context.prose import Prose
from udfs.context.words import forms as form
from udfs.context.words import wordnet as wn
from udfs.context.words.lemmas import find_entry, fold
from udfs.context.words.model import Words
from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, wordnet

_SUBSTANCE = 27
# Software is named after these, and texts on computing seldom speak of the things themselves.
_LENDS_NAMES = (wn.ANIMAL, wn.FOOD, wn.PLANT, wn.PERSON, wn.LOCATION, _SUBSTANCE)
# In WordNet's counts. A rarer word is not what its name usually means.
_MIN_COUNT = 3


class Run(NamedTuple):
    """The first and last word of a name."""

    first: int
    last: int
    kind: int


def runs_of(spans: Sequence[Span], starts: np.ndarray) -> list[Run]:
    edges = starts.tolist()
    return [
        Run(bisect_left(edges, start), bisect_left(edges, end) - 1, kind)
        for start, end, kind, _ in spans
    ]


def mark_names(words: Words, runs: Sequence[Run], text: str) -> frozenset[int]:
    """Set `is_name`, `is_proper` and the entries that they imply.

    Returns the senses that are those of a namesake of another kind, such as Amazon the river.
    """
    _mark_capitalised(words)
    starts, ends = words.starts, words.ends
    spellings = [text[starts.item(first) : ends.item(last)] for first, last, _ in runs]
    of_people = {
        word
        for name, run in zip(spellings, runs, strict=True)
        if run.kind == kinds.PERSON and run.first < run.last
        for word in name.split()
    }
    fitting: set[int] = set()
    unfit: set[int] = set()
    at, entries, tags = [], [], []
    for name, (first, last, kind) in zip(spellings, runs, strict=True):
        entry, tag, senses, others = _listed(name, kind, words.tags.item(first) == ADJ)
        if entry != NO_ENTRY:
            fitting.update(senses)
            unfit.update(others)
        at.append(first)
        entries.append(NO_ENTRY if kind == kinds.PERSON and name in of_people else entry)
        tags.append(tag)
        if first < last:
            at += range(first + 1, last + 1)
            entries += [NO_ENTRY] * (last - first)
            tags += [NOUN] * (last - first)
    places, found = np.array(at, np.intp), np.array(entries, np.intp)
    words.entries[places], words.tags[places] = found, tags
    words.is_proper[places], words.is_name[places] = found != NO_ENTRY, found == NO_ENTRY
    return frozenset(unfit - fitting)


def _mark_capitalised(words: Words) -> None:
    """Those that the tagger leaves: "Monday" is in WordNet, and "Zyxel" is not."""
    flags = words.forms[:, form.FLAGS] & (form.HAS_CAPITAL | form.IS_STOPWORD)
    at = np.flatnonzero((flags == form.HAS_CAPITAL) & ((words.tags == NOUN) | (words.tags == ADJ)))
    is_proper, is_a_person = (column[words.entries[at]] for column in _usual_senses())
    is_name = is_a_person | (words.entries[at] == NO_ENTRY)
    words.is_proper[at[is_proper & ~is_name]] = True
    _make_names(words, at[is_name])


@cache
def _usual_senses() -> tuple[np.ndarray, np.ndarray]:
    """For each entry, whether its first sense is capitalised, and whether it is one person."""
    lexicon = wordnet()
    first = lexicon.first_sense[:-1]
    synsets = lexicon.sense_synset[first]
    is_a_person = (lexicon.lexfile[synsets] == wn.PERSON) & lexicon.is_instance[synsets]
    is_proper = lexicon.sense_is_capitalised[first].astype(bool)
    return is_proper, is_proper & is_a_person & (lexicon.sense_count[first] < _MIN_COUNT)


def _make_names(words: Words, at: np.ndarray | list[int]) -> None:
    words.is_name[at], words.is_proper[at] = True, False
    words.entries[at], words.tags[at] = NO_ENTRY, NOUN


@lru_cache(20_000)
def _listed(name: str, kind: int, is_adjective: bool) -> tuple[int, int, tuple, tuple]:
    """WordNet's entry for a name of some kind, its tag, the senses that fit, and the others."""
    lexicon = wordnet()
    spelling = fold("_".join(name.split()))
    for entry in _entries(spelling, kind, is_adjective):
        is_plural = len(spelling) > len(lexicon.lemmas[entry])
        senses = [sense for sense in lexicon.senses(entry) if lexicon.sense_is_capitalised[sense]]
        fitting = tuple(sense for sense in senses if _fits(sense, kind, is_plural, len(senses)))
        if fitting:
            return entry, lexicon.entry_pos.item(entry), fitting, tuple({*senses} - {*fitting})
    return NO_ENTRY, NOUN, (), ()


def _entries(spelling: str, kind: int, is_adjective: bool) -> Iterator[int]:
    entries = wordnet().entries
    found = [entries[NOUN].get(spelling, NO_ENTRY)]
    if kind == kinds.OTHER:
        found.append(find_entry(spelling, NOUN))
        found.insert(0 if is_adjective else 2, entries[ADJ].get(spelling, NO_ENTRY))
    return (entry for entry in found if entry != NO_ENTRY)


def _fits(sense: int, kind: int, is_plural: bool, namesakes: int) -> bool:
    lexicon = wordnet()
    synset, lemma = lexicon.sense_synset[sense], lexicon.lemmas[lexicon.sense_entry[sense]]
    file, is_one = lexicon.lexfile[synset], lexicon.is_instance[synset]
    is_usual = lexicon.sense_count[sense] >= _MIN_COUNT
    is_a_place = file in (wn.LOCATION, wn.OBJECT) or (file == wn.ARTIFACT and is_one)
    if kind == kinds.PERSON:
        # Most people who share a surname with someone in WordNet are someone else.
        return file == wn.PERSON and is_one and ("_" in lemma or (is_usual and namesakes == 1))
    if kind == kinds.PLACE:
        return bool(is_a_place)
    if kind == kinds.ORGANISATION:
        return file == wn.GROUP or (is_a_place and is_usual)
    if file == wn.PERSON:  # "Democrats" and "an Iranian", but not Python the dragon.
        return is_usual or (not is_one and (is_plural or lemma in lexicon.entries[ADJ]))
    return is_usual or not (is_a_place or file in (wn.ANIMAL, wn.FOOD, wn.PLANT))


def mark_software(words: Words, prose: Prose) -> None:
    """Once a text on computing has Python or Rust as a name, "python" and "rust" are names too."""
    lexicon = wordnet()
    nouns = words.forms[:, form.ENTRY + NOUN]
    named = (words.is_name | words.is_proper) & (nouns != NO_ENTRY)
    for entry in filter(_lends_its_name, set(nouns[named].tolist())):
        uses = np.flatnonzero((nouns == entry) & ~named).tolist()
        uses = [at for at in uses if words.texts[at].lower() == lexicon.lemmas[entry]]
        if not uses or not prose.is_about_computing:
            continue
        if words.is_proper[named & (nouns == entry)].any():
            words.entries[uses], words.tags[uses], words.is_proper[uses] = entry, NOUN, True
        else:
            _make_names(words, uses)


@lru_cache(20_000)
def _lends_its_name(entry: int) -> bool:
    lexicon = wordnet()
    senses = lexicon.senses(entry)
    is_common = not lexicon.sense_is_capitalised[senses].all()
    is_a_thing = lexicon.lexfile[lexicon.sense_synset[senses[0]]] in _LENDS_NAMES
    return bool(is_common and is_a_thing and lexicon.entry_count[entry] <= _MIN_COUNT)
