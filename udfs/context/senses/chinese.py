"""Senses for Chinese words, on WordNet 3.0's synsets.

No tagged Chinese text went into this. A dictionary's translations say which senses are usual, and
English has taught what topics each synset goes with.
"""

from functools import cache, lru_cache

import numpy as np

from udfs.compiled.context import contexts
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.mentions import Sense, name_mention
from udfs.context.senses.topics import WINDOWS, topics, unit
from udfs.context.words.arrays import ranges, starts_of
from udfs.context.words.chinese import ChineseWord
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.tags import TAGS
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


def chinese_mentions(text: str, words: list[ChineseWord]) -> list[Sense]:
    chosen = (
        choice
        for start in range(0, len(words), PASSAGE_WORDS)
        for choice in choose_synsets(words[start : start + PASSAGE_WORDS])
    )
    found = []
    for start, end, lemma, _, entry, is_name, _, chance, _ in words:
        if is_name:
            found.append(name_mention(start, end, text[start:end], lemma, chance))
        elif entry != NO_ENTRY:
            synset, belief = next(chosen)
            belief = belief if chance == 1 else round(belief * chance, 2)
            found.append(Sense(start, end, text[start:end], lemma, *_meaning(synset), belief))
    return found


@lru_cache(50_000)
def _meaning(synset: int) -> tuple[str, str, None, bool]:
    return TAGS[wordnet().synset_pos[synset]], wordnet().synset_id(synset), None, False


def candidates_of(entries: np.ndarray) -> Candidates:
    chinese = chinese_wordnet()
    totals = chinese.sense_total[entries]
    senses = ranges(chinese.first_sense[entries], totals)
    targets = np.arange(len(entries))
    owners, starts = np.repeat(targets, totals), starts_of(totals)[:-1]
    return Candidates(targets, totals, starts, owners, senses, chinese.sense_synset[senses])


def choose_synsets(words: list[ChineseWord]) -> list[tuple[int, float]]:
    """The synset of each word that COW has, and how likely it is."""
    english = chinese_wordnet().english_entries
    # A word that COW lacks gets no sense, but its translation tells of the sentence's topic.
    keys = [
        (
            word.entry if word.entry != NO_ENTRY else -2 - english[word.lemma],
            word.pos,
            word.sentence,
        )
        for word in words
        if word.entry != NO_ENTRY or (word.lemma in english and not word.is_name)
    ]
    entries, pos, sentences = np.array(keys, int).reshape(-1, 3).T.copy()
    targets = np.flatnonzero(entries >= 0)
    if not len(targets):
        return []
    candidates, space = candidates_of(entries[targets]), topics()
    distinct, terms = np.unique(entries, return_inverse=True)
    translated = TRANSLATION_WEIGHT * unit(
        space.vectors[space.entry_rows[-2 - distinct[distinct < 0]]]
    )
    vectors = np.concatenate([translated, _word_vectors(distinct[distinct >= 0])])
    near, wide = contexts(vectors, terms, sentences, targets, WINDOWS)
    suits = space.vectors.dot(space.synset_rows[candidates.synsets], candidates.owners, near + wide)
    scores = (
        _priors(candidates)
        + POS_WEIGHT * (wordnet().synset_pos[candidates.synsets] == pos[targets][candidates.owners])
        + TOPIC_WEIGHT * suits
        - candidates.crop_penalties()
    )
    best = candidates.best(scores)
    is_listed = candidates.max(chinese_wordnet().sense_share[candidates.senses]) > 0
    beliefs = candidates.softmax(scores) * np.where(is_listed, COVERAGE, COVERAGE_IF_UNLISTED)
    return list(
        zip(candidates.synsets[best].tolist(), beliefs[best].round(2).tolist(), strict=True)
    )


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
