# What the block classifier sees at its first look. The fitted weights follow the order of `put`.

cdef int FIRST_FEATURES = 177
cdef int _FOLDED_SLOTS = 1 << 13  # a headline has few words, so a small table seldom collides
cdef int _WORD_SLOTS = 1 << 14
cdef int _NEVER_OPENED = 200  # a section that a page lacks counts as opening so many blocks before
cdef int _FIRST_TAG_ABOVE = 4  # of TAG_GROUPS: paragraphs and headings hold no other blocks


@cython.final
cdef class Rows:
    """A matrix with a row for each block, which is filled from the left."""

    cdef float[:, ::1] values
    cdef float *cells  # of the row
    cdef Py_ssize_t row, column, filled, width

    def __init__(self, Py_ssize_t blocks, Py_ssize_t features):
        self.values, self.width = np.empty((blocks, features), np.float32), features

    cdef inline int start(self, Py_ssize_t row) except -1:
        """The next few features, which each block gets in turn."""
        if row == 0:
            self.filled = self.column
        self.row, self.column, self.cells = row, self.filled, &self.values[row, 0]

    cdef inline int put(self, double value) except -1:
        if self.column >= self.width:
            raise IndexError("too many features")
        self.cells[self.column] = value
        self.column += 1

    cdef object whole(self):
        assert self.column == self.values.shape[1], "some features are missing"
        return self.values.base


