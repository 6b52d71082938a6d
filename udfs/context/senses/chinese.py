"""Senses for Chinese words, on WordNet 3.0's synsets.

No tagged Chinese text went into this. It borrows what English taught about each synset: how
common it is, and what topics it goes with.
"""

from functools import cache

import numpy as np

from udfs.context.senses.candidates import Candidates
from udfs.context.senses.mentions import Sense, name_mention
from udfs.context.senses.topics import NO_ROW, contexts, topics, unit
from udfs.context.words.arrays import ranges, starts_of
from udfs.context.words.chinese import ChineseWord, chinese_wordnet
from udfs.context.words.tagger import TAGS
from udfs.context.words.wordnet import NO_ENTRY, wordnet
from udfs.language.stopwords import CHINESE

# The topic weights are about those that English fits. A synset's count was made for other words,
# so it gets half the weight that it has there.
FREQUENCY_WEIGHT, POS_WEIGHT, TOPIC_WEIGHT = 0.45, 2.5, 3.5


@cache
def synset_frequencies() -> np.ndarray:
    lexicon = wordnet()
    return np.log1p(np.bincount(lexicon.sense_synset, lexicon.sense_count), dtype=np.float32)


def chinese_mentions(text: str, words: list[ChineseWord]) -> list[Sense]:
    lexicon = wordnet()
    synsets = iter(choose_synsets([word for word in words if word.entry != NO_ENTRY]))
    found = []
    for start, end, lemma, _, entry, is_name, _ in words:
        if is_name:
            found.append(name_mention(start, end, text[start:end], lemma))
        elif entry != NO_ENTRY:
            synset, belief = next(synsets)
            pos, synset_id = TAGS[lexicon.synset_pos[synset]], lexicon.synset_id(synset)
            found.append(
                Sense(start, end, text[start:end], lemma, pos, synset_id, None, False, belief)
            )
    return found


def candidates_of(entries: np.ndarray) -> Candidates:
    chinese = chinese_wordnet()
    totals = chinese.sense_total[entries]
    senses = ranges(chinese.first_sense[entries], totals)
    targets = np.arange(len(entries))
    owners, starts = np.repeat(targets, totals), starts_of(totals)[:-1]
    return Candidates(targets, totals, starts, owners, senses, chinese.sense_synset[senses])


def choose_synsets(words: list[ChineseWord]) -> list[tuple[int, float]]:
    if not words:
        return []
    _, _, lemmas, pos, entries, _, sentences = map(np.array, zip(*words, strict=True))
    candidates, space = candidates_of(entries), topics()
    distinct, terms = np.unique(entries, return_inverse=True)
    vectors = _word_vectors(distinct)
    vectors[terms[[lemma in CHINESE for lemma in lemmas.tolist()]]] = 0
    near, wide = contexts(vectors, terms, sentences, candidates.targets)
    suits = space.vectors.dot(space.synset_rows[candidates.synsets], candidates.owners, near + wide)
    scores = (
        FREQUENCY_WEIGHT * synset_frequencies()[candidates.synsets]
        + POS_WEIGHT * (wordnet().synset_pos[candidates.synsets] == pos[candidates.owners])
        + TOPIC_WEIGHT * suits[0]
        - candidates.crop_penalties()
    )
    best = candidates.best(scores)
    beliefs = candidates.softmax(scores)[best].astype(float).round(2)
    return list(zip(candidates.synsets[best].tolist(), beliefs.tolist(), strict=True))


def _word_vectors(entries: np.ndarray) -> np.ndarray:
    """The mean of each word's synsets, so that a word with many meanings says little."""
    candidates, space = candidates_of(entries), topics()
    rows = space.synset_rows[candidates.synsets]
    shares = candidates.softmax(FREQUENCY_WEIGHT * synset_frequencies()[candidates.synsets])
    weighted = unit(space.vectors[rows]) * (shares * (rows != NO_ROW))[:, None]
    return np.add.reduceat(weighted, candidates.starts)
