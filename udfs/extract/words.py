"""Counting marks and hashing words for all of a page's strings at once, in numpy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

SPACE, LOWER, UPPER, HAN, DIGIT, STOP, ASK, COMMA, COLON, QUOTE, BAR, BRACKET, DOTS, OTHER = range(
    14
)
KINDS = 14
_MARKS = {
    SPACE: " \t\n\r\0\u00a0\u3000",
    STOP: ".。।۔։",
    ASK: "?!？！؟",
    COMMA: ",;，、；،",
    COLON: ":：",
    QUOTE: "\"'“”‘’«„「」『』",
    BAR: "|/»›>·•｜丨→",
    BRACKET: "()[]（）【】",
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
    for _ in range(2):
        codes *= np.uint32(0x9E3779B1)
        codes ^= codes >> 15
    return kinds, codes


_KIND, _CODE = _character_tables()


@dataclass(slots=True)
class Words:
    """Word `i` is in string `owner[i]`, and its weights are at `slot[i]`."""

    owner: Ints
    slot: Ints


class Strings:
    """Many strings as one array of characters."""

    def __init__(self, strings: list[str], lengths: Ints | None = None) -> None:
        if lengths is None:
            lengths = np.fromiter(map(len, strings), np.intp, len(strings))
        spaced = lengths + 1
        self.ends = spaced.cumsum()  # index of the space after each string
        self.joined = f" {' '.join(strings)} "
        points = np.frombuffer(self.joined.encode("utf-32-le", "replace"), np.uint32)
        points = points.astype(np.intp)
        self.kinds = _KIND.take(points, mode="clip")
        self._codes = _CODE.take(points, mode="clip")
        self._owner = np.arange(len(strings)).repeat(spaced)  # from character 1 on
        self._pairs = self._codes[:-1] >> 3
        self._pairs *= self._codes[1:] | 1
        self._sums = self._pairs.cumsum(dtype=np.uint32)

    def kind_counts(self) -> Ints:
        """A row for each kind of character, and a column for each string."""
        cells = self._owner * KINDS
        cells += self.kinds[1:]
        return np.bincount(cells, minlength=len(self.ends) * KINDS).reshape(-1, KINDS).T

    def words(self) -> Words:
        """Runs of letters, and pairs of characters in scripts that have no spaces."""
        letter = (self.kinds == LOWER) | (self.kinds == UPPER)
        edges = (letter[1:] != letter[:-1]).nonzero()[0]
        before, last = edges[::2], edges[1::2]
        han = self.kinds == HAN
        if not np.count_nonzero(han):
            return Words(self._owner.take(before), _slots(self._hash(before, last)))
        pairs = (han[1:] & han[:-1]).nonzero()[0]
        hashes = np.concatenate([self._hash(before, last), self._pairs[pairs]])
        return Words(self._owner[np.concatenate([before, pairs - 1])], _slots(hashes))

    def name_parts(self) -> Words:
        """The words of class names, cut at camelCase too, and the ends of the long ones."""
        lower, upper = self.kinds == LOWER, self.kinds == UPPER
        letter = lower | upper
        joined = letter[:-1] & letter[1:] & ~(lower[:-1] & upper[1:])
        before = (letter[1:] & ~joined).nonzero()[0]
        last = (letter[:-1] & ~joined).nonzero()[0]
        long = last - before > STEM
        long_before, long_last = before[long], last[long]
        before = np.concatenate([before, long_before, long_last - STEM])
        last = np.concatenate([last, long_before + STEM, long_last])
        return Words(self._owner[before], _slots(self._hash(before, last)))

    def _hash(self, before: Ints, last: Ints) -> NDArray[np.uint32]:
        return self._sums.take(last - 1) - self._sums.take(before) + self._codes[1:].take(before)


def _slots(hashes: NDArray[np.uint32]) -> Ints:
    return (hashes >> 14).astype(np.intp)
