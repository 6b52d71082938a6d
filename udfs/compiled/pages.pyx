# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""One module, so that its parts inline each other. Array bounds stay checked: pages are hostile."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.unicode cimport (
    PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
)
from libc.math cimport fabs, sqrt
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, strlen

import numpy as np


cdef extern from "<math.h>" nogil:
    float log "logf"(float)  # features are stored in single precision, in which this is quicker


cdef inline float log1p(double value) noexcept:
    return log(1 + value)


cdef inline float log_up_to(double value, double most) noexcept:
    """Past what the fitted pages show, a network's answer is a guess, so counts stop there."""
    return log(1 + min(value, most))


include "page_parts/lexbor.pxi"
include "page_parts/markup.pxi"
include "page_parts/nesting.pxi"
include "page_parts/strings.pxi"
include "page_parts/dates.pxi"
include "page_parts/links.pxi"
include "page_parts/search.pxi"
include "page_parts/walk.pxi"
include "page_parts/words.pxi"
include "page_parts/outline.pxi"
include "page_parts/features.pxi"
include "page_parts/surroundings.pxi"
include "page_parts/second_look.pxi"
