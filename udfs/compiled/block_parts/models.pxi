# The loops of the fitted models. A page has so few rows that calling NumPy would cost more than
# the sums, and BLAS would start threads that take cores from other Spark tasks.

cdef enum:
    _LEVELS = 6
    _SPLITS = (1 << _LEVELS) - 1
    _BATCH = 32  # rows

TREE_LEVELS = _LEVELS


def as_chances(const float[:, ::1] logits):
    """Those of the first column."""
    cdef Rows chances = Rows(logits.shape[0], 1)
    cdef Py_ssize_t at
    for at in range(logits.shape[0]):
        chances.put(1 / (1 + exp(-logits[at, 0])))
    return chances.whole().ravel()


def sum_of_terms(const int[::1] terms, const uint16_t[::1] rows, const float[:, ::1] weights):
    """The sum of each term's row of weights, and the number of terms that have a row."""
    cdef Rows sums = Rows(1, weights.shape[1])
    cdef Py_ssize_t at, row, column, known = 0
    for column in range(weights.shape[1]):
        sums.put(0)
    for at in range(terms.shape[0]):
        row = rows[terms[at]]
        known += row < weights.shape[0]
        for column in range(weights.shape[1] if row < weights.shape[0] else 0):
            sums.first[column] += weights[row, column]
    return sums.whole().ravel(), known


@cython.final
cdef class Layers:
    """A network's dense layers, with ReLU between them. Each layer's last row is its bias."""

    cdef Memory memory
    cdef float **weights  # by layer, then by input, then by unit
    cdef int *sizes  # of the input, and of each layer
    cdef int count, widest

    def __cinit__(self, list layers):
        self.memory, self.count = Memory(), len(layers)
        self.weights = <float **>self.memory.zeros(self.count, sizeof(float *))
        self.sizes = self.memory.integers(self.count + 1)
        self.sizes[0] = len(layers[0]) - 1
        cdef const float[::1] packed
        cdef size_t start
        for at, layer in enumerate(layers):
            inputs, units = layer.shape
            if inputs != self.sizes[at] + 1:
                raise ValueError("a layer does not fit the one before it")
            packed = np.pad(layer, ((0, 0), (0, _padded(units) - units))).astype(np.float32).ravel()
            # A row that starts in the middle of a cache line takes twice the loads.
            start = <size_t>self.memory.zeros(packed.shape[0] + ROW_STEP, sizeof(float))
            self.weights[at] = <float *>(start + -start % (ROW_STEP * sizeof(float)))
            memcpy(self.weights[at], &packed[0], packed.shape[0] * sizeof(float))
            self.sizes[at + 1], self.widest = units, max(self.widest, inputs, _padded(units))

    def logits(self, const float[:, ::1] rows):
        if rows.shape[1] != self.sizes[0]:
            raise ValueError(f"the network takes {self.sizes[0]} features, not {rows.shape[1]}")
        cdef Memory memory = Memory()
        cdef Rows logits = Rows(rows.shape[0], self.sizes[self.count])
        cdef float *sums = <float *>memory.zeros(self.widest, sizeof(float))
        cdef float *values = <float *>memory.zeros(self.widest, sizeof(float))
        cdef const float **used = <const float **>memory.zeros(self.widest, sizeof(float *))
        cdef const float *inputs
        cdef const float *weights
        cdef float value
        cdef Py_ssize_t row, layer, at, active, width
        for row in range(rows.shape[0]):
            inputs = &rows[row, 0]
            for layer in range(self.count):
                # Half of the inputs are zero, or made so by ReLU, and are skipped.
                active, weights, width = 0, self.weights[layer], _padded(self.sizes[layer + 1])
                for at in range(self.sizes[layer]):
                    values[active] = value = inputs[at]
                    used[active] = weights
                    active += (value > 0) | (layer == 0) & (value < 0)
                    weights += width
                values[active], used[active] = 1, weights
                weighted_sum(sums, used, values, active + 1, width)
                inputs = sums
            logits.put_all(sums, self.sizes[self.count])
        return logits.whole()


cdef inline int _padded(int units) noexcept:
    return (units + ROW_STEP - 1) // ROW_STEP * ROW_STEP


@cython.final
cdef class TreeWalker:
    """Each tree is complete and in heap order, so a walk down it has no branch to mispredict."""

    cdef const uint16_t[:, ::1] features
    cdef const float[:, ::1] thresholds, leaves
    cdef int last_feature

    def __cinit__(self, features, thresholds, leaves):
        splits = len(leaves), _SPLITS
        if not features.shape == thresholds.shape == splits or leaves.shape[1] != _SPLITS + 1:
            raise ValueError("the trees are not complete")
        self.features, self.thresholds, self.leaves = features.copy(), thresholds, leaves
        self.last_feature = features.max()

    @cython.boundscheck(False)
    def sums(self, const float[:, ::1] rows):
        if self.last_feature >= rows.shape[1]:
            raise ValueError("the trees were fitted on more features")
        cdef Rows sums = Rows(rows.shape[0], 1)
        cdef uint8_t[_BATCH] nodes
        cdef float[_BATCH] totals
        cdef Py_ssize_t first, size, tree, level, row, node, width = rows.shape[1]
        cdef const uint16_t *features
        cdef const float *thresholds
        cdef const float *batch
        cdef bint is_above
        for first in range(0, rows.shape[0], _BATCH):
            batch, size = &rows[first, 0], min(rows.shape[0] - first, _BATCH)
            memset(totals, 0, sizeof(totals))
            for tree in range(self.leaves.shape[0]):
                features, thresholds = &self.features[tree, 0], &self.thresholds[tree, 0]
                # Rows go down side by side, so that none waits for the one before it.
                memset(nodes, 0, _BATCH)
                for level in range(_LEVELS):
                    for row in range(size):
                        node = nodes[row]
                        is_above = batch[row * width + features[node]] > thresholds[node]
                        nodes[row] = 2 * node + 1 + is_above
                for row in range(size):
                    totals[row] += self.leaves[tree, nodes[row] - _SPLITS]
            sums.put_all(totals, size)
        return sums.whole()
