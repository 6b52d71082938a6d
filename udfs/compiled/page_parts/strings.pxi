# Work on short strings, of which a page has thousands.

cdef Py_ssize_t _ANY_LENGTH = PY_SSIZE_T_MAX


cdef inline Py_UCS4 letter_at(str text, Py_ssize_t at) noexcept:
    """NUL outside the text."""
    if <size_t>at >= <size_t>PyUnicode_GET_LENGTH(text):
        return 0
    return PyUnicode_READ(PyUnicode_KIND(text), PyUnicode_DATA(text), at)


cdef inline uint8_t _as_byte(uint32_t letter) noexcept:
    """Other characters share bytes with each other, but none with ASCII."""
    return letter if letter < 128 else 128 | (letter ^ letter >> 7)


@cython.final
cdef class AnyWord:
    """Finds any of some words in one pass, which a pattern of alternatives does not.

    `any_case` is for ASCII letters, and takes words in lower case. With `whole`, no letter may
    stand directly before or after the word.
    """

    cdef tuple words
    cdef bint any_case, whole
    # The shift-and method, on a byte for each of a word's first three characters.
    # Bit n of `fits[place][byte]` is set if word n (or n + 64, ...) has that byte at that place.
    cdef uint64_t[3][256] fits

    def __init__(self, words, *, any_case=False, whole=False):
        self.words, self.any_case, self.whole = tuple(words), any_case, whole
        for number, word in enumerate(self.words):
            for place in range(3):
                letter = word[place : place + 1]
                cases = letter + letter.upper() * any_case
                for byte in [_as_byte(ord(each)) for each in cases] or range(256):
                    self.fits[place][byte] |= <uint64_t>1 << <int>(number % 64)

    cpdef bint is_in(self, str text) except -1:
        cdef Py_ssize_t at, size = len(text)
        cdef int kind = PyUnicode_KIND(text)
        cdef void *data = PyUnicode_DATA(text)
        cdef uint64_t one = 0, two = 0, three
        cdef uint8_t byte
        for at in range(size + 2):
            byte = _as_byte(PyUnicode_READ(kind, data, at)) if at < size else 0
            three = two & self.fits[2][byte]
            two, one = one & self.fits[1][byte], self.fits[0][byte]
            if three and self.is_any_at(text, at - 2, three):
                return True
        return False

    def among(self, list texts, indexes=None, Py_ssize_t longest=_ANY_LENGTH):
        """Those of `indexes`, or of all, whose text has a word and is no longer than `longest`."""
        cdef Py_ssize_t at
        if indexes is not None:
            return [at for at in indexes if len(texts[at]) <= longest and self.is_in(texts[at])]
        return [
            at for at in range(len(texts)) if len(texts[at]) <= longest and self.is_in(texts[at])
        ]

    cdef bint is_any_at(self, str text, Py_ssize_t start, uint64_t candidates) except -1:
        cdef Py_ssize_t number
        if self.whole and letter_at(text, start - 1).isalpha():
            return False
        for number in range(len(self.words)):
            if candidates >> (number & 63) & 1 and self.is_at(text, start, self.words[number]):
                return True
        return False

    cdef bint is_at(self, str text, Py_ssize_t start, str word) except -1:
        cdef Py_ssize_t at, size = len(word)
        cdef uint32_t letter
        for at in range(size):
            letter = letter_at(text, start + at)
            if self.any_case and c"A" <= letter <= c"Z":
                letter |= 32
            if letter != letter_at(word, at):
                return False
        return not (self.whole and letter_at(text, start + size).isalpha())


@cython.final
cdef class Buffer:
    """UTF-8 that is put together from pieces, and decoded once."""

    cdef uint8_t *data
    cdef size_t size, capacity

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef int add(self, Text text) except -1:
        cdef void *larger
        if not text.size:
            return 0
        if self.size + text.size > self.capacity:
            larger = PyMem_Realloc(self.data, 2 * (self.size + text.size))
            if larger == NULL:
                raise MemoryError
            self.data, self.capacity = <uint8_t *>larger, 2 * (self.size + text.size)
        memcpy(self.data + self.size, text.data, text.size)
        self.size += text.size

    cdef inline int add_word(self, const char *word) except -1:
        self.add(Text(word, strlen(word)))

    cdef inline uint8_t last(self) noexcept:
        return self.data[self.size - 1] if self.size else 0

    cdef str take(self):
        """The text, which leaves the buffer empty."""
        cdef Text text = Text(<char *>self.data, self.size)
        self.size = 0
        return decoded(text)

    cdef str take_squeezed(self):
        """The same, with single spaces between words and without invisible characters."""
        cdef uint8_t *data = self.data
        cdef Text text = Text(<char *>data, self.size)
        cdef size_t at = 0, kept = 0, start
        cdef Py_UCS4 letter
        while at < text.size:
            if c" " < data[at] < 128:
                data[kept], kept, at = data[at], kept + 1, at + 1
                continue
            start = at
            letter = next_letter(text, &at)
            if letter.isspace():
                if kept and data[kept - 1] != c" ":
                    data[kept], kept = c" ", kept + 1
            # A soft hyphen, a word joiner or a mark of direction would split a word or a date.
            elif letter not in "\u00ad\u061c\u200e\u200f\u2060\ufeff":
                while start < at:
                    data[kept], kept, start = data[start], kept + 1, start + 1
        self.size = kept - (kept and data[kept - 1] == c" ")
        return self.take()


cdef inline Py_UCS4 next_letter(Text text, size_t *at) noexcept:
    """Decode the UTF-8 character at `at`, and move past it. An invalid byte is U+FFFD."""
    cdef const uint8_t *data = <const uint8_t *>text.data + at[0]
    cdef uint32_t letter = data[0]
    cdef size_t place, size = 1 + (letter >= 0xC2) + (letter >= 0xE0) + (letter >= 0xF0)
    at[0] += 1
    if size == 1 or at[0] + size - 1 > text.size:
        return letter if letter < 128 else 0xFFFD
    letter &= 0xFF >> (size + 1)
    for place in range(1, size):
        if data[place] >> 6 != 2:
            return 0xFFFD
        letter = letter << 6 | data[place] & 63
    at[0] += size - 1
    return min(letter, 0x10FFFFu)


def squeezed(str text):
    """`" ".join(text.split())`, without invisible characters, and with "?" for a lone surrogate."""
    cdef bytes encoded = text.encode("utf-8", "replace")
    cdef Buffer buffer = Buffer()
    buffer.add(Text(encoded, len(encoded)))
    return buffer.take_squeezed()
