"""Fitting the block classifier, once for each fold of sites and once on all of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tools.page.examples import Example
from tools.page.fit_trees import fit_trees
from tools.page.fit_types import fit_types
from tools.page.training import averaged, fit_network
from udfs.compiled.blocks import FirstLook, Outline, SecondLook, page_shape, page_terms
from udfs.extract.choose.classifier import BlockClassifier, Lexicon
from udfs.extract.choose.cues import Cues
from udfs.extract.choose.page_types import TypeClassifier
from udfs.extract.fitted import Network
from udfs.extract.signs import claims
from udfs.extract.words import SLOTS, Floats

_NO_WORDS = np.zeros(SLOTS, np.float32)


def block_weights(example: Example) -> Floats:
    """Each page counts the same, as in the score, and short blocks for more than their length."""
    main = (example.labels * example.tokens).sum()
    weights = np.where(example.tokens > 0, np.minimum(example.tokens, 150) + 4, 0)
    weights = weights / (np.minimum(example.tokens + 4, 154) @ example.labels + 60 + 0.02 * main)
    if example.layout.headline is not None:
        weights[example.layout.headline] = 0
    return example.weight * weights


class Sample:
    """Rows of features. One under `least_weight` is kept by chance, and then weighs that."""

    def __init__(self, least_weight: float) -> None:
        self._least, self._random = least_weight, np.random.default_rng(0)
        self._parts: list[tuple[np.ndarray, ...]] = []

    def add(self, rows: Floats, labels: Floats, weights: Floats, fold: int) -> None:
        chosen = self._random.random(len(rows)) * self._least < weights
        weights = np.maximum(weights[chosen], self._least)
        self._parts.append((rows[chosen], labels[chosen], weights, np.full(len(weights), fold)))

    def columns(self) -> list[np.ndarray]:
        """The rows, and the label, weight and fold of each."""
        self._parts = [tuple(map(np.concatenate, zip(*self._parts, strict=True)))]
        return list(self._parts[0])

    def fit(self, without_fold: int, hidden: tuple[int, ...], seeds: int) -> Network:
        rows, labels, weights, folds = self.columns()
        used = folds != without_fold
        data = rows[used], labels[used, None], weights[used]
        fit = partial(fit_network, *data, hidden, epochs=5, dropout=0.15, decay=1.5)
        return averaged([fit(seed=seed) for seed in range(seeds)])


def first_looks(
    examples: list[tuple[Example, int]], lexicons: list[Lexicon]
) -> Iterator[tuple[Example, int, FirstLook]]:
    """They are quick to make, and too large to keep."""
    for example, fold in examples:
        lexicon = lexicons[fold]
        lexicon = lexicon if example.knows_words else replace(lexicon, words=_NO_WORDS)
        yield example, fold, FirstLook(Outline(example.layout), lexicon, Cues)


def fit_first(examples: list[tuple[Example, int]], lexicons: list[Lexicon]) -> list[Network]:
    sample = Sample(0.03)
    for example, fold, look in first_looks(examples, lexicons):
        weights = block_weights(example)
        by_row = np.bincount(look.page.row, weights)
        labels = np.bincount(look.page.row, weights * example.labels) / (by_row + 1e-9)
        sample.add(look.features, labels, by_row, fold)
    return [sample.fit(fold, (48, 16), seeds=1) for fold in range(len(lexicons))]


def fit_page_types(
    examples: list[tuple[Example, int]], lexicons: list[Lexicon], first: list[Network]
) -> list[TypeClassifier]:
    shapes, terms = [], []
    for example, fold, look in first_looks(examples, lexicons):
        chance = first[fold].chance(look.features).take(look.page.row)
        shapes.append(page_shape(look, chance, claims(example.layout))[0])
        terms.append(page_terms(look.page, chance))
    parts = ([n for n, each in enumerate(examples) if each[1] != k] for k in range(len(lexicons)))
    return [
        fit_types([examples[n][0] for n in part], np.array(shapes)[part], [terms[n] for n in part])
        for part in parts
    ]


def second_sample(
    examples: list[tuple[Example, int]],
    lexicons: list[Lexicon],
    first: list[Network],
    types: list[TypeClassifier],
) -> Sample:
    sample = Sample(0.02)
    for example, fold, look in first_looks(examples, lexicons):
        chance = first[fold].chance(look.features).take(look.page.row)
        shape = page_shape(look, chance, claims(example.layout))
        kinds = types[fold].chances(shape, page_terms(look.page, chance))
        second = SecondLook(look, chance, kinds, lexicons[fold])
        cases = second.open_cases
        sample.add(second.features, example.labels[cases], block_weights(example)[cases], fold)
    return sample


def fit_classifiers(
    examples: list[tuple[Example, int]], lexicons: list[Lexicon]
) -> list[BlockClassifier]:
    """Each example comes with its fold. Like lexicon `k`, classifier `k` leaves fold `k` out.

    Each stage learns from what the stage before it says of sites that it was not fitted on.
    """
    first = fit_first(examples, lexicons)
    types = fit_page_types(examples, lexicons, first)
    sample = second_sample(examples, lexicons, first, types)
    second = [sample.fit(fold, (64, 16), seeds=2) for fold in range(len(lexicons))]
    rows, labels, weights, folds = sample.columns()
    trees = fit_trees(rows, labels, weights, [folds != fold for fold in range(len(lexicons))])
    stages = zip(lexicons, first, types, second, trees, strict=True)
    return [BlockClassifier(*each) for each in stages]
