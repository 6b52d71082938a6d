"""Fit the tagger's weights. The README.md beside this file has the steps that come before.

python -m tools.names.fit LANGUAGE EVAL_DIR SOURCES TAUGHT.jsonl
"""

import sys
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.names.examples import Example, allowed_labels, gold, taught, with_free_places, written
from tools.names.variations import chinese_variations, english_variations
from udfs.compiled import names as compiled
from udfs.compiled.names import KINDS, LABELS, POSITIONS, ROWS, Lattice, Units
from udfs.context.names.tagger import Tagger, lexicons
from udfs.context.words.tokens import tokenize
from udfs.language.han import tag_words

DATA = Path(__file__).parents[2] / "udfs" / "context" / "names" / "data"


class Settings(NamedTuple):
    epochs: int
    rate: float
    # How often an epoch has each text that people labelled. The teacher's have one turn.
    repeats: int
    # The share of features that each step leaves out, so that no name is known by one alone.
    dropout: float


SETTINGS = {"en": Settings(3, 0.09, 12, 0.25), "zh": Settings(5, 0.05, 3, 0.35)}
# AdaGrad starts as if each feature had been seen, which keeps the weights of rare ones small.
PRIOR_SQUARES = 2.0
# What is learnt of a label is partly learnt of those with its kind or its position, and of all.
_SAME_KIND = np.kron(np.eye(KINDS), np.ones((POSITIONS, POSITIONS)))
_SAME_POSITION = np.kron(np.ones((KINDS, KINDS)), np.eye(POSITIONS))
SHARING = (np.eye(LABELS) + 0.7 * _SAME_KIND + 0.5 * _SAME_POSITION + 0.3).astype(np.float32)
# Weights are shipped as bytes, and rows with none this large are dropped.
STEP, MIN_WEIGHT = 0.02, 0.06


class Prepared(NamedTuple):
    units: Units
    allowed: np.ndarray
    id: str


def units_of(text: str, language: str) -> Units:
    if language == "zh":
        return compiled.chinese_units(tag_words(text), *lexicons(language))
    return compiled.english_units(text, *tokenize(text)[1:], *lexicons(language))


def prepared(examples: Iterable[Example], language: str) -> list[Prepared]:
    pairs = ((example, units_of(example.text, language)) for example in examples)
    return [Prepared(units, allowed_labels(example, units), example.id) for example, units in pairs]


def training_set(language: str, eval_dir: Path, sources: Path, labels: Path) -> list[Prepared]:
    by_teacher, by_people = list(taught(labels, language)), list(gold(eval_dir, language))
    if language == "en":
        varied = english_variations(by_teacher[::2], sources)
    else:
        varied = chinese_variations(by_teacher + by_people, sources)
    examples = prepared([*by_teacher, *varied], language)
    if language == "zh":
        examples = [
            e if e.id else e._replace(allowed=with_free_places(e.allowed)) for e in examples
        ]
    return (
        examples + prepared([*by_people, *written(language)], language) * SETTINGS[language].repeats
    )


def fit(examples: Sequence[Prepared], language: str, without: Container[str] = ()) -> Tagger:
    """`without` has the ids of documents that are kept for scoring."""
    epochs, rate, _, dropout = SETTINGS[language]
    random = np.random.default_rng(0)
    weights = np.zeros((ROWS, LABELS), np.float32)
    squares = np.full(ROWS, PRIOR_SQUARES, np.float32)

    def learn(example: Prepared, scores: np.ndarray, features: np.ndarray, scale: float) -> Lattice:
        """Move the chances of all labellings towards those of the labellings that are allowed."""
        compiled.add_scores(scores, features, weights, scale)
        free, bound = (
            Lattice(example.units, scores),
            Lattice(example.units, scores, example.allowed),
        )
        gradient = np.subtract(free.chances, bound.chances) @ SHARING
        compiled.descend(weights, squares, features, gradient, rate)
        return free

    examples = [example for example in examples if example.id not in without]
    average = np.zeros_like(weights)
    for epoch in range(epochs):
        for number in random.permutation(len(examples)):
            example = examples[number]
            scores = np.zeros((len(example.units), LABELS), np.float32)
            features = np.asarray(example.units.features)
            kept = random.integers(256, size=features.shape, dtype=np.uint8) >= 256 * dropout
            first = learn(example, scores, features * kept, 1 / (1 - dropout))
            learn(example, scores, np.asarray(first.echo_features()), 1)
        if epoch >= epochs // 2:
            average += weights / (epochs - epochs // 2)
    average[np.abs(average).max(1) < MIN_WEIGHT] = 0
    return Tagger((average / STEP).round().clip(-127, 127).astype(np.int8), STEP)


def save(tagger: Tagger, language: str) -> None:
    rows = tagger.weights.any(1).nonzero()[0]
    np.savez_compressed(
        DATA / f"weights-{language}.npz",
        row_gaps=np.diff(rows, prepend=0).astype(np.uint32),
        weights=tagger.weights[rows].T.copy(),
        scale=tagger.scale,
    )


if __name__ == "__main__":
    language, *paths = sys.argv[1:5]
    save(fit(training_set(language, *map(Path, paths)), language), language)
