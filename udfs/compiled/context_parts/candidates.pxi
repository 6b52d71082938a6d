# Comparing the candidate senses of each word. Those of target `i` begin at `starts[i]`.


cdef inline Py_ssize_t end_of(Numbers starts, Py_ssize_t target, Py_ssize_t count) except -1:
    return starts[target + 1] if target + 1 < starts.shape[0] else count


def consecutive(Numbers firsts, Numbers totals):
    """Runs of numbers, end to end: where each run starts, each number's run, and the numbers."""
    cdef Py_ssize_t[::1] starts = np.empty(totals.shape[0], np.intp)
    cdef Py_ssize_t run, at, count = 0
    for run in range(totals.shape[0]):
        starts[run] = count
        count += totals[run]
    cdef Py_ssize_t[:, ::1] found = np.empty((2, count), np.intp)
    for run in range(totals.shape[0]):
        for at in range(totals[run]):
            found[0, starts[run] + at], found[1, starts[run] + at] = run, firsts[run] + at
    return starts.base, *found.base


def distinct(Numbers values):
    """The distinct values in order of first use, and each value's place among them."""
    cdef Py_ssize_t size = 4 * values.shape[0] + 1, at, slot, count = 0
    cdef int32_t[::1] slots = np.zeros(size, np.int32)  # one more than a place
    cdef Py_ssize_t[:, ::1] found = np.empty((2, values.shape[0]), np.intp)
    for at in range(values.shape[0]):
        slot = <uint32_t>(values[at] * MIXER) % size
        while slots[slot] and found[0, slots[slot] - 1] != values[at]:
            slot = (slot + 1) % size
        if not slots[slot]:
            found[0, count] = values[at]
            count += 1
            slots[slot] = count
        found[1, at] = slots[slot] - 1
    return found.base[0, :count], found.base[1]


def winners(const double[::1] scores, Numbers starts):
    """A tie goes to the first."""
    cdef Py_ssize_t[::1] best = np.array(starts)
    cdef Py_ssize_t target, at
    for target in range(starts.shape[0]):
        for at in range(starts[target], end_of(starts, target, scores.shape[0])):
            if scores[at] > scores[best[target]]:
                best[target] = at
    return best.base


def softmax(const double[::1] scores, Numbers starts):
    cdef double[::1] odds = np.empty(scores.shape[0])
    cdef Py_ssize_t target, at, end
    cdef double most, total
    for target in range(starts.shape[0]):
        most, total, end = -INFINITY, 0, end_of(starts, target, scores.shape[0])
        for at in range(starts[target], end):
            most = max(most, scores[at])
        for at in range(starts[target], end):
            odds[at] = expf(<float>(scores[at] - most))
            total += odds[at]
        for at in range(starts[target], end):
            odds[at] /= total
    return odds.base


def in_other_uses(const double[::1] beliefs, Numbers starts, Numbers senses):
    """For each candidate, its word's other uses' belief in it, over the number of all its uses."""
    cdef Py_ssize_t count = beliefs.shape[0], target, start, at
    cdef Py_ssize_t[::1] first_use = np.empty(count, np.intp)
    cdef double[:, ::1] sums = np.zeros((3, count))
    firsts, numbers = distinct(np.take(senses, starts))
    cdef Numbers words = numbers
    cdef Py_ssize_t[::1] first_start = np.full(len(firsts), -1, np.intp)
    for target in range(starts.shape[0]):
        if first_start[words[target]] < 0:
            first_start[words[target]] = starts[target]
        start = first_start[words[target]]
        for at in range(starts[target], end_of(starts, target, count)):
            first_use[at] = start + at - starts[target]
            sums[0, first_use[at]] += beliefs[at]
            sums[1, first_use[at]] += 1
    for at in range(count):
        sums[2, at] = (sums[0, first_use[at]] - beliefs[at]) / sums[1, first_use[at]]
    return sums.base[2]


def evidence(words, candidates, Vectors measures):
    """The network's input, a column for each candidate.

    `measures` has the rows: a sense's count, its two fits, and how it suits the two contexts.
    """
    lexicon = _wn.wordnet()
    cdef const uint8_t[::1] capitalised = lexicon.sense_is_capitalised, entry_pos = lexicon.entry_pos
    cdef Numbers targets = candidates.targets, starts = candidates.starts
    cdef Numbers senses = candidates.senses, sentences = words.sentences
    cdef Numbers entries = words.entries
    cdef Forms forms = words.forms
    cdef float[:, ::1] rows = np.empty((17, senses.shape[0]), np.float32)
    cdef Py_ssize_t count = senses.shape[0], target, start, end, at, each, pos
    cdef float most, counted, familiarity, ambiguity
    cdef bint has_capital, is_marked, is_capitalised
    assert measures.shape[0] == 5 and measures.shape[1] == count
    with cython.boundscheck(False):
        for at in range(count):
            rows[0, at] = logf(measures[0, at] + 0.5)
        for at in range(count):
            rows[1, at], rows[2, at] = measures[1, at], measures[2, at]
            rows[3, at], rows[4, at] = 2 * measures[3, at], 2 * measures[4, at]
            rows[5, at], rows[6, at], rows[7, at] = measures[3, at], measures[4, at], rows[0, at] / 2
    for target in range(targets.shape[0]):
        start, end, counted = starts[target], end_of(starts, target, count), 0
        has_capital = forms[targets[target], FLAGS] & HAS_CAPITAL
        is_marked = has_capital and in_sentence(sentences, targets[target], targets[target] - 1)
        pos = entry_pos[entries[targets[target]]]
        assert 0 <= start <= end <= count
        with cython.boundscheck(False):
            for each in range(5):
                most = -INFINITY
                for at in range(start, end):
                    most = max(most, rows[each, at])
                for at in range(start, end):
                    rows[each, at] -= most
            for at in range(start, end):
                counted += measures[0, at]
        familiarity, ambiguity = log1p(counted) / 3, log(end - start) / 2
        for at in range(start, end):
            is_capitalised = capitalised[senses[at]]
            with cython.boundscheck(False):
                rows[8, at], rows[9, at] = familiarity, ambiguity
                rows[10, at] = is_capitalised and not has_capital
                rows[11, at] = is_capitalised and is_marked
                rows[12, at] = not is_capitalised and is_marked
                for each in range(4):
                    rows[13 + each, at] = pos == each
    return rows.base


def sense_tuples(kind, senses, english_fields, other_fields):
    """Instances of the named tuple `kind`, from the columns of `Senses`."""
    cdef Numbers starts = senses.starts, ends = senses.ends
    cdef Numbers english = senses.english_senses, synsets = senses.synsets
    cdef const double[::1] confidences = senses.confidences
    cdef list words = senses.words, found = []
    cdef Py_ssize_t at
    lemmas, new = iter(senses.other_lemmas), tuple.__new__
    for at in range(starts.shape[0]):
        if english[at] >= 0:
            lemma, pos, synset, key = <tuple>english_fields(english[at])
        else:
            lemma, (pos, synset), key = next(lemmas), <tuple>other_fields(synsets[at]), None
        word, is_name, confidence = words[at], synset is None, confidences[at]
        fields = starts[at], ends[at], word, lemma, pos, synset, key, is_name, confidence
        found.append(new(kind, fields))
    return found
