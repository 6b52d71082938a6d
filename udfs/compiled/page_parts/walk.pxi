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

cdef dict _TAG_NAMES = {tag_id(tag): tag for tag in f"span {' '.join(_TAGS.values())}".split()}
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
    state.boxes[0].end = len(state.blocks)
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


@cython.final
cdef class _Walk:
    cdef object tree
    cdef list blocks, boxes, open_boxes  # the last has the index and node of each
    # The block that is being gathered. White space counts once it has text, and in <pre>.
    cdef list parts, anchors
    cdef str inline_names
    cdef Py_UCS4 last
    cdef Py_ssize_t linked
    cdef int marks, in_link, in_bold, in_italic, in_pre

    def __init__(self, tree, LexborNode body):
        self.tree, self.blocks, self.boxes = tree, [], [Box("body", names_of(body.node), 0, 0, 0)]
        self.open_boxes, self.parts, self.anchors, self.inline_names = [(0, body)], [], [], ""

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
            self.add("\n")
        elif role == BREAK and self.parts:
            self.end_block(AFTER_BREAK)
        elif role == IMAGE:
            self.boxes[self.open_boxes[len(self.open_boxes) - 1][0]].has_image = True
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
                self.boxes[self.open_boxes.pop()[0]].end = len(self.blocks)

    cdef inline void count(self, Role role, int step) noexcept:
        self.in_link += step * (role == LINK)
        self.in_bold += step * (role == BOLD)
        self.in_italic += step * (role == ITALIC)
        self.in_pre += step * (role == PRE)

    cdef int open_box(self, Node node) except -1:
        cdef Py_ssize_t depth = len(self.open_boxes)
        parent = self.open_boxes[depth - 1][0]
        self.open_boxes.append((len(self.boxes), wrapped(node, self.tree)))
        tag = _TAG_NAMES[tag_of(node)]
        self.boxes.append(Box(tag, names_of(node), parent, depth, len(self.blocks)))

    cdef int add(self, str text) except -1:
        self.parts.append(text)
        self.last = text[len(text) - 1]

    cdef int add_text(self, Node node) except -1:
        cdef Text written = text_in(node)
        if not (self.parts or self.in_pre) and _is_blank(written):
            return 0
        cdef str text = decoded(written) or " "
        cdef Py_UCS4 first = text[0]
        if self.parts:
            # Style sheets set such neighbours apart: <b>Price</b><i>Free</i>.
            if first.isupper() and not self.in_pre:
                if "a" <= self.last <= "z" or "0" <= self.last <= "9":
                    self.add(" ")
        elif self.in_pre or not (first.isspace() and text.isspace()):
            self.begin_block(parent_of(node))
        else:
            return 0
        if self.in_link:
            self.linked += len(text.strip())
        self.add(text)

    cdef int begin_block(self, Node parent) except -1:
        self.marks |= (self.in_bold and STARTS_BOLD) | (self.in_italic and STARTS_ITALIC)
        self.marks |= self.in_pre and IS_CODE
        if role_of(parent) <= ITALIC and parent != (<LexborNode>self.open_boxes[0][1]).node:
            tag = _TAG_NAMES.get(tag_of(parent)) or wrapped(parent, self.tree).tag
            self.inline_names = f"{tag} {names_of(parent)}"

    cdef int add_anchor(self, Node link) except -1:
        cdef Text href
        cdef Node node = first_child(link)
        cdef list texts = []
        while node != NULL:
            if tag_of(node) == TEXT_TAG:
                texts.append(decoded(text_in(node)))
            # Tables let links nest, and each would repeat the text of all within it.
            node = following(node, link) if self.in_link < 2 else next_sibling(node)
        attribute(link, "href", &href)
        text = squeezed("".join(texts))
        self.anchors.append(Anchor(decoded(href), text, wrapped(link, self.tree)))

    cdef int end_block(self, int next_marks) except -1:
        if self.in_pre:
            if self.parts and self.last != "\n":
                self.add("\n")
        elif self.parts or (self.anchors and not self.in_link):  # a link around boxes waits
            text = "".join(self.parts)
            text = text.strip("\r\n").rstrip() if self.marks & IS_CODE else squeezed(text)
            box, node = self.open_boxes[len(self.open_boxes) - 1]
            anchors = tuple(self.anchors)
            self.blocks.append(
                Block(text, node, anchors, False, box, self.linked, self.marks, self.inline_names)
            )
            self.parts, self.anchors, self.inline_names = [], [], ""
            self.linked, self.marks = 0, next_marks


cdef inline bint _is_blank(Text text) noexcept:
    cdef size_t at
    for at in range(text.size):
        if text.data[at] not in b" \t\n\r\f":
            return False
    return True


cdef inline bint _is_invisible(Py_UCS4 letter) noexcept:
    """A soft hyphen, a word joiner or a mark of direction. Each would split a word or a date."""
    return letter in "\u00ad\u061c\u200e\u200f\u2060\ufeff"


cpdef str squeezed(str text):
    """`" ".join(text.split())`, without the characters that show nothing."""
    cdef Py_UCS4 *kept = <Py_UCS4 *>PyMem_Malloc(len(text) * sizeof(Py_UCS4))
    cdef Py_UCS4 letter
    cdef Py_ssize_t size = 0
    cdef bint after_space = True
    if kept == NULL:
        raise MemoryError
    try:
        for letter in text:
            if _is_invisible(letter):
                continue
            if not letter.isspace():
                kept[size], size, after_space = letter, size + 1, False
            elif not after_space:
                kept[size], size, after_space = " ", size + 1, True
        size -= size > 0 and after_space
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, kept, size)
    finally:
        PyMem_Free(kept)


cdef str names_of(Node node):
    """Its class, id, role and itemprop, and whether it is hidden."""
    cdef str names = "", own = None, role = "", item = ""
    cdef bint is_rare = False, is_hidden = False
    cdef void *each = first_attribute(node)
    cdef Text name
    while each != NULL:
        name = name_of(each)
        if equals(name, "class"):
            names = decoded(value_of(each))
        elif equals(name, "id"):
            own = decoded(value_of(each))
        elif equals(name, "role"):
            role, is_rare = decoded(value_of(each)), True
        elif equals(name, "itemprop"):
            item, is_rare = decoded(value_of(each)), True
        elif equals(name, "hidden"):
            is_hidden = is_rare = True
        elif equals(name, "style"):
            is_hidden |= "display:none" in decoded(value_of(each)).replace(" ", "")
            is_rare = True
        each = next_attribute(each)
    if own is not None:
        names = f"{names} {own}"
    return f"{names} {role} {item}{' undisplayed' if is_hidden else ''}" if is_rare else names
