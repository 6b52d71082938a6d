"""Vectors stored in two bits a number."""

import numpy as np

from udfs.compiled.context import packed_products, unpacked

# The four levels that lose least of a normal variable (Lloyd and Max), and the edges between them.
LEVELS = np.array([-1.510, -0.453, 0.453, 1.510], np.float32)
EDGES = (-0.982, 0.0, 0.982)
_SHIFTS = np.array([0, 2, 4, 6], np.uint8)


class PackedVectors:
    # The four numbers that each byte stands for.
    byte_values = LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]

    def __init__(self, codes: np.ndarray, scales: np.ndarray) -> None:
        self.codes, self.scales = np.ascontiguousarray(codes), scales.astype(np.float32)
        self.width = 4 * codes.shape[1]

    @classmethod
    def pack(cls, vectors: np.ndarray) -> "PackedVectors":
        """Every column should vary about as much as any other."""
        scales = np.sqrt(np.square(vectors).mean(axis=1)) + 1e-6
        scaled = vectors / scales[:, None]
        levels = sum((scaled > edge).view(np.uint8) for edge in EDGES)
        fours = np.reshape(levels, (len(vectors), -1, 4))
        codes = fours[..., 0] | fours[..., 1] << 2 | fours[..., 2] << 4 | fours[..., 3] << 6
        return cls(codes, scales.astype(np.float16))

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        """Zeros for a row below zero."""
        return unpacked(self.codes, self.scales, self.byte_values, rows)

    def dot(self, rows: np.ndarray, owners: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Each row times its owner's vector in `others`."""
        others = np.ascontiguousarray(others, np.float32)
        return packed_products(self, self.byte_values, rows, owners, others)
