# The two passes over every block that the search for the headline needs.


def headline_candidates(layout, heading_tags, set openings, Py_ssize_t length):
    """The headings, and the blocks whose first characters in lower case are among `openings`."""
    cdef list boxes = layout.boxes, found = []
    cdef uint64_t initials = 0  # a filter that spares most blocks a slice
    cdef str text
    for text in openings:
        initials |= _initial(text) | _initial(text.upper())
    for at, block in enumerate(<list>layout.blocks):
        text = block.text
        if boxes[block.box].tag in heading_tags or (
            initials & _initial(text) and text[:length].lower() in openings
        ):
            found.append(at)
    return found


cdef inline uint64_t _initial(str text) except? 0:
    return 1ULL << (<uint32_t>text[0] & 63) if text else 0


def prose_before(list blocks):
    """The characters of prose before each block, and lastly in all of them."""
    cdef Py_ssize_t length, total = 0
    cdef list sums = [0]
    for block in blocks:
        length = len(<str?>block.text)
        total += length if length > 60 and length > 60 + 2 * block.linked else 0
        sums.append(total)
    return sums
