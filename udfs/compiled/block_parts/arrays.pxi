# Arrays that are cheap to make. A page needs some fifty, and NumPy takes microseconds for each.


@cython.final
cdef class Memory:
    """Zeroed arrays, which last as long as this object."""

    cdef list buffers

    def __cinit__(self):
        self.buffers = []

    cdef void *zeros(self, Py_ssize_t count, size_t item_size) except NULL:
        cdef object buffer = bytearray((count + 1) * item_size)
        self.buffers.append(buffer)
        return PyByteArray_AS_STRING(buffer)

    cdef inline double *floats(self, Py_ssize_t count) except NULL:
        return <double *>self.zeros(count, sizeof(double))

    cdef inline int *integers(self, Py_ssize_t count) except NULL:
        return <int *>self.zeros(count, sizeof(int))


@cython.final
cdef class Numbering:
    """Numbers up to `most` distinct keys from 0, in the order that they are first seen."""

    cdef Memory memory
    cdef uint64_t *keys
    cdef int *numbers  # 1 more than the key's, so that 0 marks a free place
    cdef int bits, count

    def __cinit__(self, Py_ssize_t most):
        self.memory, self.bits = Memory(), (most + most // 2 + 1).bit_length()
        self.keys = <uint64_t *>self.memory.zeros(1 << self.bits, sizeof(uint64_t))
        self.numbers = self.memory.integers(1 << self.bits)

    cdef inline int number(self, uint64_t key) noexcept:
        cdef size_t at = key * 0x9E3779B97F4A7C15ULL >> (64 - self.bits)
        while self.numbers[at] and self.keys[at] != key:
            at = (at + 1) & ((1 << self.bits) - 1)
        if not self.numbers[at]:
            self.count += 1
            self.keys[at], self.numbers[at] = key, self.count
        return self.numbers[at] - 1


@cython.final
cdef class Rows:
    """A matrix of features, filled row by row."""

    cdef object matrix
    cdef float *first
    cdef Py_ssize_t filled, size

    def __cinit__(self, Py_ssize_t rows, Py_ssize_t features):
        self.matrix, self.size = np.empty((rows, features), np.float32), rows * features
        cdef float[:, ::1] cells = self.matrix
        self.first = &cells[0, 0] if self.size else NULL

    cdef inline void put(self, float value) noexcept:
        if self.filled < self.size:
            self.first[self.filled] = value
        self.filled += 1

    cdef inline void put_all(self, const float *values, int count) noexcept:
        if self.filled + count <= self.size:
            memcpy(self.first + self.filled, values, count * sizeof(float))
        self.filled += count

    cdef object whole(self):
        if self.filled != self.size:
            raise ValueError(f"{self.filled} features were put in a matrix of {self.matrix.shape}")
        return self.matrix


cdef void accumulate(double *values, int count) noexcept:
    """Replace each value by the sum of those before it, and put the total after the last."""
    cdef double total = 0
    cdef int at
    for at in range(count + 1):
        values[at], total = total, total + values[at]


cdef inline float sum_before(const double *running, int at, int reach) noexcept:
    return running[at] - running[max(at - reach, 0)]


cdef inline float sum_after(const double *running, int at, int reach, int count) noexcept:
    return running[min(at + reach + 1, count)] - running[at + 1]


cdef int best_of(const double *values, int count) noexcept:
    cdef int at, best = 0
    for at in range(count):
        if values[at] > values[best]:
            best = at
    return best
