"""Locality-sensitive hashing: cutting MinHash signatures into bands.

Texts that agree in a whole band are candidates for copies. See Leskovec, Rajaraman and Ullman,
"Mining of Massive Datasets", section 3.4.
"""

from collections.abc import Iterator
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.overlap import widened
from udfs.overlap.tokens import Hashes, Positions


class BandPlan(NamedTuple):
    """Bands of `width` values must find `recall` of the pairs with this Jaccard `similarity`."""

    width: int
    similarity: float
    recall: float

    @property
    def bands(self) -> int:
        """How many bands that takes, given that one agrees with probability similarity ** width."""
        return ceil(log(1 - self.recall) / log(1 - self.similarity**self.width))


# A lightly edited copy. Unrelated texts almost never agree in four values, even when they follow
# one pattern.
EDITED = BandPlan(width=4, similarity=0.7, recall=0.995)
# A copy that is cut to a third, or has one word in five changed.
CUT = BandPlan(width=2, similarity=1 / 3, recall=0.99)
# A rewrite shares too little to agree in those bands, so each single value is a band too.
WIDTHS = (1, CUT.width, EDITED.width)
VALUES = max(plan.width * plan.bands for plan in (EDITED, CUT))
# Half of a signature's values come from runs of words, and half from pairs of key words.
SLOTS = VALUES // 2


def bands_of(values: Hashes, texts: Positions) -> tuple[NDArray[np.int64], Positions]:
    """Every band of some signatures, and the number of the text that each belongs to.

    `values` are the signatures, concatenated, and `texts` gives the text of each value.
    """
    bands, owners = zip(*bands_by_width(values, texts), strict=True)
    return np.concatenate(bands), np.concatenate(owners)


def bands_by_width(
    values: Hashes, texts: Positions
) -> Iterator[tuple[NDArray[np.int64], Positions]]:
    """What `bands_of` gives, for each of WIDTHS in turn.

    A value's slot is its remainder modulo SLOTS. A short text leaves slots empty, so a band is made
    of the value in its first slot and the next values that exist. A band's lowest bit is set if it
    has more than one value, which makes it "wide".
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
