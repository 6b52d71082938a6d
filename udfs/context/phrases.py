"""Phrases that no dictionary lists, found by their recurring: "graphic design", 空气质量."""

from collections import Counter

from udfs.context.terms import EMPTY_SALIENCE, MAX_TERM_LENGTH, RARE, SALIENCE, Term, Uses
from udfs.context.words.wordnet import ADJ

MAX_TERMS = 3
# A phrase must account for this share of the uses of its rarest word.
MIN_SHARE = 0.5
# How much rarer a phrase is than its rarest word.
RARER = 0.3


def with_phrases(uses: Uses, title: str) -> list[Term]:
    """The terms in order, each phrase in place of its words. `title` is in lower case."""
    terms = uses.terms
    words = [term.word for term in terms]
    runs: dict[int, list[tuple[str, ...]]] = {}
    length, last = 1, -1
    for at in uses.joins:
        length, last = length + 1 if at == last + 1 else 2, at
        for first in range(at - 1, at - min(length, MAX_TERMS), -1):
            runs.setdefault(first, []).append(tuple(words[first : at + 1]))
    counts = Counter(words)
    phrases = {}
    for run, count in Counter(run for found in runs.values() for run in found).items():
        if count > 1 or run[-1] in title:
            is_set = count > 1 and count >= MIN_SHARE * min(counts[word] for word in run)
            if (is_set or _written(run) in title) and len(set(run)) == len(run):
                phrases[run] = _written(run)
    joined: list[Term] = []
    done = 0
    for first in sorted(runs):
        for run in reversed(runs[first] if first >= done else ()):
            parts = terms[first : first + len(run)]
            if run in phrases and (phrase := _phrase(phrases[run], parts)):
                joined += [*terms[done:first], phrase]
                done = first + len(run)
                break
    return joined + terms[done:]


def _written(run: tuple[str, ...]) -> str:
    return (" " if all(map(str.isascii, run)) else "").join(run)


def _phrase(written: str, parts: list[Term]) -> Term | None:
    """It must end in a noun, and begin with a word that says something."""
    first, *_, last = (part.salience for part in parts)
    if first == EMPTY_SALIENCE or last == SALIENCE[ADJ] or len(written) > MAX_TERM_LENGTH:
        return None
    share = max(RARE, RARER * min(part.usual_share for part in parts))
    return Term(written, max(part.salience for part in parts), share)
