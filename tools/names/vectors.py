"""What word vectors tell of a word, in a few bytes.

A word's group and subgroup are clusters of its vector. Its four levels say how likely a word
with such a vector is to be in each kind of name.
"""

import warnings
import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from spacy.vocab import Vocab

from udfs.context.name_spans import KINDS

GROUPS, SUBGROUPS, DIMENSIONS = 100, 20, 128
FOLDS, MAX_USES_OF_A_WORD = 4, 3
LEVELS = (0.03, 0.1, 0.25, 0.45, 0.65, 0.82, 0.94)


def read_vectors(pipeline: Path) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, commonest first, and the rows. `pipeline` is one of spaCy's."""
    vocabulary = Vocab().from_disk(next(pipeline.glob("*/vocab")))
    vectors = vocabulary.vectors.data
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    reducer = PCA(DIMENSIONS, random_state=0).fit(vectors[:: 1 + len(vectors) // 50_000])
    found = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    return found, reducer.transform(vectors) * DIMENSIONS**0.5


def clusters(vectors: np.ndarray) -> np.ndarray:
    """A group, from 1, and a subgroup for each row."""

    def split(rows: np.ndarray, count: int) -> np.ndarray:
        return MiniBatchKMeans(min(count, len(rows)), random_state=0).fit_predict(rows)

    groups = split(vectors, GROUPS)
    subgroups = np.zeros_like(groups)
    for group in np.unique(groups):
        subgroups[groups == group] = split(vectors[groups == group], SUBGROUPS)
    return np.stack([groups + 1, subgroups], 1)


def levels(rows: Mapping[str, int], vectors: np.ndarray, uses: Mapping[str, Counter]) -> np.ndarray:
    """For each word, from a model that saw none of its uses, as it will not for most words in news.

    `uses` counts the kinds of name that each word was in, with len(KINDS) for none.
    """
    warnings.simplefilter("ignore", ConvergenceWarning)
    random = np.random.default_rng(0)

    def fold_of(word: str) -> int:
        return zlib.crc32(word.lower().encode(errors="replace")) % FOLDS

    known = np.array(
        [
            (rows[word], fold_of(word), kind)
            for word, kinds in uses.items()
            if word in rows
            for kind in random.permutation(list(kinds.elements()))[:MAX_USES_OF_A_WORD]
        ]
    )
    folds, wanted = np.array(list(map(fold_of, rows))), np.array(list(rows.values()))
    found = np.zeros((len(rows), len(KINDS)), np.uint8)
    for fold in range(FOLDS):
        others = known[known[:, 1] != fold]
        model = MLPClassifier((128,), alpha=0.03, max_iter=10, random_state=0)
        model.fit(vectors[others[:, 0]], others[:, 2])
        chances = model.predict_proba(vectors[wanted[folds == fold]])
        for kind, column in zip(model.classes_[:-1], chances.T, strict=False):
            found[folds == fold, kind] = np.searchsorted(LEVELS, column)
    return found
