# The weighted sum of some rows, which is most of the work of every fitted model.

cdef extern from *:
    """
    /* Twice as wide where the processor allows. The order of the sums, and so the result, is the
       same on every machine. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #define VECTORISED __attribute__((target_clones("avx2", "default"))) static
    #else
    #define VECTORISED static
    #endif
    typedef float Eight __attribute__((vector_size(32), aligned(4)));

    /* `parts` is a constant at each call, so that the sums stay in registers. */
    static inline __attribute__((always_inline)) void sum_columns(
        float *to, const float **rows, const float *weights, int count, int start, int parts
    ) {
        Eight sums[8] = {{0}};
        for (int row = 0; row < count; row++)
            _Pragma("GCC unroll 8") for (int at = 0; at < parts; at++)
                sums[at] += weights[row] * ((const Eight *)(rows[row] + start))[at];
        _Pragma("GCC unroll 8") for (int at = 0; at < parts; at++)
            ((Eight *)(to + start))[at] = sums[at];
    }

    VECTORISED float weighted_sum(float *to, const float **rows, const float *weights,
                                  int count, int width) {
        int start = 0;
        for (; start + 64 <= width; start += 64) sum_columns(to, rows, weights, count, start, 8);
        if (width - start == 48) sum_columns(to, rows, weights, count, start, 6);
        if (width - start == 32) sum_columns(to, rows, weights, count, start, 4);
        if (width - start == 16) sum_columns(to, rows, weights, count, start, 2);
        Eight squares = {0};
        for (int at = 0; at < width / 8; at++) squares += ((Eight *)to)[at] * ((Eight *)to)[at];
        float total = 0;
        for (int at = 0; at < 8; at++) total += squares[at];
        return total;
    }
    """
    # In C, because a compiler may not reorder a sum of floats so as to add several at a time.
    # `width` is a multiple of ROW_STEP. Returns the sum's squared length.
    float weighted_sum(
        float *to, const float **rows, const float *weights, int count, int width
    ) noexcept

cdef enum:
    ROW_STEP = 16
