"""Connected components of the edges that one task holds."""

import numpy as np
from numpy.typing import NDArray


def least_connected(left: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    """Each node, and the least node that the edges connect it with."""
    nodes, ends = np.unique(np.concatenate([left, right]), return_inverse=True)
    one, other = ends[: len(left)], ends[len(left) :]
    root = np.arange(len(nodes))
    while (root[one] != root[other]).any():
        low, high = np.minimum(root[one], root[other]), np.maximum(root[one], root[other])
        np.minimum.at(root, high, low)
        while (root[root] != root).any():
            root = root[root]
    return nodes, nodes[root]
