"""Parts of speech, from a linear model over a window of words.

No tag depends on the one before it, so a whole text is tagged in a few array operations.
"""

from functools import cache

import numpy as np

from udfs.context.words.arrays import load_arrays
from udfs.context.words.forms import (
    CLASSES,
    ENTRY,
    REACH,
    SHAPE,
    SUFFIX_2,
    SUFFIX_3,
    WORD,
    neighbours,
)
from udfs.context.words.wordnet import ADV, VERB, wordnet

# The first four are WordNet's open classes, in its order.
TAGS = (
    "NOUN", "VERB", "ADJ", "ADV", "AUX", "DET", "ADP", "PRON", "CONJ", "PRT", "NUM", ".", "X",
)  # fmt: skip
AUX, DET, ADP, PRON, CONJ, PRT, NUM, PUNCTUATION, OTHER = range(4, len(TAGS))
# Both universal tag sets are understood: the older twelve tags, and Universal Dependencies'.
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)} | {
    "PROPN": 0, "CCONJ": CONJ, "SCONJ": ADP, "PART": PRT, "PUNCT": PUNCTUATION,
    "SYM": PUNCTUATION, "INTJ": OTHER, "SPACE": OTHER,
}  # fmt: skip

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
# Odd, with well-mixed bits: multiplying by it spreads a key into the high bits.
MIXER = np.uint32(0x9E3779B1)
_SEEDS = np.arange(len(TEMPLATES), dtype=np.uint32) * 0x01000193
# All templates take their first pair in one step, then their second, then their third.
_STEPS = [
    np.array([(number, *pairs[at]) for number, pairs in enumerate(TEMPLATES) if at < len(pairs)]).T
    for at in range(3)
]


def features(forms: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """A row of the weight table for each template and word."""
    padded, places = neighbours(forms.view(np.uint32), sentences)
    around = padded.T.take(places + np.arange(-REACH, REACH + 1)[:, None], axis=1)
    rows = np.repeat(_SEEDS[:, None], len(forms), axis=1)
    for numbers, offsets, columns in _STEPS:
        rows[numbers] = (rows[numbers] ^ around[columns, offsets + REACH]) * MIXER
    return rows >> (32 - TABLE_BITS)


@cache
def _weights() -> np.ndarray:
    # Rows of 16 bytes are gathered fastest.
    weights = load_arrays("udfs.context.words", "tagger")["weights"]
    return np.pad(weights, ((0, 0), (0, 16 - len(TAGS))))


def tag(forms: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    scores = _weights().take(features(forms, sentences), axis=0).sum(axis=0, dtype=np.int16)
    tags = scores[:, : len(TAGS)].argmax(axis=1)
    # SemCor gives "is" a sense before many a participle, where other grammars see an auxiliary.
    entries = wordnet().entries[VERB]
    verbs = forms[:, ENTRY + VERB]
    can_help = (verbs == entries["be"]) | (verbs == entries["have"]) | (verbs == entries["do"])
    padded, places = neighbours(tags, sentences)
    before_verb = (padded[places + 1] == VERB) | (padded[places + 1] == AUX)
    before_verb |= (padded[places + 1] == ADV) & (padded[places + 2] == VERB)
    tags[(tags == VERB) & can_help & before_verb] = AUX
    return tags
