# Where an English text may speak of a time.


def key_word_starts(str spaced, frozenset key_words):
    """The start of each word that is listed or has a digit. `spaced` is in lower-case ASCII."""
    cdef Py_ssize_t size = len(spaced), start = 0, end
    cdef bint has_digit
    cdef list found = []
    while start < size:
        end, has_digit = start, False
        while end < size and spaced[end] != " ":
            has_digit |= spaced[end] <= "9"
            end += 1
        if has_digit or (end > start and spaced[start:end] in key_words):
            found.append(start)
        start = end + 1
    return found
