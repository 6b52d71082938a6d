"""A Bloom filter of some texts and their bands, so that only their buckets need be gathered."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from udfs.group.bands import VALUES

Keys = NDArray[np.int64]

# One key in 10,000 then passes by chance. That costs work, and changes no result.
_BITS_PER_TEXT = 2 * VALUES * 64
_MAX_BITS = 30  # 128 MB, at which a million texts let 4% pass
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


@dataclass(frozen=True)
class Sieve:
    bits: NDArray[np.uint8]

    @classmethod
    def empty(cls, texts: int) -> "Sieve":
        size = min(_MAX_BITS, (max(1, texts) * _BITS_PER_TEXT).bit_length())
        return cls(np.zeros(1 << size - 3, np.uint8))

    def add(self, keys: Keys) -> None:
        for mixer in _MIXERS:
            np.bitwise_or.at(self.bits, *self._places(keys, mixer))

    def passes(self, keys: Keys) -> NDArray[np.intp]:
        """The places of the keys that it may have."""
        left = np.arange(len(keys))
        for mixer in _MIXERS:
            byte, bit = self._places(keys, mixer)
            is_set = (self.bits[byte] & bit).nonzero()[0]
            left, keys = left[is_set], keys[is_set]
        return left

    def _places(self, keys: Keys, mixer: np.uint64) -> tuple[Keys, NDArray]:
        mixed = keys.view(np.uint64) * mixer >> np.uint64(62 - len(self.bits).bit_length())
        return (mixed >> np.uint64(3)).view(np.int64), np.uint8(1) << (mixed.astype(np.uint8) & 7)
