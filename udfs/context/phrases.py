"""Phrases that no dictionary lists, found by their recurring: "graphic design", 空气质量."""

import numpy as np

from udfs.compiled.context import phrase_runs
from udfs.context.terms import EMPTY_SALIENCE, MAX_TERM_LENGTH, RARE, SALIENCE, Term, Uses
from udfs.context.words.wordnet import ADJ

MAX_TERMS = 3
# A phrase must account for this share of the uses of its rarest word.
MIN_SHARE = 0.5
# How much rarer a phrase is than its rarest word.
RARER = 0.3


def with_phrases(uses: Uses, title: str) -> list[Term]:
    """The terms in order, each phrase in place of its words. `title` is in lower case."""
    terms, joins = uses.terms, np.array(uses.joins, np.intp)
    joined: list[Term] = []
    done = 0
    for first, length, recurs in phrase_runs(terms, joins, title, MAX_TERMS, MIN_SHARE):
        if first >= done:
            phrase = _phrase(tuple(terms[first : first + length]))
            if phrase and (recurs or phrase.word in title):
                joined += terms[done:first]
                joined.append(phrase)
                done = first + length
    return joined + terms[done:]


def _phrase(parts: tuple[Term, ...]) -> Term | None:
    """It must end in a noun, and begin with a word that says something."""
    words, saliences, shares = zip(*parts, strict=True)
    written = (" " if all(map(str.isascii, words)) else "").join(words)
    if saliences[0] == EMPTY_SALIENCE or saliences[-1] == SALIENCE[ADJ]:
        return None
    share = max(RARE, RARER * min(shares))
    return Term(written, max(saliences), share) if len(written) <= MAX_TERM_LENGTH else None
