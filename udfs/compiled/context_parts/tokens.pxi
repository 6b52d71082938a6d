# English tokens, sentences, and where a capital means something.


def cut_tokens(str text, match, is_loose_compound):
    """The tokens with their starts and ends. `match` reads all but the simplest."""
    cdef Py_ssize_t size = len(text), start = 0, end
    cdef Py_ssize_t[:, ::1] spans = np.empty((size, 2), np.intp)
    cdef list tokens = []
    cdef str token
    while start < size:
        if text[start].isspace():
            start += 1
            continue
        if end := simple_token_end(text, start):
            spans[len(tokens), 0], spans[len(tokens), 1] = start, end
            tokens.append(text[start:end])
        else:
            end = match(text, start).end()
            token = text[start:end]
            for token in token.split("-") if "-" in token and is_loose_compound(token) else [token]:
                spans[len(tokens), 0], spans[len(tokens), 1] = start, start + len(token)
                tokens.append(token)
                start += len(token) + 1
        start = end
    return tokens, *spans.base[: len(tokens)].T.copy()


cdef inline Py_ssize_t simple_token_end(str text, Py_ssize_t start) except -1:
    """The end of a lone mark, or of a word or number that nothing is attached to. Otherwise 0."""
    cdef Py_ssize_t size = len(text), end = start
    while end < size and "a" <= <Py_UCS4>(<int>text[end] | 0x20) <= "z":
        end += 1
    if end == start:
        while end < size and "0" <= text[end] <= "9":
            end += 1
        if start < end < size and text[end] == ",":
            return 0  # as in 1,200
    if end == size or text[end] in ' \n,;()"“”%$[]*':
        return max(end, start + 1)
    if text[end] == "." and (end + 1 == size or text[end + 1] in ' \n"”)'):
        # Abbreviations have up to three small letters, or five with a capital.
        if end == start or end - start > (3 if text[start] >= "a" else 5):
            return max(end, start + 1)
    return 0


def slices(str text, Numbers starts, Numbers ends):
    cdef Py_ssize_t at
    return [text[starts[at] : ends[at]] for at in range(starts.shape[0])]


def join_runs(list texts, Numbers starts, Numbers ends, list runs, str text):
    """Make one word of each run of words, which are in order and do not overlap.

    Returns each new word's text, first old word and end; then the places and texts of the runs.
    """
    cdef Py_ssize_t[:, ::1] found = np.empty((2, len(texts)), np.intp)
    cdef list words = [], places = [], joined = []
    cdef Py_ssize_t first = 0, last
    while first < len(texts):
        last, word = first, texts[first]
        if len(joined) < len(runs) and runs[len(joined)][0] == first:
            last = runs[len(joined)][1]
            word = " ".join(text[starts[first] : ends[last]].split())
            places.append(len(words))
            joined.append(word)
        found[0, len(words)], found[1, len(words)] = first, ends[last]
        words.append(word)
        first = last + 1
    return words, found.base[0, : len(words)], found.base[1, : len(words)], places, joined


def number_sentences(str text, Numbers starts, Numbers ends, Forms forms):
    """The number of each token's sentence. A line break ends one too, unless a line was wrapped."""
    cdef Py_ssize_t[::1] numbers = np.zeros(starts.shape[0], np.intp)
    cdef Py_ssize_t at, place, breaks
    cdef int flags, before
    cdef bint has_ended = False, opens
    for at in range(1, starts.shape[0]):
        flags, before, breaks = forms[at, FLAGS], forms[at - 1, FLAGS], 0
        for place in range(ends[at - 1], starts[at]):
            breaks += text[place] == "\n"
        has_ended, opens = has_ended or before & ENDS_SENTENCE, breaks > 0
        if has_ended and not (flags & CLOSES and starts[at] == ends[at - 1]):
            has_ended, opens = False, opens or text[starts[at]] not in ",;"
        # "...in the U.S. The next day": only a word like "The" shows that the sentence ended.
        if before & IS_ABBREVIATION and not flags & IS_ABBREVIATION:
            opens = opens or (flags & HAS_CAPITAL and flags & IS_STOPWORD)
        is_lower = flags & HAS_LETTER and not flags & HAS_CAPITAL
        numbers[at] = numbers[at - 1] + (breaks > 1 or (opens and not is_lower))
    return numbers.base
