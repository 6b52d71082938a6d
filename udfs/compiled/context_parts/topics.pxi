# Sums and products of word vectors, whose width is a multiple of eight.

cdef extern from *:
    """
    typedef float Lanes __attribute__((vector_size(16), aligned(4)));
    static inline float packed_dot(const unsigned char *codes, Py_ssize_t bytes,
                                   const float *values, const float *other) {
        const Lanes *fours = (const Lanes *)values, *with = (const Lanes *)other;
        Lanes even = {0}, odd = {0};
        for (Py_ssize_t at = 0; at < bytes; at += 2) {
            even += fours[codes[at]] * with[at];
            odd += fours[codes[at + 1]] * with[at + 1];
        }
        even += odd;
        return even[0] + even[1] + even[2] + even[3];
    }
    """
    # In C, because a compiler may not reorder a sum of floats so as to add four at a time.
    float packed_dot(const uint8_t *, Py_ssize_t, const float *, const float *) noexcept

ctypedef const float[:, ::1] Vectors


cdef inline void blend(float *to, float kept, const float *row, float share, int width) noexcept:
    cdef int at
    for at in range(width):
        to[at] = kept * to[at] + share * row[at]


cdef inline float inverse_length(const float *row, int width) noexcept:
    cdef float[8] squares = [0, 0, 0, 0, 0, 0, 0, 0]
    cdef int start, at
    for start in range(0, width, 8):
        for at in range(8):
            squares[at] += row[start + at] * row[start + at]
    for at in range(1, 8):
        squares[0] += squares[at]
    return 1 / (sqrtf(squares[0]) + 1e-3)


def unpacked(const uint8_t[:, ::1] codes, const float[::1] scales, Vectors values, Numbers rows):
    """`values` has the four numbers of each byte. A row below zero is all zeros."""
    cdef float[:, ::1] vectors = np.zeros((rows.shape[0], 4 * codes.shape[1]), np.float32)
    cdef const uint8_t *row
    cdef float *to
    cdef Py_ssize_t at, byte
    assert values.shape[1] == 4
    for at in range(rows.shape[0]):
        if rows[at] >= 0:
            row, to, scale = &codes[rows[at], 0], &vectors[at, 0], scales[rows[at]]
            for byte in range(codes.shape[1]):
                blend(to + 4 * byte, 1, &values[row[byte], 0], scale, 4)
    return vectors.base


def packed_products(packed, Vectors values, Numbers rows, Numbers owners, Vectors others):
    cdef const uint8_t[:, ::1] codes = packed.codes
    cdef const float[::1] scales = packed.scales
    cdef float[::1] products = np.zeros(rows.shape[0], np.float32)
    cdef Py_ssize_t at, size = codes.shape[1]
    assert values.size == 256 * 4 and others.shape[1] == 4 * size and size % 2 == 0
    for at in range(rows.shape[0]):
        if rows[at] >= 0:
            product = packed_dot(&codes[rows[at], 0], size, &values[0, 0], &others[owners[at], 0])
            products[at] = product * scales[rows[at]]
    return products.base


def contexts(Vectors vectors, Numbers terms, Numbers sentences, Numbers targets, windows):
    """The near and the wide context of each target, in a sequence of content words.

    `terms` gives each word's row in `vectors`. No word is evidence for itself, wherever it recurs.
    """
    cdef int width = vectors.shape[1], near_words = windows.near_words, reach = windows.wide_words
    cdef float near_decay = windows.near_decay, decay = windows.wide_decay
    cdef float whole_share = windows.whole_text_share, own_share
    cdef float[:, :, ::1] found = np.zeros((2, targets.shape[0], width), np.float32)
    cdef float[:, ::1] sums = np.zeros((3, width), np.float32)
    whole, others = &sums[0, 0], &sums[1, 0]
    cdef float[::1] weights = np.zeros(vectors.shape[0], np.float32)
    cdef Py_ssize_t each, at, other
    assert width % 8 == 0
    for at in range(terms.shape[0]):
        weights[terms[at]] += 1
    for at in range(vectors.shape[0]):
        weights[at] = sqrtf(weights[at])
        blend(whole, 1, &vectors[at, 0], weights[at], width)
    for step in (1, -1):
        add_one_side(found[1], vectors, terms, targets, step, reach, decay)
    for each in range(targets.shape[0]):
        at, own_share = targets[each], 0
        near, wide, own = &found[0, each, 0], &found[1, each, 0], &vectors[terms[at], 0]
        for other in range(max(at - reach, 0), min(at + reach + 1, terms.shape[0])):
            if terms[other] == terms[at]:
                own_share += decay ** abs(other - at) * (other != at)
            elif abs(other - at) <= near_words and sentences[other] == sentences[at]:
                blend(near, 1, &vectors[terms[other], 0], near_decay ** abs(other - at), width)
        blend(near, inverse_length(near, width), own, 0, width)
        blend(wide, 1, own, -own_share, width)
        blend(others, 0, whole, 1, width)
        blend(others, 1, own, -weights[terms[at]], width)
        own_share = whole_share * inverse_length(others, width)
        blend(wide, inverse_length(wide, width), others, own_share, width)
    return found.base


cdef int add_one_side(
    float[:, ::1] sums, Vectors vectors, Numbers terms, Numbers targets, int step, int reach,
    float decay,
) except -1:
    """Slide a fading window along the text, from its start if `step` is 1, or else from its end."""
    cdef int width = vectors.shape[1]
    cdef float[::1] window = np.zeros(width, np.float32)
    cdef Py_ssize_t count = terms.shape[0], at = 0 if step > 0 else count - 1, done, each
    cdef float faded = decay ** (reach + 1)
    for done in range(targets.shape[0]):
        each = done if step > 0 else targets.shape[0] - 1 - done
        while at != targets[each]:
            blend(&window[0], decay, &vectors[terms[at], 0], decay, width)
            if 0 <= at - step * reach < count:
                blend(&window[0], 1, &vectors[terms[at - step * reach], 0], -faded, width)
            at += step
        blend(&sums[each, 0], 1, &window[0], 1, width)
