# A quick look at a page's tags before it is parsed, which shows nearly all to be within limits.

FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())

cdef enum:
    _SOON_CLOSED = 20  # what is closed within so many tags is copied too few times to matter


def _by_two_bytes(names, after_one_letter):
    """A number for the names that two bytes may begin, in either case, or else 0."""
    table = np.zeros((256, 256), np.uint8)
    for number, name in enumerate(names, 1):
        seconds = name[1:2] + name[1:2].upper() or after_one_letter
        table[np.ix_([name[0], name[0] - 32], list(seconds))] = number
    return table


cdef const uint8_t[:, ::1] _MAY_FORMAT = _by_two_bytes(sorted(FORMATTING), b" \t\n\r\f/")
cdef const uint8_t[:, ::1] _COPIED_AS = _by_two_bytes([b"a", *sorted(FORMATTING)], range(ord("A")))


@cython.final
cdef class TagSurvey:
    """Any "<" with two bytes after it counts as a tag, so each figure is an upper bound."""

    cdef readonly Py_ssize_t tags, openings
    cdef readonly Py_ssize_t maybe_unclosed  # formatting with attributes, and no end tag next
    cdef readonly Py_ssize_t copied_bytes  # of links and formatting, for each tag that they span
    cdef readonly Py_ssize_t in_long_gaps  # bytes, where a tag is over `long_gap` from the next
    cdef readonly Py_ssize_t most_attributes  # of a tag before such a gap
    cdef const uint8_t[::1] markup
    cdef Py_ssize_t bytes_to_spend

    def __init__(self, const uint8_t[::1] markup, Py_ssize_t long_gap):
        cdef Py_ssize_t size = markup.shape[0], at = 0, before = -1
        cdef Py_ssize_t[256] open_start, open_number  # of the last tag of each kind, if it opens
        cdef const void *found
        cdef uint8_t first, second, kind
        cdef bint is_end
        self.markup, self.bytes_to_spend = markup, 2 * size
        for kind in range(255):
            open_start[kind], open_number[kind] = -1, 0
        while at < size - 2 and (found := memchr(&markup[at], c"<", size - 2 - at)) != NULL:
            at = <const uint8_t *>found - &markup[0]
            is_end = markup[at + 1] == c"/"
            first, second = markup[at + 1 + is_end], markup[min(at + 2 + is_end, size - 1)]
            if before >= 0 and _MAY_FORMAT[markup[before + 1], markup[before + 2]]:
                self.maybe_unclosed += not (is_end and first == markup[before + 1])
            if before >= 0 and at - before > long_gap:
                self.add_gap(before, at)
            if kind := _COPIED_AS[first, second]:
                self.add_copies(open_start[kind], self.tags - open_number[kind])
                open_start[kind], open_number[kind] = -1 if is_end else at, self.tags
            before, at = at, at + 1
            self.tags, self.openings = self.tags + 1, self.openings + (not is_end)
        if before >= 0 and size - before > long_gap:
            self.add_gap(before, size)
        for kind in range(255):
            self.add_copies(open_start[kind], self.tags - open_number[kind])

    cdef int add_gap(self, Py_ssize_t start, Py_ssize_t end) except -1:
        self.in_long_gaps += end - start
        if c"a" <= self.markup[start + 1 + (self.markup[start + 1] == c"/")] | 32 <= c"z":
            self.most_attributes = max(self.most_attributes, self.measure(start)[1])

    cdef inline int add_copies(self, Py_ssize_t start, Py_ssize_t tags) except -1:
        if start >= 0 and tags > _SOON_CLOSED:
            self.copied_bytes += tags * self.measure(start)[0]

    cdef (Py_ssize_t, Py_ssize_t) measure(self, Py_ssize_t start) except *:
        """A tag's bytes and attributes. Tags can overlap, so in the end each gets the worst case."""
        cdef Py_ssize_t size = self.markup.shape[0], at = start, attributes = 0
        cdef const void *closing
        cdef uint8_t byte, before = 0
        cdef bint after_equals = False
        if self.bytes_to_spend < 0:
            return size, size
        while at < size and (byte := self.markup[at]) != c">":
            if after_equals and byte in b"\"'" and at + 1 < size:
                if (closing := memchr(&self.markup[at + 1], byte, size - at - 1)) != NULL:
                    at = <const uint8_t *>closing - &self.markup[0]
            attributes += before in b" \t\n\r\f/\"'" and byte > c" "
            after_equals = byte == c"=" or (after_equals and byte <= c" ")
            before, at = byte, at + 1
        self.bytes_to_spend -= at - start
        return at + 1 - start, attributes
