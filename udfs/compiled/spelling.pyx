# cython: language_level=3, cdivision=True
"""What an English word's spelling tells: its WordNet entries, and the features that models use.

Most of the time for a word goes in waiting for memory. So both tables here are flat arrays, keyed
by a 64-bit hash of the word, where a dict would visit three objects.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

import re
import unicodedata

import numpy as np
from xxhash import xxh32_intdigest

cdef enum:
    NOUN = 0
    VERB = 1
    ADJ = 2
    OPEN_CLASSES = 4
    NO_ENTRY = -1
    # "Means" and "physics" are entries of their own, but "years" and "arms" are mostly plurals.
    EXACT_FORM_ADVANTAGE = 2
    LEMMA_SLOTS = 1 << 18

# The columns and flags of `udfs.context.words.forms`.
cdef struct Form:
    int32_t word, suffix_3, suffix_2, shape, classes, flags
    int32_t[OPEN_CLASSES] entries

cdef enum:
    HAS_CAPITAL = 1
    HAS_LETTER = 2
    IS_STOPWORD = 4
    ENDS_SENTENCE = 8
    OPENS = 16
    CLOSES = 32
    IS_ABBREVIATION = 64

# A slot is empty if its key is 0.
cdef struct FormSlot:
    uint64_t key
    Form form

cdef struct LemmaSlot:
    uint64_t key
    int32_t[OPEN_CLASSES] entries

cdef extern from *:
    void __builtin_prefetch(const void *) noexcept

cdef frozenset OPENING = frozenset(('"', "'", "`", "(", "[", ":", "--", "-", "•", "*", "|"))
cdef frozenset CLOSING = frozenset(('"', "'", ")", "]"))
cdef dict CONTRACTED_VERBS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
cdef dict PLAIN_MARKS = dict.fromkeys(("``", "''", "“", "”"), '"') | {"‘": "'", "—": "--", "–": "--"}
cdef object REPEATS = re.compile(r"(.)\1+"), DIGITS = re.compile(r"\d")


cpdef str fold(str word):
    """Spell a word as WordNet would: lower case, unaccented, with underscores for spaces."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.replace("’", "'"))
        word = "".join([letter for letter in letters if not unicodedata.combining(letter)])
    return (<str>word.lower()).replace(" ", "_")


cpdef str plain(str folded):
    """All numbers of one pattern look alike to a model."""
    return folded if folded.isalpha() else REPEATS.sub(_first_group, DIGITS.sub("0", folded))


def _first_group(match):
    return match[1]


cdef inline uint64_t key_of(str word) except 0:
    cdef uint64_t key = 0xCBF29CE484222325
    cdef Py_UCS4 letter
    for letter in word:
        key = (key ^ <uint64_t>letter) * 0x9E3779B97F4A7C15UL
        key ^= key >> 29
    return key or 1


cpdef int word_hash(str text) except -1:
    return <unsigned int>xxh32_intdigest(text.encode("utf-8", "replace")) >> 1


@cython.final
cdef class Lemmatizer:
    cdef list irregular
    cdef frozenset irregular_forms
    cdef tuple endings
    cdef const long long[::1] counts
    cdef unsigned char[::1] memory
    cdef LemmaSlot *slots

    def __init__(self, lexicon, tuple endings):
        cdef list lemmas = lexicon.lemmas
        cdef const unsigned char[::1] pos = lexicon.entry_pos
        cdef LemmaSlot *slot
        cdef uint64_t key
        cdef Py_ssize_t entry
        self.irregular, self.endings = lexicon.irregular, endings
        self.irregular_forms = frozenset(CONTRACTED_VERBS).union(*self.irregular)
        self.counts = lexicon.entry_count.astype("q")
        self.memory = np.full(LEMMA_SLOTS * sizeof(LemmaSlot), 255, np.uint8)  # NO_ENTRY throughout
        self.slots = <LemmaSlot *>&self.memory[0]
        for entry in range(LEMMA_SLOTS):
            self.slots[entry].key = 0
        assert len(lemmas) < LEMMA_SLOTS
        for entry in range(len(lemmas)):
            key = key_of(lemmas[entry])
            slot = self.slot_of(key)
            slot.key, slot.entries[pos[entry]] = key, entry

    cdef inline LemmaSlot *slot_of(self, uint64_t key) noexcept:
        cdef uint64_t at = key % LEMMA_SLOTS
        while self.slots[at].key and self.slots[at].key != key:
            at = (at + 1) % LEMMA_SLOTS
        return &self.slots[at]

    cdef inline int entry_of(self, str lemma, int pos) except -2:
        return self.slot_of(key_of(lemma)).entries[pos]

    cdef list base_forms(self, str folded, int pos):
        """What the word may be an inflection of, whether WordNet has it or not."""
        cdef str old, new
        if folded in self.irregular_forms:
            if pos == VERB and folded in CONTRACTED_VERBS:
                return [CONTRACTED_VERBS[folded]]
            if irregular := (<dict>self.irregular[pos]).get(folded):
                return irregular
        cdef list bases = []
        if len(folded) >= 4 and not folded.endswith("ss"):
            for old, new in <tuple>self.endings[pos]:
                if folded[-1] == old[-1] and folded.endswith(old):
                    bases.append(folded[: -len(old)] + new)
        return bases

    cpdef int find_entry(self, str folded, int pos) except -2:
        """The likeliest entry for a folded word in one part of speech, or NO_ENTRY."""
        if not 0 <= pos < OPEN_CLASSES:
            raise IndexError(f"{pos} is not an open class")
        cdef int exact = self.entry_of(folded, pos), base = NO_ENTRY, entry
        cdef list bases = self.base_forms(folded, pos)
        if pos <= VERB and "_" in folded:
            head, _, rest = folded.partition("_")
            bases = bases + [f"{form}_{rest}" for form in self.base_forms(head, pos)]
        for form in bases:
            entry = self.entry_of(form, pos)
            if entry != NO_ENTRY and (base == NO_ENTRY or self.counts[entry] > self.counts[base]):
                base = entry
        if base != NO_ENTRY and exact != NO_ENTRY:
            if pos >= ADJ and self.counts[exact]:
                return exact
            return base if self.counts[base] > EXACT_FORM_ADVANTAGE * self.counts[exact] else exact
        if base == exact == NO_ENTRY and "-" in folded:
            apart = self.find_entry(folded.replace("-", "_"), pos)
            return max(apart, self.find_entry(folded.replace("-", ""), pos))
        return max(base, exact)

    cdef str classes(self, str folded, const int32_t *entries):
        """Which parts of speech the word can be, how often, and with what inflection."""
        cdef long long[OPEN_CLASSES] counts
        cdef long long most = 0, count
        cdef char[OPEN_CLASSES + 1] code
        cdef bint is_inflected = False
        cdef int pos
        for pos in range(OPEN_CLASSES):
            counts[pos] = 0 if entries[pos] == NO_ENTRY else self.counts[entries[pos]] + 1
            most = max(most, counts[pos])
            is_inflected |= entries[pos] != NO_ENTRY and entries[pos] != self.entry_of(folded, pos)
        for pos in range(OPEN_CLASSES):
            count = counts[pos]
            code[pos] = c"0" + (0 if not count else 3 if count == most else 1 + (5 * count > most))
        if is_inflected:
            code[OPEN_CLASSES] = <char>ord(folded[-1]) if folded[-1] in "sdgn" else c"+"
        return code[: OPEN_CLASSES + is_inflected].decode("ascii")


