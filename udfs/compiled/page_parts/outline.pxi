# A layout as arrays, with an item for each block, or for each box where the name says so.

TAG_GROUPS = (
    "p", "h1", "h2", "h3 h4 h5 h6", "li dt", "td th", "pre", "blockquote", "figure figcaption",
    "article", "main", "header", "footer", "nav", "aside", "form button", "section",
)
cdef dict _GROUP_OF_TAG = {tag: at for at, tags in enumerate(TAG_GROUPS) for tag in tags.split()}
cdef int OTHER_TAG = len(TAG_GROUPS), _ARTICLE = _GROUP_OF_TAG["article"]
# A Chinese character says about as much as three Latin ones.
cdef double HAN_WEIGHT = 3
# A block's opening shows what it is; reading less of it bounds the cost of long pages.
cdef Py_ssize_t SAMPLE = 160


@cython.final
cdef class Outline:
    """Of a page that has a block."""

    cdef readonly Py_ssize_t count, box_count, name_count
    cdef readonly Words words, name_parts
    cdef Words subject
    cdef Words signatures  # the site's name, and then the author's
    cdef object layout
    cdef Py_ssize_t[::1] template  # a box's tag and first class name
    cdef Py_ssize_t[::1] box_images  # whether it has one, at any depth
    cdef double[::1] closing_links  # the share of a block that is a link at its end
    cdef Py_ssize_t headline  # the first block, if the page `is_headless`
    cdef bint is_headless
    cdef Py_ssize_t[::1] box, marks, anchors, last_kind, first_copies, inline_names, roles
    cdef Py_ssize_t[::1] box_parent, box_depth, box_start, box_end, box_tag, box_names
    cdef Py_ssize_t[:, ::1] holders  # the three smallest boxes that add other blocks to a block
    cdef double[::1] sizes, link_shares, punctuation, sentence_ends, prose, described
    cdef double[:, ::1] kind_share

    def __init__(self, layout):
        self.count, self.box_count = len(layout.blocks), len(layout.boxes)
        self.is_headless, self.headline = layout.headline is None, layout.headline or 0
        cdef list samples = self.measure_text(layout.blocks)
        title = layout.title or ""
        self.subject = Words(SAMPLE)
        self.subject.add_text(0, title[:SAMPLE])
        self.layout, self.signatures = layout, Words(2 * SAMPLE)
        for owner, name in enumerate(("og:site_name", "author")):
            self.signatures.add_text(owner, layout.meta.get(name, "")[:SAMPLE])
        self.find_summary(layout.meta, title, samples)
        self.read_boxes(layout.boxes, layout.blocks)
        self.find_holders()

    size = property(lambda self: (<Outline>self).sizes.base)
    link_share = property(lambda self: (<Outline>self).link_shares.base)
    ends_sentence = property(lambda self: (<Outline>self).sentence_ends.base > 0)
    first_copy = property(lambda self: (<Outline>self).first_copies.base)
    role = property(lambda self: (<Outline>self).roles.base)
    box_name = property(lambda self: (<Outline>self).box_names.base)
    inline_name = property(lambda self: (<Outline>self).inline_names.base)

    cdef list measure_text(self, list blocks):
        cdef Py_ssize_t count = self.count, at, length, first, characters = 0
        cdef list samples = []
        cdef dict places = {}
        cdef str text
        self.box, self.marks, self.anchors = integers(count), integers(count), integers(count)
        self.last_kind, self.first_copies = integers(count), integers(count)
        self.sizes, self.link_shares, self.prose = floats(count), floats(count), floats(count)
        self.punctuation, self.sentence_ends = floats(count), floats(count)
        self.closing_links = floats(count)
        self.kind_share = np.zeros((count, KINDS))
        for at, block in enumerate(blocks):
            text = block.text
            length, self.first_copies[at] = len(text), places.setdefault(text, at)
            self.box[at], self.marks[at] = block.box, block.marks
            anchors = block.anchors
            self.anchors[at] = len(anchors)
            if anchors and text.endswith(link := anchors[len(anchors) - 1].text):
                self.closing_links[at] = len(link) / <double>max(length, 1)
            text = text[: SAMPLE - 2] + text[length - 2 :] if length > SAMPLE else text
            self.measure_block(at, text, length, block.linked)
            samples.append(text)
            characters += len(text)
        self.words = Words(characters + count)
        for at, text in enumerate(samples):
            first = self.words.count
            self.words.add_text(at, text)
            if self.words.count > first + 1:  # how a line opens says more than what it mentions
                self.words.add(at, <uint32_t>self.words.slots[first] * 0x9E3779B1u)
        return samples

    cdef int measure_block(self, Py_ssize_t at, str sample, double length, double linked) except -1:
        cdef int last = 0, before_last = 0, kind
        cdef Py_UCS4 letter
        cdef double *shares = &self.kind_share[at, 0]
        for letter in sample:
            before_last, last = last, kind_of(letter)
            shares[last] += 1
        for kind in range(KINDS):
            shares[kind] /= max(len(sample), 1)
        self.last_kind[at] = last
        self.sentence_ends[at] = last == STOP or last == ASK or (before_last == STOP and last > ASK)
        self.sizes[at] = length * (1 + (HAN_WEIGHT - 1) * self.kind_share[at, HAN])
        self.punctuation[at] = (self.kind_share[at, STOP] + self.kind_share[at, COMMA]) * length
        self.link_shares[at] = min(linked / max(length, 1), 1)
        cdef double unlinked = self.sizes[at] * (1 - self.link_shares[at])
        self.prose[at] = max(unlinked - 30, 0) * (1 if self.punctuation[at] > 0 else 0.4)

    cdef int find_summary(self, dict meta, str title, list samples) except -1:
        """A page's description is often cut from its first paragraph, and shares its subject."""
        self.described = floats(self.count)
        cdef str summary = meta.get("og:description") or meta.get("description") or ""
        summary = summary[: 2 * SAMPLE]
        cdef Py_ssize_t length = 30 if summary.isascii() else 16, start, found, at
        if len(summary) < length:
            return 0
        cdef Py_ssize_t first = 0 if self.is_headless else self.headline + 1
        cdef str joined = f" {' '.join(samples[first:])} "
        for start in (0, length, 2 * length):
            probe = summary[start : start + length]
            found = joined.find(probe) if len(probe) == length and probe not in title else -1
            if found >= 0:
                at = first - 1
                while found > 0:
                    at, found = at + 1, found - len(<str>samples[at + 1]) - 1
                self.described[max(at, 0)] = 1

    cdef int read_boxes(self, list boxes, list blocks) except -1:
        """Pages repeat their class names, so each distinct string is read once."""
        cdef Py_ssize_t count = self.box_count, at, role
        cdef dict names = {}, roles = {}, templates = {}
        cdef list template_of_name = []
        self.box_parent, self.box_depth = integers(count), integers(count)
        self.box_start, self.box_end = integers(count), integers(count)
        self.box_tag, self.box_names = integers(count), integers(count)
        self.template, self.box_images = integers(count), integers(count)
        for at, box in enumerate(boxes):
            self.box_parent[at], self.box_depth[at] = box.parent, box.depth
            self.box_start[at], self.box_end[at] = box.start, box.end
            self.box_tag[at] = _GROUP_OF_TAG.get(box.tag, OTHER_TAG)
            name = f"{box.tag} {box.names[:120]}"
            self.box_names[at] = names.setdefault(name, len(names))
            if len(names) > len(template_of_name):
                start = tuple(name.rstrip("0123456789").split(None, 2)[:2])
                template_of_name.append(templates.setdefault(start, len(templates)))
            self.template[at] = template_of_name[self.box_names[at]]
            self.box_images[at] = box.has_image
        for at in range(count - 1, 0, -1):
            self.box_images[self.box_parent[at]] |= self.box_images[at]
        self.inline_names, self.roles = integers(self.count), integers(self.count)
        for at, block in enumerate(blocks):
            self.inline_names[at] = names.setdefault(block.inline_names, len(names))
            # Blocks with the same depth, tag and parent's class play the same part in a template.
            role = self.box_names[self.box_parent[self.box[at]]] * 64 + self.depth(at) % 64
            self.roles[at] = roles.setdefault(role * 32 + self.tag(at), len(roles))
        self.name_count, self.name_parts = len(names), Words(sum(map(len, names)))
        for at, name in enumerate(names):
            self.name_parts.add_name(at, name)

    cdef int find_holders(self) except -1:
        cdef Py_ssize_t[::1] larger = integers(self.box_count)
        cdef Py_ssize_t at, parent, box
        for at in range(1, self.box_count):
            parent = self.box_parent[at]
            larger[at] = larger[parent] if self.held(parent) == self.held(at) else parent
        self.holders = np.empty((self.count, 3), np.intp)
        for at in range(self.count):
            box = self.box[at] if self.held(self.box[at]) > 1 else larger[self.box[at]]
            self.holders[at, 0], self.holders[at, 1] = box, larger[box]
            self.holders[at, 2] = larger[larger[box]]

    cdef int leads_on_site(self, Py_ssize_t at) except -2:
        """1 if a block's last link stays on the site, -1 if it leaves, and 0 with few links."""
        if self.link_shares[at] < 0.2 or not self.anchors[at]:
            return 0
        href = self.layout.blocks[at].anchors[self.anchors[at] - 1].href
        return 1 if self.layout.addresses.is_on_site(href) else -1

    cdef bint is_with_a_picture(self, Py_ssize_t at) except -1:
        """Whether a box of a few blocks holds both it and an image, as with a caption."""
        cdef Py_ssize_t box = self.box[at], step
        for step in range(4):
            if self.box_images[box]:
                return self.held(box) <= 4
            box = self.box_parent[box]
        return False

    cdef inline Py_ssize_t held(self, Py_ssize_t box) except? -1:
        return self.box_end[box] - self.box_start[box]

    cdef inline Py_ssize_t depth(self, Py_ssize_t at) except? -1:
        return self.box_depth[self.box[at]]

    cdef inline Py_ssize_t tag(self, Py_ssize_t at) except? -1:
        return self.box_tag[self.box[at]]

    cdef inline bint is_heading(self, Py_ssize_t at) except -1:
        return 1 <= self.tag(at) <= 3

    cdef inline double in_box(self, double[::1] running, Py_ssize_t box) except? -1:
        return running[self.box_end[box]] - running[self.box_start[box]]

    cdef double[::1] over_role(self, double[::1] values):
        """By role."""
        cdef double[::1] sums = floats(self.count)
        cdef Py_ssize_t at
        for at in range(self.count):
            sums[self.roles[at]] += values[at]
        return sums

    cdef double[::1] votes(self, double[::1] mass):
        """Give each block's mass to its holders, most to the nearest. As shares of the most."""
        cdef double[::1] votes = floats(self.box_count)
        cdef Py_ssize_t at, rank
        for rank in range(3):
            for at in range(self.count):
                votes[self.holders[at, rank]] += mass[at] / (1 << rank)
        cdef double most = votes[best_of(votes)] + 1e-9
        for at in range(self.box_count):
            votes[at] /= most
        return votes


cdef double[::1] running_sums(double[::1] values):
    """The sum before each item, and lastly that of them all."""
    cdef double[::1] sums = floats(values.shape[0] + 1)
    cdef Py_ssize_t at
    for at in range(values.shape[0]):
        sums[at + 1] = sums[at] + values[at]
    return sums


cdef inline double sum_before(double[::1] running, Py_ssize_t at, int reach) except? -1:
    return running[at] - running[max(at - reach, 0)]


cdef inline double sum_after(double[::1] running, Py_ssize_t at, int reach) except? -1:
    return running[min(at + reach + 1, running.shape[0] - 1)] - running[at + 1]


cdef Py_ssize_t best_of(double[::1] values) except -1:
    cdef Py_ssize_t at, best = 0
    for at in range(values.shape[0]):
        if values[at] > values[best]:
            best = at
    return best
