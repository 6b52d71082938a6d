# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""One module, so that its parts inline each other. Array bounds stay checked: pages are hostile."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.unicode cimport (
    PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
)
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, strlen

import numpy as np

include "page_parts/lexbor.pxi"
include "page_parts/markup.pxi"
include "page_parts/nesting.pxi"
include "page_parts/strings.pxi"
include "page_parts/dates.pxi"
include "page_parts/links.pxi"
include "page_parts/search.pxi"
include "page_parts/walk.pxi"
