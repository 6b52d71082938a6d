"""Fitting a `Network` by AdamW."""

from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from udfs.extract.fitted import Network
from udfs.extract.words import Floats


def fit_network(
    rows: Floats,
    targets: Floats,
    weights: Floats,
    hidden: tuple[int, ...],
    *,
    epochs: int,
    batch: int = 512,
    dropout: float = 0.1,
    decay: float = 0.1,
    seed: int = 0,
) -> Network:
    """`targets` has one column of chances, or a column for each class."""
    random = np.random.default_rng(seed)
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.15)
    rows = ((rows - mean) / spread).astype(np.float32)
    targets = targets.astype(np.float32)
    weights = (weights / weights.mean() / batch).astype(np.float32)[:, None]
    layers = [
        (random.normal(size=(inputs + 1, outputs)) / np.sqrt(inputs)).astype(np.float32)
        for inputs, outputs in pairwise([rows.shape[1], *hidden, targets.shape[1]])
    ]
    momentum = [np.zeros_like(layer) for layer in layers]
    variance = [np.zeros_like(layer) for layer in layers]
    masks = (random.random((8 * batch, rows.shape[1])) > dropout) / np.float32(1 - dropout)
    step, steps = 0, epochs * (len(rows) // batch)
    for _ in range(epochs):
        order = random.permutation(len(rows))
        for chosen in order[: len(rows) // batch * batch].reshape(-1, batch):
            step += 1
            rate = 0.005 * min(step / 50, 1 - step / steps)
            inputs = rows[chosen] * masks[random.integers(7 * batch) :][:batch]
            slopes = _gradients(layers, inputs, targets[chosen], weights[chosen])
            for layer, slope, first, second in zip(layers, slopes, momentum, variance, strict=True):
                first += 0.1 * (slope - first)
                second += 0.01 * (slope * slope - second)
                layer -= rate * (
                    first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7) + decay * layer
                )
    # Fold the scaling into the first layer, so that the network takes raw features.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Network(layers)


def averaged(networks: list[Network]) -> Network:
    """One network that gives the mean of their logits, which depends less on chance than each."""
    first, *inner, last = zip(*(network.layers for network in networks), strict=True)
    middle = [
        np.vstack(
            [block_diag(*(each[:-1] for each in alike)), np.hstack([each[-1] for each in alike])]
        )
        for alike in inner
    ]
    end = np.vstack([*(each[:-1] for each in last), sum(each[-1] for each in last)])
    return Network([np.hstack(first), *middle, end / len(networks)])


def _gradients(
    layers: list[Floats], inputs: Floats, targets: Floats, weights: Floats
) -> list[Floats]:
    seen = [inputs]
    for layer in layers[:-1]:
        seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
    logits = seen[-1] @ layers[-1][:-1] + layers[-1][-1]
    if logits.shape[1] == 1:
        chances = 0.5 + 0.5 * np.tanh(logits / 2)
    else:
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
    error = (chances - targets) * weights
    slopes = []
    for layer, values in zip(layers[::-1], seen[::-1], strict=True):
        slopes.append(np.vstack([values.T @ error, error.sum(axis=0)]))
        if values is not inputs:
            error = (error @ layer[:-1].T) * (values > 0)
    return slopes[::-1]
