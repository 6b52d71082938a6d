# Parts of speech, and the entries that words and runs of words have under them.


def window_features(Forms forms, Numbers sentences, const int32_t[:, ::1] pairs, int bits):
    """For each word and template, a row of weights. A pair is a template, offset and column."""
    cdef Py_ssize_t templates = pairs[pairs.shape[0] - 1, 0] + 1, at, each, other
    cdef uint32_t[:, ::1] rows = np.empty((forms.shape[0], templates), np.uint32)
    cdef uint32_t value
    for at in range(forms.shape[0]):
        for each in range(templates):
            rows[at, each] = <uint32_t>each * 0x01000193u
        for each in range(pairs.shape[0]):
            other = at + pairs[each, 1]
            value = forms[other, pairs[each, 2]] if in_sentence(sentences, at, other) else 0
            rows[at, pairs[each, 0]] = (rows[at, pairs[each, 0]] ^ value) * MIXER
        for each in range(templates):
            rows[at, each] >>= 32 - bits
    return rows.base


def best_tags(const int8_t[:, ::1] weights, const uint32_t[:, ::1] rows):
    cdef Py_ssize_t[::1] tags = np.zeros(rows.shape[0], np.intp)
    cdef short[16] scores
    cdef const int8_t *row
    cdef Py_ssize_t at, each, tag
    assert weights.shape[1] == 16
    for at in range(rows.shape[0]):
        for tag in range(16):
            scores[tag] = 0
        for each in range(rows.shape[1]):
            row = &weights[rows[at, each], 0]
            for tag in range(16):
                scores[tag] += row[tag]
        for tag in range(TAG_COUNT):
            if scores[tag] > scores[tags[at]]:
                tags[at] = tag
    return tags.base


def mark_auxiliaries(Py_ssize_t[::1] tags, Forms forms, Numbers sentences, helpers):
    """SemCor gives "is" a sense before many a participle, where other grammars see an auxiliary."""
    cdef Py_ssize_t at, following
    for at in range(tags.shape[0]):
        if tags[at] == VERB and in_sentence(sentences, at, at + 1):
            following = tags[at + 1]
            if following == ADV and in_sentence(sentences, at, at + 2) and tags[at + 2] == VERB:
                following = VERB
            if (following == VERB or following == AUX) and forms[at, ENTRY + VERB] in helpers:
                tags[at] = AUX


def entries_under(Forms forms, Numbers tags, dict fallbacks):
    cdef Py_ssize_t[::1] entries = np.empty(tags.shape[0], np.intp)
    cdef Py_ssize_t at
    cdef int other
    for at in range(tags.shape[0]):
        entries[at] = forms[at, ENTRY + tags[at]] if tags[at] <= ADV else NO_ENTRY
        if entries[at] == NO_ENTRY and tags[at] <= ADV and not forms[at, FLAGS] & IS_STOPWORD:
            for other in fallbacks[tags[at]]:
                if entries[at] == NO_ENTRY:
                    entries[at] = forms[at, ENTRY + other]
    return entries.base


def listed_runs(words, const uint32_t[::1] known, const uint8_t[::1] may_be_known, int longest):
    """The first and last word of each run whose key is known, longest first from the left."""
    cdef Forms forms = words.forms
    cdef Numbers sentences = words.sentences
    cdef Py_ssize_t first, last, place
    cdef uint32_t key
    cdef list runs = []
    for first in range(forms.shape[0]):
        key, place = forms[first, WORD], len(runs)
        for last in range(first + 1, first + longest):
            if not in_sentence(sentences, first, last):
                break
            key = key * MIXER + forms[last, WORD]
            if may_be_known[key & may_be_known.shape[0] - 1] and _is_among(known, key):
                runs.insert(place, (first, last))
    return runs


cdef bint _is_among(const uint32_t[::1] ordered, uint32_t key) except -1:
    cdef Py_ssize_t low = 0, high = ordered.shape[0], middle
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ordered[middle] <= key else (low, middle)
    return ordered[low] == key
