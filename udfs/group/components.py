"""Connected components of the edges that one task holds."""

import numpy as np
from numpy.typing import NDArray


def component_labels(left: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    """The nodes of the edges, and for each the smallest node of its connected component.

    It hooks roots together and then jumps pointers, as in Shiloach and Vishkin, "An O(log n)
    parallel connectivity algorithm" (1982).
    """
    nodes, ends = np.unique(np.concatenate([left, right]), return_inverse=True)
    one, other = ends[: len(left)], ends[len(left) :]
    root = np.arange(len(nodes))
    while (root[one] != root[other]).any():
        low, high = np.minimum(root[one], root[other]), np.maximum(root[one], root[other])
        np.minimum.at(root, high, low)
        while (root[root] != root).any():
            root = root[root]
    return nodes, nodes[root]
