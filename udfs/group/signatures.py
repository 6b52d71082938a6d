"""MinHash signatures, whose bands propose pairs of copies."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

import numpy as np

from udfs.group.bands import SLOTS
from udfs.group.templates import MAX_HEADING_BYTES
from udfs.overlap.tokens import MAX_TOKENS, as_read, shingles_of, tokenize_as_read, widened

_EMPTY = np.iinfo(np.uint64).max


def signature(text: str) -> list[int]:
    return next(signatures([text]))


def signatures(texts: Iterable[str]) -> Iterator[list[int]]:
    """Of each text. Several are signed together, as a short one is mostly numpy's overhead."""
    group: list[str] = []
    size = 0
    for text in texts:
        is_heading = len(text[: MAX_HEADING_BYTES + 1].encode()) <= MAX_HEADING_BYTES
        text = "" if is_heading else as_read(text)
        # So few characters cannot be more tokens than are read.
        if group and size + len(text) > MAX_TOKENS:
            yield from _signed(group)
            group, size = [], 0
        group.append(text)
        size += len(text) + 1
    if group:
        yield from _signed(group)


def _signed(texts: list[str]) -> list[list[int]]:
    """Runs of four words stay rare in a large crawl; pairs of key words survive rewording."""
    tokens = tokenize_as_read("\n".join(texts))
    bounds = tokens.starts.searchsorted([0, *accumulate(len(text) + 1 for text in texts)])
    owners = np.arange(len(texts)).repeat(bounds[1:] - bounds[:-1])
    runs = shingles_of(tokens.hashes, tokens.is_character, owners)
    keys = tokens.is_key.nonzero()[0]
    key_owners = owners[keys]
    key_pairs = widened(tokens.hashes[keys], 1, None, key_owners)
    key_pairs = widened(key_pairs, 2, tokens.is_character[keys], key_owners)

    # One-permutation MinHash, which hashes a shingle once. A short text fills fewer slots.
    shingles = np.concatenate((runs, key_pairs))
    sets = np.concatenate((2 * owners, 2 * key_owners + 1))
    least = np.full((len(texts), 2 * SLOTS), _EMPTY, np.uint64)
    slots = (shingles % np.uint64(SLOTS)).astype(np.intp)
    np.minimum.at(least.ravel(), sets * SLOTS + slots, shingles)
    filled = zip(least.view(np.int64), least != _EMPTY, strict=True)
    return [values[is_filled].tolist() for values, is_filled in filled]
