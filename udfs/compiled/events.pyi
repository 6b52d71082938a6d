from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

class Kind(IntEnum):
    OWN = 0
    TRANSLATION = 1
    COUNTRY = 2
    REGION = 3

def similarity(left: bytes, right: bytes) -> float: ...
def similarities(
    vectors: list[bytes], left: NDArray[np.int64], right: NDArray[np.int64]
) -> NDArray[np.float64]: ...
