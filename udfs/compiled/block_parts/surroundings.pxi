# What sets a story's own lines apart from the prompts, teasers and comments set among them.

from udfs.extract import layout as _layout

cdef int _STARTS_BOLD = _layout.STARTS_BOLD, _STARTS_ITALIC = _layout.STARTS_ITALIC
cdef int _AFTER_IMAGE = _layout.AFTER_IMAGE, _IS_CODE = _layout.IS_CODE

cdef enum:
    _LARGEST_CARD = 14  # in blocks: a teaser or a comment, with its name, date and buttons


@cython.final
cdef class SharedWords:
    """Whether a block's words come up in the rest of the story, or only in the site's template."""

    cdef Outline page
    cdef const float *chance
    # By folded slot: uses in the story and in the template, and in the name of the site or author.
    cdef float *uses
    cdef uint8_t *signs

    cdef int count(self, Outline page, const float *chance) except -1:
        cdef Words words = page.words, name
        cdef int *last_user = page.memory.integers(FOLDED_SLOTS)
        cdef int at, word, slot
        self.page, self.chance = page, chance
        self.uses = <float *>page.memory.zeros(2 * FOLDED_SLOTS, sizeof(float))
        self.signs = <uint8_t *>page.memory.zeros(FOLDED_SLOTS, 1)
        for at, key in enumerate(("og:site_name", "author")):
            name = words_of(page.layout.meta.get(key, ""), SAMPLE)
            for word in range(name.count):
                self.signs[name.slots[word] % FOLDED_SLOTS] |= 1 << at
        for at in range(page.count):
            for word in range(words.starts[at], words.starts[at + 1]):
                slot = words.slots[word] % FOLDED_SLOTS
                if last_user[slot] != at + 1:
                    last_user[slot] = at + 1
                    self.uses[2 * slot] += chance[at]
                    self.uses[2 * slot + 1] += 1 - chance[at]

    cdef void put(self, Rows rows, int at) noexcept:
        cdef Words words = self.page.words
        cdef float in_story, in_template, story = 0, only_story = 0, only_template = 0
        cdef int word, slot, site = 0, author = 0, count = words.starts[at + 1] - words.starts[at]
        for word in range(words.starts[at], words.starts[at + 1]):
            slot = words.slots[word] % FOLDED_SLOTS
            in_story = min(self.uses[2 * slot] - self.chance[at], <float>1)
            in_template = min(self.uses[2 * slot + 1] - (1 - self.chance[at]), <float>1)
            story += in_story
            only_story += in_story * (1 - in_template)
            only_template += in_template * (1 - in_story)
            site, author = site + (self.signs[slot] & 1), author + (self.signs[slot] >> 1)
        rows.put(story / (count + 2))
        rows.put(only_story / (count + 2))
        rows.put(only_template / (count + 2))
        rows.put(min(site, 2))
        rows.put(min(author, 2))


@cython.final
cdef class Cards:
    """A card is the largest small box around a block that has siblings from the same template."""

    cdef Outline page
    # By box: the card that it lies in, the first of its run of like boxes, and that run's length.
    cdef int *card
    cdef int *first
    cdef int *run
    # Running sums over blocks.
    cdef double *titles
    cdef double *cut_short
    cdef double *scraps
    cdef double *prices

    cdef int find(self, Outline page) except -1:
        cdef Memory memory = page.memory
        cdef int *last_child = memory.integers(page.box_count)
        cdef int at, before, parent, count = page.count
        cdef Block *block
        self.page, self.card = page, memory.integers(page.box_count)
        self.first, self.run = memory.integers(page.box_count), memory.integers(page.box_count)
        for at in range(1, page.box_count):
            if 1 < page.held(at) <= _LARGEST_CARD:
                parent = page.boxes[at].parent
                before, last_child[parent] = last_child[parent], at
                is_alike = before != 0 and page.boxes[before].template == page.boxes[at].template
                self.first[at] = self.first[before] if is_alike else at
                self.run[self.first[at]] += 1
        for at in range(1, page.box_count):
            parent = page.boxes[at].parent
            self.card[at] = self.card[parent] or (at if self.run[self.first[at]] > 1 else 0)
        self.titles, self.cut_short = memory.floats(count + 1), memory.floats(count + 1)
        self.scraps, self.prices = memory.floats(count + 1), memory.floats(count + 1)
        for at in range(count):
            block = &page.blocks[at]
            self.titles[at + 1] = self.titles[at] + (block.link_share > 0.7 and block.size > 15)
            self.cut_short[at + 1] = self.cut_short[at] + (block.last_kind == DOTS)
            self.scraps[at + 1] = self.scraps[at] + (0 < block.size < 30 and not block.is_heading)
            self.prices[at + 1] = self.prices[at] + (block.kinds[MONEY] > 0 and block.size < 60)

    cdef void put(self, Rows rows, int at, int opening) noexcept:
        cdef Outline page = self.page
        cdef int box = self.card[page.blocks[at].box]
        rows.put(log(min(self.run[self.first[box]], 20)) if box else 0)
        rows.put(box != 0 and page.boxes[self.first[box]].start > opening)
        rows.put(box != 0 and page.in_box(self.titles, box) > 0)
        rows.put(box != 0 and page.in_box(self.cut_short, box) > 0)
        rows.put(box != 0 and page.in_box(self.prices, box) > 0)
        rows.put(page.in_box(self.scraps, box) / page.held(box) if box else 0)


