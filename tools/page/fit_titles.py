"""Fitting the ranker of a title's wordings."""

import numpy as np

from tools.page.training import fit_network
from udfs.extract.layout import Layout
from udfs.extract.network import Network
from udfs.extract.titles import Titles, comparable
from udfs.extract.wording import candidates


def fit_ranker(pages: list[tuple[Layout, str]]) -> Network:
    """Each page comes with its right title."""
    rows, labels = [], []
    for layout, title in pages:
        wordings, features = candidates(layout, Titles(layout))
        right = [comparable(wording) == comparable(title) for wording in wordings]
        if len(right) > 1 and any(right):
            rows.append(features)
            labels += right
    targets = np.array(labels)[:, None]
    weights = np.ones(len(labels))
    return fit_network(np.concatenate(rows), targets, weights, (32,), epochs=40, batch=64, decay=1)
