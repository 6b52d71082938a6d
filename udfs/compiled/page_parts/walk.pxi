# The one walk over a page's tree, which cuts it into blocks and boxes.

from udfs.extract import layout as _layout

cdef enum Role:
    INLINE, ITALIC, BOLD, BOX, PRE, LINK, BREAK, IMAGE, CONTROL, UNSEEN

cdef dict _TAGS = {
    BOX: "address article aside blockquote button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
    "marquee menu nav noscript ol p section summary table td th tr ul",
    PRE: "pre listing xmp",
    LINK: "a",
    BREAK: "br",
    BOLD: "b strong",
    ITALIC: "i em small cite",
    IMAGE: "img video",
    CONTROL: "input select textarea",
    UNSEEN: "script style svg iframe template title noframes noembed audio canvas datalist rt rp",
}
TEXTLESS_TAGS = frozenset(f"{_TAGS[IMAGE]} {_TAGS[CONTROL]} {_TAGS[UNSEEN]}".split())
BOX_TAGS = frozenset(f"{_TAGS[BOX]} {_TAGS[PRE]}".split())

cdef dict _TAG_NAMES = {tag_id(tag): tag for tag in f"body {' '.join(_TAGS.values())}".split()}
cdef uint8_t[::1] _ROLES = np.zeros(max(_TAG_NAMES) + 1, np.uint8)
for _role, _tags in _TAGS.items():
    _ROLES.base[[tag_id(_tag) for _tag in _tags.split()]] = _role

cdef object Anchor = _layout.Anchor, Block = _layout.Block, Box = _layout.Box
cdef int STARTS_BOLD = _layout.STARTS_BOLD, STARTS_ITALIC = _layout.STARTS_ITALIC
cdef int AFTER_IMAGE = _layout.AFTER_IMAGE, AFTER_BREAK = _layout.AFTER_BREAK
cdef int AFTER_CONTROL = _layout.AFTER_CONTROL, IS_CODE = _layout.IS_CODE


def walk(tree):
    """Cut the page into blocks."""
    cdef LexborNode body = tree.body
    if body is None:  # a frameset
        return _layout.Layout(tree, [], boxes=[Box("body", "", 0, 0, 0)])
    cdef _Walk state = _Walk(tree, body)
    cdef Node node = first_child(body.node)
    while node != NULL:
        if state.enter(node):
            node = first_child(node)
            continue
        while node != body.node and next_sibling(node) == NULL:
            node = parent_of(node)
            if node != body.node:
                state.leave(node)
        node = next_sibling(node) if node != body.node else NULL
    state.end_block(0)
    state.close_box()
    return _layout.Layout(tree, state.blocks, boxes=state.boxes)


cdef inline Role role_of(Node node) noexcept:
    cdef size_t tag = tag_of(node)
    cdef Text href
    if not is_element(tag):
        return UNSEEN
    if tag >= <size_t>_ROLES.shape[0]:
        return INLINE
    if _ROLES[tag] == LINK and not (attribute(node, "href", &href) and href.data != NULL):
        return INLINE
    return <Role>_ROLES[tag]


cdef struct _OpenBox:
    Node node
    Py_ssize_t number, start
    bint has_image


