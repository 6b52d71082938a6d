"""Senses for Chinese words, on WordNet 3.0's synsets.

No tagged Chinese text went into this. A dictionary's translations say which senses are usual, and
English has taught what topics each synset goes with.
"""

from functools import cache
from itertools import compress, repeat

import numpy as np

from udfs.compiled.context import Contexts, slices
from udfs.context.senses.candidates import Candidates, crop_penalties
from udfs.context.senses.english import NO_SENSE
from udfs.context.senses.mentions import NAME_CONFIDENCE, Senses
from udfs.context.senses.topics import WINDOWS, topics, unit
from udfs.context.words.arrays import ranges, starts_of
from udfs.context.words.chinese import ChineseWords
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.wordnet import NO_ENTRY, wordnet
from udfs.language.stopwords import CHINESE

# The topic weight is about that which English fits. A synset's count was made for other words, so
# it gets little weight beside the dictionary's.
FREQUENCY_WEIGHT, DICTIONARY_WEIGHT, POS_WEIGHT, TOPIC_WEIGHT = 0.2, 0.5, 2.5, 3.5
# Of a word's first translation, which may not be the one meant.
TRANSLATION_WEIGHT = 0.7
# The share of a sense that no translation has.
UNLISTED_SHARE = 0.02
# COW may lack the sense that is meant, most of all where the dictionary knows none of its senses.
COVERAGE, COVERAGE_IF_UNLISTED = 0.92, 0.7
# The arrays grow with the text, so a book is read a chapter's worth at a time.
PASSAGE_WORDS = 10_000


@cache
def synset_frequencies() -> np.ndarray:
    lexicon = wordnet()
    return np.log1p(np.bincount(lexicon.sense_synset, lexicon.sense_count), dtype=np.float32)


def chinese_senses(text: str, words: ChineseWords) -> Senses:
    synsets, beliefs = np.full(len(words), NO_SENSE), np.ones(len(words))
    for start in range(0, len(words), PASSAGE_WORDS):
        passage = slice(start, start + PASSAGE_WORDS)
        if len(listed := start + np.flatnonzero(words.entries[passage] != NO_ENTRY)):
            synsets[listed], beliefs[listed] = choose_synsets(words, passage)
    is_wanted = words.is_name | (synsets != NO_SENSE)
    starts, ends = words.starts[is_wanted], words.ends[is_wanted]
    of_names = np.minimum(NAME_CONFIDENCE, words.confidences)
    return Senses(
        starts,
        ends,
        np.full(len(starts), NO_SENSE),
        synsets[is_wanted],
        np.where(words.is_name, of_names, beliefs * words.confidences)[is_wanted].round(2),
        slices(text, starts, ends),
        list(compress(words.lemmas, is_wanted.tolist())),
    )


def candidates_of(entries: np.ndarray) -> Candidates:
    chinese = chinese_wordnet()
    totals = chinese.sense_total[entries]
    senses = ranges(chinese.first_sense[entries], totals)
    targets = np.arange(len(entries))
    owners, starts = np.repeat(targets, totals), starts_of(totals)[:-1]
    return Candidates(targets, totals, starts, owners, senses, chinese.sense_synset[senses])


def choose_synsets(words: ChineseWords, passage: slice) -> tuple[np.ndarray, np.ndarray]:
    """The synset of each of a passage's words that COW has, and how likely it is."""
    is_listed = words.entries[passage] != NO_ENTRY
    candidates = candidates_of(words.entries[passage][is_listed])
    pos = words.pos[passage][is_listed][candidates.owners]
    scores = (
        _priors(candidates)
        + POS_WEIGHT * (wordnet().synset_pos[candidates.synsets] == pos)
        + TOPIC_WEIGHT * _topic_fits(words, passage, candidates)
        - crop_penalties(candidates.synsets, candidates.totals)
    )
    best = candidates.best(scores)
    is_translated = candidates.max(chinese_wordnet().sense_share[candidates.senses]) > 0
    beliefs = candidates.softmax(scores) * np.where(is_translated, COVERAGE, COVERAGE_IF_UNLISTED)
    return candidates.synsets[best], beliefs[best]


def _topic_fits(words: ChineseWords, passage: slice, candidates: Candidates) -> np.ndarray:
    """How well each candidate suits the words around it. 0 where a word has only one."""
    chinese, space, entries = chinese_wordnet(), topics(), words.entries[passage]
    # A word that COW lacks gets no sense, but its translation tells of the sentence's topic.
    translations = map(chinese.english_entries.get, words.lemmas[passage], repeat(NO_ENTRY))
    english = np.where(words.is_name[passage], NO_ENTRY, np.fromiter(translations, int))
    keys = np.where(entries != NO_ENTRY, entries, -2 - english)
    is_known = keys != NO_ENTRY
    distinct, terms = np.unique(keys[is_known], return_inverse=True)
    translated = unit(space.vectors[space.entry_rows[-2 - distinct[distinct < 0]]])
    vectors = np.vstack([TRANSLATION_WEIGHT * translated, _word_vectors(distinct[distinct >= 0])])
    contexts = Contexts(vectors, terms, words.sentences[passage][is_known], WINDOWS)
    is_ambiguous = candidates.totals > 1
    targets = np.flatnonzero(keys[is_known] >= 0)[is_ambiguous]
    wanted = is_ambiguous[candidates.owners]
    starts = starts_of(candidates.totals[is_ambiguous])[:-1]
    rows = space.synset_rows[candidates.synsets[wanted]]
    fits = np.zeros(len(wanted))
    fits[wanted] = contexts.products(targets, starts, rows, space.vectors).sum(axis=0)
    return fits


def _priors(candidates: Candidates) -> np.ndarray:
    shares = chinese_wordnet().sense_share[candidates.senses]
    return (
        DICTIONARY_WEIGHT * np.log(shares + UNLISTED_SHARE)
        + FREQUENCY_WEIGHT * synset_frequencies()[candidates.synsets]
    )


@cache
def _stopword_entries() -> frozenset[int]:
    entries = chinese_wordnet().entries
    return frozenset(entries[word] for word in CHINESE if word in entries)


@cache
def _known_vectors() -> tuple[np.ndarray, np.ndarray]:
    """A row for each entry, which takes memory only once it is filled, and which ones are."""
    count, width = len(chinese_wordnet().entries), 4 * topics().vectors.codes.shape[1]
    return np.zeros((count, width), np.float32), np.zeros(count, bool)


def _word_vectors(entries: np.ndarray) -> np.ndarray:
    vectors, is_known = _known_vectors()
    if len(new := entries[~is_known[entries]]):
        vectors[new], is_known[new] = _mean_vectors(new), True
    return vectors.take(entries, axis=0)


def _mean_vectors(entries: np.ndarray) -> np.ndarray:
    """The mean of each word's synsets, so that a word with many meanings says little."""
    candidates, space = candidates_of(entries), topics()
    rows = space.synset_rows[candidates.synsets]
    shares = candidates.softmax(_priors(candidates)).astype(np.float32)
    vectors = np.add.reduceat(unit(space.vectors[rows]) * shares[:, None], candidates.starts)
    vectors[[entry in _stopword_entries() for entry in entries.tolist()]] = 0
    return vectors
