# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""Comparing term vectors. `udfs/events/vectors.py` describes their bytes."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

# Reports of one event share many words, but stories on one topic mostly a single heavy one. So the
# greatest product counts only this much.
cdef double HEAVIEST_SHARE = 0.5
# The factor for two that both name countries and share none. It applies again for regions.
cdef double ELSEWHERE = 0.6
# The factor for two that have no main name in common, such as two firms' results in one template.
# It rises to 1 as names make up ENOUGH_NAMES of their common words' weight.
cdef double OTHER_NAMES = 0.5, ENOUGH_NAMES = 0.15
# The factor for two of one site, whose posts share their subject and their phrases in any case.
cdef double SAME_SITE = 0.3
cdef int MODE = 0
def tune(**k):
    global HEAVIEST_SHARE, ELSEWHERE, OTHER_NAMES, ENOUGH_NAMES, SAME_SITE, MODE
    HEAVIEST_SHARE, ELSEWHERE, OTHER_NAMES, ENOUGH_NAMES, SAME_SITE, MODE = k.get("hs", .5), k.get("el", .6), k.get("on", .5), k.get("en", .15), k.get("ss", .3), k.get("mode", 0)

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
    cdef double words = 0, names = 0, sites = 0, greatest = 0, product, total
    cdef uint32_t term, kind, their_kind
    cdef uint32_t our_kinds = 0, their_kinds = 0, shared_kinds = 0  # a bit for each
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
                words += product
                names += product if (kind | their_kind) & NAME else 0
                greatest = max(greatest, product)
    if not words:
        return 0
    total = (words - (1 - HEAVIEST_SHARE) * greatest) * (1 - (1 - SAME_SITE) * sites)
    if MODE == 0 or our_kinds & their_kinds & 1 << NAME and (MODE == 1 or not (our_kinds ^ their_kinds) & 1 << TRANSLATION):
        total *= OTHER_NAMES + (1 - OTHER_NAMES) * min(1, names / words / ENOUGH_NAMES)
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
