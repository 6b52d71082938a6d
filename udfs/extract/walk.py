"""The one walk over a page's tree, which cuts it into blocks and boxes."""

from string import ascii_lowercase, digits

from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.extract.layout import (
    AFTER_BREAK,
    AFTER_CONTROL,
    AFTER_IMAGE,
    IS_CODE,
    STARTS_BOLD,
    STARTS_ITALIC,
    Anchor,
    Block,
    Box,
    Layout,
)

_TEXT, _BOX, _PRE, _LINK, _INLINE, _ITALIC, _BOLD, _BREAK, _IMAGE, _CONTROL, _UNSEEN = range(11)
_TAGS = {
    _BOX: "address article aside blockquote button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
    "marquee menu nav noscript ol p section summary table td th tr ul",
    _PRE: "pre listing xmp",
    _LINK: "a",
    _BREAK: "br",
    _BOLD: "b strong",
    _ITALIC: "i em small cite",
    _IMAGE: "img video",
    _CONTROL: "input select textarea",
    _UNSEEN: "script style svg iframe template title noframes noembed audio canvas datalist rt rp",
}
TEXTLESS_TAGS = frozenset(f"{_TAGS[_IMAGE]} {_TAGS[_CONTROL]} {_TAGS[_UNSEEN]}".split())


def _kinds_by_tag_id() -> list[int]:
    text, comment = _PROBE.css("p")[0].iter(include_text=True)
    kinds = {_PROBE.create_node(tag).tag_id: kind for kind in _TAGS for tag in _TAGS[kind].split()}
    kinds |= {text.tag_id: _TEXT, comment.tag_id: _UNSEEN}
    return [kinds.get(tag_id, _INLINE) for tag_id in range(max(kinds) + 1)]


_PROBE = LexborHTMLParser("<p>text<!-- comment -->")
_KINDS = _kinds_by_tag_id()
_KNOWN_IDS, _TEXT_ID = len(_KINDS), _KINDS.index(_TEXT)
# `node.tag` would make a new string each time.
_TAG_NAMES = {_PROBE.create_node(tag).tag_id: tag for tag in " ".join(_TAGS.values()).split()}
_WORD_ENDS = frozenset(ascii_lowercase + digits)
_RARER_ATTRIBUTES = frozenset({"role", "itemprop", "hidden", "style"})


def is_a_box(node: LexborNode) -> bool:
    return node.tag_id < _KNOWN_IDS and _KINDS[node.tag_id] in (_BOX, _PRE)


def _names(attributes: dict[str, str | None]) -> str:
    names = attributes.get("class") or ""
    if "id" in attributes:
        names = f"{names} {attributes['id']}"
    if not _RARER_ATTRIBUTES.isdisjoint(attributes):
        get = attributes.get
        names = f"{names} {get('role') or ''} {get('itemprop') or ''}"
        if "hidden" in attributes or "display:none" in (get("style") or "").replace(" ", ""):
            names += " undisplayed"
    return names


