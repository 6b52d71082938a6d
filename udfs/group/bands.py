"""The bands of a signature, and how many it takes to find the copies that we want."""

from collections.abc import Iterator
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.overlap import widened
from udfs.overlap.tokens import Hashes, Positions


class Aim(NamedTuple):
    """Bands of `width` values are to find `recall` of the pairs with this Jaccard `similarity`."""

    width: int
    similarity: float
    recall: float

    @property
    def bands(self) -> int:
        """One band agrees with the chance `similarity ** width`."""
        return ceil(log(1 - self.recall) / log(1 - self.similarity**self.width))


# Even among reports on one pattern, a lightly edited copy is all but alone in a band of four.
EDITED = Aim(width=4, similarity=0.7, recall=0.995)
# A copy that is cut to a third, or has one word in five changed.
CUT = Aim(width=2, similarity=1 / 3, recall=0.99)
# A rewrite shares too little for those, so each value is also a band by itself.
WIDTHS = (1, CUT.width, EDITED.width)
VALUES = max(aim.width * aim.bands for aim in (EDITED, CUT))
# Half of a signature is from each of two kinds of shingle.
SLOTS = VALUES // 2


def bands_of(values: Hashes, texts: Positions) -> tuple[NDArray[np.int64], Positions]:
    """The bands of signatures that lie end to end, and the text of each."""
    bands, owners = zip(*bands_by_width(values, texts), strict=True)
    return np.concatenate(bands), np.concatenate(owners)


def bands_by_width(
    values: Hashes, texts: Positions
) -> Iterator[tuple[NDArray[np.int64], Positions]]:
    """The same, for each of WIDTHS in turn.

    A value's remainder is its slot. A short text leaves slots empty, so a band is the value of its
    first slot with those that follow. The lowest bit says whether a band has several values.
    """
    slots = values % np.uint64(SLOTS)
    joined = values
    for width in WIDTHS:  # each is twice the last
        if width > 1:
            joined = widened(joined, width // 2, texts)
        starts = np.flatnonzero(slots[: max(0, len(slots) - width + 1)] % np.uint64(width) == 0)
        starts = starts[texts[starts] == texts[starts + width - 1]]
        yield joined[starts].view(np.int64) & ~1 | (width > 1), texts[starts]


def is_wide(bands: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (bands & 1).astype(np.bool_)
