"""Senses for Chinese words, on WordNet 3.0's synsets.

A word gets its commonest synset, unless its part of speech or the text's topic speaks clearly for
another. Which is commonest comes from a labelled list for frequent words, and otherwise from a
dictionary's translations and the synset's frequency in English.
"""

from functools import cache
from itertools import compress

import numpy as np

from udfs.compiled.context import Contexts, consecutive, distinct, slices
from udfs.context.senses.candidates import Candidates, crop_penalties
from udfs.context.senses.english import NO_SENSE
from udfs.context.senses.mentions import NAME_CONFIDENCE, Senses
from udfs.context.senses.topics import WINDOWS, topics, unit
from udfs.context.words.arrays import starts_of
from udfs.context.words.chinese import ChineseWords
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.wordnet import NO_ENTRY, wordnet
from udfs.language.stopwords import CHINESE

# In log odds: for a synset's frequency in English, its share in the dictionary, and the evidence.
# These and the figures below were chosen on 220 model-labelled words of news.
FREQUENCY_WEIGHT, DICTIONARY_WEIGHT, POS_WEIGHT, TOPIC_WEIGHT = 0.3, 1.0, 1.0, 3.5
# Of a word's first translation, which may not be the one meant.
TRANSLATION_WEIGHT = 0.7
# The share of a sense that no translation has.
UNLISTED_SHARE = 0.02
# How often a word's synsets include the one that is meant.
COVERAGE, COVERAGE_IF_UNTRANSLATED, COVERAGE_OF_PARTICLES = 0.88, 0.7, 0.4
# The arrays grow with the text, so a book is read a chapter's worth at a time.
PASSAGE_WORDS = 10_000


def synset_frequencies() -> np.ndarray:
    lexicon = wordnet()
    return np.log1p(np.bincount(lexicon.sense_synset, lexicon.sense_count), dtype=np.float32)


class _Model:
    """What is known of each sense and each entry before any text is read."""

    def __init__(self) -> None:
        chinese, space = chinese_wordnet(), topics()
        count = len(chinese.entries)
        every = candidates_of(np.arange(count))
        shares = chinese.sense_share[every.senses]
        priors = DICTIONARY_WEIGHT * np.log(shares + UNLISTED_SHARE)
        in_english = FREQUENCY_WEIGHT * synset_frequencies()[every.synsets]
        in_english -= crop_penalties(every.synsets, every.totals)
        priors += np.where(chinese.is_labelled[every.owners], 0, in_english)
        self.priors = np.zeros(len(chinese.sense_synset))
        self.priors[every.senses] = priors
        self.pos = wordnet().synset_pos[chinese.sense_synset]
        self.topic_rows = space.synset_rows[chinese.sense_synset]
        is_translated = every.max(shares)[every.starts] > 0
        self.coverage = np.where(is_translated, COVERAGE, COVERAGE_IF_UNTRANSLATED)
        self.coverage[chinese.is_particle] = COVERAGE_OF_PARTICLES
        # A word's vector takes memory only once it is filled in. A stop word's stays zero.
        self.vectors = np.zeros((count, space.vectors.width), np.float32)
        self.has_vector = chinese.is_particle.copy()
        stopwords = [chinese.entries[word] for word in CHINESE if word in chinese.entries]
        self.has_vector[stopwords] = True


_model = cache(_Model)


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
    starts, owners, senses = consecutive(chinese.first_sense[entries], totals)
    targets = np.arange(len(entries))
    return Candidates(targets, totals, starts, owners, senses, chinese.sense_synset[senses])


def choose_synsets(words: ChineseWords, passage: slice) -> tuple[np.ndarray, np.ndarray]:
    """The synset of each of a passage's words that COW has, and how likely it is."""
    is_listed = words.entries[passage] != NO_ENTRY
    entries = words.entries[passage][is_listed]
    candidates = candidates_of(entries)
    pos = words.pos[passage][is_listed][candidates.owners]
    model = _model()
    scores = model.priors[candidates.senses] + POS_WEIGHT * (model.pos[candidates.senses] == pos)
    scores += TOPIC_WEIGHT * _topic_fits(words, passage, candidates)
    best = candidates.best(scores)
    return candidates.synsets[best], candidates.softmax(scores)[best] * model.coverage[entries]


def _topic_fits(words: ChineseWords, passage: slice, candidates: Candidates) -> np.ndarray:
    """How well each candidate suits the words around it. 0 where a word has only one."""
    chinese, space, entries = chinese_wordnet(), topics(), words.entries[passage]
    # A word that COW lacks gets no sense, but its translation tells of the sentence's topic.
    # Its key is below NO_ENTRY, which keeps it apart from COW's entries.
    is_unlisted = (entries == NO_ENTRY) & ~words.is_name[passage]
    unlisted = compress(words.lemmas[passage], is_unlisted.tolist())
    keys = entries.copy()
    keys[is_unlisted] = [-2 - chinese.english_entries.get(word, NO_ENTRY) for word in unlisted]
    is_known = keys != NO_ENTRY
    used, terms = distinct(keys[is_known])
    vectors = np.empty((len(used), space.vectors.width), np.float32)
    translated = space.vectors[space.entry_rows[-2 - used[used < 0]]]
    vectors[used < 0] = TRANSLATION_WEIGHT * unit(translated)
    vectors[used >= 0] = _word_vectors(used[used >= 0])
    contexts = Contexts(vectors, terms, words.sentences[passage][is_known], WINDOWS)
    is_ambiguous = candidates.totals > 1
    targets = np.flatnonzero(keys[is_known] >= 0)[is_ambiguous]
    wanted = is_ambiguous[candidates.owners]
    starts = starts_of(candidates.totals[is_ambiguous])[:-1]
    rows = _model().topic_rows[candidates.senses[wanted]]
    fits = np.zeros(len(wanted))
    fits[wanted] = contexts.products(targets, starts, rows, space.vectors).sum(axis=0)
    return fits


def _word_vectors(entries: np.ndarray) -> np.ndarray:
    model = _model()
    if len(new := entries[~model.has_vector[entries]]):
        model.vectors[new], model.has_vector[new] = _mean_vectors(new), True
    return model.vectors.take(entries, axis=0)


def _mean_vectors(entries: np.ndarray) -> np.ndarray:
    """The mean of each word's synsets, so that a word with many meanings says little."""
    candidates, space = candidates_of(entries), topics()
    vectors = unit(space.vectors[_model().topic_rows[candidates.senses]])
    shares = candidates.softmax(_model().priors[candidates.senses]).astype(np.float32)
    return np.add.reduceat(vectors * shares[:, None], candidates.starts)
