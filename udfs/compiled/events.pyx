# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""Comparing term vectors. `udfs/events/vectors.py` describes their bytes."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

# Reports of one event share many words, but stories on one topic mostly a single heavy one. So the
# greatest product counts only this much.
cdef double HEAVIEST_SHARE = 0.5
# The factor for two that both name countries and share none. It applies again for regions.
cdef double ELSEWHERE = 0.6

cpdef enum Kind:
    OWN, TRANSLATION, COUNTRY, REGION

cdef packed struct Entry:
    uint32_t term  # a hash, with the kind in its two lowest bits
    float weight


cpdef double similarity(bytes left, bytes right):
    """The dot product of their words, with the two corrections above."""
    cdef const Entry* ours = <const Entry*> <const char*> left
    cdef const Entry* theirs = <const Entry*> <const char*> right
    cdef Py_ssize_t our_count = len(left) // sizeof(Entry)
    cdef Py_ssize_t their_count = len(right) // sizeof(Entry)
    cdef Py_ssize_t at, first = 0, other
    cdef double total = 0, greatest = 0, product
    cdef unsigned int kind, our_kinds = 0, their_kinds = 0, shared_kinds = 0  # a bit for each
    for other in range(their_count):
        their_kinds |= 1 << (theirs[other].term & 3)
    for at in range(our_count):
        kind = ours[at].term & 3
        our_kinds |= 1 << kind
        while first < their_count and theirs[first].term >> 2 < ours[at].term >> 2:
            first += 1
        other = first
        while other < their_count and theirs[other].term >> 2 == ours[at].term >> 2:
            shared_kinds |= 1 << kind
            # Two Chinese stories are compared by their own words, and not again by translations.
            if kind + (theirs[other].term & 3) <= TRANSLATION:
                product = <double> ours[at].weight * theirs[other].weight
                total += product
                greatest = max(greatest, product)
            other += 1
    total -= (1 - HEAVIEST_SHARE) * greatest
    for kind in range(COUNTRY, REGION + 1):
        if (our_kinds & their_kinds & ~shared_kinds) >> kind & 1:
            total *= ELSEWHERE
    return total


def similarities(list vectors, const int64_t[::1] left, const int64_t[::1] right):
    """Of each pair of vectors that `left` and `right` number."""
    result = np.empty(left.shape[0])
    cdef double[::1] found = result
    cdef Py_ssize_t at
    for at in range(left.shape[0]):
        found[at] = similarity(vectors[left[at]], vectors[right[at]])
    return result