@cython.final
cdef class StoryPlace:
    """Where a block lies against the story's first and last sure paragraphs, and its headline."""

    cdef Outline page
    cdef int opening, last, own_article, later_headline, first_paragraph
    cdef int[2] sections  # where "Related" and "Comments" first stand after the opening
    cdef float mean_log_size
    cdef int *article  # by box, the <article> that it lies in
    # Shares of the story's mass.
    cdef double *by_name
    cdef double *by_inline_name
    cdef double *by_parent
    cdef float[2] bold_and_italic

    cdef int find(self, FirstLook seen, const float *chance, float most) except -1:
        cdef Outline page = seen.page
        cdef Memory memory = page.memory
        cdef double total = 1e-9, mass
        cdef Block *block
        cdef int at, box
        self.page, self.opening, self.first_paragraph = page, -1, -1
        self.by_name, self.by_parent = memory.floats(page.name_count), memory.floats(page.box_count)
        self.by_inline_name = memory.floats(page.name_count)
        for at in range(page.count):
            total += chance[at] * page.blocks[at].prose
        for at in range(page.count):
            block = &page.blocks[at]
            mass = chance[at] * block.prose / total
            self.by_name[page.boxes[block.box].name] += mass
            self.by_inline_name[block.inline_name] += mass
            self.by_parent[page.boxes[block.box].parent] += mass
            self.mean_log_size += mass * block.log_size
            self.bold_and_italic[0] += mass * (block.marks & _STARTS_BOLD > 0)
            self.bold_and_italic[1] += mass * (block.marks & _STARTS_ITALIC > 0)
            if block.is_past and chance[at] > 0.8 * most and block.prose > 0:
                self.opening, self.last = at if self.opening < 0 else self.opening, at
            if self.first_paragraph < 0 and block.is_past:
                self.first_paragraph = at if block.size > 60 and block.link_share < 0.5 else -1
        self.article = memory.integers(page.box_count)
        for box in range(1, page.box_count):
            is_article = page.boxes[box].tag == _ARTICLE
            self.article[box] = box if is_article else self.article[page.boxes[box].parent]
        self.own_article = self.article[page.blocks[max(self.opening, 0)].box]
        self.find_later_sections(seen)

    cdef void find_later_sections(self, FirstLook seen) noexcept:
        cdef Outline page = self.page
        cdef int at, section, headline = page.blocks[page.headline].box
        cdef Block *block
        self.later_headline = self.sections[0] = self.sections[1] = page.count
        for at in range(page.count - 1, self.opening, -1):
            block = &page.blocks[at]
            if block.is_heading and block.box != headline and not page.is_headless:
                if page.boxes[block.box].template == page.boxes[headline].template:
                    self.later_headline = at
            for section in range(2 if block.link_share < 0.5 else 0):
                if seen.has_section_cue(at, section):
                    self.sections[section] = at

    cdef int put(self, Rows rows, int at) except -1:
        cdef Outline page = self.page
        cdef Block *block = &page.blocks[at]
        cdef int article = self.article[block.box]
        rows.put(self.by_name[page.boxes[block.box].name])
        rows.put(self.by_inline_name[block.inline_name])
        rows.put(self.by_parent[page.boxes[block.box].parent])
        rows.put(block.log_size - self.mean_log_size if self.mean_log_size else 0)
        rows.put(fabs((block.marks & _STARTS_BOLD > 0) - self.bold_and_italic[0]))
        rows.put(fabs((block.marks & _STARTS_ITALIC > 0) - self.bold_and_italic[1]))
        rows.put(block.is_past and at < self.opening)
        rows.put(at == self.first_paragraph and at - page.headline < 6)
        rows.put(2 / (2 + fabs(at - self.opening)))
        rows.put(2 / (2 + fabs(at - self.last)))
        rows.put(at > self.last)
        rows.put(at >= self.later_headline)
        rows.put(at >= self.sections[0])
        rows.put(at >= self.sections[1])
        rows.put(article != self.own_article and article != 0)
        rows.put(self.own_article != 0 and not page.holds(self.own_article, at))
        rows.put(at > 0 and page.blocks[at - 1].last_kind == COLON)
        rows.put(self.leads_on_site(at))

    cdef int leads_on_site(self, int at) except -2:
        """1 if a block's last link stays on the site, -1 if it leaves, and 0 with few links."""
        cdef Block *block = &self.page.blocks[at]
        if block.link_share < 0.2 or not block.anchors:
            return 0
        layout = self.page.layout
        href = layout.blocks[at].anchors[block.anchors - 1].href
        return 1 if layout.addresses.is_on_site(href) else -1


