"""Arrays that hold several pages end to end, and sums and maxima that stay within a page."""

from itertools import accumulate, pairwise

import numpy as np

from udfs.extract.words import Ints


class Spans:
    """Which items belong to which page. Every page has some, along an array's last axis."""

    def __init__(self, lengths: list[int]) -> None:
        edges = [0, *accumulate(lengths)]
        self.slices = [slice(start, end) for start, end in pairwise(edges)]
        self.lengths = np.array(lengths)
        self.starts = np.array(edges[:-1])
        self.page = self.spread(np.arange(len(lengths)))
        # For each item, where its page starts and ends.
        self.start = self.spread(self.starts)
        self.end = self.spread(self.starts + self.lengths)

    def spread(self, by_page: np.ndarray) -> np.ndarray:
        """Give each item its page's value."""
        return by_page.repeat(self.lengths, axis=-1)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, axis=-1)

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def argmax(self, values: np.ndarray) -> Ints:
        return np.array([span.start + values[span].argmax() for span in self.slices])

    def against_max(self, values: np.ndarray) -> np.ndarray:
        """Each value as a share of its page's largest."""
        return values / self.spread(self.max(values) + 1e-9)

    def sum_before(self, values: np.ndarray) -> np.ndarray:
        """For each item, the sum of those before it on its page."""
        return np.concatenate([values[span].cumsum() for span in self.slices]) - values
