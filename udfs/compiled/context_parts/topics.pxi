# Sums and products of word vectors, whose width is a multiple of 64.

cdef extern from *:
    """
    typedef float Four __attribute__((vector_size(16), aligned(4)));

    VECTORISED float packed_dot(const unsigned char *codes, Py_ssize_t bytes,
                                const float *values, const float *other) {
        const Four *fours = (const Four *)values, *with = (const Four *)other;
        Four sums[4] = {{0}};
        for (Py_ssize_t start = 0; start < bytes; start += 4)
            _Pragma("GCC unroll 4") for (int at = 0; at < 4; at++)
                sums[at] += fours[codes[start + at]] * with[start + at];
        Four sum = sums[0] + sums[1] + sums[2] + sums[3];
        return sum[0] + sum[1] + sum[2] + sum[3];
    }
    """
    float packed_dot(const uint8_t *, Py_ssize_t, const float *, const float *) noexcept

ctypedef const float[:, ::1] Vectors

cdef enum:
    MAX_REACH = 32


def unpacked(const uint8_t[:, ::1] codes, const float[::1] scales, Vectors values, Numbers rows):
    """`values` has the four numbers of each byte. A row below zero is all zeros."""
    cdef float[:, ::1] vectors = np.empty((rows.shape[0], 4 * codes.shape[1]), np.float32)
    cdef const uint8_t *row
    cdef float *to
    cdef float[4] four
    cdef float scale
    cdef Py_ssize_t at, byte, each
    assert values.shape[0] == 256 and values.shape[1] == 4
    for at in range(rows.shape[0]):
        __builtin_prefetch(&codes[max(rows[at], 0), 0])
    for at in range(rows.shape[0]):
        row, to = &codes[max(rows[at], 0), 0], &vectors[at, 0]
        scale = scales[rows[at]] if rows[at] >= 0 else 0
        for byte in range(codes.shape[1]):
            memcpy(four, &values[0, 0] + 4 * row[byte], sizeof(four))
            for each in range(4):
                to[4 * byte + each] = scale * four[each]
    return vectors.base


def packed_products(packed, Vectors values, Numbers rows, Numbers owners, Vectors others):
    cdef const uint8_t[:, ::1] codes = packed.codes
    cdef const float[::1] scales = packed.scales
    cdef float[::1] products = np.zeros(rows.shape[0], np.float32)
    cdef Py_ssize_t at, size = codes.shape[1]
    assert values.size == 256 * 4 and others.shape[1] == 4 * size and size % 4 == 0
    for at in range(rows.shape[0]):
        if rows[at] >= 0:
            product = packed_dot(&codes[rows[at], 0], size, &values[0, 0], &others[owners[at], 0])
            products[at] = product * scales[rows[at]]
    return products.base


@cython.final
cdef class Contexts:
    """The near and the wide context of the words in a sequence of content words.

    `terms` gives each word's row in `vectors`. No word is evidence for itself, wherever it recurs.
    """

    cdef Vectors vectors
    cdef Numbers terms, sentences
    cdef int width, near_words, wide_words
    cdef float whole_text_share
    cdef float[MAX_REACH + 1] near_weights, wide_weights
    # The whole text is the sum of its distinct words, each weighted by the root of its count.
    cdef float[::1] whole_text, term_weights, spare

    def __init__(self, Vectors vectors, Numbers terms, Numbers sentences, windows):
        cdef Py_ssize_t at
        self.vectors, self.terms, self.sentences = vectors, terms, sentences
        self.width, self.whole_text_share = vectors.shape[1], windows.whole_text_share
        self.near_words, self.wide_words = windows.near_words, windows.wide_words
        assert self.width % 64 == 0 and max(self.near_words, self.wide_words) <= MAX_REACH
        cdef float near_decay = windows.near_decay, wide_decay = windows.wide_decay
        for at in range(MAX_REACH + 1):
            self.near_weights[at], self.wide_weights[at] = powf(near_decay, at), powf(wide_decay, at)
        weights = np.sqrt(np.bincount(terms, minlength=vectors.shape[0]), dtype=np.float32)
        self.term_weights, self.whole_text = weights, np.einsum("i,ij->j", weights, vectors)
        self.spare = np.empty(self.width, np.float32)

    cdef float window(self, Py_ssize_t at, bint is_near, float *to) except -1:
        """Sum the words around a word. Returns the factor that gives the sum a length of one."""
        cdef const float *rows[2 * MAX_REACH]
        cdef float[2 * MAX_REACH] weights
        cdef const float *decay = &self.near_weights[0] if is_near else &self.wide_weights[0]
        cdef Py_ssize_t reach = self.near_words if is_near else self.wide_words, other, count = 0
        cdef Py_ssize_t term = self.terms[at], sentence = self.sentences[at]
        for other in range(max(at - reach, 0), min(at + reach + 1, self.terms.shape[0])):
            if self.terms[other] != term and (not is_near or self.sentences[other] == sentence):
                rows[count] = &self.vectors[self.terms[other], 0]
                weights[count] = decay[abs(other - at)]
                count += 1
        return inverse_length(weighted_sum(to, rows, weights, count, self.width))

    cdef int find(self, Py_ssize_t at, float *near, float *wide) except -1:
        cdef const float *rows[2]
        cdef float[2] weights
        rows[0], weights[0] = near, self.window(at, True, near)
        weighted_sum(near, rows, weights, 1, self.width)
        rows[0], weights[0] = &self.whole_text[0], 1
        rows[1], weights[1] = &self.vectors[self.terms[at], 0], -self.term_weights[self.terms[at]]
        squared = weighted_sum(&self.spare[0], rows, weights, 2, self.width)
        rows[0], weights[0] = wide, self.window(at, False, wide)
        rows[1], weights[1] = &self.spare[0], self.whole_text_share * inverse_length(squared)
        weighted_sum(wide, rows, weights, 2, self.width)

    def of(self, Numbers targets):
        """The near and the wide context of each target."""
        cdef float[:, :, ::1] found = np.empty((2, targets.shape[0], self.width), np.float32)
        cdef Py_ssize_t each
        for each in range(targets.shape[0]):
            self.find(targets[each], &found[0, each, 0], &found[1, each, 0])
        return found.base

    def products(self, Numbers targets, Numbers starts, Numbers rows, packed):
        """Each of the packed `rows` times its target's two contexts, which are never stored."""
        cdef const uint8_t[:, ::1] codes = packed.codes
        cdef const float[::1] scales = packed.scales
        cdef Vectors values = packed.byte_values
        cdef float[:, ::1] contexts = np.empty((2, self.width), np.float32)
        cdef float[:, ::1] found = np.zeros((2, rows.shape[0]), np.float32)
        cdef Py_ssize_t each, at, end, kind, size = codes.shape[1]
        assert values.size == 256 * 4 and self.width == 4 * size
        for each in range(targets.shape[0]):
            end = end_of(starts, each, rows.shape[0])
            for at in range(starts[each], end):
                __builtin_prefetch(&codes[max(rows[at], 0), 0])
                __builtin_prefetch(&codes[max(rows[at], 0), size - 1])
                __builtin_prefetch(&scales[max(rows[at], 0)])
            self.find(targets[each], &contexts[0, 0], &contexts[1, 0])
            for at in range(starts[each], end):
                for kind in range(2 if rows[at] >= 0 else 0):
                    found[kind, at] = scales[rows[at]] * packed_dot(
                        &codes[rows[at], 0], size, &values[0, 0], &contexts[kind, 0]
                    )
        return found.base


cdef inline float inverse_length(float squared_length) noexcept:
    return 1 / (sqrtf(squared_length) + 1e-3)
