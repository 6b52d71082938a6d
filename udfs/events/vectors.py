"""Term vectors of stories and clusters.

A vector is bytes: its terms in order, each with its weight. A term is a hash, whose lowest bits are
its `Kind`. A cluster's vector is the mean of its stories', so the similarity of two clusters is
about the mean similarity of their stories.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.events import Kind
from udfs.events.terms import KIND_MASK, entry

# Two clusters of one day report the same event from this similarity up.
MIN_SIMILARITY = 0.14
# Two lone stories need more, since a chance likeness does not average out as it does over several.
MIN_PAIR_SIMILARITY = 0.17
STORY_TERMS, CLUSTER_TERMS = 64, 192
# Only those that share one of their heaviest terms are compared.
MAIN_TERMS = 8
# Translation misses many words, so what two languages do share counts for more.
TRANSLATION_GAIN = 1.5
# The weight of a few words. A shorter text is too little to go by, and is not scaled up further.
MIN_LENGTH = 4
# A word loses weight once more of a day's stories use it than both of these.
USUAL_STORIES, USUAL_SHARE = 7, 0.02
# It still counts this much, or a crawl that is all about one event would fall apart.
LEAST_OF_USUAL = 0.4

_ENTRY = np.dtype([("term", "<u4"), ("weight", "<f4")])
_TRANSLATION, _NAME, _COUNTRY = map(int, (Kind.TRANSLATION, Kind.NAME, Kind.COUNTRY))


def story_vector(uses: bytes, named: bytes, labels: Iterable[tuple[Kind, str]]) -> bytes:
    """From `term_uses`. `labels` are the story's site, and the countries and regions of its lead.

    Each further use of a term adds less. Words and translations are scaled apart.
    """
    entries, marks = np.frombuffer(uses, _ENTRY), np.frombuffer(named, _ENTRY)["term"]
    terms, places = np.unique(entries["term"], return_inverse=True)
    squares = np.bincount(places, entries["weight"])
    names = np.fromiter(map(set(marks.tolist()).__contains__, terms.tolist()), bool, len(terms))
    terms[names] |= _NAME
    parts = [entry(label, "labels", kind, 1) for kind, label in set(labels)]
    is_translation = terms & _TRANSLATION > 0
    for is_part, length in ((~is_translation, 1), (is_translation, TRANSLATION_GAIN)):
        if len(at := is_part.nonzero()[0]):
            at = at[_heaviest(squares[at], STORY_TERMS)]
            total = max(squares[at].sum(), MIN_LENGTH**2)
            parts.append(_packed(terms[at], length * np.sqrt(squares[at] / total)))
    entries = np.frombuffer(b"".join(parts), _ENTRY)
    return entries.take(entries["term"].argsort()).tobytes()


def with_usual_words_damped(vectors: list[bytes]) -> list[bytes]:
    """One day's vectors, with less weight for the words that many of them use, but not for names.

    The bundled frequencies know nothing of a trade's jargon, or of what a crawl is all about.
    """
    usual = max(USUAL_STORIES, USUAL_SHARE * len(vectors))
    if len(vectors) <= usual:
        return list(vectors)
    entries = np.frombuffer(b"".join(vectors), _ENTRY).copy()
    _, places, counts = np.unique(entries["term"], return_inverse=True, return_counts=True)
    factors = np.sqrt(np.clip(usual / counts, LEAST_OF_USUAL, 1))[places]
    entries["weight"] *= np.where(entries["term"] & KIND_MASK < _NAME, factors, 1)
    joined, ends = entries.tobytes(), np.cumsum([0, *map(len, vectors)]).tolist()
    return [joined[start:end] for start, end in pairwise(ends)]


def mean(one: bytes, one_count: int, other: bytes, other_count: int) -> bytes:
    """Of the stories of two clusters, given the mean and the number of each one's."""
    entries, counts = np.frombuffer(one + other, _ENTRY), [one_count, other_count]
    shares = np.repeat(counts, [len(one) // _ENTRY.itemsize, len(other) // _ENTRY.itemsize])
    terms, places = np.unique(entries["term"], return_inverse=True)
    weights = np.bincount(places, entries["weight"] * shares / sum(counts))
    at = np.sort(_heaviest(weights, CLUSTER_TERMS))
    return _packed(terms[at], weights[at])


def main_terms(vector: bytes) -> list[list[int]]:
    """The hashes of its heaviest own terms, and of its heaviest translations, in that order."""
    entries = np.frombuffer(vector, _ENTRY)
    terms = entries["term"][(-entries["weight"]).argsort(kind="stable")]
    terms = terms[terms & KIND_MASK < _COUNTRY]
    is_translation, hashes = terms & _TRANSLATION > 0, terms & ~np.uint32(KIND_MASK)
    return [hashes[is_it][:MAIN_TERMS].tolist() for is_it in (~is_translation, is_translation)]


def _heaviest(weights: NDArray, count: int) -> NDArray[np.intp]:
    return (-weights).argsort(kind="stable")[:count]


def _packed(terms: NDArray, weights: NDArray) -> bytes:
    entries = np.empty(len(terms), _ENTRY)
    entries["term"], entries["weight"] = terms, weights
    return entries.tobytes()
