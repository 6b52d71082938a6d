# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""Cutting texts into hashed tokens, and the loops over them that find what two have in common."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

cpdef enum Kind:
    GAP, STOP, LETTER, DIGIT, CHARACTER

cdef uint64_t ODD = 0x9E3779B97F4A7C15
# Long words carry a text's subject, in any language and with no list of stop words.
cdef Py_ssize_t KEY_LETTERS = 5


cdef inline uint64_t scrambled(uint64_t value) noexcept:
    value = (value ^ value >> 31) * ODD
    return value ^ value >> 29


cdef uint64_t[64] PLACE_FACTORS
for _place in range(64):
    PLACE_FACTORS[_place] = scrambled(scrambled(_place + 1)) | 1


@cython.final
cdef class Alphabet:
    """For each character: what it folds to, its kind, and whether it is a capital."""

    cdef const uint32_t[::1] folds
    cdef const uint8_t[::1] kinds, capitals

    def __init__(self, folds, kinds, capitals):
        self.folds, self.kinds, self.capitals = folds, kinds, capitals

    cdef inline Py_ssize_t code(self, Py_UCS4 letter) noexcept:
        """The last code stands for all beyond it: emoji and very rare characters."""
        return c"?" if 0xD800 <= letter < 0xE000 else min(<Py_ssize_t>letter, 0xFFFF)

    cdef inline bint is_digit(self, str text, Py_ssize_t at) except -1:
        return at < len(text) and self.kinds[self.code(text[at])] == DIGIT

    def cut(self, str text, Py_ssize_t limit):
        """The fields of `Tokens`."""
        cdef Py_ssize_t most = min(limit, len(text)), count = 0, sentence = 0, start = 0, at
        cdef uint32_t[::1] folded = np.empty(len(text) + 1, np.uint32)
        cdef uint64_t[::1] hashes = np.empty(most, np.uint64)
        cdef Py_ssize_t[:, ::1] places = np.empty((3, most), np.intp)
        cdef uint8_t[:, ::1] flags = np.empty((4, most), np.uint8)
        cdef uint64_t total = 0
        cdef uint32_t fold
        cdef int kind, run = GAP
        for at in range(len(text) + 1):
            code = self.code(text[at] if at < len(text) else " ")
            kind, fold = self.kinds[code], self.folds[code]
            # So that `1,200.5` is one token, and equals `1.200,5`.
            if run == DIGIT and (fold == c"." or fold == c",") and self.is_digit(text, at + 1):
                kind, fold = DIGIT, 0
            folded[at] = fold
            if kind != run or kind == CHARACTER:
                if run >= LETTER and count < most:
                    hashes[count] = scrambled(total)
                    places[0, count], places[1, count], places[2, count] = start, at, sentence
                    flags[0, count], flags[1, count] = run == CHARACTER, run == DIGIT
                    flags[2, count] = self.capitals[self.code(text[start])]
                    flags[3, count] = run != LETTER or at - start >= KEY_LETTERS
                    count += 1
                sentence += kind == STOP
                run, start, total = kind, at, 0
            total += PLACE_FACTORS[at - start & 63] * fold
        spelling = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &folded[0], len(text))
        columns = *places.base[:, :count], *flags.base[:, :count].view(bool)
        return spelling, hashes.base[:count], *columns


cdef inline uint64_t joined(uint64_t first, uint64_t later) noexcept:
    return scrambled(first * ODD + later)


cdef int widen(uint64_t[::1] hashes, Py_ssize_t distance, const uint8_t[::1] where) except -1:
    """Join each hash with the one that is `distance` after it."""
    cdef Py_ssize_t at, count = hashes.shape[0]
    for at in range(count):
        if where is None or where[at]:
            hashes[at] = joined(hashes[at], hashes[at + distance] if at + distance < count else 0)


def paired(hashes, is_character):
    """Words as they are, and each character together with the next."""
    pairs = hashes.copy()
    widen(pairs, 1, is_character)
    return pairs


cdef uint64_t[::1] shingles_of(tokens):
    """The four words, or eight characters, from each token on."""
    cdef uint64_t[::1] shingles = tokens.hashes.copy()
    widen(shingles, 1, None)
    widen(shingles, 2, None)
    widen(shingles, 4, tokens.is_character)
    return shingles


def widened(const uint64_t[::1] values, Py_ssize_t distance, const Py_ssize_t[::1] texts):
    """Each value joined with the one that is `distance` after it in the same text."""
    cdef uint64_t[::1] wide = np.empty(values.shape[0], np.uint64)
    cdef Py_ssize_t at
    for at in range(values.shape[0]):
        is_followed = at + distance < values.shape[0] and texts[at + distance] == texts[at]
        wide[at] = joined(values[at], values[at + distance] if is_followed else 0)
    return wide.base


def least_values(tokens, uint64_t slots):
    """One-permutation MinHash of the runs of words, and then of the pairs of key words."""
    cdef uint64_t[::1] pairs = tokens.hashes[tokens.is_key]
    widen(pairs, 1, None)
    widen(pairs, 2, tokens.is_character[tokens.is_key])
    cdef uint64_t empty = <uint64_t>-1, value
    cdef uint64_t[::1] shingles, least = np.empty(2 * slots, np.uint64)
    cdef Py_ssize_t at, half
    least[:] = empty
    for half in range(2):
        shingles = pairs if half else shingles_of(tokens)
        for at in range(shingles.shape[0]):
            value = shingles[at]
            least[half * slots + value % slots] = min(least[half * slots + value % slots], value)
    return [<int64_t>least[at] for at in range(least.shape[0]) if least[at] != empty]


