# Finding the few elements that the readers want, several times faster than CSS selectors do.

cdef size_t _ABBR = tag_id("abbr"), _BASE = tag_id("base"), _LINK_TAG = tag_id("link")
cdef size_t _MATH = tag_id("math"), _META = tag_id("meta"), _PARAGRAPH = tag_id("p")
cdef size_t _SCRIPT = tag_id("script"), _SPAN = tag_id("span"), _TIME = tag_id("time")
cdef size_t _TITLE = tag_id("title"), _ANCHOR = tag_id("a")
cdef size_t _SUP = tag_id("sup"), _SUB = tag_id("sub"), _TEMPLATE = tag_id("template")
cdef size_t _PRE = tag_id("pre"), _CODE_TAG = tag_id("code"), _DIV = tag_id("div")
cdef size_t _H1 = tag_id("h1"), _H6 = tag_id("h6")  # ids are in the order of the names


cdef Node _root(object tree) except NULL:
    cdef LexborNode root = tree.root
    return root.node


@cython.final
cdef class StyledElements:
    """The elements that a browser may show otherwise than their text reads."""

    cdef readonly list spans  # that may be tooltips
    cdef readonly list heading_links  # from a heading to a place on the page
    cdef readonly list scripts  # short <sup> and <sub>
    cdef readonly list icons
    cdef readonly list initials  # boxes with a letter or two in them
    cdef readonly bint has_formulas, has_code, has_shadow_root

    def __init__(self, tree):
        cdef Node root = _root(tree), node = root, paragraph_end = NULL
        cdef bint in_paragraph = False
        cdef size_t tag
        cdef Text value
        self.spans, self.heading_links, self.scripts = [], [], []
        self.icons, self.initials = [], []
        while node != NULL:
            tag = tag_of(node)
            in_paragraph = in_paragraph and node != paragraph_end
            if tag == _PARAGRAPH and not in_paragraph:
                in_paragraph, paragraph_end = True, _after(node, root)
            if tag == _SUP or tag == _SUB:
                if _is_small(node):
                    self.scripts.append(wrapped(node, tree))
            elif tag == _PRE or tag == _CODE_TAG or tag == _MATH:
                self.has_code |= tag != _MATH
                self.has_formulas |= tag == _MATH
            elif not is_element(tag) or first_attribute(node) == NULL:
                pass
            elif _is_an_icon(node):
                self.icons.append(wrapped(node, tree))
            elif tag == _SPAN and (in_paragraph or _may_be_a_tip(node)):
                self.spans.append(wrapped(node, tree))
            elif tag == _DIV or tag == _PARAGRAPH:
                if 0 < _only_text(node).size <= 4:
                    self.initials.append(wrapped(node, tree))
            elif tag == _ANCHOR and _H1 <= tag_of(parent_of(node)) <= _H6:
                if attribute(node, "href", &value) and holds_at(value, 0, "#", False):
                    self.heading_links.append(wrapped(node, tree))
            elif tag == _SCRIPT and attribute(node, "type", &value):
                self.has_formulas |= holds(value, "math/tex", True)
            elif tag == _TEMPLATE:
                self.has_shadow_root |= attribute(node, "shadowrootmode", &value)
                self.has_shadow_root |= attribute(node, "shadowroot", &value)
            node = following(node, root)


cdef inline Text _only_text(Node node) noexcept:
    cdef Node child = first_child(node)
    if child == NULL or tag_of(child) != TEXT_TAG or next_sibling(child) != NULL:
        return Text(NULL, 0)
    return text_in(child)


cdef bint _is_small(Node root) noexcept:
    """A few nodes, none of them raised or lowered again."""
    cdef Node node = following(root, root)
    cdef int count = 0
    while node != NULL and count < 8 and tag_of(node) != _SUP and tag_of(node) != _SUB:
        node, count = following(node, root), count + 1
    return node == NULL


