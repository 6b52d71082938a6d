# Parts of speech, and the entries that words and runs of words have under them.


def window_features(Forms forms, Numbers sentences, const int32_t[:, ::1] pairs, int bits):
    """For each template and word, a row of weights. A pair is a template, offset and column."""
    cdef Py_ssize_t count = forms.shape[0], templates = pairs[pairs.shape[0] - 1, 0] + 1
    cdef uint32_t[:, ::1] rows = np.empty((templates, count), np.uint32)
    cdef Py_ssize_t at, each, offset, last
    cdef const uint32_t[:, ::1] columns = np.ascontiguousarray(np.transpose(forms), np.uint32)
    cdef const int32_t[::1] numbers = np.asarray(sentences, np.int32)
    cdef const uint32_t *values
    cdef uint32_t *row
    assert numbers.shape[0] == count
    with cython.boundscheck(False):
        for each in range(templates):
            for at in range(count):
                rows[each, at] = <uint32_t>each * 0x01000193u
        for each in range(pairs.shape[0] if count else 0):
            row, offset = &rows[pairs[each, 0], 0], pairs[each, 1]
            values, last = &columns[pairs[each, 2], 0], count - max(offset, 0)
            # With no branches, so that the compiler can do several words at a time.
            for at in range(max(-offset, 0), last):
                row[at] ^= values[at + offset] & -<uint32_t>(numbers[at + offset] == numbers[at])
            for at in range(count):
                row[at] *= MIXER
    return rows.base >> np.uint32(32 - bits)


def best_tags(const int8_t[:, ::1] weights, const uint32_t[:, ::1] rows):
    cdef Py_ssize_t count = rows.shape[1], at, each, tag, best
    cdef Py_ssize_t[::1] tags = np.empty(count, np.intp)
    cdef short[16] scores
    cdef const int8_t *row
    assert weights.shape[1] == 16
    for at in range(count):
        for tag in range(16):
            scores[tag] = 0
        for each in range(rows.shape[0]):
            # The table is larger than the processor's cache, so ask early for a later word's rows.
            __builtin_prefetch(&weights[0, 0] + 16 * rows[each, min(at + 2, count - 1)])
            row = &weights[rows[each, at], 0]
            for tag in range(16):
                scores[tag] += row[tag]
        best = 0
        for tag in range(TAG_COUNT):
            best = tag if scores[tag] > scores[best] else best
        tags[at] = best
    return tags.base


def mark_auxiliaries(Py_ssize_t[::1] tags, Forms forms, Numbers sentences, auxiliaries):
    """Make "is" before a participle an auxiliary. SemCor often tags it as a verb."""
    cdef Py_ssize_t at, following
    for at in range(tags.shape[0]):
        if tags[at] == VERB and in_sentence(sentences, at, at + 1):
            following = tags[at + 1]
            if following == ADV and in_sentence(sentences, at, at + 2) and tags[at + 2] == VERB:
                following = VERB
            if (following == VERB or following == AUX) and forms[at, ENTRY + VERB] in auxiliaries:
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


@cython.final
cdef class PhraseKeys:
    """The keys of every phrase's spellings. A small Bloom filter spares most searches."""

    cdef const uint32_t[::1] known
    # Both by a key's top 15 bits: the filter, and the place of the last such key.
    cdef uint64_t[1 << 15] bloom
    cdef int32_t[1 << 15] last

    def __init__(self, const uint32_t[::1] sorted_keys):
        cdef Py_ssize_t at
        self.known = sorted_keys
        for at in range(sorted_keys.shape[0]):
            self.bloom[sorted_keys[at] >> 17] |= bloom_bits(sorted_keys[at])
            self.last[sorted_keys[at] >> 17] = at

    cdef inline bint has(self, uint32_t key) except -1:
        if bloom_bits(key) & ~self.bloom[key >> 17]:
            return False
        cdef Py_ssize_t at = self.last[key >> 17]
        while at and self.known[at] > key:
            at -= 1
        return self.known[at] == key

    def runs_in(self, words, int longest):
        """The first and last word of each run whose key is known, longest first from the left."""
        cdef Forms forms = words.forms
        cdef Numbers sentences = words.sentences
        cdef Py_ssize_t first, last, place
        cdef uint32_t key
        cdef list runs = []
        for first in range(forms.shape[0]):
            key, place = forms[first, WORD], len(runs)
            for last in range(first + 1, min(first + longest, forms.shape[0])):
                if sentences[last] != sentences[first]:
                    break
                key = key * MIXER + forms[last, WORD]
                if self.has(key):
                    runs.insert(place, (first, last))
        return runs


cdef inline uint64_t bloom_bits(uint32_t key) noexcept:
    cdef uint64_t one = 1
    return one << (key & 63) | one << (key >> 6 & 63) | one << (key >> 12 & 63)
