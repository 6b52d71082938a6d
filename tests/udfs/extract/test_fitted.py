"""The compiled models against plainer ways to the same answers."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.extract.fitted import Network, TermWeights, Trees

seeds = st.integers(0, 1 << 32).map(np.random.default_rng)


def sparse_rows(random, count, width):
    values = random.normal(size=(count, width)) * (random.random((count, width)) < 0.5)
    return values.astype(np.float32)


@given(seeds, st.lists(st.integers(1, 40), min_size=2, max_size=4), st.integers(0, 5))
def test_a_network_multiplies_as_numpy_does(random, sizes, count):
    layers = [random.normal(size=(inputs + 1, units)) for inputs, units in pairwise(sizes)]
    rows = values = sparse_rows(random, count, sizes[0])
    for number, layer in enumerate(layers):
        values = (np.maximum(values, 0) if number else values) @ layer[:-1] + layer[-1]
    assert np.allclose(Network(layers).logits(rows), values, atol=1e-3)


def random_trees(random, width):
    splits = (3, 63)
    features = random.integers(width, size=splits).astype(np.uint16)
    return features, *(random.normal(size=size).astype(np.float32) for size in (splits, (3, 64)))


@given(seeds, st.integers(0, 70))
def test_each_row_reaches_its_leaf_of_each_tree(random, count):
    arrays, rows = random_trees(random, 5), sparse_rows(random, count, 5)
    logits = np.zeros(count)
    for features, thresholds, leaves in zip(*arrays, strict=True):
        for number, row in enumerate(rows):
            node = 0
            while node < len(features):
                node = 2 * node + (2 if row[features[node]] > thresholds[node] else 1)
            logits[number] += leaves[node - len(features)]
    assert np.allclose(Trees(*arrays).chance(rows), 1 / (1 + np.exp(-logits)), atol=1e-5)


def test_weights_for_other_features_are_refused():
    random = np.random.default_rng(0)
    rows = sparse_rows(random, 2, 3)
    for model in (Network([random.normal(size=(9, 1))]), Trees(*random_trees(random, 9))):
        with pytest.raises(ValueError, match="features"):
            model.chance(rows)


def test_terms_without_weights_count_for_nothing():
    words = TermWeights(np.array([2, 7]), np.array([[1.0, 2.0], [10.0, 20.0]]), size=9)
    sums, known = words.sums(np.array([7, 3, 2], np.intc))
    assert (sums.tolist(), known) == ([11, 22], 2)
