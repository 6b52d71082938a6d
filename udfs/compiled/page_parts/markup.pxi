# What a page's bytes show before it is parsed: whether it may be past a limit.

from udfs.extract import tag_survey as _survey

cdef const uint8_t[:, ::1] _MAY_FORMAT = _survey.MAY_FORMAT, _COPIED_AS = _survey.COPIED_AS


def survey_tags(const uint8_t[::1] markup, Py_ssize_t soon_closed, Py_ssize_t long_gap):
    """Any "<" with two bytes after it counts as a tag."""
    cdef Py_ssize_t size = markup.shape[0], at = 0, count = 0, ends = 0, unclosed = 0, before = -1
    cdef Py_ssize_t[256] open_start, open_number  # of the last tag of each kind, if it opens
    cdef list left_open = [], long_gaps = []
    cdef const void *found
    cdef uint8_t first, second, kind
    cdef bint is_end
    for kind in range(255):
        open_start[kind] = -1
    while at < size - 2 and (found := memchr(&markup[at], c"<", size - 2 - at)) != NULL:
        at = <const uint8_t *>found - &markup[0]
        is_end = markup[at + 1] == c"/"
        first, second = markup[at + 1 + is_end], markup[min(at + 2 + is_end, size - 1)]
        if before >= 0 and _MAY_FORMAT[markup[before + 1], markup[before + 2]]:
            unclosed += not (is_end and first == markup[before + 1])
        if before >= 0 and at - before > long_gap:
            long_gaps.append((before, at - before))
        if kind := _COPIED_AS[first, second]:
            if open_start[kind] >= 0 and count - open_number[kind] > soon_closed:
                left_open.append((open_start[kind], count - open_number[kind]))
            open_start[kind], open_number[kind] = -1 if is_end else at, count
        before, at, count, ends = at, at + 1, count + 1, ends + is_end
    if before >= 0 and size - before > long_gap:
        long_gaps.append((before, size - before))
    for kind in range(255):
        if open_start[kind] >= 0 and count - open_number[kind] > soon_closed:
            left_open.append((open_start[kind], count - open_number[kind]))
    return _survey.TagSurvey(count, count - ends, unclosed, left_open, long_gaps)
