# From each block's chance to the blocks that are kept.


def pulled_towards_peers(Outline page, chances, float pull):
    """Each chance, moved that share of the way to the mean for the blocks with the same role."""
    cdef const float *chance = by_block(page, chances)
    cdef double *mass = page.memory.floats(page.count)
    cdef double *size = page.memory.floats(page.count)
    cdef int *alike = page.memory.integers(page.name_count)
    cdef Rows pulled = Rows(page.count, 1)
    cdef Block *block
    cdef float mean
    cdef int at
    for at in range(page.count):
        block = &page.blocks[at]
        mass[block.role] += chance[at] * (min(block.size, 300) + 1)
        size[block.role] += min(block.size, 300) + 1
        alike[page.boxes[block.box].name] += 1
    for at in range(page.count):
        block = &page.blocks[at]
        # In a box of its own kind, such as a byline beside the story, a block has no peers.
        has_peers = alike[page.boxes[block.box].name] > 1
        mean = mass[block.role] / size[block.role] if has_peers else chance[at]
        pulled.put(chance[at] + pull * (mean - chance[at]))
    return pulled.whole().ravel()


def best_outcomes(Outline page, chances):
    """The best F1 that any threshold can be expected to give, and the best block's chance.

    The best threshold is half of that F1, so each is found from the other.
    """
    cdef const float *chance = by_block(page, chances)
    cdef double total = 1e-9, found, size, f1 = 0, last_f1 = -1, most = 0
    cdef int at
    for at in range(page.count):
        if _may_be_kept(page, at):
            total, most = total + chance[at] * page.blocks[at].size, max(most, chance[at])
    while f1 > last_f1 + 1e-4:
        found = size = 0
        for at in range(page.count):
            if chance[at] > f1 / 2 and _may_be_kept(page, at):
                found, size = found + chance[at] * page.blocks[at].size, size + page.blocks[at].size
        last_f1, f1 = f1, 2 * found / (size + total)
    return f1, most


def mark_blocks(Outline page, chances, float threshold):
    """Set `score` and `kept` on the layout's blocks."""
    cdef const float *chance = by_block(page, chances)
    cdef list blocks = page.layout.blocks
    cdef int at
    for at in range(page.count):
        block = blocks[at]
        block.score, block.kept = chance[at], chance[at] > threshold and _may_be_kept(page, at)


cdef inline bint _may_be_kept(Outline page, int at) noexcept:
    """It has text, and that is not the headline's."""
    cdef bint is_headline = page.blocks[at].first_copy == page.blocks[page.headline].first_copy
    return page.blocks[at].size > 0 and (page.is_headless or not is_headline)
