# From features to the chance of each label, and of each whole name.

cdef extern from *:
    void __builtin_prefetch(const void *) noexcept

ctypedef fused Weight:
    int8_t  # as shipped
    float  # while they are fitted

cdef enum:
    ECHO_FEATURES = 4
    MAX_NAME_UNITS = 40

_new = tuple.__new__  # twice as fast as calling a named tuple's class

cdef float MAX_SCORE = 25
cdef float NEGLIGIBLE = -14


@cython.wraparound(False)
def add_scores(
    float[:, ::1] scores, const int32_t[:, ::1] features, const Weight[:, ::1] weights, float scale
):
    """Add the weights of each unit's features to its row of `scores`."""
    cdef Py_ssize_t at, column, label, count = features.shape[0]
    cdef const Weight *row
    # Small integers add faster, and a row has too few features to overflow them.
    cdef int16_t whole_sums[<int>LABELS]
    cdef float sums[<int>LABELS]
    assert scores.shape[0] == count and weights.shape[0] == ROWS
    for at in range(count):
        memset(sums, 0, sizeof(sums))
        memset(whole_sums, 0, sizeof(whole_sums))
        for column in range(features.shape[1]):
            __builtin_prefetch(&weights[features[min(at + 1, count - 1), column], 0])
            row = &weights[features[at, column], 0]
            for label in range(<int>LABELS):
                if Weight is int8_t:
                    whole_sums[label] += row[label]
                else:
                    sums[label] += row[label]
        for label in range(<int>LABELS):
            scores[at, label] += scale * (sums[label] + whole_sums[label])


@cython.wraparound(False)
@cython.final
cdef class Lattice:
    """All the ways to label some units, summed by the forward-backward algorithm.

    Between two units a name of some kind is open, or none is: states 0 to KINDS - 1, and KINDS.
    """

    cdef Units units
    cdef float[:, ::1] odds  # of each label, and last of no name
    cdef double[:, ::1] forward, backward
    cdef double[::1] scales
    cdef readonly float[:, ::1] chances

    def __init__(self, Units units, const float[:, ::1] scores, const uint32_t[::1] allowed=None):
        """`allowed` has a bit for each label that a unit may have, and last one for no name."""
        cdef Py_ssize_t at, label, count = len(units)
        assert scores.shape[0] == count
        self.units, self.scales = units, np.empty(count)
        self.odds = np.empty((count, LABELS + 1), np.float32)
        self.chances = np.empty((count, LABELS), np.float32)
        self.forward, self.backward = np.zeros((2, count + 1, KINDS + 1))
        cdef float score
        for at in range(count):
            for label in range(<int>LABELS):
                score = min(scores[at, label], MAX_SCORE)
                self.odds[at, label] = expf(score) if score > NEGLIGIBLE else 1e-7
            self.odds[at, <int>LABELS] = 1
            if allowed is not None:
                for label in range(LABELS + 1):
                    self.odds[at, label] *= 1 if allowed[at] >> label & 1 else 1e-20
            if at + 1 == count or not units.follows[at + 1]:
                for label in range(0, <int>LABELS, <int>POSITIONS):
                    self.odds[at, label + BEGINS] = self.odds[at, label + INSIDE] = 0
        self.sum_forward()
        self.sum_backward()

    cdef void sum_forward(self) noexcept:
        cdef Py_ssize_t at, kind
        cdef double *before
        cdef double *after
        cdef float *odds
        cdef double closed, total
        self.forward[0, <int>KINDS] = 1
        for at in range(self.scales.shape[0]):
            before, after = &self.forward[at, 0], &self.forward[at + 1, 0]
            closed = before[<int>KINDS]
            after[<int>KINDS], total = closed * self.odds[at, <int>LABELS], 0
            for kind in range(<int>KINDS):
                odds = &self.odds[at, POSITIONS * kind]
                after[kind] = closed * odds[<int>BEGINS] + before[kind] * odds[<int>INSIDE]
                after[<int>KINDS] += closed * odds[<int>ALONE] + before[kind] * odds[<int>ENDS]
                total += after[kind]
            self.scales[at] = 1 / (total + after[<int>KINDS])
            for kind in range(KINDS + 1):
                after[kind] *= self.scales[at]

    cdef void sum_backward(self) noexcept:
        cdef Py_ssize_t at, kind
        cdef double closed, still_open
        cdef double *before
        cdef double *rest
        cdef float *odds
        cdef float *chances
        self.backward[self.scales.shape[0], <int>KINDS] = 1
        for at in range(self.scales.shape[0] - 1, -1, -1):
            before, rest = &self.forward[at, 0], &self.backward[at, 0]
            closed = self.backward[at + 1, <int>KINDS] * self.scales[at]
            rest[<int>KINDS] = closed * self.odds[at, <int>LABELS]
            for kind in range(<int>KINDS):
                odds = &self.odds[at, POSITIONS * kind]
                chances = &self.chances[at, POSITIONS * kind]
                still_open = self.backward[at + 1, kind] * self.scales[at]
                rest[kind] = odds[<int>INSIDE] * still_open + odds[<int>ENDS] * closed
                rest[<int>KINDS] += odds[<int>BEGINS] * still_open + odds[<int>ALONE] * closed
                chances[<int>BEGINS] = before[<int>KINDS] * odds[<int>BEGINS] * still_open
                chances[<int>INSIDE] = before[kind] * odds[<int>INSIDE] * still_open
                chances[<int>ENDS] = before[kind] * odds[<int>ENDS] * closed
                chances[<int>ALONE] = before[<int>KINDS] * odds[<int>ALONE] * closed

    cpdef list names(self, double least):
        """(start, end, kind, chance) of each name that is at least so likely. They may overlap."""
        cdef Py_ssize_t first, last, kind, label, count = self.scales.shape[0]
        cdef double so_far, chance
        cdef int32_t[:, ::1] spans = self.units.spans
        found = []
        for first in range(count):
            for kind in range(<int>KINDS):
                label = POSITIONS * kind
                chance = self.chances[first, label + ALONE]
                if chance >= least:
                    found.append((spans[first, 0], spans[first, 1], kind, chance))
                if self.chances[first, label + BEGINS] < least:
                    continue
                so_far = self.forward[first, <int>KINDS] * self.odds[first, label + BEGINS]
                for last in range(first + 1, min(first + MAX_NAME_UNITS, count)):
                    so_far *= self.scales[last - 1]
                    chance = so_far * self.odds[last, label + ENDS] * self.scales[last]
                    chance *= self.backward[last + 1, <int>KINDS]
                    if chance >= least:
                        found.append((spans[first, 0], spans[last, 1], kind, chance))
                    so_far *= self.odds[last, label + INSIDE]
        return found

    def spans(self, double least, double least_of_any):
        """The likeliest names, in order and without overlaps.

        Between them, a unit that is `least_of_any` likely to be in some name, of whatever kind and
        length, is an OTHER name with the chance 0.
        """
        cdef int32_t[:, ::1] edges = self.units.spans
        cdef Py_ssize_t at = 0, label, start, end, count = len(self.units)
        cdef double chance, of_any
        cdef list likeliest = [], spans = []
        for name in self.names(least):
            if not likeliest or name[0] >= likeliest[len(likeliest) - 1][1]:
                likeliest.append(name)
            elif name[3] > likeliest[len(likeliest) - 1][3]:
                likeliest[len(likeliest) - 1] = name
        likeliest.append((INT32_MAX, INT32_MAX, None, 0))
        for start, end, kind, chance in likeliest:
            while least_of_any < 1 and at < count and edges[at, 0] < end:
                of_any = 0
                for label in range(<int>LABELS):
                    of_any += self.chances[at, label]
                if edges[at, 0] < start and of_any > least_of_any:
                    spans.append(_new(Span, (edges[at, 0], edges[at, 1], OTHER, 0.0)))
                at += 1
            if kind is not None:
                chance = min(round(100 * chance) / 100, MAX_CHANCE)
                spans.append(_new(Span, (start, end, kind, chance)))
        return spans

    def echo_features(self):
        """How each unit's other uses in the text were labelled, for a second pass.

        "Baker" is a person's name once the text has "Ada Baker".
        """
        cdef Py_ssize_t at, column, label, slot, count = self.scales.shape[0]
        cdef Py_ssize_t mask = (2 << int(count).bit_length()) - 1
        cdef int32_t[:, ::1] features = np.empty((count, ECHO_FEATURES), np.int32)
        cdef int32_t[::1] first_uses = np.empty(count, np.int32), slots
        cdef float[:, ::1] sums  # the chances of each label over all uses, and last their number
        cdef uint32_t[:, ::1] echoes = self.units.echoes
        cdef Row row
        for column in range(2):
            slots, sums = np.full(mask + 1, -1, np.int32), np.zeros((count, LABELS + 1), np.float32)
            for at in range(count):
                slot = echoes[at, column] & mask
                while slots[slot] >= 0 and echoes[slots[slot], column] != echoes[at, column]:
                    slot = slot + 1 & mask
                if slots[slot] < 0:
                    slots[slot] = at
                first_uses[at] = slots[slot]
                sums[first_uses[at], <int>LABELS] += 1
                for label in range(<int>LABELS):
                    sums[first_uses[at], label] += self.chances[at, label]
            for at in range(count):
                row = Row(&features[at, 0], 2 * column)
                add_echoes(&row, &self.chances[at, 0], &sums[first_uses[at], 0])
        return features