@cython.final
cdef class FormTable:
    """Each word's row of features. When its `size` slots are three quarters full, it starts anew."""

    cdef Lemmatizer lemmatizer
    cdef frozenset stopwords
    cdef list shapes
    cdef unsigned char[::1] memory
    cdef FormSlot *slots
    cdef size_t size, filled
    cdef Py_ssize_t max_length

    def __init__(self, lemmatizer, stopwords, size, max_length):
        self.lemmatizer, self.stopwords = lemmatizer, stopwords
        self.size, self.max_length = size, max_length
        self.memory = np.zeros(self.size * sizeof(FormSlot), np.uint8)
        self.slots = <FormSlot *>&self.memory[0]
        as_letters = str.maketrans("01", "ny")
        self.shapes = [word_hash(f"{bits:05b}".translate(as_letters)) for bits in range(32)]

    def rows_of(self, list words):
        """The bytes of the words' rows, end to end."""
        cdef Py_ssize_t count = len(words), at
        cdef bytearray found = bytearray(count * sizeof(Form)), scratch = bytearray(count * 8)
        cdef Form *forms = <Form *><char *>found
        cdef uint64_t *keys = <uint64_t *><char *>scratch
        cdef FormSlot *slot
        for at in range(count):
            keys[at] = key_of(words[at])
            __builtin_prefetch(&self.slots[keys[at] % self.size])
        for at in range(count):
            slot = self.slot_of(keys[at])
            if slot.key:
                forms[at] = slot.form
            else:
                # Another thread may run meanwhile, so the slot is found again afterwards.
                self.describe((<str>words[at])[: self.max_length], &forms[at])
                self.store(keys[at], &forms[at])
        return found

    cdef inline FormSlot *slot_of(self, uint64_t key) noexcept:
        cdef size_t at = key % self.size
        while self.slots[at].key and self.slots[at].key != key:
            at = (at + 1) % self.size
        return &self.slots[at]

    cdef void store(self, uint64_t key, const Form *form) noexcept:
        if 4 * self.filled >= 3 * self.size:
            memset(self.slots, 0, self.size * sizeof(FormSlot))
            self.filled = 0
        cdef FormSlot *slot = self.slot_of(key)
        slot.key, slot.form = key, form[0]
        self.filled += 1

    cdef int describe(self, str word, Form *form) except -1:
        cdef str folded = PLAIN_MARKS.get(word) or fold(word), key = plain(folded)
        cdef bint has_letter = word.isalpha() or any(map(str.isalpha, word))
        cdef bint is_stopword = folded in self.stopwords
        cdef int pos, shape = 16 * word[:1].isupper() + 8 * word.isupper()
        for pos in range(OPEN_CLASSES):
            form.entries[pos] = self.lemmatizer.find_entry(folded, pos) if has_letter else NO_ENTRY
        form.word, form.suffix_3 = word_hash(key), word_hash(key[-3:])
        form.suffix_2 = word_hash(key[-2:])
        form.shape = self.shapes[shape + 4 * ("0" in key) + 2 * ("-" in key) + has_letter]
        if has_letter and not is_stopword:
            form.classes = word_hash(self.lemmatizer.classes(folded, form.entries))
        else:
            form.classes = form.word
        form.flags = (
            HAS_CAPITAL * (word != word.lower())
            | HAS_LETTER * has_letter
            | IS_STOPWORD * is_stopword
            | ENDS_SENTENCE * (word[:1] in (".", "!", "?", "…") and not word[-1].isdigit())
            | OPENS * (folded in OPENING)
            | CLOSES * (folded in CLOSING)
            | IS_ABBREVIATION * (has_letter and word.endswith("."))
        )
