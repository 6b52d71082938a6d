# cython: language_level=3, wraparound=False, cdivision=True, initializedcheck=False
"""The loops over a story's words and their senses."""

cimport cython
from libc.math cimport INFINITY, expf, log, log1p, logf, powf, sqrt, sqrtf
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

from sys import intern

import numpy as np

from udfs.context.words import forms as _form
from udfs.context.words import tags as _tags
from udfs.context.words import wordnet as _wn

cdef int WORD = _form.WORD, SHAPE = _form.SHAPE, CLASSES = _form.CLASSES, FLAGS = _form.FLAGS
cdef int ENTRY = _form.ENTRY, HAS_CAPITAL = _form.HAS_CAPITAL, HAS_LETTER = _form.HAS_LETTER
cdef int IS_STOPWORD = _form.IS_STOPWORD, ENDS_SENTENCE = _form.ENDS_SENTENCE, OPENS = _form.OPENS
cdef int CLOSES = _form.CLOSES, IS_ABBREVIATION = _form.IS_ABBREVIATION
cdef int NOUN = _wn.NOUN, VERB = _wn.VERB, ADJ = _wn.ADJ, ADV = _wn.ADV, NO_ENTRY = _wn.NO_ENTRY
cdef int AUX = _tags.AUX, ADP = _tags.ADP, PRON = _tags.PRON, PRT = _tags.PRT
cdef int PUNCTUATION = _tags.PUNCTUATION, TAG_COUNT = len(_tags.TAGS)
cdef uint32_t MIXER = _form.MIXER

cdef extern from *:
    void __builtin_prefetch(const void *) noexcept

ctypedef const int32_t[:, ::1] Forms
ctypedef const Py_ssize_t[::1] Numbers


cdef inline bint in_sentence(Numbers sentences, Py_ssize_t at, Py_ssize_t other) except -1:
    return 0 <= other < sentences.shape[0] and sentences[other] == sentences[at]


include "shared_parts/vectors.pxi"
include "context_parts/tokens.pxi"
include "context_parts/tagging.pxi"
include "context_parts/chinese.pxi"
include "context_parts/times.pxi"
include "context_parts/collocations.pxi"
include "context_parts/topics.pxi"
include "context_parts/candidates.pxi"
include "context_parts/terms.pxi"
include "context_parts/table.pxi"