@cython.final
cdef class _Walk:
    cdef object tree
    cdef Node body
    cdef list blocks, boxes
    cdef _OpenBox *open_boxes
    cdef Py_ssize_t depth, capacity
    # The block that is being gathered. White space counts once it has text, and in <pre>.
    cdef Buffer text, scratch
    cdef list anchors
    cdef str inline_names
    cdef Py_ssize_t linked
    cdef int marks, in_link, in_bold, in_italic, in_pre

    def __init__(self, tree, LexborNode body):
        self.tree, self.body, self.blocks, self.boxes, self.depth = tree, body.node, [], [], -1
        self.text, self.scratch, self.anchors, self.inline_names = Buffer(), Buffer(), [], ""
        self.open_box(body.node)

    def __dealloc__(self):
        PyMem_Free(self.open_boxes)

    cdef bint enter(self, Node node) except -1:
        """Whether to go on into its children, and then `leave` it."""
        if tag_of(node) == TEXT_TAG:
            self.add_text(node)
            return False
        cdef Role role = role_of(node)
        if role == LINK:
            self.add_anchor(node)
        elif role == BOX or role == PRE:
            self.end_block(0)
        elif role == BREAK and self.in_pre:
            self.text.add_word("\n")
        elif role == BREAK and self.text.size:
            self.end_block(AFTER_BREAK)
        elif role == IMAGE:
            self.open_boxes[self.depth].has_image = True
        self.marks |= AFTER_IMAGE if role == IMAGE else AFTER_CONTROL if role == CONTROL else 0
        if role > LINK or first_child(node) == NULL:
            return False
        if (role == BOX or role == PRE) and not self.in_pre:
            self.open_box(node)
        self.count(role, 1)
        return True

    cdef int leave(self, Node node) except -1:
        cdef Role role = role_of(node)
        self.count(role, -1)
        if role == BOX or role == PRE:
            self.end_block(0)
            if not self.in_pre:
                self.close_box()

    cdef inline void count(self, Role role, int step) noexcept:
        self.in_link += step * (role == LINK)
        self.in_bold += step * (role == BOLD)
        self.in_italic += step * (role == ITALIC)
        self.in_pre += step * (role == PRE)

    cdef int open_box(self, Node node) except -1:
        cdef void *larger
        if self.depth + 1 == self.capacity:
            larger = PyMem_Realloc(self.open_boxes, (2 * self.capacity + 32) * sizeof(_OpenBox))
            if larger == NULL:
                raise MemoryError
            self.open_boxes, self.capacity = <_OpenBox *>larger, 2 * self.capacity + 32
        self.depth += 1
        self.open_boxes[self.depth] = _OpenBox(node, len(self.boxes), len(self.blocks), False)
        self.boxes.append(None)  # until its end is known

    cdef int close_box(self) except -1:
        cdef _OpenBox box = self.open_boxes[self.depth]
        cdef Py_ssize_t parent = self.open_boxes[max(self.depth - 1, 0)].number
        add_names(box.node, self.scratch)
        tag, names = _TAG_NAMES[tag_of(box.node)], self.scratch.take()
        self.boxes[box.number] = Box(
            tag, names, parent, self.depth, box.start, len(self.blocks), box.has_image
        )
        self.depth -= 1

    cdef int add_text(self, Node node) except -1:
        cdef Text written = text_in(node) if text_in(node).size else Text(" ", 1)
        cdef uint8_t last = self.text.last()
        cdef size_t at = 0
        cdef Py_UCS4 first
        if not self.text.size:
            if not self.in_pre and _is_blank(written):
                return 0
            self.begin_block(parent_of(node))
        # Style sheets set such neighbours apart: <b>Price</b><i>Free</i>.
        elif (c"a" <= last <= c"z" or c"0" <= last <= c"9") and not self.in_pre:
            first = next_letter(written, &at)
            if first.isupper():
                self.text.add_word(" ")
        if self.in_link:
            self.linked += _stripped_length(written)
        self.text.add(written)

    cdef int begin_block(self, Node parent) except -1:
        self.marks |= (self.in_bold and STARTS_BOLD) | (self.in_italic and STARTS_ITALIC)
        self.marks |= self.in_pre and IS_CODE
        if role_of(parent) <= ITALIC and parent != self.body:
            self.scratch.add(tag_name(parent))
            self.scratch.add_word(" ")
            add_names(parent, self.scratch)
            self.inline_names = self.scratch.take()

    cdef int add_anchor(self, Node link) except -1:
        cdef Text href
        cdef Node node = first_child(link)
        while node != NULL:
            if tag_of(node) == TEXT_TAG:
                self.scratch.add(text_in(node))
            # Tables let links nest, and each would repeat the text of all within it.
            node = following(node, link) if self.in_link < 2 else next_sibling(node)
        attribute(link, "href", &href)
        text = self.scratch.take_squeezed()
        self.anchors.append(Anchor(decoded(href), text, wrapped(link, self.tree)))

    cdef int end_block(self, int next_marks) except -1:
        cdef _OpenBox box = self.open_boxes[self.depth]
        if self.in_pre:
            if self.text.size and self.text.last() != c"\n":
                self.text.add_word("\n")
        elif self.text.size or (self.anchors and not self.in_link):  # a link around boxes waits
            if self.marks & IS_CODE:
                text = self.text.take().strip("\r\n").rstrip()
            else:
                text = self.text.take_squeezed()
            node, names = wrapped(box.node, self.tree), self.inline_names
            anchors = tuple(self.anchors)
            self.blocks.append(
                Block(text, node, anchors, False, box.number, self.linked, self.marks, names)
            )
            del self.anchors[:]
            self.inline_names, self.linked, self.marks = "", 0, next_marks


cdef inline bint _next_is_space(Text text, size_t *at) noexcept:
    cdef Py_UCS4 letter = next_letter(text, at)  # `isspace` is a macro, which would call it twice
    return letter.isspace()


cdef inline bint _is_blank(Text text) noexcept:
    cdef size_t at = 0
    while at < text.size:
        if not _next_is_space(text, &at):
            return False
    return True


cdef Py_ssize_t _stripped_length(Text text) noexcept:
    """`len(text.strip())`"""
    cdef size_t at = 0
    cdef Py_ssize_t length = 0, with_spaces = 0
    while at < text.size:
        if _next_is_space(text, &at):
            with_spaces += length > 0
        else:
            length = with_spaces = with_spaces + 1
    return length


cdef int add_names(Node node, Buffer names) except -1:
    """Its class, id, role and itemprop, and whether it is hidden."""
    cdef Text name, own = Text(NULL, 0), role = Text(NULL, 0), item = Text(NULL, 0)
    cdef bint has_id = False, is_rare = False, is_hidden = False
    cdef void *each = first_attribute(node)
    while each != NULL:
        name = name_of(each)
        if equals(name, "class"):
            names.add(value_of(each))
        elif equals(name, "id"):
            own, has_id = value_of(each), True
        elif equals(name, "role"):
            role, is_rare = value_of(each), True
        elif equals(name, "itemprop"):
            item, is_rare = value_of(each), True
        elif equals(name, "hidden"):
            is_hidden = is_rare = True
        elif equals(name, "style"):
            if holds(value_of(each), "none"):
                is_hidden |= "display:none" in decoded(value_of(each)).replace(" ", "")
            is_rare = True
        each = next_attribute(each)
    if has_id:
        names.add_word(" ")
        names.add(own)
    if is_rare:
        names.add_word(" ")
        names.add(role)
        names.add_word(" ")
        names.add(item)
        if is_hidden:
            names.add_word(" undisplayed")
