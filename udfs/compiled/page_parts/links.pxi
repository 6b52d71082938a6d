# The loops over a page's links. Most addresses are plain, and need no parser.

cdef enum:
    # Browsers and crawlers give up on longer addresses, which are mostly data in disguise.
    _MAX_URL_LENGTH = 2048
    # A link around a whole teaser has all of it as its text.
    _MAX_ANCHOR_LENGTH = 200

MAX_URL_LENGTH = _MAX_URL_LENGTH

cdef uint8_t[256] _IS_PLAIN = [
    bytes([code]).isalnum() or code in b"_~,+=:;@.&%!$()*?/-" for code in range(256)
]


def link_targets(list blocks, addresses):
    """Each address that the blocks link to, with its first text; and those in the main text."""
    cdef dict anchors = {}
    cdef set in_body = set()
    cdef str origin = addresses.origin, text
    for block in blocks:
        for anchor in block.anchors:
            href = anchor.href
            if target := plain_address(href, origin) or addresses[href]:
                text = anchor.text[:_MAX_ANCHOR_LENGTH]
                if not anchors.setdefault(target, text):
                    anchors[target] = text
                if block.kept:
                    in_body.add(target)
    anchors.pop(addresses.own, None)
    return anchors, in_body


def linked_blocks(list blocks, list boxes, heading_tags, AnyWord heading_names):
    """The indexes of blocks with a link; and of those that are mostly a link, and a heading."""
    cdef list linked = [], headings = []
    cdef Py_ssize_t at
    for at, block in enumerate(blocks):
        if not block.anchors:
            continue
        linked.append(at)
        box = boxes[block.box]
        if box.tag in heading_tags or (heading_names.is_in(box.names) and box.end - box.start == 1):
            if 2 * block.linked >= len(block.text) > 0:
                headings.append(at)
    return linked, headings


cpdef str plain_address(str href, str origin):
    """Where `href` leads, without its fragment, if it is as the URL standard writes it; else None.

    `origin` is the scheme and host for an `href` that opens with a slash.
    """
    cdef Py_ssize_t host, path = 0, end
    cdef str opening = ""
    if len(href) > _MAX_URL_LENGTH:
        return None
    if letter_at(href, 0) == "h":
        host = 7 if href.startswith("http://") else 8 if href.startswith("https://") else 0
        path = _end_of_plain_host(href, host) if host else -1
    elif origin is None:
        return None
    elif letter_at(href, 0) == letter_at(href, 1) == "/":
        opening, path = origin[: origin.find("/")], _end_of_plain_host(href, 2)
    else:
        opening = origin
    if 0 < path == len(href):
        return f"{opening}{href}/"
    end = _end_of_plain_path(href, path) if path >= 0 else -1
    return opening + href[:end] if end >= 0 else None


cdef Py_ssize_t _end_of_plain_host(str href, Py_ssize_t at) noexcept:
    """-1 if it is not plain. One that ends in a number may be an IP address, of many spellings."""
    cdef Py_ssize_t label = 0
    cdef bint is_named = False
    cdef Py_UCS4 letter
    while at < PyUnicode_GET_LENGTH(href) and (letter := letter_at(href, at)) != "/":
        if letter == "." and label:
            label, is_named = 0, True
        elif letter == "-" == letter_at(href, at + 1):  # it may be Punycode
            return -1
        elif "a" <= letter <= "z" or "0" <= letter <= "9" or (letter == "-" and label):
            label, is_named = label + 1, is_named and letter >= "a"
        else:
            return -1
        at += 1
    return at if is_named and label else -1


cdef Py_ssize_t _end_of_plain_path(str href, Py_ssize_t start) noexcept:
    """With its query. -1 if it is not plain."""
    if PyUnicode_KIND(href) != 1:
        return -1
    cdef Text text = Text(<char *>PyUnicode_DATA(href), len(href))
    cdef size_t at = start + 1
    cdef bint in_query = False
    cdef uint8_t byte, before = letter_at(href, start)
    if before != c"/":
        return -1
    while at < text.size and _IS_PLAIN[<uint8_t>text.data[at]]:
        byte = text.data[at]
        in_query |= byte == c"?"
        if byte == c"." and before == c"/" or byte == c"%" and holds_at(text, at, "%2e", True):
            if not in_query:  # it may be a step to the folder above
                return -1
        before, at = byte, at + 1
    return at if before != c"?" and (at == text.size or text.data[at] == c"#") else -1
