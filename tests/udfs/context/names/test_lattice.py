from itertools import product

import numpy as np
import pytest

from udfs.compiled.names import ALONE, BEGINS, ENDS, LABELS, POSITIONS, Lattice, chinese_units
from udfs.context.names.tagger import lexicons


def names_in(labels):
    """The names that some labels spell, or None if one of them is broken."""
    found, opened = [], None
    for at, label in enumerate(labels):
        kind, position = divmod(label, POSITIONS)
        starts_afresh = label == LABELS or position in (BEGINS, ALONE)
        if starts_afresh != (opened is None) or (opened and opened[1] != kind):
            return None
        if label < LABELS:
            opened = opened or (at, kind)
            if position in (ENDS, ALONE):
                found, opened = [*found, (opened[0], at + 1, kind)], None
    return None if opened else found


def test_a_names_chance_is_its_share_of_all_labellings():
    units = chinese_units([("王小舟", "nr")], *lexicons("zh"))
    scores = np.random.default_rng(0).normal(size=(3, LABELS)).astype(np.float32)
    odds = np.exp(np.column_stack([scores, np.zeros(3)]))
    total, expected = 0, {}
    for labels in product(range(LABELS + 1), repeat=3):
        if (names := names_in(labels)) is not None:
            total += (weight := odds[range(3), labels].prod())
            expected |= {name: expected.get(name, 0) + weight for name in names}
    found = {name[:3]: name[3] for name in Lattice(units, scores).names(0)}
    assert found == pytest.approx({name: w / total for name, w in expected.items()}, rel=1e-4)


def test_no_name_crosses_a_line_break():
    units = chinese_units([("王", "nr"), ("\n", "x"), ("舟", "n")], *lexicons("zh"))
    names = Lattice(units, np.zeros((2, LABELS), np.float32)).names(1e-9)
    assert {name[:2] for name in names} == {(0, 1), (2, 3)}
