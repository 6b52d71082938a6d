# The features of English words. Most words cannot be in a name, and are not labelled.

cdef enum:
    ENGLISH_FEATURES = 71
    # Bounds on a word's USAGE.
    SELDOM_IN_LOWER_CASE = 4
    MOSTLY_IN_LOWER_CASE = 5
    MAX_RUN = 8  # words that are searched on each side for the ends of a run of capitals

cdef enum:  # what makes a word's case tell less than it does inside a sentence
    SENTENCE_START = 1
    TITLE_CASE = 2
    LOWER_CASE = 3

cdef uint32_t OF = word_key("of"), FOR = word_key("for"), AND = word_key("and")
cdef uint32_t AMPERSAND = word_key("&"), THE = word_key("the"), ON = word_key("on")


cdef inline bint has_capital(const Unit *unit) noexcept:
    return unit.shape & (UPPER_FIRST | UPPER_LATER) != 0


cdef inline bint is_joiner(const Unit *unit) noexcept:
    return unit.word in (OF, FOR, AND, AMPERSAND, THE, ON)


cdef inline bint is_usually_capitalised(const Unit *unit) noexcept:
    return unit.shape & LOWER != 0 and 0 < unit.traits[<int>USAGE] < SELDOM_IN_LOWER_CASE


cdef inline bint may_be_in_a_name(const Unit *unit) noexcept:
    """Of words in lower case, only places are looked for: "flights to new york"."""
    return unit.start != unit.end and (
        has_capital(unit)
        or has_capital(unit - 1)
        or has_capital(unit + 1)
        or unit.listed_place != 0
        or (unit.listed_alone & PLACE_LISTS != 0 and is_usually_capitalised(unit))
    )


cdef inline const Unit *end_of_run(const Unit *unit, int step, bint past_joiners) noexcept:
    """The last capitalised word on one side: of "Bank", or past joiners of "Bank of the West"."""
    cdef const Unit *other = unit
    for _ in range(MAX_RUN):
        other += step
        if has_capital(other) and not (past_joiners and is_joiner(other)):
            unit = other
        elif not (past_joiners and is_joiner(other)):
            break
    return unit


cdef inline uint32_t letters(str text, Py_ssize_t start, Py_ssize_t end, const Unit *of) noexcept:
    return extend_name(has_capital(of), text, max(start, of.start), min(end, of.end))


cdef inline uint32_t gap_before(str text, const Unit *unit) noexcept:
    """Nothing, a space, or the hyphen of a compound that the tokeniser has split."""
    is_open = unit.start != unit.end and unit[-1].start != unit[-1].end < unit.start
    return <uint32_t>text[unit.start - 1] if is_open else 0


cdef inline bint opens_sentence(const Unit *unit) noexcept:
    cdef uint32_t mark = unit[-1].shape // MARK
    return not unit[-1].shape or (mark > 0 and <Py_UCS4>(mark - 1) in '.?!":')


cdef uint32_t case_of(const Unit *line) noexcept:
    """A headline may capitalise its common words, and a hasty post nothing."""
    cdef int common = 0, capitalised = 0
    if line.shape & LOWER and not has_capital(line):
        return LOWER_CASE
    while line.shape:
        if line.end - line.start > 3 and line.traits[<int>USAGE] >= MOSTLY_IN_LOWER_CASE:
            common += 1
            capitalised += has_capital(line)
        line += 1
    return TITLE_CASE if capitalised > 1 and 4 * capitalised > 3 * common else 0


def english_units(
    str text, const Py_ssize_t[::1] starts, const Py_ssize_t[::1] ends, Lexicon words, Lexicon names
):
    cdef Py_ssize_t at, size = 0, done = 0, count = 0
    cdef uint8_t[::1] memory = blank_units(starts.shape[0] + MARGIN * text.count("\n"))
    cdef Unit *units = <Unit *>&memory[0] + MARGIN
    cdef Unit *unit
    # A bit for each word that the text has in lower case.
    cdef uint8_t[::1] in_lower_case = np.zeros(1 << 14, np.uint8)
    for at in range(starts.shape[0]):
        if not (at < ends.shape[0] and done <= starts[at] < ends[at] <= len(text)):
            raise ValueError("The tokens must be in order, and within the text.")
        while done < starts[at] and text[done] != "\n":
            done += 1
        size += MARGIN * (done < starts[at])
        done = ends[at]
        describe(&units[size], text, starts[at], done, words)
        if not has_capital(&units[size]):
            in_lower_case[units[size].word >> 18] |= 1 << (units[size].word & 7)
        size += 1
    for at in range(size):
        unit = &units[at]
        if has_capital(unit) or is_usually_capitalised(unit) or is_usually_capitalised(unit + 1):
            match_listed(unit, text, names)
        count += may_be_in_a_name(unit)

    cdef Units found = Units(count, ENGLISH_FEATURES)
    cdef uint32_t setting, line_case = 0
    cdef Row row
    count = 0
    for at in range(size):
        unit = &units[at]
        if not unit[-1].shape:
            line_case = case_of(unit)
        if may_be_in_a_name(unit):
            row = found.begin(count, unit)
            is_common = in_lower_case[unit.word >> 18] >> (unit.word & 7) & 1
            setting = line_case or SENTENCE_START * opens_sentence(unit)
            add_word(&row, unit, text, setting, is_common)
            add_neighbours(&row, unit, text)
            add_run(&row, unit)
            assert row.count == ENGLISH_FEATURES, row.count
            found.echoes[count, 0] = mix2(unit.word, has_capital(unit))
            found.echoes[count, 1] = mix3(unit[-1].word, unit.word, 0)
            count += 1
    return found


