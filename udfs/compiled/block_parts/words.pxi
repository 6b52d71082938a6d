# Hashing words to the slots that hold their weights.

from udfs.extract import words as _words

cdef const uint8_t[::1] _KINDS = _words.KIND
cdef const uint32_t[::1] _CODES = _words.CODE
cdef const uint8_t *_KIND = &_KINDS[0]
cdef const uint32_t *_CODE = &_CODES[0]

cdef enum:  # as in udfs.extract.words
    SPACE, LOWER, UPPER, HAN, DIGIT, STOP, ASK, COMMA, COLON, QUOTE, BAR, BRACKET, MONEY, DASH, DOTS
    OTHER, KINDS

cdef enum:
    SLOT_BITS = 18
    _MOST_TERMS = 3 << SLOT_BITS  # `page_terms` has three ranges of slots
    # Class names run words together ("relatedlinks"), so their ends count as words too.
    STEM = 6
    # A line's wording is read from so many characters at its start and at its end.
    _OPENING = 200
    _CLOSING = 40

assert (OTHER, 1 << SLOT_BITS, STEM) == (_words.OTHER, _words.SLOTS, _words.STEM)


cdef struct Letters:
    void *data
    int width
    Py_ssize_t count


cdef inline Letters letters_of(str text) except *:
    return Letters(PyUnicode_DATA(text), PyUnicode_KIND(text), len(text))


cdef inline uint32_t letter_at(Letters text, Py_ssize_t at) noexcept:
    """As an index into the tables of characters."""
    return min(<uint32_t>PyUnicode_READ(text.width, text.data, at), 0xFFFFu)


cdef inline uint32_t _pair(uint32_t code, uint32_t later) noexcept:
    return (code >> 3) * (later | 1)


cdef inline uint32_t _mixed(uint32_t hashed, uint32_t later) noexcept:
    return (hashed ^ hashed >> 15) * 0x85EBCA6Bu + later * 0x9E3779B1u


