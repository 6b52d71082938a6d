"""Keywords, and the words around them.

A text proposes candidates by itself. The crawl's document frequencies then choose among them,
with no need to read the text again.
"""

from collections.abc import Iterable, Mapping
from math import log
from typing import NamedTuple

import numpy as np

from udfs.compiled.context import nearby_words, number_terms, words_in_title
from udfs.context.terms import Term

KEYWORDS = 10
# Enough that the crawl's frequencies can turn down a site's or a field's everyday words.
CANDIDATES = 40
CONTEXT_WORDS = 5
# Context words come from this many terms to either side, which is about a clause.
WINDOW = 4
# News leads with its subject.
LEAD_TERMS, LEAD_BONUS = 15, 1.3
TITLE_BONUS = 2.2
# Each further use of a word adds less.
REPETITION = 0.6
# The cap on inverse document frequency, so that a passing name does not outweigh the subject.
MAX_RARITY = 4.5
# A short list beats one padded with words that the text hardly uses.
MIN_WEIGHT, MIN_KEYWORDS = 0.16, 5
# A term's usual share counts as much as this many stories, so that a tiny crawl works too.
PRIOR_STORIES = 10


class Keyword(NamedTuple):
    word: str
    weight: float  # 1 for the text's best keyword
    context_words: list[str]


# A word, its prominence, the share of stories that usually have it, and its context words.
Candidate = tuple[str, float, float, list[str]]


class Frequencies(NamedTuple):
    """How many stories of one language there are, and how many have each common term."""

    stories: int
    having: Mapping[str, int]


NO_CRAWL = Frequencies(0, {})


def propose(terms: list[Term], title: str = "") -> list[Candidate]:
    """`title` is in lower case, and in simplified characters."""
    if not terms:
        return []
    words, sequence, counts, salience, usual = number_terms(terms)
    shares = usual / counts
    prominence = counts**REPETITION * salience / counts
    prominence[: sequence[:LEAD_TERMS].max() + 1] *= LEAD_BONUS
    prominence[words_in_title(words, title)] *= TITLE_BONUS
    rarity = -np.log(shares)
    best = (-prominence * np.minimum(rarity, MAX_RARITY)).argsort(kind="stable")[:CANDIDATES]
    near = nearby_words(words, sequence, best, rarity, WINDOW, CONTEXT_WORDS)
    named = [words[at] for at in best.tolist()]
    return list(zip(named, prominence[best].tolist(), shares[best].tolist(), near, strict=True))


def choose(candidates: Iterable[Candidate], crawl: Frequencies = NO_CRAWL) -> list[Keyword]:
    """The best candidates by prominence times inverse document frequency."""
    listed = list(candidates)
    best = ranked([candidate[:3] for candidate in listed], crawl)
    return [Keyword(listed[at][0], share, listed[at][3]) for at, share in best]


def ranked(
    candidates: list[tuple[str, float, float]], crawl: Frequencies
) -> list[tuple[int, float]]:
    """The position and weight of each candidate that `choose` would take."""
    having, unseen, total = crawl.having.get, min(crawl.stories, 1), crawl.stories + PRIOR_STORIES
    weights = [
        prominence * min(log(total / (having(word, unseen) + PRIOR_STORIES * usual)), MAX_RARITY)
        for word, prominence, usual in candidates
    ]
    chosen: list[tuple[int, float]] = []
    words: list[str] = []
    most = max(weights, default=0)
    for at in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
        word, share = candidates[at][0], round(weights[at] / most, 4)
        is_enough = len(chosen) == KEYWORDS or (share < MIN_WEIGHT and len(chosen) >= MIN_KEYWORDS)
        if is_enough or not share:
            break
        if not [better for better in words if word in better and _is_part(word, better)]:
            chosen.append((at, share))
            words.append(word)
    return chosen


def _is_part(word: str, phrase: str) -> bool:
    return f" {word} " in f" {phrase} " if word.isascii() and phrase.isascii() else word in phrase


def context_words_of(candidates: list[Candidate]) -> list[str]:
    """The context words of the text's own best candidates, which no crawl changes."""
    return list(dict.fromkeys(word for *_, near in candidates[:KEYWORDS] for word in near))