@cython.final
cdef class Features:
    """`first_round`, and the measures that the second look reuses."""

    cdef readonly Outline page
    cdef readonly object first_round
    cdef object cues
    cdef double page_prose
    cdef double[::1] prose, prose_before, log_size, word_score, name_score, on_subject, past
    cdef double[::1] links_since, thread_cues
    cdef Py_ssize_t[::1] meeting  # the smallest box that holds both a block and the headline
    cdef int[:, ::1] text_cues

    def __init__(self, Outline page, lexicon, cues):
        self.page, self.cues = page, cues
        self.page_prose = page.prose.base.sum()
        self.prose = page.prose.base / (self.page_prose + 1)
        self.prose_before, self.log_size = running_sums(self.prose), np.log1p(page.sizes.base)
        self.word_score = page.words.weighed(lexicon.words, page.count)
        self.name_score = page.name_parts.weighed(lexicon.names, page.name_count)
        self.text_cues = page.words.cue_counts(cues.of_words, cues.word_count, page.count)
        self.find_subject()
        self.relate_to_headline()
        cdef Rows rows = Rows(page.count, FIRST_FEATURES)
        self.own(rows)
        self.ancestry(rows)
        self.holders(rows)
        self.place(rows)
        self.neighbours(rows)
        self.first_round = rows.whole()

    cdef int find_subject(self) except -1:
        """How much of each block's wording is the headline's, rarer words counting for more."""
        cdef Words words = self.page.words, subject = self.page.subject
        cdef int[::1] uses = np.zeros(_FOLDED_SLOTS, np.intc)  # 1 more than there are
        cdef Py_ssize_t at, slot
        for at in range(subject.count):
            uses[subject.slots[at] % _FOLDED_SLOTS] = 1
        for at in range(words.count):
            slot = words.slots[at] % _FOLDED_SLOTS
            uses[slot] += uses[slot] > 0
        self.on_subject = floats(self.page.count)
        for at in range(words.count):
            slot = words.slots[at] % _FOLDED_SLOTS
            if uses[slot]:
                self.on_subject[words.owners[at]] += 1 / sqrt(uses[slot] - 1)
        for at in range(self.page.count):
            self.on_subject[at] = min(self.on_subject[at], 2)

    cdef int relate_to_headline(self) except -1:
        cdef Outline page = self.page
        cdef Py_ssize_t[::1] meets = integers(page.box_count)
        cdef Py_ssize_t at
        for at in range(1, page.box_count):
            meets[at] = at if self.holds_headline(at) else meets[page.box_parent[at]]
        self.past, self.links_since = floats(page.count), floats(page.count)
        self.meeting = integers(page.count)
        cdef double links = 0
        for at in range(page.count):
            self.meeting[at] = meets[page.box[at]]
            self.past[at] = page.is_headless or at > page.headline
            links += page.link_shares[at] > 0.85
            self.links_since[at] = links
        links = self.links_since[page.headline]
        for at in range(page.count):
            self.links_since[at] = fabs(self.links_since[at] - links)

    cdef inline bint holds_headline(self, Py_ssize_t box) except -1:
        return self.page.box_start[box] <= self.page.headline < self.page.box_end[box]

    cdef int own(self, Rows rows) except -1:
        cdef Outline page = self.page
        cdef double[::1] copies = floats(page.count)
        cdef Py_ssize_t at, each
        cdef double size
        for at in range(page.count):
            copies[page.first_copies[at]] += 1
        for at in range(page.count):
            rows.start(at)
            size = page.sizes[at]
            rows.put(self.log_size[at])
            rows.put(min(size, 400))
            rows.put(page.link_shares[at])
            rows.put(page.link_shares[at] > 0.85)
            rows.put(log1p(page.anchors[at]))
            rows.put(log1p(page.punctuation[at]))
            rows.put(page.sentence_ends[at])
            rows.put(page.last_kind[at] == COLON)
            rows.put(page.last_kind[at] == DOTS)
            rows.put(sqrt(page.kind_share[at, UPPER]))
            for each in range(DIGIT, DOTS):  # digits and punctuation
                rows.put(sqrt(page.kind_share[at, each]))
            for each in range(6):
                rows.put(page.marks[at] >> each & 1)
            for each in range(7):
                rows.put(page.tag(at) == each)
            rows.put(page.first_copies[at] != at)
            rows.put(log(copies[page.first_copies[at]]))
            rows.put(self.word_score[at])
            for each in range(self.text_cues.shape[1]):
                rows.put(min(self.text_cues[at, each], 4) * 40 / (40 + min(size, 160)))
            rows.put(page.described[at])
            rows.put(self.on_subject[at])
            rows.put(page.closing_links[at])
            rows.put(page.is_with_a_picture(at))

    cdef int ancestry(self, Rows rows) except -1:
        cdef Outline page = self.page
        cdef int cues = self.cues.name_count, signed_at = cues + OTHER_TAG + 1
        cdef Words parts = page.name_parts
        cdef int[:, ::1] named = parts.cue_counts(self.cues.of_names, cues, page.name_count)
        # For each box and all above it: the cues in their names, their tags, their names' scores.
        cdef double[:, ::1] above = np.zeros((page.box_count, signed_at + 4))
        cdef Py_ssize_t at, box, name, each
        cdef double narrow, score, cued
        for box in range(page.box_count):
            for each in range(signed_at + 4 if box else 0):
                above[box, each] = above[page.box_parent[box], each]
            # A box around all of the page's prose cannot be its sidebar, whatever it is called.
            narrow = 1.05 - page.in_box(self.prose_before, box) ** 2
            name = page.box_names[box]
            for each in range(cues):
                above[box, each] += narrow * (named[name, each] > 0)
            above[box, cues + page.box_tag[box]] += 1
            score = self.name_score[name]
            above[box, signed_at + (score > 0)] += fabs(score) * narrow
            above[box, signed_at + 2 + (score > 0)] += score * score
        self.thread_cues = floats(cues)
        for at in range(page.count):
            rows.start(at)
            box, name = page.box[at], page.inline_names[at]
            for each in range(cues):
                cued = min(above[box, each] + (named[name, each] > 0), 1.5)
                self.thread_cues[each] += cued * self.prose[at]
                rows.put(cued)
            for each in range(_FIRST_TAG_ABOVE, OTHER_TAG):
                rows.put(min(above[box, cues + each], 2))
            for each in range(4):
                rows.put(sqrt(above[box, signed_at + each]))
            rows.put(self.name_score[page.box_names[box]])
            rows.put(self.name_score[page.box_names[page.box_parent[box]]])
            rows.put(self.name_score[name])

    cdef int holders(self, Rows rows) except -1:
        cdef Outline page = self.page
        cdef double[::1] size = running_sums(page.sizes)
        cdef double[::1] sentences = running_sums(page.sentence_ends)
        cdef double[::1] unlinked = running_sums(page.sizes.base * (1 - page.link_shares.base))
        cdef double[::1] headings = running_sums(self.headings()), votes = page.votes(self.prose)
        cdef double[::1] described = running_sums(page.described)
        cdef double[::1] on_subject = running_sums(self.on_subject)
        cdef double[::1] peers = page.over_role(np.ones(page.count))
        cdef double[::1] role_prose = page.over_role(self.prose)
        cdef double[::1] role_links = page.over_role(page.link_shares)
        cdef Py_ssize_t at, rank, box, role, best = best_of(votes)
        cdef double held
        for at in range(page.count):
            rows.start(at)
            for rank in range(3):
                box = page.holders[at, rank]
                held = max(page.held(box), 1)
                rows.put(sqrt(fabs(page.in_box(self.prose_before, box))))
                rows.put(page.in_box(unlinked, box) / (page.in_box(size, box) + 1))
                rows.put(log1p(fabs(page.in_box(size, box)) / held))
                rows.put(log_up_to(held - 1, 500))
                rows.put(page.in_box(sentences, box) / held)
                rows.put(page.in_box(headings, box) / held)
                rows.put(votes[box])
                rows.put(self.name_score[page.box_names[box]])
                rows.put(self.holds_headline(box))
                rows.put(page.in_box(described, box) > 0.5)
                rows.put(page.in_box(on_subject, box) / held)
            box, role = page.holders[at, 0], page.roles[at]
            rows.put((at - page.box_start[box] + 0.5) / max(page.held(box), 1))
            rows.put(page.depth(at) - page.box_depth[box] > 1)
            self.towards(rows, best)
            rows.put(sqrt(role_prose[role]))
            rows.put(role_links[role] / peers[role])
            rows.put(log_up_to(peers[role] - 1, 150))

    cdef double[::1] headings(self):
        cdef double[::1] found = floats(self.page.count)
        cdef Py_ssize_t at
        for at in range(self.page.count):
            found[at] = self.page.is_heading(at)
        return found

    cdef int towards(self, Rows rows, Py_ssize_t box) except -1:
        """Where the block lies against the best box."""
        cdef Outline page = self.page
        cdef Py_ssize_t at = rows.row, start = page.box_start[box], end = page.box_end[box]
        rows.put(start <= at < end)
        rows.put(log_up_to(start - at, 300) if at < start else 0)
        rows.put(log_up_to(at + 1 - end, 300) if at >= end else 0)
        rows.put(log1p(fabs(page.depth(at) - page.box_depth[box])) if start <= at < end else 0)

    cdef int from_headline(self, Rows rows, double[::1] mass) except -1:
        """Main text is the first mass of text after the headline, more often than the largest."""
        cdef Outline page = self.page
        cdef double[::1] between = floats(page.count), near = floats(page.count)
        # What lies nearer to the headline in the tree than a block does.
        cdef double[::1] nearer = floats(page.depth(page.headline) + 1)
        cdef double passed = 0, nearness
        cdef Py_ssize_t at, depth
        for at in range(page.count):
            nearness = (8 if self.past[at] else 0.8) / (8 + self.links_since[at])
            near[at] = mass[at] * nearness * (1 + 2 * page.described[at]) / (1 + passed / 600)
            between[at], passed = passed, passed + mass[at] * self.past[at]
            nearer[page.box_depth[self.meeting[at]]] += mass[at] * self.past[at]
        for depth in range(nearer.shape[0]):
            passed -= nearer[depth]
            nearer[depth] = log_up_to(fabs(passed) / 100, 150)
        cdef double[::1] votes = page.votes(near)
        cdef Py_ssize_t best = best_of(votes)
        for at in range(page.count):
            rows.start(at)
            self.towards(rows, best)
            rows.put(votes[page.holders[at, 0]])
            rows.put(log_up_to(between[at] / 100, 150))
            rows.put(nearer[page.box_depth[self.meeting[at]]])

    cdef int place(self, Rows rows) except -1:
        cdef Outline page = self.page
        cdef Py_ssize_t at, each
        for at in range(page.count):
            rows.start(at)
            rows.put(self.past[at])
            rows.put(at == page.headline)
            rows.put(self.past[at] * log_up_to(fabs(at - page.headline), 200))
            rows.put(log1p(self.links_since[at]))
        self.from_headline(rows, page.prose)
        # A short line such as "Related" or "Comments" opens a section that runs on after it.
        cdef Py_ssize_t[::1] sections = self.cues.of_sections, threads = self.cues.of_threads
        cdef Py_ssize_t[::1] opened = np.full(sections.shape[0], -_NEVER_OPENED, np.intp)
        cdef double log_prose = log_up_to(self.page_prose, 40_000)
        cdef double log_count = log_up_to(page.count - 1, 1000)
        for at in range(page.count):
            rows.start(at)
            rows.put(sqrt(fabs(page.in_box(self.prose_before, self.meeting[at]))))
            rows.put(self.prose_before[at])
            rows.put(sqrt(self.prose[at]))
            rows.put(<double>at / page.count)
            for each in range(sections.shape[0]):
                if self.text_cues[at, sections[each]] and page.sizes[at] < 45 and self.past[at]:
                    opened[each] = at
                rows.put(8.0 / (8 + at - opened[each]))
            rows.put(page.is_headless)
            rows.put(log_prose)
            rows.put(log_count)
            for each in range(threads.shape[0]):
                rows.put(self.thread_cues[threads[each]])

    cdef int neighbours(self, Rows rows) except -1:
        cdef Outline page = self.page
        cdef double[::1] size = running_sums(self.log_size), links = running_sums(page.link_shares)
        cdef double[::1] sentences = running_sums(page.sentence_ends)
        cdef Py_ssize_t at, other
        cdef bint exists
        for at in range(page.count):
            rows.start(at)
            for other in range(at - 1, at + 2, 2):
                exists = 0 <= other < page.count
                rows.put(self.log_size[other] if exists else 0)
                rows.put(page.link_shares[other] if exists else 0)
                rows.put(page.sentence_ends[other] if exists else 0)
                rows.put(self.word_score[other] if exists else 0)
                rows.put(exists and page.is_heading(other))
            rows.put(sum_before(size, at, 4))
            rows.put(sum_before(links, at, 4))
            rows.put(sum_before(sentences, at, 4))
            rows.put(sum_after(size, at, 4))
            rows.put(sum_after(links, at, 4))
            rows.put(sum_after(sentences, at, 4))
