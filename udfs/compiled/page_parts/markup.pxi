# A quick look at a page's tags before it is parsed, which shows nearly all to be within limits.

cdef frozenset _FORMATTING = frozenset(
    b"b big code em font i nobr s small strike strong tt u".split()
)

cdef enum:
    _SOON_CLOSED = 20  # what is closed within so many tags is copied too few times to matter

cdef struct Tag:
    Py_ssize_t name_end, end  # the second is where its ">" is
    Py_ssize_t attributes


def _by_two_bytes(names, after_one_letter):
    """A number for the names that two bytes may begin, in either case, or else 0."""
    table = np.zeros((256, 256), np.uint8)
    for number, name in enumerate(names, 1):
        seconds = name[1:2] + name[1:2].upper() or after_one_letter
        table[np.ix_([name[0], name[0] - 32], list(seconds))] = number
    return table


cdef const uint8_t[:, ::1] _MAY_FORMAT = _by_two_bytes(sorted(_FORMATTING), b" \t\n\r\f/")
cdef const uint8_t[:, ::1] _COPIED_AS = _by_two_bytes([b"a", *sorted(_FORMATTING)], range(ord("A")))


@cython.final
cdef class TagSurvey:
    """Any "<" with two bytes after it counts as a tag, so each figure is an upper bound."""

    cdef readonly Py_ssize_t tags, openings
    cdef readonly Py_ssize_t maybe_unclosed  # formatting with attributes, and no end tag next
    cdef readonly Py_ssize_t copied_bytes  # of links and formatting, for each tag that they span
    cdef readonly Py_ssize_t in_long_gaps  # bytes, where a tag is over `long_gap` from the next
    cdef readonly Py_ssize_t most_attributes  # of a tag before such a gap
    cdef Text text
    cdef Py_ssize_t bytes_to_spend

    def __init__(self, bytes page, Py_ssize_t long_gap):
        cdef const uint8_t[::1] markup = page
        cdef Py_ssize_t size = len(page), at = 0, before = -1
        cdef Py_ssize_t[256] open_start, open_number  # of the last tag of each kind, if it opens
        cdef const void *found
        cdef uint8_t first, second, kind
        cdef bint is_end
        self.text, self.bytes_to_spend = Text(page, size), 2 * size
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

    cdef void add_gap(self, Py_ssize_t start, Py_ssize_t end):
        self.in_long_gaps += end - start
        if _opens_a_tag(self.text, start):
            self.most_attributes = max(self.most_attributes, self.tag_at(start).attributes)

    cdef inline void add_copies(self, Py_ssize_t start, Py_ssize_t tags):
        if start >= 0 and tags > _SOON_CLOSED:
            self.copied_bytes += tags * (self.tag_at(start).end + 1 - start)

    cdef Tag tag_at(self, Py_ssize_t start):
        """What look like tags can overlap. To keep the work linear, the last get the worst case."""
        if self.bytes_to_spend < 0:
            return Tag(self.text.size, self.text.size, self.text.size)
        cdef Tag tag = read_tag(self.text, start, None, 0)
        self.bytes_to_spend -= tag.end - start
        return tag


cdef inline bint _opens_a_tag(Text text, size_t at) noexcept:
    at += 1 + holds_at(text, at, "</", False)
    return at < text.size and c"a" <= text.data[at] | 32 <= c"z"


cdef Tag read_tag(Text text, size_t start, set names, Py_ssize_t most_names) except *:
    """As the HTML standard's tokenizer does. Adds to `names`, if given, those of its attributes."""
    cdef const char *data = text.data
    cdef const void *closing
    cdef size_t at = min(start + 2, text.size), first
    while at < text.size and data[at] not in b" \t\n\r\f/>":
        at += 1
    cdef Tag tag = Tag(at, at, 0)
    while at < text.size and data[at] != c">":
        first, at = at, at + 1
        if data[first] in b" \t\n\r\f/":
            continue
        while at < text.size and data[at] not in b" \t\n\r\f/>=":
            at += 1
        tag.attributes += 1
        if names is not None and len(names) <= most_names:
            names.add(data[first:at])
        at = _after_spaces(text, at)
        if at == text.size or data[at] != c"=":
            continue
        at = _after_spaces(text, at + 1)
        if at < text.size and data[at] in b"\"'":
            closing = memchr(data + at + 1, data[at], text.size - at - 1)
            at = <const char *>closing - data + 1 if closing != NULL else text.size
        else:
            while at < text.size and data[at] not in b" \t\n\r\f>":
                at += 1
    tag.end = at
    return tag


cdef inline size_t _after_spaces(Text text, size_t at) noexcept:
    while at < text.size and text.data[at] in b" \t\n\r\f":
        at += 1
    return at
