# What sets a story's own lines apart from the prompts, teasers and comments set among them.

cdef int _LARGEST_CARD = 14  # in blocks: a teaser or a comment, with its name, date and buttons


cdef int put_wording(Rows rows, Features seen, const float[::1] chance) except -1:
    """Whether a block's words come up in the rest of the story, or only in the site's frame."""
    cdef Outline page = seen.page
    cdef Words words = page.words
    cdef float[:, ::1] uses = np.zeros((_WORD_SLOTS, 2), np.float32)
    cdef int[::1] last_user = np.full(_WORD_SLOTS, -1, np.intc)
    cdef uint8_t[::1] signs = np.zeros(_WORD_SLOTS, np.uint8)
    cdef double[:, ::1] found = np.zeros((page.count, 6))
    cdef Py_ssize_t at, slot, owner
    cdef double in_story, in_frame
    for at in range(page.signatures.count):
        signs[page.signatures.slots[at] % _WORD_SLOTS] |= 1 << page.signatures.owners[at]
    for at in range(words.count):
        slot, owner = words.slots[at] % _WORD_SLOTS, words.owners[at]
        if last_user[slot] != owner:
            last_user[slot] = owner
            uses[slot, 0] += chance[owner]
            uses[slot, 1] += 1 - chance[owner]
    for at in range(words.count):
        slot, owner = words.slots[at] % _WORD_SLOTS, words.owners[at]
        in_story = min(uses[slot, 0] - chance[owner], 1)
        in_frame = min(uses[slot, 1] - (1 - chance[owner]), 1)
        found[owner, 0] += 1
        found[owner, 1] += in_story
        found[owner, 2] += in_story * (1 - in_frame)
        found[owner, 3] += in_frame * (1 - in_story)
        found[owner, 4] += signs[slot] & 1
        found[owner, 5] += signs[slot] >> 1
    for at in range(page.count):
        rows.start(at)
        for slot in range(1, 4):
            rows.put(found[at, slot] / (found[at, 0] + 2))
        rows.put(min(found[at, 4], 2))
        rows.put(min(found[at, 5], 2))


cdef int put_cards(Rows rows, Features seen, const float[::1] chance, Py_ssize_t opening) except -1:
    """A card is the largest small box around a block that has siblings from the same template."""
    cdef Outline page = seen.page
    cdef Py_ssize_t[::1] card = integers(page.box_count), run = integers(page.box_count)
    cdef Py_ssize_t[::1] last_child = integers(page.box_count), first = integers(page.box_count)
    cdef Py_ssize_t at, box, parent, before
    for box in range(1, page.box_count):
        if 1 < page.held(box) <= _LARGEST_CARD:
            parent = page.box_parent[box]
            before, last_child[parent] = last_child[parent], box
            is_alike = before != 0 and page.template[before] == page.template[box]
            first[box] = first[before] if is_alike else box
            run[first[box]] += 1
    for box in range(1, page.box_count):
        card[box] = card[page.box_parent[box]] or (box if run[first[box]] > 1 else 0)
    cdef double[::1] titles = floats(page.count), cut_short = floats(page.count)
    cdef double[::1] scraps = floats(page.count)
    for at in range(page.count):
        titles[at] = page.link_shares[at] > 0.7 and page.sizes[at] > 15
        cut_short[at] = page.last_kind[at] == DOTS
        scraps[at] = 0 < page.sizes[at] < 30 and not page.is_heading(at)
    titles, cut_short, scraps = running_sums(titles), running_sums(cut_short), running_sums(scraps)
    for at in range(page.count):
        rows.start(at)
        box = card[page.box[at]]
        rows.put(log(min(run[first[box]], 20)) if box else 0)
        rows.put(box != 0 and page.box_start[first[box]] > opening)
        rows.put(box != 0 and page.in_box(titles, box) > 0)
        rows.put(box != 0 and page.in_box(cut_short, box) > 0)
        rows.put(page.in_box(scraps, box) / page.held(box) if box else 0)


cdef int put_story(Rows rows, Features seen, const float[::1] chance) except -1:
    """Where a block lies against the story's first and last sure paragraphs, and its headline."""
    cdef Outline page = seen.page
    cdef double[::1] by_name = floats(page.name_count), by_parent = floats(page.box_count)
    cdef double most = 0, total = 1e-9, hopeless = HOPELESS, mass
    cdef Py_ssize_t at, box, opening = -1, last = 0, later_headlines = 0, paragraphs = 0
    for at in range(page.count):
        most = max(most, chance[at])
    for at in range(page.count):
        mass, box = chance[at] * page.prose[at], page.box[at]
        by_name[page.box_names[box]] += mass
        by_parent[page.box_parent[box]] += mass
        total += mass
        if chance[at] > 0.8 * most and page.prose[at] > 0 and seen.past[at]:
            opening, last = at if opening < 0 else opening, at
    cdef Py_ssize_t[::1] article = integers(page.box_count)
    for box in range(1, page.box_count):
        article[box] = box if page.box_tag[box] == _ARTICLE else article[page.box_parent[box]]
    cdef Py_ssize_t heading = page.box[page.headline], own = article[page.box[max(opening, 0)]]
    for at in range(page.count):
        rows.start(at)
        box = page.box[at]
        if at > opening and box != heading and page.is_heading(at) and not page.is_headless:
            later_headlines += page.template[box] == page.template[heading]
        paragraphs += seen.past[at] > 0 and page.sizes[at] > 60 and page.link_shares[at] < 0.5
        rows.put(by_name[page.box_names[box]] / total)
        rows.put(by_parent[page.box_parent[box]] / total)
        rows.put(seen.past[at] > 0 and at < opening)
        rows.put(paragraphs == 1 and page.sizes[at] > 60 and at - page.headline < 6)
        rows.put(2 / (2 + fabs(at - opening)))
        rows.put(2 / (2 + fabs(at - last)))
        rows.put(at > last)
        rows.put(later_headlines > 0)
        rows.put(article[box] != own and article[box] != 0)
        rows.put(own != 0 and not page.box_start[own] <= at < page.box_end[own])
        rows.put(at > 0 and page.last_kind[at - 1] == COLON)
        rows.put(page.leads_on_site(at) if chance[at] > hopeless else 0)
    put_cards(rows, seen, chance, opening)
