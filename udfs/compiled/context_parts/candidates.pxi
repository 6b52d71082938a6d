# Comparing the candidate senses of each word. Those of target `i` begin at `starts[i]`.


cdef inline Py_ssize_t end_of(Numbers starts, Py_ssize_t target, Py_ssize_t count) except -1:
    return starts[target + 1] if target + 1 < starts.shape[0] else count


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
            odds[at] = exp(scores[at] - most)
            total += odds[at]
        for at in range(starts[target], end):
            odds[at] /= total
    return odds.base


def in_other_uses(const double[::1] beliefs, Numbers starts, Numbers senses):
    """For each candidate, its word's other uses' belief in it, over the number of all its uses."""
    cdef Py_ssize_t count = beliefs.shape[0], target, start, at
    cdef Py_ssize_t[::1] first_use = np.empty(count, np.intp)
    cdef double[:, ::1] sums = np.zeros((3, count))
    cdef dict firsts = {}
    for target in range(starts.shape[0]):
        start = firsts.setdefault(senses[starts[target]], starts[target])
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
    cdef const int64_t[::1] sense_total = lexicon.sense_total
    cdef Forms forms = words.forms
    cdef float[:, ::1] rows = np.empty((17, senses.shape[0]), np.float32)
    cdef Py_ssize_t target, start, end, at, each, entry, pos
    cdef float most, counted, familiarity, ambiguity
    cdef bint has_capital, is_marked
    for target in range(targets.shape[0]):
        start, end, counted = starts[target], end_of(starts, target, senses.shape[0]), 0
        for at in range(start, end):
            counted += measures[0, at]
            rows[0, at] = logf(measures[0, at] + 0.5)
            rows[1, at], rows[2, at] = measures[1, at], measures[2, at]
            rows[3, at], rows[4, at] = 2 * measures[3, at], 2 * measures[4, at]
            rows[5, at], rows[6, at], rows[7, at] = measures[3, at], measures[4, at], rows[0, at] / 2
        for each in range(5):
            most = -INFINITY
            for at in range(start, end):
                most = max(most, rows[each, at])
            for at in range(start, end):
                rows[each, at] -= most
        has_capital = forms[targets[target], FLAGS] & HAS_CAPITAL
        is_marked = has_capital and in_sentence(sentences, targets[target], targets[target] - 1)
        entry = entries[targets[target]]
        familiarity, ambiguity, pos = log1p(counted) / 3, log(sense_total[entry]) / 2, entry_pos[entry]
        for at in range(start, end):
            rows[8, at], rows[9, at] = familiarity, ambiguity
            rows[10, at] = capitalised[senses[at]] and not has_capital
            rows[11, at] = capitalised[senses[at]] and is_marked
            rows[12, at] = not capitalised[senses[at]] and is_marked
            for each in range(4):
                rows[13 + each, at] = pos == each
    return rows.base
