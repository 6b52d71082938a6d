"""Bundled arrays, and the ragged lists that are stored in them."""

from collections.abc import Iterable
from importlib.resources import files

import numpy as np


def load_arrays(package: str, name: str) -> dict[str, np.ndarray]:
    with (files(package) / "data" / f"{name}.npz").open("rb") as stream, np.load(stream) as stored:
        return dict(stored)


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n")


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run starts, and last where the final one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, end to end."""
    placed = starts_of(lengths)
    return np.arange(placed[-1]) + (starts - placed[:-1]).repeat(lengths)
