"""Searching the shards that version 1 of the index stage wrote, until a run replaces them.

They have no positions, titles or authors, and their Chinese was cut by a dictionary.
"""

from itertools import groupby, pairwise
from typing import Any

from udfs.index.summary import read_summary
from udfs.index.terms import HAN, Phrase, analyzer, plain, simplified
from udfs.language.han import tag_words


def phrases_of(words: str) -> list[Phrase]:
    spaced = HAN.sub(lambda run: f" {' '.join(_asked_for(run[0]))} ", plain(words))
    return [(term,) for term in dict.fromkeys(analyzer().analyze(spaced))]


def summary_of(stored: bytes) -> dict[str, Any]:
    summary = read_summary(stored)
    return summary | {
        "published_precision": summary["precision"],
        "published_offset": summary["offset"],
        "texts": [summary["lead"]],
    }


def _asked_for(run: str) -> list[str]:
    """Dictionary words, and pairs of characters for a name that the dictionary lacks."""
    terms: list[str] = []
    known = (word for word, _ in tag_words(simplified(run), guess=False))
    for single, words in groupby(known, lambda word: len(word) == 1):
        if not single:
            terms += words
            continue
        for guess, _ in tag_words("".join(words)):
            terms += ["".join(pair) for pair in pairwise(guess)] or [guess]
    return terms
