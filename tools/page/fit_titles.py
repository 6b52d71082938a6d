"""Fitting the ranker of a title's wordings."""

import numpy as np

from tools.page.fit_trees import fit_trees
from tools.page.sets import FOLDS, Labelled
from udfs.extract.fitted import Trees
from udfs.extract.layout import Layout
from udfs.extract.titles import Titles, comparable
from udfs.extract.wording import candidates

# For a few thousand rows.
_SETTINGS = {
    "num_leaves": 16,
    "num_iterations": 300,
    "learning_rate": 0.035,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 15,
    "lambda_l2": 5,
    "max_bin": 255,
}


def fit_rankers(pages: list[tuple[Labelled, Layout]]) -> list[Trees]:
    """One without each fold of sites, and last the one fitted on all of them."""
    rows, labels, weights, folds = [], [], [], []
    for page, layout in pages:
        wordings, features = candidates(layout, Titles(layout))
        right = [comparable(wording) == comparable(page.gold["title"]) for wording in wordings]
        if len(right) > 1 and any(right):
            rows.append(features)
            labels += right
            # The sets differ on which wording is the title, so the largest leads.
            weights += [1 if page.set_name == "text-mixed" else 0.25] * len(right)
            folds += [page.fold] * len(right)
    parts = [np.array(folds) != fold for fold in range(FOLDS + 1)]
    data = np.concatenate(rows), np.array(labels, float), np.array(weights)
    return fit_trees(*data, parts, **_SETTINGS)
