"""A Bloom filter (Bloom, 1970) of 64-bit hashes.

A later run puts its changed texts' ids and bands in one, and then shuffles only their buckets.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from udfs.group.bands import VALUES

Keys = NDArray[np.int64]

# This gives one false positive in 10,000 keys. A false positive only causes extra work.
_BITS_PER_TEXT = 2 * VALUES * 64
_MAX_SIZE_LOG2 = 30  # 2**30 bits are 128 MB, with 4% false positives for a million texts
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


@dataclass(frozen=True)
class BloomFilter:
    bits: NDArray[np.uint8]

    @classmethod
    def empty(cls, texts: int) -> "BloomFilter":
        size = min(_MAX_SIZE_LOG2, (max(1, texts) * _BITS_PER_TEXT).bit_length())
        return cls(np.zeros(1 << size - 3, np.uint8))

    def add(self, keys: Keys) -> None:
        for multiplier in _MULTIPLIERS:
            np.bitwise_or.at(self.bits, *self._byte_and_bit(keys, multiplier))

    def passes(self, keys: Keys) -> NDArray[np.intp]:
        """The indexes of the keys that may have been added."""
        remaining = np.arange(len(keys))
        for multiplier in _MULTIPLIERS:
            byte, bit = self._byte_and_bit(keys, multiplier)
            is_set = (self.bits[byte] & bit).nonzero()[0]
            remaining, keys = remaining[is_set], keys[is_set]
        return remaining

    def _byte_and_bit(self, keys: Keys, multiplier: np.uint64) -> tuple[Keys, NDArray]:
        mixed = keys.view(np.uint64) * multiplier >> np.uint64(62 - len(self.bits).bit_length())
        return (mixed >> np.uint64(3)).view(np.int64), np.uint8(1) << (mixed.astype(np.uint8) & 7)
