# Hashing words to the slots that hold their weights.

from udfs.extract import words as _words

cdef const uint8_t[::1] _KIND = _words.KIND
cdef const uint32_t[::1] _CODE = _words.CODE
cdef int LOWER = _words.LOWER, UPPER = _words.UPPER, HAN = _words.HAN, DIGIT = _words.DIGIT
cdef int STOP = _words.STOP, ASK = _words.ASK, COMMA = _words.COMMA, COLON = _words.COLON
cdef int DOTS = _words.DOTS, KINDS = _words.KINDS, STEM = _words.STEM


@cython.boundscheck(False)  # the tables have an item for each index
cdef inline int kind_of(Py_UCS4 letter) noexcept:
    return _KIND[min(<uint32_t>letter, 0xFFFFu)]


@cython.boundscheck(False)
cdef inline uint32_t _code(Py_UCS4 letter) noexcept:
    return _CODE[min(<uint32_t>letter, 0xFFFFu)]


cdef inline uint32_t _pair(uint32_t code, uint32_t later) noexcept:
    return (code >> 3) * (later | 1)


@cython.final
cdef class Words:
    """Word `i` is in string `owner[i]`, and its weights are at `slot[i]`."""

    cdef Py_ssize_t[::1] owners, slots
    cdef Py_ssize_t count

    def __init__(self, Py_ssize_t characters):
        """No string has more words than characters."""
        self.owners, self.slots = np.empty(characters, np.intp), np.empty(characters, np.intp)

    @property
    def owner(self):
        return self.owners.base[: self.count]

    @property
    def slot(self):
        return self.slots.base[: self.count]

    cdef inline int add(self, Py_ssize_t owner, uint32_t hashed) except -1:
        self.owners[self.count], self.slots[self.count] = owner, hashed >> 14
        self.count += 1

    cdef int add_run(self, Py_ssize_t owner, str text, Py_ssize_t start, Py_ssize_t end) except -1:
        cdef uint32_t code = _code(text[start]), hashed = code, later
        cdef Py_ssize_t at
        for at in range(start + 1, end):
            later = _code(text[at])
            hashed, code = hashed + _pair(code, later), later
        self.add(owner, hashed)

    cdef int add_text(self, Py_ssize_t owner, str text) except -1:
        """Runs of letters, and pairs of characters in scripts that have no spaces."""
        cdef uint32_t hashed = 0, code, before = 0
        cdef int kind, kind_before = 0
        cdef bint in_word = False
        cdef Py_UCS4 letter
        for letter in text:
            kind, code = kind_of(letter), _code(letter)
            if kind == LOWER or kind == UPPER:
                hashed, in_word = hashed + _pair(before, code) if in_word else code, True
            elif in_word:
                self.add(owner, hashed)
                in_word = False
            elif kind == HAN and kind_before == HAN:
                self.add(owner, _pair(before, code))
            kind_before, before = kind, code
        if in_word:
            self.add(owner, hashed)

    cdef int add_name(self, Py_ssize_t owner, str name) except -1:
        """The words of class names, cut at camelCase too, and the ends of the long ones."""
        cdef Py_ssize_t at, start = -1
        cdef int kind, before = 0
        cdef bint is_letter
        for at in range(len(name) + 1):
            kind = kind_of(name[at]) if at < len(name) else 0
            is_letter = kind == LOWER or kind == UPPER
            if start >= 0 and (not is_letter or (before == LOWER and kind == UPPER)):
                self.add_run(owner, name, start, at)
                if at - start > STEM:
                    self.add_run(owner, name, start, start + STEM)
                    self.add_run(owner, name, at - STEM, at)
                start = -1
            if start < 0 and is_letter:
                start = at
            before = kind

    cdef double[::1] weighed(self, const float[::1] weights, Py_ssize_t owners):
        cdef double[::1] total = floats(owners), counts = floats(owners)
        cdef Py_ssize_t at
        for at in range(self.count):
            total[self.owners[at]] += weights[self.slots[at]]
            counts[self.owners[at]] += 1
        for at in range(owners):
            total[at] /= sqrt(counts[at] + 1)
        return total

    cdef int[:, ::1] cue_counts(self, const uint8_t[::1] cue_of_slot, int cues, Py_ssize_t owners):
        cdef int[:, ::1] counts = np.zeros((owners, cues), np.intc)
        cdef Py_ssize_t at
        cdef int cue
        for at in range(self.count):
            cue = cue_of_slot[self.slots[at]]
            if cue:
                counts[self.owners[at], cue - 1] += 1
        return counts


def word_slots(str text):
    cdef Words words = Words(len(text))
    words.add_text(0, text)
    return words.slot


cdef inline double[::1] floats(Py_ssize_t count):
    return np.zeros(count)


cdef inline Py_ssize_t[::1] integers(Py_ssize_t count):
    return np.zeros(count, np.intp)