cdef inline void add_echoes(Row *row, const float *own, const float *sums) noexcept:
    cdef float others = sums[<int>LABELS] - 1, of_kind, in_long_names, most = 0.1, most_long = 0.3
    cdef uint32_t kind, label, usual = KINDS, usual_long = LABELS
    for kind in range(KINDS if others else 0):
        of_kind = 0
        for label in range(POSITIONS * kind, POSITIONS * (kind + 1)):
            of_kind += sums[label] - own[label]
            if label % POSITIONS != ALONE and sums[label] - own[label] > most_long:
                most_long, usual_long = sums[label] - own[label], label
        if of_kind / others > most:
            most, usual = of_kind / others, kind
    add(row, mix3(usual, <uint32_t>(4.9 * most), 100 + min(<uint32_t>others, 3)))
    add(row, mix3(usual_long, 200 + (most_long > 0.8), usual))


@cython.wraparound(False)
def descend(
    float[:, ::1] weights,
    float[::1] squares,
    const int32_t[:, ::1] features,
    const float[:, ::1] gradient,
    float rate,
):
    """One step of AdaGrad, for fitting. Row 0 stays 0, and stands for a dropped feature."""
    cdef Py_ssize_t at, column, label, row
    cdef float square, step
    assert gradient.shape[0] == features.shape[0] and weights.shape[0] == squares.shape[0] == ROWS
    for at in range(features.shape[0]):
        square = 0
        for label in range(<int>LABELS):
            square += gradient[at, label] * gradient[at, label]
        for column in range(features.shape[1] if square > 1e-4 else 0):
            row = features[at, column]
            squares[row] += square
            step = rate / sqrtf(squares[row]) if row else 0
            for label in range(<int>LABELS):
                weights[row, label] -= step * gradient[at, label]
