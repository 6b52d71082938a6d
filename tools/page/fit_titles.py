"""Fitting the ranker of a title's wordings."""

from functools import partial

import numpy as np

from tools.page.training import averaged, fit_network
from udfs.extract.layout import Layout
from udfs.extract.network import Network
from udfs.extract.titles import Titles, comparable
from udfs.extract.wording import candidates


def fit_ranker(pages: list[tuple[Layout, str, float]]) -> Network:
    """Each page comes with its right title, and its weight."""
    rows, labels, weights = [], [], []
    for layout, title, weight in pages:
        wordings, features = candidates(layout, Titles(layout))
        right = [comparable(wording) == comparable(title) for wording in wordings]
        if len(right) > 1 and any(right):
            rows.append(features)
            labels += right
            weights += [weight] * len(right)
    targets = np.array(labels)[:, None]
    fit = partial(
        fit_network, np.concatenate(rows), targets, np.array(weights), epochs=40, batch=64, decay=1
    )
    return averaged([fit((32,), seed=seed) for seed in range(3)])
