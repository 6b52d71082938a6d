# What the block classifier sees at its first look. The fitted weights follow the order of `put`.

cdef enum:
    FIRST_FEATURES = 185
    NAME_CUES = 22
    TEXT_CUES = 16
    _SECTIONS = 4
    _NEVER_OPENED = 200  # a section that a page lacks counts as opening so many blocks before
    _FIRST_TAG_ABOVE = 4  # of TAG_GROUPS: paragraphs and headings hold no other blocks
    _HOLDER_FEATURES = 11


cdef struct Ancestry:  # sums over a box and all the boxes above it
    float[NAME_CUES] cues
    uint8_t[OTHER_TAG + 1] tags
    float[4] scores  # of their names: against and for main text, and the same squared


cdef struct Holder:
    bint is_measured
    float[_HOLDER_FEATURES] features


@cython.final
cdef class Lead:
    """Main text is the first mass of text after the headline, more often than the largest."""

    cdef Outline page
    cdef double *votes
    cdef double *between  # the mass from the headline to each block
    cdef double *nearer  # by depth, the mass that lies nearer to the headline in the tree
    cdef int best

    cdef int weigh(self, Outline page, const double *mass) except -1:
        cdef double *near = page.memory.floats(page.count)
        cdef int at, depths = page.boxes[page.blocks[page.headline].box].depth + 1
        cdef double passed = 0
        cdef Block *block
        self.page, self.between = page, page.memory.floats(page.count)
        self.nearer = page.memory.floats(page.box_count)
        for at in range(page.count):
            block = &page.blocks[at]
            near[at] = mass[at] * (8 if block.is_past else 0.8) * (1 + 2 * block.is_described)
            near[at] /= (8 + block.links_since) * (1 + passed / 600)
            self.between[at], passed = passed, passed + mass[at] * block.is_past
            self.nearer[self.meeting_depth(at)] += mass[at] * block.is_past
        for at in range(depths):
            passed -= self.nearer[at]
            self.nearer[at] = log_up_to(fabs(passed) / 100, 150)
        self.votes = page.votes(near)
        self.best = best_of(self.votes, page.box_count)

    cdef inline int meeting_depth(self, int at) noexcept:
        return self.page.boxes[self.page.boxes[self.page.blocks[at].box].meeting].depth

    cdef void put(self, Rows rows, int at) noexcept:
        self.page.put_place_against(rows, at, self.best)
        rows.put(self.votes[self.page.blocks[at].holders[0]])
        rows.put(log_up_to(self.between[at] / 100, 150))
        rows.put(self.nearer[self.meeting_depth(at)])