cdef inline bint _is_an_icon(Node node) noexcept:
    cdef Text names
    if not (0 < _only_text(node).size < 60 and attribute(node, "class", &names)):
        return False
    return holds(names, "material-icons") or holds(names, "material-symbols")


cdef inline bint _may_be_a_tip(Node node) noexcept:
    cdef Text value
    return (
        attribute(node, "role", &value)
        or (attribute(node, "class", &value) and (holds(value, "tip") or holds(value, "pop")))
        or (attribute(node, "style", &value) and holds(value, "none"))
    )


cdef Node _after(Node node, Node root) noexcept:
    while node != root and next_sibling(node) == NULL:
        node = parent_of(node)
    return next_sibling(node) if node != root else NULL


def marked_elements(tree):
    """Those that hold metadata or may carry a date, and those marked "prev" or "next"."""
    cdef Node root = _root(tree), node = root
    cdef void *each
    cdef size_t tag
    cdef bint describes, points
    cdef Text name
    cdef list describing = [], pointers = []
    while node != NULL:
        tag = tag_of(node)
        if is_element(tag):
            describes, points = tag in (_META, _TITLE, _BASE, _TIME), False
            each = first_attribute(node)
            while each != NULL:
                name = name_of(each)
                describes = describes or _describes(tag, name, each)
                points = points or _points(name, each)
                each = next_attribute(each)
            if describes:
                describing.append(wrapped(node, tree))
            if points:
                pointers.append(wrapped(node, tree))
        node = following(node, root)
    return describing, pointers


cdef inline bint _describes(size_t tag, Text name, void *each) noexcept:
    if equals(name, "rel"):
        return tag == _LINK_TAG and (
            _is_word(value_of(each), "canonical") or holds(value_of(each), "license", True)
        )
    if equals(name, "type"):
        return tag == _SCRIPT and holds(value_of(each), "ld+json", True)
    if equals(name, "title"):
        return tag == _ABBR or (tag == _SPAN and holds(value_of(each), "20"))
    if equals(name, "itemprop"):
        return holds_at(value_of(each), 0, "date", False)
    if equals(name, "property"):
        return holds(value_of(each), ":date")
    return (
        equals(name, "datetime")
        or equals(name, "ts")
        or equals(name, "data-timestamp")
        or equals(name, "data-time")
        or equals(name, "data-date")
    )


cdef inline bint _points(Text name, void *each) noexcept:
    if equals(name, "class"):
        return holds(value_of(each), "prev", True) or holds(value_of(each), "next", True)
    if equals(name, "rel"):
        return _is_word(value_of(each), "prev") or _is_word(value_of(each), "next")
    return False


cdef inline bint _is_word(Text text, const char *word) noexcept:
    return text.size == strlen(word) and holds_at(text, 0, word, True)


def meta_fields(LexborNode meta):
    """The name and content of a <meta>, in any of their spellings, and whether it is microdata."""
    cdef Text name, content, item
    if not _has_value(meta.node, "property", &name) and not _has_value(meta.node, "name", &name):
        _has_value(meta.node, "itemprop", &name) or _has_value(meta.node, "http-equiv", &name)
    _has_value(meta.node, "content", &content) or _has_value(meta.node, "value", &content)
    return decoded(name).lower(), decoded(content), attribute(meta.node, "itemprop", &item)


cdef inline bint _has_value(Node node, const char *name, Text *value) noexcept:
    return attribute(node, name, value) and value.size > 0


def elements_named(LexborNode root, bytes word):
    """It and the elements in it whose class, rel or itemprop has this word, in any case."""
    cdef Node node = root.node
    cdef Text value
    cdef list found = []
    while node != NULL:
        if is_element(tag_of(node)) and (
            (attribute(node, "class", &value) and holds(value, word, True))
            or (attribute(node, "rel", &value) and holds(value, word, True))
            or (attribute(node, "itemprop", &value) and holds(value, word, True))
        ):
            found.append(wrapped(node, root.parser))
        node = following(node, root.node)
    return found