@cython.final
cdef class Words:
    """The words of some strings: those of string `n` are `slot[start[n]:start[n + 1]]`."""

    cdef Memory memory
    cdef int *slots
    cdef int *starts
    cdef int count, capacity, strings

    def __cinit__(self, Py_ssize_t most_strings):
        self.memory = Memory()
        self.starts = self.memory.integers(most_strings + 1)

    def __dealloc__(self):
        PyMem_Free(self.slots)

    @property
    def start(self):
        return np.frombuffer((<char *>self.starts)[: (self.strings + 1) * sizeof(int)], np.intc)

    @property
    def slot(self):
        return np.frombuffer((<char *>self.slots)[: self.count * sizeof(int)], np.intc)

    def distinct(self):
        """The slots of all the strings, each once."""
        cdef Memory memory = Memory()
        cdef uint8_t *seen = <uint8_t *>memory.zeros(_MOST_TERMS >> 3, 1)
        cdef int *found = memory.integers(self.count)
        cdef int at, slot, count = 0
        for at in range(self.count):
            found[count] = slot = self.slots[at]
            count += not seen[slot >> 3] >> (slot & 7) & 1
            seen[slot >> 3] |= 1 << (slot & 7)
        return np.frombuffer((<char *>found)[: count * sizeof(int)], np.intc)

    cdef int reserve(self, Py_ssize_t words) except -1:
        cdef void *larger
        if self.count + words >= self.capacity:
            larger = PyMem_Realloc(self.slots, 2 * (self.count + words + 1) * sizeof(int))
            if larger == NULL:
                raise MemoryError
            self.slots, self.capacity = <int *>larger, 2 * (self.count + words + 1)

    cdef inline void add(self, uint32_t hashed) noexcept:
        self.slots[self.count] = hashed >> (32 - SLOT_BITS)
        self.count += 1

    cdef inline void end_string(self) noexcept:
        self.strings += 1
        self.starts[self.strings] = self.count

    cdef int add_text(self, Letters text, Py_ssize_t most, int *kinds) except -1:
        """Runs of letters, and pairs of characters in scripts that have no spaces.

        It reads `most` characters, and counts in `kinds` how many there are of each kind.
        """
        cdef uint32_t hashed = 0, letter, code, before = 0
        cdef int kind, kind_before = SPACE
        cdef bint in_word = False
        cdef Py_ssize_t at, end = min(text.count, most)
        self.reserve(end + 2)
        for at in range(end):
            letter = letter_at(text, at)
            kind, code = _KIND[letter], _CODE[letter]
            kinds[kind] += 1
            if kind == LOWER or kind == UPPER:
                hashed, in_word = hashed + _pair(before, code) if in_word else code, True
            elif in_word:
                self.add(hashed)
                in_word = False
            elif kind == HAN and kind_before == HAN:
                self.add(_pair(before, code))
            kind_before, before = kind, code
        if in_word:
            self.add(hashed)

    cdef void add_run(self, Letters text, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef uint32_t code = _CODE[letter_at(text, start)], hashed = code, later
        cdef Py_ssize_t at
        for at in range(start + 1, end):
            later = _CODE[letter_at(text, at)]
            hashed, code = hashed + _pair(code, later), later
        self.add(hashed)

    cdef int add_name(self, Letters name, Py_ssize_t most) except -1:
        """The words of class names, cut at camelCase too, and the ends of the long ones."""
        cdef Py_ssize_t at, start = -1, end = min(name.count, most)
        cdef int kind, before = SPACE
        cdef bint is_letter
        self.reserve(end + 1)
        for at in range(end + 1):
            kind = _KIND[letter_at(name, at)] if at < end else SPACE
            is_letter = kind == LOWER or kind == UPPER
            if start >= 0 and (not is_letter or (before == LOWER and kind == UPPER)):
                self.add_run(name, start, at)
                if at - start > STEM:
                    self.add_run(name, start, start + STEM)
                    self.add_run(name, at - STEM, at)
                start = -1
            if start < 0 and is_letter:
                start = at
            before = kind

    cdef int add_wording(self, Letters text) except -1:
        """A line's tokens and their pairs, and the shape of its ends, as in "Aa Aa, Aa 0000".

        A token is a word, a number, a mark or a Chinese character.
        """
        cdef uint32_t token, shape, before = 0, shapes = 0, letter
        cdef Py_ssize_t at = 0, start, tokens = 0
        cdef int kind, length = <int>(2 * log(text.count + 1))
        self.reserve(2 * min(text.count, _OPENING + _CLOSING) + 24)
        while at < text.count:
            if _OPENING <= at < text.count - _CLOSING:
                at = text.count - _CLOSING
            letter = letter_at(text, at)
            kind, token, start, at = _KIND[letter], _CODE[letter], at, at + 1
            if kind == SPACE and (start == 0 or _KIND[letter_at(text, start - 1)] != HAN):
                continue
            if kind == LOWER or kind == UPPER:
                while at < text.count and LOWER <= _KIND[letter_at(text, at)] <= UPPER:
                    token, at = _mixed(token, _CODE[letter_at(text, at)]), at + 1
            elif kind == DIGIT:
                while at < text.count and _KIND[letter_at(text, at)] == DIGIT:
                    at += 1
                token = _mixed(DIGIT, min(at - start, 5))
            shapes, tokens = shapes << 4 | kind, tokens + 1
            self.add(token)
            self.add(_mixed(before, token))
            if tokens <= 5:
                self.add(_mixed(shapes, 1))
            if tokens == 2:
                self.add(_mixed(_mixed(before, token), 2))
            before = token
        for at in range(1, 5):
            self.add(_mixed(shapes & ((1 << 4 * at) - 1), 2 + at))
        self.add(_mixed(before, 7))
        self.add(_mixed(shapes & 15, 8 + length))
        self.add(_mixed(shapes, 64 + min(tokens, 9)))

    cdef float weighed(self, int string, const float *weights) noexcept:
        cdef float total = 0
        cdef int at, start = self.starts[string], end = self.starts[string + 1]
        for at in range(start, end):
            total += weights[self.slots[at]]
        return total / sqrt(end - start + 1)


cdef Words words_of(str text, Py_ssize_t most):
    cdef Words words = Words(1)
    words.add_text(letters_of(text), most, words.memory.integers(KINDS))
    words.end_string()
    return words


cdef const float *by_slot(const float[::1] weights) except NULL:
    if weights.shape[0] != 1 << SLOT_BITS:
        raise ValueError("a table of weights needs an item for each slot")
    return &weights[0]


def word_slots(str text):
    return words_of(text, len(text)).slot


def wordings(list lines):
    cdef Words words = Words(len(lines))
    for line in lines:
        words.add_wording(letters_of(line))
        words.end_string()
    return words
