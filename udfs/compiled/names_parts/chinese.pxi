# The features of Chinese characters, and of the words that the segmenter put them in.

cdef enum:
    CHINESE_FEATURES = 57


cdef inline bint is_a_break(Py_UCS4 letter) noexcept:
    return letter in "，。；！？"


def chinese_units(list segments, Lexicon words, Lexicon names):
    """`segments` are words with their tags, and offsets count from the first."""
    cdef str text = "".join([segment[0] for segment in segments])
    cdef Py_ssize_t at, number, start = 0, count = 0, size = len(text)
    cdef uint8_t[::1] memory = blank_units(size), more_memory = blank_units(len(segments))
    cdef Unit *characters = <Unit *>&memory[0] + MARGIN
    cdef Unit *segmented = <Unit *>&more_memory[0] + MARGIN
    cdef str word, tag
    cdef const uint8_t *lists
    for at in range(size):
        if text[at] != "\n":
            describe(&characters[at], text, at, at + 1, words)
            count += not is_a_break(text[at])
    for at in range(size):
        match_listed(&characters[at], text, names)
    for number, (word, tag) in enumerate(segments):
        describe(&segmented[number], text, start, start + len(word), words)
        segmented[number].shape = mix2(extend_name(1, tag, 0, len(tag)), min(len(word), 4))
        lists = names.find(extend_name(1, word, 0, len(word)))
        segmented[number].listed_alone = lists[0] if lists else 0
        start += len(word)

    cdef Units found = Units(count, CHINESE_FEATURES)
    cdef Unit *character
    cdef Row row
    count = 0
    for number in range(len(segments)):
        for at in range(segmented[number].start, segmented[number].end):
            character = &characters[at]
            if character.shape and not is_a_break(text[at]):
                row = found.begin(count, character)
                add_character(&row, character)
                add_segment(&row, character, &segmented[number])
                assert row.count == CHINESE_FEATURES, row.count
                found.echoes[count, 0] = mix2(character.word, character[1].word)
                found.echoes[count, 1] = mix3(character[-1].word, character.word, 0)
                count += 1
    return found


cdef inline void add_character(Row *row, const Unit *unit) noexcept:
    cdef int at
    for at in range(-2, 3):
        add(row, unit[at].word)
    for at in range(-2, 2):
        add(row, mix2(unit[at].word, unit[at + 1].word))
    for at in range(-1, 2):
        add(row, unit[at].cluster)
    add(row, mix3(unit[-1].shape, unit.shape, unit[1].shape))
    add(row, mix3(unit[-1].likeliest, unit.likeliest, unit[1].likeliest))
    add_listed(row, unit)
    add(row, mix2(unit[-1].listed_ends, unit.listed_begins))
    add(row, mix2(unit[1].listed_begins, unit.listed_ends))
    # A surname is listed alone, and a given name has one or two characters.
    add(row, mix3(unit.listed_alone, unit[2].listed_alone, unit[3].listed_alone))
    add(row, mix3(unit[-2].listed_alone, unit[-1].listed_alone, unit[1].listed_alone))


cdef inline void add_segment(Row *row, const Unit *character, const Unit *word) noexcept:
    cdef uint32_t position = (character.start == word.start) + 2 * (character.end == word.end)
    cdef int side
    add(row, mix2(position, character.word))
    add(row, mix2(position, word.word))
    add(row, mix2(position, word.shape))
    add(row, mix3(position, word.shape, word.likeliest))
    add(row, mix3(position, word.shape, word.ending))
    add(row, mix3(position, word.shape, word.traits[<int>USAGE]))
    add(row, mix2(position, character.listed_place))
    add(row, mix2(position, word.listed_alone))
    add(row, mix2(position, word.ending))
    add_traits(row, word, position)
    for side in range(-1, 2, 2):
        add(row, mix2(position, word[side].word))
        add(row, mix2(position, word[side].cluster))
        add(row, mix3(position, word[side].shape, word.shape))
        add(row, mix3(position, word[side].likeliest, word.likeliest))
        add(row, mix3(position, word[side].listed_alone & PLACE_LISTS, word.likeliest))
        add(row, mix2(position, word[side].ending))
        add(row, mix2(position, word[2 * side].ending))
        add(row, mix2(position, word[2 * side].cluster))
        add(row, mix3(position, word[2 * side].shape, word[side].shape))
