"""Fitting `Trees` with LightGBM."""

from typing import Any

import lightgbm
import numpy as np

from udfs.compiled.blocks import TREE_LEVELS
from udfs.extract.fitted import Trees
from udfs.extract.words import Floats

_SETTINGS = {
    "objective": "cross_entropy",
    "num_iterations": 150,
    "max_depth": TREE_LEVELS,
    "num_leaves": 40,
    "learning_rate": 0.12,
    "feature_fraction": 0.15,
    "min_data_in_leaf": 100,
    "lambda_l2": 50,
    "max_bin": 31,
    "use_missing": False,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_SPLITS = (1 << TREE_LEVELS) - 1


def fit_trees(
    rows: Floats, labels: Floats, weights: Floats, parts: list[np.ndarray], **settings: float
) -> list[Trees]:
    """One model for each part, which is a mask over the rows."""
    chosen = _SETTINGS | settings
    data = lightgbm.Dataset(rows, labels, weight=weights / weights.mean(), params=chosen)
    models = (lightgbm.train(chosen, data.subset(np.flatnonzero(p).tolist())) for p in parts)
    return [
        _as_arrays([tree["tree_structure"] for tree in model.dump_model()["tree_info"]])
        for model in models
    ]


def _as_arrays(roots: list[dict[str, Any]]) -> Trees:
    features = np.zeros((len(roots), _SPLITS), np.uint16)
    thresholds = np.zeros((len(roots), _SPLITS), np.float32)
    leaves = np.zeros((len(roots), _SPLITS + 1), np.float32)
    for tree, root in enumerate(roots):
        nodes = [root]
        for at in range(_SPLITS):
            node = nodes[at]
            features[tree, at] = node.get("split_feature", 0)
            thresholds[tree, at] = node.get("threshold", 0)
            # A leaf above the last level is repeated on both sides.
            nodes += [node.get("left_child", node), node.get("right_child", node)]
        leaves[tree] = [node["leaf_value"] for node in nodes[_SPLITS:]]
    return Trees(features, thresholds, leaves)
