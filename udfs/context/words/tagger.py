"""Parts of speech, from a linear model over a window of words. No tag depends on another."""

from functools import cache

import numpy as np

from udfs.compiled.context import best_tags, mark_auxiliaries, window_features
from udfs.context.words.arrays import load_arrays
from udfs.context.words.forms import CLASSES, SHAPE, SUFFIX_2, SUFFIX_3, WORD
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import VERB, wordnet

TABLE_BITS = 17
# Each feature joins one to three (offset, column) pairs.
TEMPLATES = (
    *(((offset, WORD),) for offset in (-2, -1, 0, 1, 2)),
    *(((offset, CLASSES),) for offset in (-3, -2, -1, 0, 1, 2)),
    ((0, SUFFIX_3),),
    ((0, SUFFIX_2), (0, SHAPE)),
    ((-1, SUFFIX_2),),
    ((1, SUFFIX_2),),
    ((-1, SHAPE), (0, SHAPE), (1, SHAPE)),
    ((0, CLASSES), (0, SHAPE)),
    ((-1, CLASSES), (0, CLASSES)),
    ((0, CLASSES), (1, CLASSES)),
    ((-2, CLASSES), (-1, CLASSES)),
    ((1, CLASSES), (2, CLASSES)),
    ((-1, CLASSES), (1, CLASSES)),
    ((-1, CLASSES), (0, WORD)),
    ((0, WORD), (1, CLASSES)),
    ((0, CLASSES), (2, CLASSES)),
)
_PAIRS = np.array([(n, *pair) for n, pairs in enumerate(TEMPLATES) for pair in pairs], np.int32)


def features(forms: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """A row of the weight table for each template and word."""
    return window_features(forms, sentences, _PAIRS, TABLE_BITS)


@cache
def _weights() -> np.ndarray:
    # Rows of 16 bytes are gathered fastest.
    weights = load_arrays("udfs.context.words", "tagger")["weights"]
    return np.ascontiguousarray(np.pad(weights, ((0, 0), (0, 16 - len(TAGS)))))


def tag(forms: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    tags = best_tags(_weights(), features(forms, sentences))
    auxiliaries = [wordnet().entries[VERB][verb] for verb in ("be", "have", "do")]
    mark_auxiliaries(tags, forms, sentences, auxiliaries)
    return tags
