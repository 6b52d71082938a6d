"""Keywords, and the words around them.

A text proposes candidates by itself. The crawl's document frequencies then choose among them,
with no need to read the text again.
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from udfs.context.terms import Term

KEYWORDS = 10
# Enough that the crawl's frequencies can turn down a site's or a field's everyday words.
CANDIDATES = 40
CONTEXT_WORDS = 5
# Counted in terms, so about a clause to either side.
WINDOW = 4
# News leads with its subject.
LEAD_TERMS, LEAD_BONUS = 15, 1.3
TITLE_BONUS = 2.2
# Each further use of a word adds less.
REPETITION = 0.6
# Past this, in nats, rarer is no better: a passing name must not outweigh the subject.
MAX_RARITY = 4.5
# A short list beats one padded with words that the text hardly uses.
MIN_WEIGHT, MIN_KEYWORDS = 0.16, 5
# How many stories' worth of trust a term's usual share gets, so that a tiny crawl works too.
PRIOR_STORIES = 10


class Keyword(NamedTuple):
    word: str
    weight: float  # 1 for the text's best keyword
    context_words: list[str]


class Candidate(NamedTuple):
    word: str
    prominence: float
    usual_share: float
    context_words: list[str]


class Frequencies(NamedTuple):
    """How many stories of one language there are, and how many have each common term."""

    stories: int
    having: Mapping[str, int]


NO_CRAWL = Frequencies(0, {})


def propose(terms: list[Term], title: str = "") -> list[Candidate]:
    """`title` is in lower case, and in simplified characters."""
    if not terms:
        return []
    numbers: dict[str, int] = {}
    sequence = np.array([numbers.setdefault(term.word, len(numbers)) for term in terms])
    words = list(numbers)
    salience = np.array([term.salience for term in terms])
    usual = np.array([term.usual_share for term in terms])
    counts = np.bincount(sequence)
    shares = np.bincount(sequence, usual) / counts
    prominence = counts**REPETITION * np.bincount(sequence, salience) / counts
    prominence[: sequence[:LEAD_TERMS].max() + 1] *= LEAD_BONUS
    prominence[[at for at, word in enumerate(words) if _is_in(word, title)]] *= TITLE_BONUS
    rarity = -np.log(shares)
    best = np.argsort(-prominence * np.minimum(rarity, MAX_RARITY), kind="stable")[:CANDIDATES]
    company = _company(sequence, best, rarity)
    return [
        Candidate(words[at], prominence.item(at), shares.item(at), [words[n] for n in near])
        for at, near in zip(best.tolist(), company, strict=True)
    ]


def _is_in(word: str, title: str) -> bool:
    if word[:-1] not in title:
        return False
    # "Policies" has "policy" in it, but "Start" has no "art".
    ending = "(?:y|ies)" if word.endswith("y") else f"{re.escape(word[-1])}(?:e?s)?"
    return re.search(rf"(?<![a-z]){re.escape(word[:-1])}{ending}(?![a-z])", title) is not None


def _company(sequence: np.ndarray, chosen: np.ndarray, rarity: np.ndarray) -> list[list[int]]:
    """For each chosen term, the terms that are most often near it, rare and close ones first."""
    size = len(rarity)
    rows = np.full(size, len(chosen))
    rows[chosen] = np.arange(len(chosen))
    gaps = range(1, WINDOW + 1)
    left = np.concatenate([sequence[:-gap] for gap in gaps])
    right = np.concatenate([sequence[gap:] for gap in gaps])
    closeness = np.concatenate([np.full(len(sequence[gap:]), gap**-0.5) for gap in gaps])
    cells = np.concatenate([rows[left] * size + right, rows[right] * size + left])
    counts = (cells < len(chosen) * size) & np.tile(left != right, 2)
    cells, same = np.unique(cells[counts], return_inverse=True)
    row, term = np.divmod(cells, size)
    strength = np.bincount(same, np.tile(closeness, 2)[counts]) * rarity[term]
    # Sorted by row, and within it by strength.
    ranked = term[np.argsort(row - strength / (1 + strength), kind="stable")].tolist()
    edges = np.searchsorted(row, np.arange(len(chosen) + 1)).tolist()
    return [ranked[edges[at] : edges[at + 1]][:CONTEXT_WORDS] for at in range(len(chosen))]


def choose(candidates: Iterable[Candidate], crawl: Frequencies = NO_CRAWL) -> list[Keyword]:
    """The best candidates by prominence times inverse document frequency."""
    weighed = []
    for word, prominence, usual_share, context_words in candidates:
        having = crawl.having.get(word, min(crawl.stories, 1)) + PRIOR_STORIES * usual_share
        rarity = math.log((crawl.stories + PRIOR_STORIES) / having)
        weighed.append(Keyword(word, prominence * min(rarity, MAX_RARITY), context_words))
    weighed.sort(key=lambda keyword: -keyword.weight)
    chosen: list[Keyword] = []
    for word, weight, near in weighed:
        share = round(weight / weighed[0].weight, 4)
        if (
            len(chosen) == KEYWORDS
            or not share
            or (share < MIN_WEIGHT and len(chosen) >= MIN_KEYWORDS)
        ):
            break
        if not any(_is_part(word, better.word) for better in chosen):
            chosen.append(Keyword(word, share, near))
    return chosen


def _is_part(word: str, phrase: str) -> bool:
    return f" {word} " in f" {phrase} " if word.isascii() and phrase.isascii() else word in phrase


def context_words_of(candidates: list[Candidate]) -> list[str]:
    """The context words of the text's own best candidates, which no crawl changes."""
    return list(dict.fromkeys(w for best in candidates[:KEYWORDS] for w in best.context_words))
