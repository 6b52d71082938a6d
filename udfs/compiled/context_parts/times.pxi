# Where an English text may speak of a time.


def key_word_starts(str spaced, frozenset key_words):
    """The start of each word that is listed or has a digit. `spaced` is in lower-case ASCII."""
    cdef Py_ssize_t size = len(spaced), start = 0, end
    cdef bint has_digit
    cdef list found = []
    # For each first letter, a bit for each length of key word. It spares most words a look-up.
    cdef uint32_t[32] lengths = [0] * 32
    cdef str word
    for word in key_words:
        lengths[<int>word[0] & 31] |= 1u << min(len(word), 31)
    while start < size:
        end, has_digit = start, False
        while end < size and spaced[end] != " ":
            has_digit |= spaced[end] <= "9"
            end += 1
        if has_digit:
            found.append(start)
        elif end > start and lengths[<int>spaced[start] & 31] >> min(end - start, 31) & 1:
            if spaced[start:end] in key_words:
                found.append(start)
        start = end + 1
    return found
