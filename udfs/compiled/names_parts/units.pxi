# What both languages note of a word or a character, and the hashed features that they make of it.

cdef enum:
    MARGIN = 3  # blank units around each line, so that no feature looks past its ends
    MAX_LISTED_UNITS = 16
    PLACE_LISTS = 15  # the bits of a listed name that make it a place

cdef enum:  # bits of a shape
    UPPER_FIRST = 1
    UPPER_LATER = 2
    LOWER = 4
    DIGIT = 8
    HAN = 16
    DOT = 32
    HYPHEN = 64
    SHORT = 128
    MARK = 256  # and above it, the mark itself

cdef struct Unit:
    Py_ssize_t start, end  # equal in a blank
    uint32_t word, shape, ending
    uint32_t cluster, likeliest  # of the traits: its subgroup, and the kind that it mostly has
    uint32_t listed_alone, listed_begins, listed_inside, listed_ends
    uint32_t listed_place  # its position in the longest listed place that it is in
    uint8_t traits[<int>TRAITS]


cdef void describe(
    Unit *unit, str text, Py_ssize_t start, Py_ssize_t end, Lexicon words
) noexcept:
    cdef uint32_t word = 1, written = 1, as_title = 1, shape = 0
    cdef Py_ssize_t at
    cdef Py_UCS4 letter, plain = 0
    for at in range(start, end):
        letter = text[at]
        plain = folded(letter)
        if 0x3400 <= <uint32_t>letter <= 0x9FFF:
            shape |= HAN
        elif Py_UNICODE_ISUPPER(letter):
            shape |= UPPER_FIRST if at == start else UPPER_LATER
        elif Py_UNICODE_ISALPHA(letter):
            shape |= LOWER
        elif Py_UNICODE_ISDIGIT(letter):
            shape, plain = shape | DIGIT, "0"
        elif end - start > 1:
            shape |= DOT if letter == "." else HYPHEN if letter == "-" else 0
        word, written = mix(word, plain), mix(written, letter)
        as_title = mix(as_title, letter if at == start else plain)
    if shape & (UPPER_FIRST | UPPER_LATER) and end - start <= (2 if shape & LOWER else 5):
        shape |= SHORT
    unit.start, unit.end, unit.word, unit.ending = start, end, word, plain
    unit.shape = shape or MARK * (1 + <uint32_t>plain)
    cdef const uint8_t *traits = words.find(written)
    if not traits and as_title != written:
        traits = words.find(as_title)
    if not traits and word != written:
        traits = words.find(word)
    if traits:
        memcpy(unit.traits, traits, TRAITS)
        unit.cluster = mix2(traits[<int>GROUP], traits[<int>SUBGROUP])
        unit.likeliest = likeliest_kind(traits + <int>AS_PERSON)


cdef inline uint32_t likeliest_kind(const uint8_t *levels) noexcept:
    cdef int kind, best = 0
    for kind in range(1, <int>KINDS):
        if levels[kind] > levels[best]:
            best = kind
    return 1 if levels[best] < 3 else 2 + best + KINDS * (levels[best] // 2)


cdef void match_listed(Unit *first, str text, Lexicon names) noexcept:
    """Note the listed names that begin at a unit. The lexicon has their beginnings too."""
    cdef uint32_t key = 1, found = 0
    cdef int at, position, last = 0, last_of_place = 0, place = 0
    cdef const uint8_t *lists
    for at in range(MAX_LISTED_UNITS):
        if first[at].start == first[at].end:
            break
        key = extend_name(key, text, first[at].start, first[at].end)
        lists = names.find(key)
        if not lists:
            break
        if at == 0:
            first.listed_alone = lists[0]
        elif lists[0]:
            last, found = at, mix2(lists[0], min(at, 4))
            first[at].listed_ends = first[at].listed_ends or found
            if lists[0] & PLACE_LISTS:
                last_of_place, place = at, lists[0] & PLACE_LISTS
    first.listed_begins = found
    for at in range(1, last):
        first[at].listed_inside = first[at].listed_inside or found
    if place and not first[last_of_place].listed_place:
        for at in range(last_of_place + 1):
            position = BEGINS if at == 0 else ENDS if at == last_of_place else INSIDE
            # The lowest bit is the list that says most.
            first[at].listed_place = first[at].listed_place or mix3(
                position, place & -place, last_of_place > 1
            )


cdef struct Row:
    int32_t *features
    int count


cdef inline void add(Row *row, uint32_t value) noexcept:
    """A feature is a value and its column."""
    row.features[row.count] = mix(mix(row.count + 2, value), 0) & (ROWS - 1)
    row.count += 1


cdef inline void add_traits(Row *row, const Unit *unit, uint32_t given) noexcept:
    """Six features."""
    cdef int kind
    add(row, mix2(unit.traits[<int>GROUP], given))
    add(row, mix2(unit.cluster, given))
    for kind in range(<int>KINDS):
        add(row, mix2(unit.traits[<int>AS_PERSON + kind], given))


cdef inline void add_listed(Row *row, const Unit *unit) noexcept:
    """Six features."""
    add(row, unit.listed_place)
    add(row, mix3(unit[-1].listed_place > 0, unit.listed_place, unit[1].listed_place > 0))
    add(row, unit.listed_begins)
    add(row, unit.listed_inside)
    add(row, unit.listed_ends)
    add(row, mix3(unit.listed_begins > 0, unit.listed_inside > 0, unit.listed_ends > 0))


@cython.final
cdef class Units:
    """The units of a text that may be in a name."""

    cdef readonly int32_t[:, ::1] spans, features
    # Whether each follows the one before, with no other unit or line break between.
    cdef readonly uint8_t[::1] follows
    # Two hashes by which each finds its other uses in the text.
    cdef uint32_t[:, ::1] echoes

    def __init__(self, Py_ssize_t count, int features):
        self.spans = np.empty((count, 2), np.int32)
        self.features = np.empty((count, features), np.int32)
        self.follows = np.empty(count, np.uint8)
        self.echoes = np.empty((count, 2), np.uint32)

    def __len__(self):
        return self.follows.shape[0]

    cdef Row begin(self, Py_ssize_t at, const Unit *unit) noexcept:
        self.spans[at, 0], self.spans[at, 1] = unit.start, unit.end
        self.follows[at] = at > 0 and self.spans[at - 1, 1] == unit[-1].end != unit[-1].start
        return Row(&self.features[at, 0], 0)


cdef uint8_t[::1] blank_units(Py_ssize_t count):
    return np.zeros((count + 2 * MARGIN) * sizeof(Unit), np.uint8)
