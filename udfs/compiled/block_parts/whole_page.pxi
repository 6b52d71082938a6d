# What a page's type is judged by, given the first look's chance for each block.


cdef const float *by_block(Outline page, const float[::1] chance) except NULL:
    if chance.shape[0] != page.count:
        raise ValueError("each block needs a chance")
    return &chance[0]


def page_shape(FirstLook seen, chances, list claims):
    """The mean features of its likely main text and of what follows its headline, and totals.

    As a matrix of one row.
    """
    cdef Outline page = seen.page
    cdef const float *chance = by_block(page, chances)
    cdef double *in_text = page.memory.floats(page.row_count)
    cdef double *in_reach = page.memory.floats(page.row_count)
    cdef int *byline = page.memory.integers(TEXT_CUES)
    cdef float mass, nearness, page_mass = 0, page_size = 0, near = 0, most = 0, links = 0
    cdef float punctuation = 0, headings = 0, linked_headings = 0, cut_short = 0
    cdef float run = 0, longest_run = 0  # of text that no link or heading breaks
    cdef int at, cue, past_headline
    cdef Block *block
    for at in range(page.count):
        block, past_headline = &page.blocks[at], at - page.headline
        mass = chance[at] * min(block.size, 1000)
        nearness = (block.size + 20) / (8 + block.links_since + fabs(past_headline))
        nearness = min(nearness, 10) * block.is_past
        in_text[block.row] += mass
        in_reach[block.row] += nearness
        page_mass, page_size = page_mass + mass, page_size + min(block.size, 1000)
        near, most = near + nearness, max(most, chance[at])
        run = 0 if block.link_share > 0.5 or block.is_heading else run
        run += mass * block.ends_sentence
        longest_run = max(longest_run, run)
        punctuation += chance[at] * block.punctuation
        if block.is_heading:
            headings += chance[at]
            linked_headings += block.is_past and block.link_share > 0.85 and block.size > 20
        cut_short += block.last_kind == DOTS
        links += block.link_share * block.size * (block.size > 30) / 50
        for cue in range(TEXT_CUES if -3 <= past_headline < 8 and block.size < 100 else 0):
            byline[cue] = byline[cue] or seen.text_cues[at * TEXT_CUES + cue] > 0
    cdef Rows shape = Rows(1, 2 * FIRST_FEATURES + TEXT_CUES + 9 + len(claims))
    _put_mean(shape, seen, in_text, page_mass)
    _put_mean(shape, seen, in_reach, near)
    for cue in range(TEXT_CUES):
        shape.put(byline[cue])
    shape.put(log1p(page_mass / 50))
    shape.put(log1p(longest_run / 50))
    shape.put(log1p(punctuation))
    shape.put(log1p(headings))
    shape.put(log1p(linked_headings))
    shape.put(log1p(cut_short))
    shape.put(log1p(links))
    shape.put(page_mass / (page_size + 1))
    shape.put(most)
    for claim in claims:
        shape.put(claim)
    return shape.whole()


cdef void _put_mean(Rows shape, FirstLook seen, const double *weights, float total) noexcept:
    cdef float[FIRST_FEATURES] mean
    cdef const float *features
    cdef float share
    cdef int row, at
    memset(mean, 0, sizeof(mean))
    for row in range(seen.page.row_count):
        features, share = seen.rows.first + row * FIRST_FEATURES, weights[row] / (total + 1e-6)
        for at in range(FIRST_FEATURES if share > 1e-4 else 0):
            mean[at] += share * features[at]
    shape.put_all(mean, FIRST_FEATURES)


def page_terms(Outline page, chances):
    """Its class names, the words of its main text, and those of its short labels.

    Each of the three has a range of slots of its own. A term is listed once.
    """
    cdef const float *chance = by_block(page, chances)
    cdef Words words = page.words, names = page.name_parts, terms = Words(0)
    cdef int at, word, part
    terms.reserve(words.count + names.count)
    memcpy(terms.slots, names.slots, names.count * sizeof(int))
    terms.count = names.count
    for at in range(page.count):
        part = 1 if chance[at] > 0.3 else 2 if page.blocks[at].size < 60 else 0
        for word in range(words.starts[at], words.starts[at + 1] if part else 0):
            terms.slots[terms.count] = part << SLOT_BITS | words.slots[word]
            terms.count += 1
    return terms.distinct()
