# Counting a text's terms, and the company that they keep.


def number_terms(list terms):
    """The distinct words, the number of each term's, and their counts, saliences and shares."""
    cdef Py_ssize_t[::1] sequence = np.empty(len(terms), np.intp)
    cdef double[:, ::1] sums = np.zeros((3, len(terms)))
    cdef dict numbers = {}
    cdef Py_ssize_t at
    for at in range(len(terms)):
        word, salience, usual_share = <tuple>terms[at]
        sequence[at] = numbers.setdefault(word, len(numbers))
        sums[0, sequence[at]] += 1
        sums[1, sequence[at]] += <double>salience
        sums[2, sequence[at]] += <double>usual_share
    return list(numbers), sequence.base, *sums.base[:, : len(numbers)]


def company(
    list words, Numbers sequence, Numbers chosen, const double[::1] rarity, int window, int most
):
    """For each chosen term, the words that are most often near it, rare and close ones first."""
    cdef Py_ssize_t[::1] rows = np.zeros(len(words), np.intp)
    cdef double[:, ::1] strength = np.zeros((chosen.shape[0] + 1, len(words)))
    cdef Py_ssize_t at, gap, row, best
    cdef list found = [], near
    for at in range(chosen.shape[0]):
        rows[chosen[at]] = at + 1
    for gap in range(1, window + 1):
        for at in range(sequence.shape[0] - gap):
            left, right = sequence[at], sequence[at + gap]
            if left != right:
                strength[rows[left], right] += rarity[right] / sqrt(gap)
                strength[rows[right], left] += rarity[left] / sqrt(gap)
    for row in range(1, strength.shape[0]):
        near = []
        while len(near) < most:
            best = 0
            for at in range(len(words)):
                # Ties go to the earlier word, in whatever order their sums were rounded.
                if strength[row, at] > strength[row, best] + 1e-12:
                    best = at
            if not strength[row, best]:
                break
            near.append(words[best])
            strength[row, best] = 0
        found.append(near)
    return found
