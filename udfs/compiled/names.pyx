# cython: language_level=3, boundscheck=False, cdivision=True
# cython: initializedcheck=False
"""The loops of the tagger of people, organisations and places: a conditional random field.

It labels units: words in English, and characters in Chinese. A label is a kind of name and a
position in it. "No name" always scores 0, so it has no weights.
"""

cimport cython
from cpython.unicode cimport (
    Py_UNICODE_ISALPHA,
    Py_UNICODE_ISDIGIT,
    Py_UNICODE_ISUPPER,
    Py_UNICODE_TOLOWER,
)
from libc.math cimport expf, round, sqrtf
from libc.stdint cimport INT32_MAX, int8_t, int16_t, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

import unicodedata

import numpy as np

from udfs.context.name_spans import MAX_CHANCE, OTHER, Span

cpdef enum:
    KINDS = 4
    LABELS = 16  # POSITIONS * kind + position
    POSITIONS = 4
    ROWS = 1048576  # of weights, into which features are hashed

cpdef enum:
    BEGINS, INSIDE, ENDS, ALONE


cdef inline uint32_t mix(uint32_t hashed, uint32_t more) noexcept:
    hashed = (hashed ^ more) * <uint32_t>0x9E3779B1
    return hashed ^ hashed >> 15


cdef inline uint32_t mix3(uint32_t first, uint32_t second, uint32_t third) noexcept:
    return mix(mix(mix(1, first), second), third)


cdef inline uint32_t mix2(uint32_t first, uint32_t second) noexcept:
    return mix(mix(1, first), second)


include "names_parts/lexicon.pxi"
include "names_parts/units.pxi"
include "names_parts/english.pxi"
include "names_parts/chinese.pxi"
include "names_parts/field.pxi"
