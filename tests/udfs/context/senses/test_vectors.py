import numpy as np

from udfs.compiled.context import Contexts
from udfs.context.senses.topics import WINDOWS, unit
from udfs.context.senses.vectors import PackedVectors

RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.normal(size=(500, 64)).astype(np.float32)


def test_packing_keeps_directions_and_products():
    packed, rows = PackedVectors.pack(VECTORS), np.arange(500)
    assert (unit(packed[rows]) * unit(VECTORS)).sum(axis=1).mean() > 0.92
    expected = (packed[rows] * VECTORS[rows // 5]).sum(axis=1)
    assert np.allclose(packed.dot(rows, rows // 5, VECTORS), expected, atol=1e-3)


def test_contexts_equal_the_plain_sums():
    terms, sentences, targets = (
        RANDOM.integers(0, 30, 200),
        np.arange(200) // 9,
        np.arange(0, 200, 2),
    )
    distances = abs(np.arange(200) - targets[:, None])
    others = terms != terms[targets, None]
    near = (
        WINDOWS.near_decay**distances * (distances <= 3) * (sentences == sentences[targets, None])
    )
    wide = WINDOWS.wide_decay**distances * (distances <= WINDOWS.wide_words)
    whole = np.bincount(terms)[terms] ** -0.5
    near, wide, whole = (unit(weights * others @ VECTORS[terms]) for weights in (near, wide, whole))
    found = Contexts(VECTORS, terms, sentences, WINDOWS).of(targets)
    assert np.allclose(found, [near, wide + WINDOWS.whole_text_share * whole], atol=1e-4)


def test_products_equal_those_of_the_stored_contexts():
    packed, targets = PackedVectors.pack(VECTORS), np.arange(0, 200, 2)
    contexts = Contexts(VECTORS, RANDOM.integers(0, 30, 200), np.arange(200) // 9, WINDOWS)
    rows = np.arange(300) - 1
    expected = [packed.dot(rows, np.arange(300) // 3, each) for each in contexts.of(targets)]
    found = contexts.products(targets, np.arange(0, 300, 3), rows, packed)
    assert np.allclose(found, expected, atol=1e-4)