def walk(tree: LexborHTMLParser) -> Layout:
    """Cut the page into blocks.

    This loop is a quarter of the cost of reading a page, so it is one function over local names,
    with the commonest cases first.
    """
    body = tree.body
    blocks: list[Block] = []
    box = Box("body", _names(body.attributes) if body else "", 0, 0, 0)
    boxes = [box]
    if body is None:  # a frameset
        return Layout(tree, blocks, boxes=boxes)

    entered: list[tuple[LexborNode, int]] = []  # the open elements and their kinds
    box_index, box_node = 0, body
    box_nodes = [body]
    parts: list[str] = []
    anchors: list[Anchor] = []
    inline_names = link_text = ""
    linked = marks = in_link = in_bold = in_italic = pre_depth = 0
    # Booleans are the quickest to test. White space counts once a block has text, and in <pre>.
    in_pre = has_text = False

    node = body.first_child
    while True:
        if node is not None:
            tag_id = node.tag_id
            if tag_id == _TEXT_ID:
                if has_text:
                    text = node.text_content or " "
                    if in_link:
                        linked += len(text.strip())
                    # Style sheets set such neighbours apart: <b>Price</b><i>Free</i>.
                    if text[0].isupper() and parts[-1][-1] in _WORD_ENDS and not in_pre:
                        parts.append(" ")
                    parts.append(text)
                elif in_pre or not node.is_empty_text_node:
                    text = node.text_content or " "
                    if in_pre or not text.isspace():
                        if in_link:
                            linked += len(text.strip())
                        if in_bold or in_italic or in_pre:
                            marks |= (in_bold and STARTS_BOLD) | (in_italic and STARTS_ITALIC)
                            marks |= in_pre and IS_CODE
                        if entered and _INLINE <= entered[-1][1] <= _ITALIC:
                            inline = entered[-1][0]
                            inline_names = f"{inline.tag} {_names(inline.attributes)}"
                        parts, has_text = [text], True
                node = node.next
                continue
            kind = _KINDS[tag_id] if tag_id < _KNOWN_IDS else _INLINE
            if kind == _BOX:
                child = node.first_child
            elif kind == _LINK:
                child = node.first_child
                try:
                    href = node.attrs["href"]
                except KeyError:
                    href = None
                if href is None:
                    if child is None:
                        node = node.next
                    else:
                        entered.append((node, _INLINE))
                        node = child
                    continue
                # Tables let links nest, and each would repeat the text of all within it.
                written = node.text_lexbor() if in_link < 2 else node.text(deep=False)
                link_text = stripped = written.strip()
                if "  " in stripped or not stripped.isprintable():
                    link_text = " ".join(stripped.split())
                anchors.append(Anchor(href, link_text, node))
                if child is None:
                    node = node.next
                elif has_text or in_pre or not stripped or child.tag_id != _TEXT_ID or child.next:
                    in_link += 1
                    entered.append((node, _LINK))
                    node = child
                else:  # most links open a block and hold plain text, which is already at hand
                    linked += len(stripped)
                    if in_bold or in_italic:
                        marks |= (in_bold and STARTS_BOLD) | (in_italic and STARTS_ITALIC)
                    parts, has_text = [written], True
                    node = node.next
                continue
            elif kind == _PRE:
                child = node.first_child
            elif kind < _BREAK:
                child = node.first_child
                if child is None:
                    node = node.next
                    continue
                if kind == _BOLD:
                    in_bold += 1
                elif kind == _ITALIC:
                    in_italic += 1
                entered.append((node, kind))
                node = child
                continue
            elif kind == _BREAK and has_text and not in_pre:
                child = None
            else:
                if kind == _IMAGE:
                    marks |= AFTER_IMAGE
                elif kind == _CONTROL:
                    marks |= AFTER_CONTROL
                elif kind == _BREAK and in_pre:
                    parts.append("\n")
                    has_text = True
                node = node.next
                continue
            opening = True
        elif entered:
            node, kind = entered.pop()
            if kind != _BOX:
                if kind != _PRE:
                    if kind == _LINK:
                        in_link -= 1
                    elif kind == _BOLD:
                        in_bold -= 1
                    elif kind == _ITALIC:
                        in_italic -= 1
                    node = node.next
                    continue
                pre_depth -= 1
                in_pre = pre_depth > 0
            opening = False
        else:
            node, kind, opening = body, _BOX, False

        # What is left is a line break, or the start or end of a box.
        if in_pre:
            if has_text and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif has_text or (anchors and not in_link):  # a link around boxes waits for their text
            text = "".join(parts)
            if marks & IS_CODE:
                text = text.strip("\r\n").rstrip()
            else:
                text = text.strip()
                # No white space but the plain kind is printable, and most text has only that.
                if text != link_text and ("  " in text or not text.isprintable()):
                    text = " ".join(text.split())
            blocks.append(
                Block(text, box_node, tuple(anchors), False, box_index, linked, marks, inline_names)
            )
            parts, anchors, has_text = [], [], False
            inline_names, linked, marks = "", 0, AFTER_BREAK if kind == _BREAK else 0

        if not opening:
            if not in_pre:
                box.end = len(blocks)
                if node is body:
                    return Layout(tree, blocks, boxes=boxes)
                box_index = box.parent
                box, box_node = boxes[box_index], box_nodes[box_index]
        elif child is not None:
            entered.append((node, kind))
            if not in_pre:
                attributes = node.attributes
                if not attributes:
                    names = ""
                elif len(attributes) == 1 and "class" in attributes:
                    names = attributes["class"] or ""
                else:
                    names = _names(attributes)
                box = Box(_TAG_NAMES[tag_id], names, box_index, box.depth + 1, len(blocks))
                box_index, box_node = len(boxes), node
                boxes.append(box)
                box_nodes.append(node)
            if kind == _PRE:
                pre_depth, in_pre = pre_depth + 1, True
            node = child
            continue
        node = node.next
