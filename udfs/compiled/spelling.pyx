# cython: language_level=3
"""What an English word's spelling tells: its WordNet entries, and the features that models use.

Even in a large crawl about one word in twenty is new to a worker, so this is compiled too.
"""

cimport cython
from libc.string cimport memcpy

import re
import unicodedata

from xxhash import xxh32_intdigest

cdef enum:
    NOUN = 0
    VERB = 1
    ADJ = 2
    OPEN_CLASSES = 4
    NO_ENTRY = -1
    # "Means" and "physics" are entries of their own, but "years" and "arms" are mostly plurals.
    EXACT_FORM_ADVANTAGE = 2
    COLUMNS = 10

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


cpdef int word_hash(str text) except -1:
    return <unsigned int>xxh32_intdigest(text.encode("utf-8", "replace")) >> 1


@cython.final
cdef class Lemmatizer:
    cdef list entries, irregular, lemmas
    cdef tuple endings
    cdef const long long[::1] counts

    def __init__(self, lexicon, tuple endings):
        self.entries, self.irregular = lexicon.entries, lexicon.irregular
        self.lemmas, self.endings = lexicon.lemmas, endings
        self.counts = lexicon.entry_count.astype("q")

    cdef list base_forms(self, str folded, int pos):
        """What the word may be an inflection of, whether WordNet has it or not."""
        cdef str old, new
        if pos == VERB and folded in CONTRACTED_VERBS:
            return [CONTRACTED_VERBS[folded]]
        if irregular := (<dict>self.irregular[pos]).get(folded):
            return irregular
        cdef list bases = []
        if len(folded) >= 4 and not folded.endswith("ss"):
            for old, new in <tuple>self.endings[pos]:
                if folded.endswith(old):
                    bases.append(folded[: -len(old)] + new)
        return bases

    cpdef int find_entry(self, str folded, int pos) except -2:
        """The likeliest entry for a folded word in one part of speech, or NO_ENTRY."""
        cdef dict entries = self.entries[pos]
        cdef int exact = entries.get(folded, NO_ENTRY), base = NO_ENTRY, entry
        cdef list bases = self.base_forms(folded, pos)
        if pos <= VERB and "_" in folded:
            head, _, rest = folded.partition("_")
            bases = bases + [f"{form}_{rest}" for form in self.base_forms(head, pos)]
        for form in bases:
            entry = entries.get(form, NO_ENTRY)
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

    cdef str classes(self, str folded, int *entries):
        """Which parts of speech the word can be, how often, and with what inflection."""
        cdef long long[OPEN_CLASSES] counts
        cdef long long most = 0, count
        cdef char[OPEN_CLASSES + 1] code
        cdef bint is_inflected = False
        cdef int pos
        for pos in range(OPEN_CLASSES):
            counts[pos] = 0 if entries[pos] == NO_ENTRY else self.counts[entries[pos]] + 1
            most = max(most, counts[pos])
            is_inflected |= entries[pos] != NO_ENTRY and self.lemmas[entries[pos]] != folded
        for pos in range(OPEN_CLASSES):
            count = counts[pos]
            code[pos] = c"0" + (0 if not count else 3 if count == most else 1 + (5 * count > most))
        if is_inflected:
            code[OPEN_CLASSES] = <char>ord(folded[-1]) if folded[-1] in "sdgn" else c"+"
        return code[: OPEN_CLASSES + is_inflected].decode("ascii")


@cython.final
cdef class FormTable:
    """Rows in the layout of `udfs.context.words.forms`. It remembers up to `capacity` words."""

    cdef Lemmatizer lemmatizer
    cdef frozenset stopwords
    cdef object flags_of
    cdef dict rows
    cdef Py_ssize_t capacity, max_length

    def __init__(self, lemmatizer, stopwords, flags_of, capacity, max_length):
        self.lemmatizer, self.stopwords, self.flags_of = lemmatizer, stopwords, flags_of
        self.rows, self.capacity, self.max_length = {}, capacity, max_length

    def rows_of(self, list words):
        """The bytes of the words' rows, end to end."""
        cdef Py_ssize_t size = COLUMNS * sizeof(int)
        cdef bytearray found = bytearray(len(words) * size)
        cdef char *to = found
        cdef str word
        cdef bytes row
        for word in words:
            if len(word) > self.max_length:
                word = word[: self.max_length]
            if (row := self.rows.get(word)) is None:
                if len(self.rows) >= self.capacity:
                    self.rows.clear()
                row = self.rows[word] = self.row_of(word)
            memcpy(to, <const char *>row, size)
            to += size
        return found

    cdef bytes row_of(self, str word):
        cdef str folded = PLAIN_MARKS.get(word) or fold(word), key = plain(folded)
        cdef bint has_letter = word.isalpha() or any(map(str.isalpha, word))
        cdef int[COLUMNS] row
        cdef int *entries = &row[COLUMNS - OPEN_CLASSES]
        cdef int pos
        for pos in range(OPEN_CLASSES):
            entries[pos] = self.lemmatizer.find_entry(folded, pos) if has_letter else NO_ENTRY
        marks = (word[:1].isupper(), word.isupper(), "0" in key, "-" in key, has_letter)
        is_content = has_letter and folded not in self.stopwords
        row[0], row[1], row[2] = word_hash(key), word_hash(key[-3:]), word_hash(key[-2:])
        row[3] = word_hash("".join(["y" if mark else "n" for mark in marks]))
        row[4] = word_hash(self.lemmatizer.classes(folded, entries) if is_content else key)
        row[5] = self.flags_of(word, folded, has_letter)
        return (<char *>row)[: sizeof(row)]
