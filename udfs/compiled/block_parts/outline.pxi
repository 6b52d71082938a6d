# What is measured of a layout before any fitted weight is used.

TAG_GROUPS = (
    "p", "h1", "h2", "h3 h4 h5 h6", "li dt", "td th", "pre", "blockquote", "figure figcaption",
    "article", "main", "header", "footer", "nav", "aside", "form button", "section",
)
cdef dict _GROUP_OF_TAG = {tag: at for at, tags in enumerate(TAG_GROUPS) for tag in tags.split()}
cdef int _ARTICLE = _GROUP_OF_TAG["article"], _ITEM = _GROUP_OF_TAG["li"]
cdef int _CELL = _GROUP_OF_TAG["td"], _QUOTATION = _GROUP_OF_TAG["blockquote"]

cdef enum:
    OTHER_TAG = 17  # the number of TAG_GROUPS
    HAN_WEIGHT = 3  # a Chinese character says about as much as three Latin ones
    # A block's opening shows what it is; reading less of it bounds the cost of long pages.
    SAMPLE = 160
    _NAME_SAMPLE = 120
    _STATED_SAMPLE = 12_000
    FOLDED_SLOTS = 1 << 14  # a page has few words, so a small table seldom collides
    # What the head says of the page, as flags.
    _IN_TITLE = 1
    _IN_SUMMARY = 2
    _IN_STATED_TEXT = 4


cdef struct Block:
    int box, marks, anchors, last_kind, inline_name
    int first_copy, copies  # of its text
    int role  # blocks with the same depth, tag and parent's class play the same part in a template
    int row  # of the first look's features
    int[3] holders  # the three smallest boxes that add other blocks to it
    int[KINDS] kinds  # characters in its sample
    bint is_heading, ends_sentence, is_past  # the headline
    float sample, size, log_size, link_share, punctuation, prose
    float closing_link  # the share of it that is a link at its end
    float links_since  # blocks that are links, between it and the headline
    float on_subject  # how much of its wording is the headline's, rarer words counting for more
    float in_summary, in_stated_text  # the share of its pairs of words that these have
    bint is_described  # the page's description was cut from it


cdef struct Box:
    int parent, depth, start, end, tag, name
    int template  # stands for its tag and first class name
    int larger  # the smallest box above it that holds more blocks
    int meeting  # the smallest box that holds both it and the headline
    bint has_image  # at any depth


