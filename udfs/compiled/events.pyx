# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""Comparing term vectors. `udfs/events/vectors.py` describes their bytes."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

# Reports of one event share many words, but stories on one topic mostly a single heavy one. So the
# greatest product counts only this much.
cdef double HEAVIEST_SHARE = 0.5
# Words say what kind of thing happened, and names say which. So a name in both counts for more.
cdef double NAME_GAIN = 1.5
# The factor for two that both name countries and share none. It applies again for regions.
cdef double ELSEWHERE = 0.75
# The factor for two that name no place and share no name, as guides do, and news seldom does.
cdef double NOWHERE = 0.7
# The factors for two of one site, whose posts share their subject and their phrases in any case:
# with a country in common, as a paper's follow-ups have, and without, as a blog's series has.
cdef double SAME_SITE = 0.4, SAME_SITE_NO_PLACE = 0.1

cpdef enum Kind:
    WORD, TRANSLATION, NAME, TRANSLATED_NAME, COUNTRY, REGION, SITE

cdef enum:
    KIND_BITS = 3
    KIND_MASK = 7

cdef packed struct Entry:
    uint32_t term  # a hash, with the kind in its lowest bits
    float weight


cpdef double similarity(bytes left, bytes right):
    """The dot product of their words, with the corrections above."""
    cdef const Entry* ours = <const Entry*> <const char*> left
    cdef const Entry* theirs = <const Entry*> <const char*> right
    cdef Py_ssize_t our_count = len(left) // sizeof(Entry)
    cdef Py_ssize_t their_count = len(right) // sizeof(Entry)
    cdef Py_ssize_t at, first = 0, other
    cdef double words = 0, sites = 0, greatest = 0, product, total
    cdef uint32_t term, kind, their_kind
    cdef uint32_t our_kinds = 0, their_kinds = 0, shared_kinds = 0  # a bit for each
    cdef bint shares_a_name = False
    for other in range(their_count):
        their_kinds |= 1 << (theirs[other].term & KIND_MASK)
    for at in range(our_count):
        term, kind = ours[at].term >> KIND_BITS, ours[at].term & KIND_MASK
        our_kinds |= 1 << kind
        while first < their_count and theirs[first].term >> KIND_BITS < term:
            first += 1
        for other in range(first, their_count):
            if theirs[other].term >> KIND_BITS != term:
                break
            shared_kinds |= 1 << kind
            their_kind = theirs[other].term & KIND_MASK
            product = <double> ours[at].weight * theirs[other].weight
            if kind == SITE:
                sites += product
            # Two Chinese stories are compared by their own words, and not again by translations.
            elif kind < COUNTRY and not kind & their_kind & TRANSLATION:
                if kind & their_kind & NAME:
                    product *= NAME_GAIN
                    shares_a_name = True
                words += product
                greatest = max(greatest, product)
    total = words - (1 - HEAVIEST_SHARE) * greatest
    total *= 1 - sites * (1 - (SAME_SITE if shared_kinds >> COUNTRY & 1 else SAME_SITE_NO_PLACE))
    if not (shares_a_name or (our_kinds | their_kinds) >> COUNTRY & 1):
        total *= NOWHERE
    for kind in (COUNTRY, REGION):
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
