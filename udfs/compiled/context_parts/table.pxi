# A large table of strings that stays as the bytes it was loaded as.


@cython.final
cdef class Table:
    """Lines of a key, a tab and a value. It takes a fifth of a dict's memory, and loads at once."""

    cdef bytes lines
    cdef uint32_t[::1] places  # one more than the start of the line in each slot

    def __init__(self, bytes lines):
        self.lines = lines + b"\n"
        self.places = np.zeros(2 << lines.count(b"\n").bit_length() + 1, np.uint32)
        cdef const char *text = self.lines
        cdef Py_ssize_t start = 0, end, size = len(self.lines)
        while start < size:
            end = start
            while text[end] not in b"\t\n":
                end += 1
            self.places[self.slot(text + start, end - start)] = start + 1
            start = <const char *>memchr(text + end, c"\n", size - end) - text + 1

    cdef Py_ssize_t slot(self, const char *key, Py_ssize_t size) except -1:
        """Where the key is, or would go."""
        cdef const char *text = self.lines
        cdef uint32_t hashed = 0
        cdef Py_ssize_t at, start, mask = self.places.shape[0] - 1
        for at in range(size):
            hashed = (hashed ^ <uint8_t>key[at]) * MIXER
        at = (hashed ^ hashed >> 15) & mask
        while self.places[at]:
            start = self.places[at] - 1
            is_as_long = start + size < len(self.lines) and text[start + size] == c"\t"
            if is_as_long and memcmp(text + start, key, size) == 0:
                break
            at = at + 1 & mask
        return at

    cpdef str get(self, str key):
        """The key's value, or nothing."""
        cdef bytes wanted = key.encode("utf-8", "replace")
        cdef Py_ssize_t place = self.places[self.slot(wanted, len(wanted))]
        if not place:
            return ""
        place += len(wanted)
        return self.lines[place : self.lines.index(b"\n", place)].decode()

    def __contains__(self, str key):
        return bool(self.get(key))

    def items(self):
        return (line.split("\t") for line in self.lines[: len(self.lines) - 1].decode().split("\n"))
