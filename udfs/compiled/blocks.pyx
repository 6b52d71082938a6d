# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""The features that the block classifier sees. One module, so that its parts inline each other.

The loops use plain C arrays. `Outline` checks each index that it reads from a layout, and every
other index is derived from those.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np


cdef extern from "<math.h>" nogil:
    # Features are stored in single precision, in which these are quicker.
    float log "logf"(float)
    float exp "expf"(float)
    float sqrt "sqrtf"(float)
    float fabs "fabsf"(float)


cdef inline float log1p(float value) noexcept:
    return log(1 + value) if value else 0


cdef inline float log_up_to(float value, float most) noexcept:
    """Past what the fitted pages show, a network's answer is a guess, so counts stop there."""
    return log1p(min(value, most))


include "shared_parts/vectors.pxi"
include "block_parts/arrays.pxi"
include "block_parts/words.pxi"
include "block_parts/headline.pxi"
include "block_parts/outline.pxi"
include "block_parts/first_look.pxi"
include "block_parts/whole_page.pxi"
include "block_parts/surroundings.pxi"
include "block_parts/second_look.pxi"
include "block_parts/models.pxi"
include "block_parts/decision.pxi"
