"""What a quick look at a page's tags finds, which shows nearly all pages to be within limits."""

from typing import NamedTuple

import numpy as np

FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())


class TagSurvey(NamedTuple):
    tags: int
    openings: int
    maybe_unclosed: int  # formatting with attributes that the next tag does not close
    # The start of each link or formatting tag that stays open a while, and for how many tags.
    left_open: list[tuple[int, int]]
    long_gaps: list[tuple[int, int]]  # a tag's start, and the bytes to the next one


def _by_two_bytes(names: list[bytes], after_one_letter: bytes) -> np.ndarray:
    """A number for the names that two bytes may begin, in either case, or else 0."""
    table = np.zeros((256, 256), np.uint8)
    for number, name in enumerate(names, 1):
        seconds = name[1:2] + name[1:2].upper() or after_one_letter
        table[np.ix_([name[0], name[0] - 32], list(seconds))] = number
    return table


MAY_FORMAT = _by_two_bytes(sorted(FORMATTING), b" \t\n\r\f/")
COPIED_AS = _by_two_bytes([b"a", *sorted(FORMATTING)], bytes(range(ord("A"))))
