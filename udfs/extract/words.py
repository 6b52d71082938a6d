"""The kinds of character that the classifier counts, and the codes by which words are hashed."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

SPACE, LOWER, UPPER, HAN, DIGIT, STOP, ASK, COMMA = range(8)
COLON, QUOTE, BAR, BRACKET, MONEY, DASH, DOTS, OTHER = range(8, 16)
_MARKS = {
    SPACE: " \t\n\r\0\u00a0\u3000",
    STOP: ".。।۔։",
    ASK: "?!？！؟",
    COMMA: ",;，、；،",
    COLON: ":：",
    QUOTE: "\"'“”‘’«„「」『』",
    BAR: "|/»›>·•｜丨→／╱",
    BRACKET: "()[]（）【】〔〕﹝﹞",
    MONEY: "$€£¥￥₹",
    DASH: "-–—－",
    DOTS: "…",
}
# Collisions among the few thousand words that have weights stay near one in thirty.
SLOTS = 1 << 18
# Class names run words together ("relatedlinks"), so their ends count as words too.
STEM = 6


def _character_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """Each character's kind, and a scrambled code that ignores case."""
    kinds = np.full(0x10000, OTHER, np.uint8)
    codes = np.arange(0x10000, dtype=np.uint32)
    kinds[0xC0:0x2000] = kinds[ord("©")] = LOWER
    for upper in (*range(0x41, 0x5B), *range(0xC0, 0xD7), *range(0xD8, 0xDF), *range(0x410, 0x430)):
        kinds[upper], kinds[upper + 32], codes[upper] = UPPER, LOWER, upper + 32
    kinds[0x3041:0xA000] = kinds[0xAC00:0xD7A4] = HAN
    kinds[0x30:0x3A] = kinds[0xFF10:0xFF1A] = DIGIT
    for kind, marks in _MARKS.items():
        kinds[[ord(mark) for mark in marks]] = kind
    codes[0xFF01:0xFF5F] = codes[0x21:0x7F]  # full-width forms
    for _ in range(2):
        codes *= np.uint32(0x9E3779B1)
        codes ^= codes >> 15
    return kinds, codes


KIND, CODE = _character_tables()