cdef inline void add_word(
    Row *row, const Unit *unit, str text, uint32_t setting, bint is_common
) noexcept:
    """`is_common` is whether the text has the word in lower case."""
    cdef uint32_t shape = unit.shape
    cdef bint capital = has_capital(unit)
    cdef uint32_t capitals_beside = has_capital(unit - 1) + 2 * has_capital(unit + 1)
    add(row, mix2(unit.word, capital))
    add(row, mix3(unit.word, shape, setting))
    add(row, mix2(shape, setting))
    add(row, mix3(shape, setting, is_common))
    add(row, mix3(shape, setting, unit.traits[<int>USAGE]))
    add(row, mix3(shape, setting, unit.likeliest))
    add(row, mix3(shape, setting, unit.listed_alone))
    add(row, mix3(unit.cluster, capital, setting))
    add(row, mix3(unit.listed_place, capital, setting))
    add(row, mix3(capitals_beside, capital, setting))
    add(row, mix3(unit.listed_alone, unit.likeliest, capitals_beside))
    add(row, letters(text, unit.start, unit.start + 3, unit))
    add(row, letters(text, unit.end - 2, unit.end, unit))
    add(row, letters(text, unit.end - 3, unit.end, unit))
    add(row, letters(text, unit.end - 4, unit.end, unit))
    add_traits(row, unit, capital)
    add_listed(row, unit)


cdef inline void add_neighbours(Row *row, const Unit *unit, str text) noexcept:
    cdef bint capital = has_capital(unit)
    cdef const Unit *near
    cdef const Unit *far
    cdef int side
    add(row, mix3(unit[-1].shape, unit.shape, unit[1].shape))
    add(row, mix3(unit[-1].likeliest, unit.likeliest, unit[1].likeliest))
    add(row, mix3(gap_before(text, unit), gap_before(text, unit + 1), unit.shape))
    for side in range(-1, 2, 2):
        near, far = unit + side, unit + 2 * side
        add(row, mix3(near.word, has_capital(near), capital))
        add(row, mix3(near.word, unit.word, capital))
        add(row, mix3(near.word, unit.likeliest, capital))
        add(row, mix3(near.cluster, has_capital(near), capital))
        add(row, mix3(near.traits[<int>GROUP], has_capital(near), capital))
        add(row, mix3(near.likeliest, near.shape, unit.shape))
        add(row, mix3(near.listed_alone, has_capital(near), capital))
        add(row, mix2(far.word, capital))
        add(row, mix2(far.cluster, capital))
        add(row, mix3(far.word, near.word, capital))
        add(row, mix3(far.shape, near.shape, unit.shape))
        add(row, mix3(mix2(far.likeliest, has_capital(far)), near.word, capital))


cdef inline void add_run(Row *row, const Unit *unit) noexcept:
    """The words at the ends of a run of capitals, and around it, tell the kind of all its words."""
    cdef const Unit *first = end_of_run(unit, -1, False)
    cdef const Unit *last = end_of_run(unit, 1, False)
    cdef const Unit *very_first = end_of_run(unit, -1, True)
    cdef const Unit *very_last = end_of_run(unit, 1, True)
    cdef const Unit *head = end_of_run(very_first, 1, False)
    cdef uint32_t position = mix3(has_capital(unit), unit == first, unit == last)
    cdef uint32_t role = mix3(has_capital(unit), unit.word if is_joiner(unit) else 0, unit > head)
    add(row, mix3(has_capital(unit), min(unit - first, 3), min(last - unit, 3)))
    add(row, mix2(position, last.word))
    add(row, mix2(position, last.cluster))
    add(row, mix2(position, first.cluster))
    add(row, mix3(position, first.likeliest, last.likeliest))
    add(row, mix2(position, first[-1].word))
    add(row, mix3(position, first[-1].word, first[-2].word))
    add(row, mix3(position, first[-1].word, last[1].word))
    add(row, mix2(position, last[1].word))
    add(row, mix2(position, last[1].cluster))
    add(row, mix3(position, last[1].word, last[2].word))
    add(row, mix3(position, last[1].shape, last[2].cluster))
    add(row, mix3(role, head.cluster, head < very_last))
    add(row, mix3(role, very_last.cluster, head < very_last))
    add(row, mix3(role, mix2(very_first[-1].word, very_first == first), very_last == last))
    add(row, mix3(mix2(role, very_last == unit), very_last[1].shape, very_last[2].shape))
    add(row, mix3(role, head.likeliest, very_last.likeliest))