@cython.final
cdef class FirstLook:
    """`features` has the row `page.row[n]` for block `n`."""

    cdef readonly Outline page
    cdef readonly object features
    cdef Rows rows
    cdef Lead lead
    cdef double page_prose
    # By block.
    cdef double *prose  # as a share of the page's
    cdef double *word_score
    cdef uint8_t *text_cues  # a count of each
    # Running sums over blocks.
    cdef double *prose_before
    cdef double *sizes
    cdef double *log_sizes
    cdef double *links
    cdef double *unlinked
    cdef double *sentences
    cdef double *headings
    cdef double *described
    cdef double *on_subject
    # By role.
    cdef double *peers
    cdef double *role_prose
    cdef double *role_links
    # By name.
    cdef double *name_score
    cdef int *name_cues  # a bit for each
    # By box.
    cdef double *votes
    cdef Ancestry *above
    cdef Holder *holders
    cdef int best_box
    cdef int[_SECTIONS] section_cues, opened
    cdef float[6] of_the_page

    def __cinit__(self, Outline page, lexicon, cues):
        if (cues.name_count, cues.word_count) != (NAME_CUES, TEXT_CUES):
            raise ValueError("the kinds of cue are not those that the features were written for")
        self.page, self.section_cues = page, list(cues.of_sections)
        self.opened = [-_NEVER_OPENED for _ in range(_SECTIONS)]
        self.read_words(by_slot(lexicon.words), cues.of_words)
        self.read_names(by_slot(lexicon.names), cues.of_names)
        self.sum_blocks()
        self.sum_ancestors(cues.of_threads)
        self.rows = Rows(page.row_count, FIRST_FEATURES)
        cdef int at, next_row = 0
        for at in range(page.count):
            self.note_sections(at)
            if page.blocks[at].row == next_row:
                self.put_own(at)
                self.put_ancestry(at)
                self.put_holders(at)
                self.put_place(at)
                self.put_neighbours(at)
                next_row += 1
        self.features = self.rows.whole()

    cdef int read_words(self, const float *weights, const uint8_t[::1] cue_of_slot) except -1:
        cdef Words words = self.page.words
        cdef int at, word, cue
        self.word_score = self.page.memory.floats(words.strings)
        self.text_cues = <uint8_t *>self.page.memory.zeros(words.strings, TEXT_CUES)
        for at in range(words.strings):
            self.word_score[at] = words.weighed(at, weights)
            for word in range(words.starts[at], words.starts[at + 1]):
                cue = cue_of_slot[words.slots[word]]
                if 0 < cue <= TEXT_CUES:
                    self.text_cues[at * TEXT_CUES + cue - 1] += 1

    cdef int read_names(self, const float *weights, const uint8_t[::1] cue_of_slot) except -1:
        cdef Words words = self.page.name_parts
        cdef int at, word
        self.name_score = self.page.memory.floats(words.strings)
        self.name_cues = self.page.memory.integers(words.strings)
        for at in range(words.strings):
            self.name_score[at] = words.weighed(at, weights)
            for word in range(words.starts[at], words.starts[at + 1]):
                self.name_cues[at] |= 1 << cue_of_slot[words.slots[word]] >> 1

    cdef double *by_block(self) except NULL:
        return self.page.memory.floats(self.page.count + 1)

    cdef int sum_blocks(self) except -1:
        cdef Outline page = self.page
        self.prose, self.prose_before = self.by_block(), self.by_block()
        self.sizes, self.log_sizes, self.links = self.by_block(), self.by_block(), self.by_block()
        self.unlinked, self.sentences = self.by_block(), self.by_block()
        self.headings, self.described = self.by_block(), self.by_block()
        self.on_subject, self.peers = self.by_block(), self.by_block()
        self.role_prose, self.role_links = self.by_block(), self.by_block()
        cdef Block *block
        cdef int at
        for at in range(page.count):
            self.prose[at] = page.blocks[at].prose
            self.page_prose += self.prose[at]
        self.lead = Lead()
        self.lead.weigh(page, self.prose)
        for at in range(page.count):
            block = &page.blocks[at]
            self.prose[at] /= self.page_prose + 1
            self.prose_before[at + 1] = self.prose_before[at] + self.prose[at]
            self.sizes[at + 1] = self.sizes[at] + block.size
            self.log_sizes[at + 1] = self.log_sizes[at] + block.log_size
            self.links[at + 1] = self.links[at] + block.link_share
            self.unlinked[at + 1] = self.unlinked[at] + block.size * (1 - block.link_share)
            self.sentences[at + 1] = self.sentences[at] + block.ends_sentence
            self.headings[at + 1] = self.headings[at] + block.is_heading
            self.described[at + 1] = self.described[at] + block.is_described
            self.on_subject[at + 1] = self.on_subject[at] + block.on_subject
            self.peers[block.role] += 1
            self.role_prose[block.role] += self.prose[at]
            self.role_links[block.role] += block.link_share
        self.votes = page.votes(self.prose)
        self.best_box = best_of(self.votes, page.box_count)
        self.holders = <Holder *>page.memory.zeros(page.box_count, sizeof(Holder))

    cdef int sum_ancestors(self, thread_cues) except -1:
        cdef Outline page = self.page
        cdef Ancestry *above
        cdef Box *box
        cdef int at, cue, place, named
        cdef float narrow, score
        self.above = <Ancestry *>page.memory.zeros(page.box_count, sizeof(Ancestry))
        for at in range(page.box_count):
            box, above = &page.boxes[at], &self.above[at]
            if box.start == box.end:
                continue
            above[0] = self.above[box.parent]
            # A box around all of the page's prose cannot be its sidebar, whatever it is called.
            narrow = page.in_box(self.prose_before, at)
            narrow, named = 1.05 - narrow * narrow, self.name_cues[box.name]
            for cue in range(NAME_CUES if named else 0):
                above.cues[cue] += narrow * (named >> cue & 1)
            above.tags[box.tag] = min(above.tags[box.tag] + 1, 2)
            score = self.name_score[box.name]
            above.scores[score > 0] += fabs(score) * narrow
            above.scores[2 + (score > 0)] += score * score
        self.of_the_page[0] = log_up_to(self.page_prose, 40_000)
        self.of_the_page[1] = log_up_to(page.count - 1, 1000)
        for place in range(4):
            cue = thread_cues[place]
            for at in range(page.count):
                self.of_the_page[2 + place] += self.cued(at, cue) * self.prose[at]

    cdef inline float cued(self, int at, int cue) noexcept:
        cdef Block *block = &self.page.blocks[at]
        cdef int inline = self.name_cues[block.inline_name] >> cue & 1
        return min(self.above[block.box].cues[cue] + inline, <float>1.5)

    cdef inline bint has_section_cue(self, int at, int section) noexcept:
        cdef Block *block = &self.page.blocks[at]
        cdef bint is_cued = self.text_cues[at * TEXT_CUES + self.section_cues[section]]
        return is_cued and block.size < 45 and block.is_past

    cdef inline void note_sections(self, int at) noexcept:
        """A short line such as "Related" or "Comments" opens a section that runs on after it."""
        cdef int section
        for section in range(_SECTIONS):
            if self.has_section_cue(at, section):
                self.opened[section] = at

    cdef void put_own(self, int at) noexcept:
        cdef Block *block = &self.page.blocks[at]
        cdef Rows rows = self.rows
        cdef int each, tag = self.page.boxes[block.box].tag
        cdef float per_cue = 40 / (40 + min(block.size, 160))
        rows.put(block.log_size)
        rows.put(min(block.size, 400))
        rows.put(block.link_share)
        rows.put(block.link_share > 0.85)
        rows.put(log1p(block.anchors))
        rows.put(log1p(block.punctuation))
        rows.put(block.ends_sentence)
        rows.put(block.last_kind == COLON)
        rows.put(block.last_kind == DOTS)
        rows.put(sqrt(block.kinds[UPPER] / block.sample))
        for each in range(DIGIT, DOTS):  # digits and punctuation
            rows.put(sqrt(block.kinds[each] / block.sample) if block.kinds[each] else 0)
        for each in range(6):
            rows.put(block.marks >> each & 1)
        for each in range(7):
            rows.put(tag == each)
        rows.put(block.first_copy != at)
        rows.put(log1p(self.page.blocks[block.first_copy].copies - 1))
        rows.put(self.word_score[at])
        for each in range(TEXT_CUES):
            rows.put(min(self.text_cues[at * TEXT_CUES + each], 4) * per_cue)
        rows.put(block.is_described)
        rows.put(block.in_summary)
        rows.put(block.in_stated_text)
        rows.put(self.page.has_stated_text * (1 - block.in_stated_text))
        rows.put(block.on_subject)
        rows.put(block.closing_link)
        rows.put(self.page.is_with_a_picture(at))

    cdef void put_ancestry(self, int at) noexcept:
        cdef Block *block = &self.page.blocks[at]
        cdef Box *box = &self.page.boxes[block.box]
        cdef Rows rows = self.rows
        cdef int each
        for each in range(NAME_CUES):
            rows.put(self.cued(at, each))
        for each in range(_FIRST_TAG_ABOVE, OTHER_TAG):
            rows.put(self.above[block.box].tags[each])
        for each in range(4):
            rows.put(sqrt(self.above[block.box].scores[each]))
        rows.put(self.name_score[box.name])
        rows.put(self.name_score[self.page.boxes[box.parent].name])
        rows.put(self.name_score[block.inline_name])

    cdef const float *holder_features(self, int box) noexcept:
        cdef Outline page = self.page
        cdef float *features = self.holders[box].features
        if self.holders[box].is_measured:
            return features
        cdef float held = max(page.held(box), 1), size = fabs(page.in_box(self.sizes, box))
        self.holders[box].is_measured = True
        features[0] = sqrt(fabs(page.in_box(self.prose_before, box)))
        features[1] = page.in_box(self.unlinked, box) / (size + 1)
        features[2] = log1p(size / held)
        features[3] = log_up_to(held - 1, 500)
        features[4] = page.in_box(self.sentences, box) / held
        features[5] = page.in_box(self.headings, box) / held
        features[6] = self.votes[box]
        features[7] = self.name_score[page.boxes[box].name]
        features[8] = page.holds_headline(box)
        features[9] = page.in_box(self.described, box) > 0.5
        features[10] = page.in_box(self.on_subject, box) / held
        return features

    cdef void put_holders(self, int at) noexcept:
        cdef Outline page = self.page
        cdef Block *block = &page.blocks[at]
        cdef Rows rows = self.rows
        cdef int rank, box = block.holders[0], role = block.role
        for rank in range(3):
            rows.put_all(self.holder_features(block.holders[rank]), _HOLDER_FEATURES)
        rows.put((at - page.boxes[box].start + 0.5) / max(page.held(box), 1))
        rows.put(page.boxes[block.box].depth - page.boxes[box].depth > 1)
        page.put_place_against(rows, at, self.best_box)
        rows.put(sqrt(self.role_prose[role]))
        rows.put(self.role_links[role] / self.peers[role])
        rows.put(log_up_to(self.peers[role] - 1, 150))

    cdef void put_place(self, int at) noexcept:
        cdef Outline page = self.page
        cdef Block *block = &page.blocks[at]
        cdef Rows rows = self.rows
        cdef int section
        rows.put(block.is_past)
        rows.put(at == page.headline)
        rows.put(log_up_to(fabs(at - page.headline), 200) if block.is_past else 0)
        rows.put(log1p(block.links_since))
        self.lead.put(rows, at)
        rows.put(sqrt(fabs(page.in_box(self.prose_before, page.boxes[block.box].meeting))))
        rows.put(self.prose_before[at])
        rows.put(sqrt(self.prose[at]))
        rows.put(<float>at / page.count)
        for section in range(_SECTIONS):
            rows.put(8 / <float>(8 + at - self.opened[section]))
        rows.put(page.is_headless)
        rows.put_all(self.of_the_page, 6)

    cdef void put_neighbours(self, int at) noexcept:
        cdef Block *blocks = self.page.blocks
        cdef Rows rows = self.rows
        cdef int other, count = self.page.count
        cdef bint exists
        for other in range(at - 1, at + 2, 2):
            exists = 0 <= other < count
            rows.put(blocks[other].log_size if exists else 0)
            rows.put(blocks[other].link_share if exists else 0)
            rows.put(exists and blocks[other].ends_sentence)
            rows.put(self.word_score[other] if exists else 0)
            rows.put(exists and blocks[other].is_heading)
        rows.put(sum_before(self.log_sizes, at, 4))
        rows.put(sum_before(self.links, at, 4))
        rows.put(sum_before(self.sentences, at, 4))
        rows.put(sum_after(self.log_sizes, at, 4, count))
        rows.put(sum_after(self.links, at, 4, count))
        rows.put(sum_after(self.sentences, at, 4, count))
