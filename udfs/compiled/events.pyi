from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

class Kind(IntEnum):
    WORD = 0
    TRANSLATION = 1
    NAME = 2
    TRANSLATED_NAME = 3
    COUNTRY = 4
    REGION = 5
    SITE = 6

def similarity(left: bytes, right: bytes) -> float: ...
def similarities(
    vectors: list[bytes], left: NDArray[np.int64], right: NDArray[np.int64]
) -> NDArray[np.float64]: ...