@cython.final
cdef class Outline:
    """Of a page that has a block."""

    cdef readonly int count, box_count, name_count, row_count
    cdef readonly Words words, name_parts
    cdef Memory memory
    cdef object layout
    cdef list texts
    cdef Block *blocks
    cdef Box *boxes
    cdef int headline  # the first block, if the page `is_headless`
    cdef bint is_headless, has_stated_text

    def __cinit__(self, layout):
        self.layout, self.memory = layout, Memory()
        self.count, self.box_count = len(layout.blocks), len(layout.boxes)
        self.is_headless, self.headline = layout.headline is None, layout.headline or 0
        if not (0 <= self.headline < self.count and self.box_count):
            raise IndexError("the layout has no blocks, or its headline is none of them")
        self.blocks = <Block *>self.memory.zeros(self.count, sizeof(Block))
        self.boxes = <Box *>self.memory.zeros(self.box_count, sizeof(Box))
        cdef Numbering names = Numbering(self.count + self.box_count)
        self.name_parts = Words(self.count + self.box_count)
        self.read_boxes(layout.boxes, names)
        self.read_blocks(layout.blocks, names)
        self.name_count = names.count
        self.relate()
        self.find_subject(words_of(layout.title or "", SAMPLE))
        self.compare_with_head()

    @property
    def size(self):
        return self.column(&self.blocks.size, np.float32)

    @property
    def link_share(self):
        return self.column(&self.blocks.link_share, np.float32)

    @property
    def ends_sentence(self):
        return self.column(&self.blocks.ends_sentence, np.intc) > 0

    @property
    def first_copy(self):
        return self.column(&self.blocks.first_copy, np.intc)

    @property
    def row(self):
        return self.column(&self.blocks.row, np.intc)

    @property
    def inline_name(self):
        return self.column(&self.blocks.inline_name, np.intc)

    @property
    def box_name(self):
        return np.array([self.boxes[at].name for at in range(self.box_count)])

    cdef object column(self, void *field, kind):
        """One field of every block."""
        offset = <char *>field - <char *>self.blocks
        return np.ndarray(self.count, kind, self.memory.buffers[0], offset, sizeof(Block))

    cdef int read_boxes(self, list boxes, Numbering names) except -1:
        """Pages repeat their class names, so each distinct string is read once."""
        cdef int *templates = self.memory.integers(self.box_count)
        cdef Box *box
        cdef int at, known
        for at in range(self.box_count):
            source, box = boxes[at], &self.boxes[at]
            box.parent, box.start, box.end = source.parent, source.start, source.end
            if not (0 <= box.parent < max(at, 1) and 0 <= box.start <= box.end <= self.count):
                raise IndexError(f"box {at} lies outside the layout")
            box.depth = self.boxes[box.parent].depth + 1 if at else 0
            box.has_image = source.has_image
            if box.start == box.end:
                continue
            tag, name, known = source.tag, source.names, names.count
            box.tag = _GROUP_OF_TAG.get(tag, OTHER_TAG)
            box.name = names.number(<uint64_t>hash(name) * 31 + <uint64_t>hash(tag))
            if box.name == known:
                self.name_parts.add_name(letters_of(tag), _NAME_SAMPLE)
                self.name_parts.add_name(letters_of(name), _NAME_SAMPLE)
                self.name_parts.end_string()
                templates[known] = _template(letters_of(tag), letters_of(name))
            box.template = templates[box.name]
        for at in range(self.box_count - 1, 0, -1):
            self.boxes[self.boxes[at].parent].has_image |= self.boxes[at].has_image

    cdef int read_blocks(self, list blocks, Numbering names) except -1:
        cdef Numbering distinct = Numbering(self.count)
        cdef int *firsts = self.memory.integers(self.count)
        cdef Block *block
        cdef int at, known, number
        cdef str text, link
        self.words, self.texts = Words(self.count), []
        for at in range(self.count):
            source, block = blocks[at], &self.blocks[at]
            text, block.box, block.marks = source.text, source.box, source.marks
            if not 0 <= block.box < self.box_count:
                raise IndexError(f"block {at} lies in no box")
            self.texts.append(text)
            known = distinct.count
            number = distinct.number(hash(text))
            firsts[number] = block.first_copy = at if number == known else firsts[number]
            self.blocks[block.first_copy].copies += 1
            name, known = source.inline_names, names.count
            block.inline_name = names.number(hash(name))
            if block.inline_name == known:
                self.name_parts.add_name(letters_of(name), _NAME_SAMPLE)
                self.name_parts.end_string()
            block.link_share = min(<float>source.linked / max(len(text), 1), 1)
            anchors = source.anchors
            block.anchors = len(anchors)
            if block.anchors == 1 and block.link_share == 1:
                block.closing_link = 1
            elif block.anchors and text.endswith(link := anchors[block.anchors - 1].text):
                block.closing_link = len(link) / <float>max(len(text), 1)
            self.measure(block, letters_of(text))

    cdef int measure(self, Block *block, Letters text) except -1:
        cdef int first = self.words.count, before_last
        self.words.add_text(text, SAMPLE, block.kinds)
        if self.words.count > first + 1:  # how a line opens says more than what it mentions
            self.words.add(<uint32_t>self.words.slots[first] * 0x9E3779B1u)
        self.words.end_string()
        block.last_kind = _KIND[letter_at(text, text.count - 1)] if text.count else SPACE
        before_last = _KIND[letter_at(text, text.count - 2)] if text.count > 1 else SPACE
        block.kinds[block.last_kind] += text.count > SAMPLE
        block.ends_sentence = STOP <= block.last_kind <= ASK or (
            before_last == STOP and block.last_kind > ASK
        )
        block.sample = max(min(text.count, SAMPLE), 1)
        block.size = text.count * (1 + (HAN_WEIGHT - 1) * block.kinds[HAN] / block.sample)
        block.log_size = log1p(block.size)
        block.punctuation = (block.kinds[STOP] + block.kinds[COMMA]) * text.count / block.sample
        block.prose = max(block.size * (1 - block.link_share) - 30, 0)
        block.prose *= 1 if block.punctuation else 0.4

    cdef int relate(self) except -1:
        """Place each block in the tree, and against the headline."""
        cdef Numbering roles = Numbering(self.count)
        cdef int *last_of_role = self.memory.integers(self.count)  # 1 more than its index
        cdef Box *box
        cdef Block *block
        cdef int at, links = 0, menu_start = 0
        cdef uint64_t parent_name
        for at in range(1, self.box_count):
            box = &self.boxes[at]
            is_wrapped = self.held(box.parent) == self.held(at)
            box.larger = self.boxes[box.parent].larger if is_wrapped else box.parent
            box.meeting = at if self.holds_headline(at) else self.boxes[box.parent].meeting
        for at in range(self.count):
            block = &self.blocks[at]
            box = &self.boxes[block.box]
            block.holders[0] = block.box if self.held(block.box) > 1 else box.larger
            block.holders[1] = self.boxes[block.holders[0]].larger
            block.holders[2] = self.boxes[block.holders[1]].larger
            parent_name = self.boxes[box.parent].name
            block.role = roles.number(parent_name << 32 | box.depth << 5 | box.tag)
            block.is_heading = 1 <= box.tag <= 3
            block.is_past = self.is_headless or at > self.headline
            links += block.link_share > 0.85
            block.links_since = links
            # Half of a page's blocks are items of menus. One row does for a menu's like items.
            if block.size > 100 or (block.size and block.link_share <= 0.85) or at == self.headline:
                menu_start = at + 1
            if last_of_role[block.role] > menu_start:
                block.row = self.blocks[last_of_role[block.role] - 1].row
            else:
                block.row, self.row_count = self.row_count, self.row_count + 1
            last_of_role[block.role] = at + 1
        links = <int>self.blocks[self.headline].links_since
        for at in range(self.count):
            self.blocks[at].links_since = fabs(self.blocks[at].links_since - links)

    cdef int find_subject(self, Words title) except -1:
        cdef Words words = self.words
        cdef uint8_t *uses = <uint8_t *>self.memory.zeros(FOLDED_SLOTS, 1)  # 1 more than there are
        cdef int at, word, slot
        cdef float weight
        for word in range(title.count):
            uses[title.slots[word] % FOLDED_SLOTS] = 1
        for word in range(words.count):
            slot = words.slots[word] % FOLDED_SLOTS
            uses[slot] += 0 < uses[slot] < 255
        for at in range(self.count):
            weight = 0
            for word in range(words.starts[at], words.starts[at + 1]):
                if uses[words.slots[word] % FOLDED_SLOTS]:
                    weight += 1 / sqrt(uses[words.slots[word] % FOLDED_SLOTS] - 1)
            self.blocks[at].on_subject = min(weight, 2)

    cdef int compare_with_head(self) except -1:
        """A description is often cut from the first paragraph, and JSON-LD may give the rest."""
        cdef dict meta = self.layout.meta
        cdef str stated = _stated_text(self.layout.things)
        cdef Words words = self.words, summary
        summary = words_of(meta.get("og:description") or meta.get("description") or "", SAMPLE)
        cdef uint8_t *flags = <uint8_t *>self.memory.zeros(2 * FOLDED_SLOTS, 1)
        _flag_pairs(words_of(self.layout.title or "", SAMPLE), flags, _IN_TITLE)
        _flag_pairs(summary, flags, _IN_SUMMARY)
        _flag_pairs(words_of(stated, _STATED_SAMPLE), flags, _IN_STATED_TEXT)
        self.has_stated_text = len(stated) > 2 * SAMPLE
        cdef bint is_found = False
        cdef int at, word, flag, in_summary, in_stated_text, pairs
        for at in range(self.count):
            in_summary = in_stated_text = 0
            pairs = words.starts[at + 1] - words.starts[at]
            for word in range(words.starts[at] + 1, words.starts[at + 1]):
                flag = flags[_pair_slot(words, word)]
                in_summary += flag & (_IN_SUMMARY | _IN_TITLE) == _IN_SUMMARY
                in_stated_text += flag & _IN_STATED_TEXT > 0
            self.blocks[at].in_summary = in_summary / (pairs + 2.0)
            self.blocks[at].in_stated_text = in_stated_text / (pairs + 1.0)
            if not is_found and self.blocks[at].is_past:
                is_found = in_summary >= max(0.4 * min(summary.count, 24), 4)
                self.blocks[at].is_described = is_found

    cdef bint is_with_a_picture(self, int at) noexcept:
        """Whether a box of a few blocks holds both it and an image, as with a caption."""
        cdef int box = self.blocks[at].box, step
        for step in range(4):
            if self.boxes[box].has_image:
                return self.held(box) <= 4
            box = self.boxes[box].parent
        return False

    cdef bint is_an_item(self, int at) noexcept:
        """Of a list, a table, code or a quotation, any of which may hold a bare name or a date."""
        cdef int box = self.blocks[at].box, step
        for step in range(2):
            if _ITEM <= self.boxes[box].tag <= _QUOTATION:
                # A cell with many blocks is a column of the page.
                return self.boxes[box].tag != _CELL or self.held(box) <= 2
            box = self.boxes[box].parent
        return False

    cdef inline int held(self, int box) noexcept:
        return self.boxes[box].end - self.boxes[box].start

    cdef inline bint holds(self, int box, int block) noexcept:
        return self.boxes[box].start <= block < self.boxes[box].end

    cdef inline bint holds_headline(self, int box) noexcept:
        return self.holds(box, self.headline)

    cdef inline float in_box(self, const double *running, int box) noexcept:
        return running[self.boxes[box].end] - running[self.boxes[box].start]

    cdef double *votes(self, const double *mass) except NULL:
        """Give each block's mass to its holders, most to the nearest. As shares of the most."""
        cdef double *votes = self.memory.floats(self.box_count)
        cdef int at, rank
        for at in range(self.count):
            for rank in range(3 if mass[at] else 0):
                votes[self.blocks[at].holders[rank]] += mass[at] / (1 << rank)
        cdef double scale = 1 / (votes[best_of(votes, self.box_count)] + 1e-9)
        for at in range(self.box_count):
            votes[at] *= scale
        return votes

    cdef void put_place_against(self, Rows rows, int at, int box) noexcept:
        cdef int start = self.boxes[box].start, end = self.boxes[box].end
        cdef int depth = self.boxes[self.blocks[at].box].depth - self.boxes[box].depth
        rows.put(start <= at < end)
        rows.put(log_up_to(start - at, 300) if at < start else 0)
        rows.put(log_up_to(at + 1 - end, 300) if at >= end else 0)
        rows.put(log1p(fabs(depth)) if start <= at < end else 0)


cdef int _template(Letters tag, Letters names) noexcept:
    cdef uint32_t hashed = 0, letter
    cdef Py_ssize_t at
    cdef bint has_begun = False
    for at in range(tag.count):
        hashed = _mixed(hashed, letter_at(tag, at))
    for at in range(min(names.count, _NAME_SAMPLE)):
        letter = letter_at(names, at)
        if _KIND[letter] == DIGIT or (_KIND[letter] == SPACE and has_begun):
            break
        if _KIND[letter] != SPACE:
            hashed, has_begun = _mixed(hashed, letter), True
    return hashed >> 1


cdef str _stated_text(things):
    """The longest text that JSON-LD gives as an article's body or a thing's description."""
    cdef str longest = ""
    for thing in things:
        text = thing.get("articleBody") or thing.get("description")
        if isinstance(text, str) and len(text) > len(longest):
            longest = text
    return longest


cdef inline int _pair_slot(Words words, int second) noexcept:
    return _mixed(words.slots[second - 1], words.slots[second]) >> 17


cdef void _flag_pairs(Words words, uint8_t *flags, int flag) noexcept:
    cdef int at
    for at in range(1, words.count):
        flags[_pair_slot(words, at)] |= flag
