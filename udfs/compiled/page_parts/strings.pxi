# Tests of short strings, of which a page has thousands.


@cython.final
cdef class AnyWord:
    """Finds any of some words in one pass, which a pattern of alternatives does not."""

    cdef tuple words
    cdef uint8_t[::1] may_open  # by the low bytes of two characters

    def __init__(self, words):
        self.words, openings = tuple(words), np.zeros((256, 256), np.uint8)
        for word in words:
            openings[ord(word[0]) & 255, ord(word[1]) & 255 if word[1:] else slice(None)] = True
        self.may_open = openings.ravel()

    cpdef bint is_in(self, str text) except -1:
        cdef Py_ssize_t at, size = len(text)
        cdef uint32_t first, second
        for at in range(size):
            first, second = text[at], text[at + 1] if at + 1 < size else 0
            if self.may_open[(first & 255) << 8 | second & 255] and text.startswith(self.words, at):
                return True
        return False

    def among(self, list texts):
        """The indexes of the texts that have one."""
        return {at for at in range(len(texts)) if self.is_in(texts[at])}


def is_plain_link(str href):
    """Whether it is a whole web address or a path from the root, as the URL standard writes it."""
    cdef Py_ssize_t at = 0, size = len(href), label = 0
    cdef bint is_named = False, in_query = False
    cdef Py_UCS4 letter
    if href.startswith(("http://", "https://")):
        at = 7 + (href[4] == "s")
        # A host that ends in a number may be an IP address, which has many spellings.
        while at < size and href[at] != "/":
            letter = href[at]
            if letter == "." and label:
                label, is_named = 0, True
            elif "a" <= letter <= "z" or "0" <= letter <= "9" or (letter == "-" and label):
                label, is_named = label + 1, is_named and letter >= "a"
            else:
                return False
            at += 1
        if not (is_named and label) or "xn--" in href:
            return False
    elif href.startswith("//"):
        return False
    if at == size or href[at] != "/" or href[size - 1] == "?":
        return False
    for at in range(at + 1, size):
        letter = href[at]
        in_query = in_query or letter == "?"
        if not (letter < 128 and letter.isalnum()) and letter not in "_~,+=:;@.&%!$()*?/-":
            return False
        if not in_query and (
            (letter == "." and href[at - 1] == "/")
            or (letter == "%" and href.startswith(("2e", "2E"), at + 1))
        ):
            return False
    return True