@cython.final
cdef class Asides:
    """How much each open case, and what lies around it, reads like a credit or a prompt."""

    cdef Outline page
    cdef double *score  # in log-odds, by block
    cdef double *story_before  # the running count of the story's own sentences and code
    cdef double *after_an_aside  # fades with each such sentence since
    cdef int *heading  # the last heading or label before each block, or -1
    cdef int *section_end

    cdef int read(self, Outline page, const float *chance, const float *weights) except -1:
        cdef Memory memory = page.memory
        cdef Words wording = Words(page.count)
        cdef int at, heading = -1, end = page.count
        cdef float is_aside, is_story, fading = 0
        cdef Block *block
        self.page, self.score = page, memory.floats(page.count)
        self.story_before = memory.floats(page.count + 1)
        self.after_an_aside = memory.floats(page.count)
        self.heading, self.section_end = memory.integers(page.count), memory.integers(page.count)
        for at in range(page.count):
            block, is_aside = &page.blocks[at], 0
            if max(chance[at], chance[min(at + 1, page.count - 1)]) > _MIN_OPEN_CHANCE:
                wording.add_wording(letters_of(page.texts[at]))
                wording.end_string()
                self.score[at] = min(max(wording.weighed(wording.strings - 1, weights), -8), 8)
                is_aside = 0.5 + 0.5 * self.score[at] / (1 + fabs(self.score[at]))
            is_story = 1 if block.marks & _IS_CODE else (1 - is_aside) * min(block.prose / 60, 1)
            is_story *= chance[at]
            self.story_before[at + 1] = self.story_before[at] + is_story
            self.after_an_aside[at] = fading
            fading = max(0.9 * fading * (1 - is_story), chance[at] * is_aside)
            self.heading[at] = heading
            heading = at if _is_a_label(block) else heading
        for at in range(page.count - 1, -1, -1):
            self.section_end[at] = end
            end = at if _is_a_label(&page.blocks[at]) else end

    cdef inline float story_after(self, int at) noexcept:
        return fabs(self.story_before[self.page.count] - self.story_before[at + 1])

    cdef bint may_be_one(self, int at) noexcept:
        """An item or a heading may be a bare name or a date, and a lead may cite its source."""
        cdef Block *block = &self.page.blocks[at]
        if self.page.is_an_item(at):
            return False
        if self.story_after(at) < 0.5:
            return True
        is_a_sentence = block.ends_sentence and block.prose > 30
        return not (is_a_sentence or (block.is_heading and self.story_before[at] > 0.5))

    cdef float at_an_end(self, int at) noexcept:
        """The score above zero, fading with the sentences between the block and the nearer end."""
        return max(self.score[at], 0) / (1 + min(self.story_before[at], self.story_after(at)))

    cdef void put(self, Rows rows, int at) noexcept:
        cdef int count = self.page.count, heading = self.heading[at]
        rows.put(self.score[at])
        rows.put(max(self.score[at], 0))
        rows.put(self.at_an_end(at))
        rows.put(self.score[at - 1] if at else 0)
        rows.put(self.score[at + 1] if at + 1 < count else 0)
        rows.put(self.after_an_aside[at])
        rows.put(1 / (1 + self.story_before[at]))
        rows.put(1 / (1 + self.story_after(at)))
        rows.put(self.score[heading] if heading >= 0 else 0)
        rows.put(2 / <float>(1 + at - heading) if heading >= 0 else 0)
        in_section = self.story_before[self.section_end[at]] - self.story_before[at + 1]
        rows.put(log_up_to(fabs(in_section), 8))


cdef inline bint _is_a_label(Block *block) noexcept:
    if block.is_heading or not 0 < block.size < 60:
        return block.is_heading
    return not block.ends_sentence and (block.marks & _STARTS_BOLD or block.last_kind == COLON)
