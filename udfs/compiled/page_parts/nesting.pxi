# Following the tags of a page that may be past a limit, by a rough copy of the parser's rules.

cdef enum:
    _KEPT_ALIKE = 3  # the parser copies no more than three identical formatting elements

# Empty elements, and those whose end is implied by the next one.
cdef frozenset _NEVER_NEST = frozenset(
    b"a area base br col dd dt embed head hr img input li link meta option p param source tbody "
    b"td th tr track wbr html body".split()
)
# An inline element's end tag is ignored while one of these is open inside it.
cdef frozenset _BLOCKS = frozenset(
    b"article aside blockquote button center div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 "
    b"header main nav object ol pre section select table ul".split()
)
cdef frozenset _RAW_TEXT = frozenset(b"script style textarea title".split())


@cython.final
cdef class Nesting:
    """What the parser would have to keep track of. It stops adding `names` past `most_names`."""

    cdef readonly Py_ssize_t depth, most_attributes
    cdef readonly Py_ssize_t copies, copied_bytes  # of unclosed formatting and links
    cdef readonly set names  # of tags and attributes
    cdef list stack, block_places
    cdef dict places  # in the stack, by name
    cdef dict formats, alike  # the open formatting tags by name, and how many are identical
    cdef Py_ssize_t unclosed, format_bytes, link_bytes

    def __init__(self, bytes markup, Py_ssize_t most_names):
        cdef Text text = Text(markup, len(markup))
        cdef size_t at = 0
        cdef bint is_end
        cdef Tag tag
        cdef set of_roots = set()  # a repeated <html> or <body> adds to the first one's attributes
        self.names, self.stack, self.block_places = set(), [], [-1]
        self.places, self.alike, self.formats = {}, {}, {name: [] for name in _FORMATTING}
        while (at := _find(text, at, "<")) < text.size:
            if not _opens_a_tag(text, at):
                at = _find(text, at + 4, "-->") if holds_at(text, at, "<!--", False) else at + 1
                continue
            is_end = text.data[at + 1] == c"/"
            tag = read_tag(text, at, self.names, most_names)
            name = text.data[at + 1 + is_end : tag.name_end].lower()
            if name == b"html" or name == b"body":
                read_tag(text, at, of_roots, most_names)
            if len(self.names) <= most_names:
                self.names.add(name)
            self.most_attributes = max(self.most_attributes, tag.attributes, len(of_roots))
            at = tag.end
            if is_end:
                self.close(name)
            elif name in _RAW_TEXT:
                at = _find(text, at, b"</" + name)
            else:
                self.open(name, Text(text.data + tag.name_end, tag.end - tag.name_end))

    cdef int open(self, bytes name, Text attributes) except -1:
        if name in _FORMATTING:
            written = name + attributes.data[: attributes.size]
            self.formats[name].append(written)
            self.alike[written] = self.alike.get(written, 0) + 1
            if self.alike[written] <= _KEPT_ALIKE:
                self.unclosed += 1
                self.format_bytes += len(written)
        elif name == b"a":
            self.link_bytes = attributes.size
        elif (name == b"td" or name == b"th") and (tables := self.places.get(b"table")):
            while len(self.stack) > _last(tables) + 1:  # what the last cell left open ends with it
                self.close(_last(self.stack))
        else:
            self.copies += self.unclosed
            self.copied_bytes += self.format_bytes + self.link_bytes
        is_empty = attributes.size and attributes.data[attributes.size - 1] == c"/"
        if name in _NEVER_NEST or (is_empty and self.places.get(b"svg")):
            return 0
        if name in _BLOCKS:
            self.block_places.append(len(self.stack))
        self.places.setdefault(name, []).append(len(self.stack))
        self.stack.append(name)
        self.depth = max(self.depth, len(self.stack))

    cdef int close(self, bytes name) except -1:
        if name == b"a":
            self.link_bytes = 0
        elif self.formats.get(name):
            written = self.formats[name].pop()
            if self.alike[written] <= _KEPT_ALIKE:
                self.unclosed -= 1
                self.format_bytes -= len(written)
            self.alike[written] -= 1
        if not (places := self.places.get(name)):
            return 0
        cdef Py_ssize_t place = _last(places)
        if name in _BLOCKS or name in _FORMATTING or place > _last(self.block_places):
            while len(self.stack) > place:
                (<list>self.places[self.stack.pop()]).pop()
            while _last(self.block_places) >= place:
                self.block_places.pop()


cdef inline object _last(list items):
    return items[len(items) - 1]


cdef size_t _find(Text text, size_t at, const char *word) noexcept:
    """Where it next stands, in any case, or else the text's end. It opens with no letter."""
    cdef const void *found
    while at < text.size and (found := memchr(text.data + at, word[0], text.size - at)) != NULL:
        at = <const char *>found - text.data
        if holds_at(text, at, word, True):
            return at
        at += 1
    return text.size