cdef struct Seen:
    uint64_t key
    Py_ssize_t count, place


@cython.final
cdef class Tally:
    """Counts up to `size` distinct hashes."""

    cdef Seen *cells
    cdef size_t mask

    def __cinit__(self, size):
        self.mask = (4 << size.bit_length()) - 1
        self.cells = <Seen *>PyMem_Calloc(self.mask + 1, sizeof(Seen))
        if self.cells == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.cells)

    cdef inline Seen *find(self, uint64_t key) noexcept:
        cdef size_t at = key & self.mask
        while self.cells[at].count and self.cells[at].key != key:
            at = at + 1 & self.mask
        return &self.cells[at]

    cdef inline void add(self, uint64_t key, Py_ssize_t place) noexcept:
        cdef Seen *cell = self.find(key)
        if not cell.count:
            cell.key, cell.place = key, place
        cell.count += 1


cdef Tally tally_of(const uint64_t[::1] hashes):
    cdef Tally tally = Tally(hashes.shape[0])
    cdef Py_ssize_t at
    for at in range(hashes.shape[0]):
        tally.add(hashes[at], at)
    return tally


def more_often(const uint64_t[::1] ours, const uint64_t[::1] theirs):
    """The hashes that `ours` has more of, with a sign, in the order of their first use."""
    cdef Tally own = tally_of(ours), other = tally_of(theirs)
    cdef Py_ssize_t at
    return [
        <int64_t>ours[at]
        for at in range(ours.shape[0])
        if own.find(ours[at]).place == at and own.find(ours[at]).count > other.find(ours[at]).count
    ]


def sentence_places(left, right):
    """For each token of `right`, where `left` has its sentence. None if they are all in order."""
    cdef Tally known = tally_of(shingles_of(left))
    cdef const uint64_t[::1] theirs = shingles_of(right)
    cdef const Py_ssize_t[::1] sentence = right.sentence
    cdef Py_ssize_t count = theirs.shape[0], seeds = 0, start = 0, place = -1, at
    cdef Py_ssize_t[::1] places = np.empty(count, np.intp)
    cdef bint has_moved = False
    for at in range(count):
        if known.find(theirs[at]).count == 1:
            places[start + seeds] = known.find(theirs[at]).place
            seeds += 1
        if at + 1 == count or sentence[at + 1] != sentence[at]:
            # A sentence goes where its middle seed is. With none, it stays with its neighbour.
            if seeds:
                middle = places[start + (seeds - 1) // 2]
                if place < 0:
                    places[:start] = middle
                has_moved, place = has_moved or middle < place, middle
            places[start : at + 1] = place
            start, seeds = at + 1, 0
    return places.base if has_moved else None


def symbols(const uint64_t[::1] hashes):
    """A character for each token, since rapidfuzz reads strings fastest."""
    cdef uint32_t[::1] codes = np.empty(hashes.shape[0] + 1, np.uint32)
    cdef Py_ssize_t at
    for at in range(hashes.shape[0]):
        codes[at] = (hashes[at] >> 44) + 0x10000
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &codes[0], hashes.shape[0])


def dense_matches(
    list blocks,
    const uint8_t[::1] is_character,
    const Py_ssize_t[::1] order,
    double max_gap,
    double min_passage,
):
    """The tokens of matching `blocks` that lie in passages. `order` is that of the right text's."""
    cdef Py_ssize_t[:, ::1] kept = np.empty((2, is_character.shape[0]), np.intp)
    cdef Py_ssize_t count = 0, start = 0, left, right, first, other, step, other_step, at
    cdef double weight, words = 0
    for block in blocks:
        first, other = block.a, block.b
        for at in range(<Py_ssize_t>block.size):
            left, right = first + at, other + at if order is None else order[other + at]
            weight = 0.5 if is_character[left] else 1
            if count > start:
                step, other_step = left - kept[0, count - 1], right - kept[1, count - 1]
                if other_step < 0 or (max(step, other_step) - 1) * weight > max_gap:
                    start = count = count if words >= min_passage - 1 else start
                    words = 0
                # Only a word that follows another match counts: lone matches are chance.
                words += weight * (step == 1 and other_step == 1)
            kept[0, count], kept[1, count] = left, right
            count += 1
    return kept.base[:, : count if words >= min_passage - 1 else start]


def in_shared_sentences(tokens, const Py_ssize_t[::1] matched, double min_share, double max_credit):
    """Which tokens are in a sentence that is matched enough, and is no credit at either end."""
    cdef const Py_ssize_t[::1] sentence = tokens.sentence
    cdef const double[::1] weights = tokens.weights
    cdef Py_ssize_t count = sentence.shape[0], at, own
    cdef double[:, ::1] words = np.zeros((2, sentence[count - 1] + 1))
    cdef uint8_t[::1] is_shared = np.empty(count, bool)
    for at in range(count):
        words[0, sentence[at]] += weights[at]
    for at in range(matched.shape[0]):
        words[1, sentence[matched[at]]] += weights[matched[at]]
    for at in range(count):
        own = sentence[at]
        is_credit = words[0, own] <= max_credit and own in (sentence[0], sentence[count - 1])
        is_shared[at] = words[1, own] >= min_share * words[0, own] and not is_credit
    return is_shared.base
