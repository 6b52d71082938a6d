"""Finding the links to the previous and the next post."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise

from udfs.compiled.pages import AnyWord
from udfs.extract.anchors.model import Rel
from udfs.extract.layout import Anchor, Block, Layout

_POST = r"(?: (?:post|article|entry|story|blog|news|issue|item))"
# A bare "Next" must stand alone or before a mark: "Next steps for the parser" is a headline.
_LABEL = re.compile(
    rf"\W*(?:(?P<prev>prev(?:ious)?|older|earlier)|(?P<next>next|newer|later))"
    rf"(?:{_POST}(?!(?-i:s\b))|\s*(?:$|[:：|»›→>]))"
    r"|\W*(?:(?P<shang>[上前]一?[篇条條则則])|(?P<xia>[下后後]一?[篇条條则則]))",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![a-z])(?:post|nav|btn)?(?:(prev(?:ious)?|older)|next|newer)(?![a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_POSTS = re.compile(r"slide|slick|swiper|carousel|gallery|calendar|comment|read-?next|up-?next")
_ANOTHER_PAGE = re.compile(r"[/?&_-](?:page|paged|pg|start|offset)[/=_-]?\d+|/index_\d+\.")
_PAGE_LABEL = re.compile(
    r"^\d+$|\bpage\W*$|^\W*\w+ (?:posts|entries)\W*$|[上下]一?[页頁]", re.IGNORECASE
)
_BACK, _FORWARD = tuple("«‹←"), tuple("»›→")
_MAY_POINT = AnyWord(
    ["prev", "older", "earlier", "next", "newer", "later", *"篇条條则則", *_BACK, *_FORWARD],
    any_case=True,
)
# Two titles and their labels.
_LONGEST_LINE = 400
# A wrapper holds the link, and perhaps a picture, a label and a date.
_MAX_WRAPPER_NODES = 24
_MAX_LABEL_LENGTH = 24
_MAX_LINKS_IN_LINE = 3  # previous, home, next

# The more reliable signs first.
_BY_REL, _BY_LABEL, _BY_NAME, _BY_ARROWS = range(4)
_Sign = tuple[int, Rel, str]


def neighbours(layout: Layout) -> dict[str, Rel]:
    """At most one address for each direction: none where several are marked equally well."""
    claims: dict[Rel, dict[int, set[str]]] = {"prev": {}, "next": {}}
    addresses = layout.addresses
    for rank, rel, href in chain(_marked_up(layout), _worded(layout)):
        url = addresses[href]
        if url and addresses.is_on_site(href) and not _ANOTHER_PAGE.search(url):
            claims[rel].setdefault(rank, set()).add(url)
    surest = [(rel, urls[min(urls)]) for rel, urls in claims.items() if urls]
    chosen = [(min(urls), rel) for rel, urls in surest if len(urls) == 1]
    return dict(chosen) if len(dict(chosen)) == len(chosen) else {}


def _marked_up(layout: Layout) -> Iterator[_Sign]:
    """`rel` attributes, and links in or with a class such as `nav-previous`."""
    for node in layout.pointers:
        attributes = node.attributes
        by_rel = attributes.get("rel") in ("prev", "next")
        rel = _named(attributes.get("rel" if by_rel else "class") or "")
        if rel is None:
            continue
        inside = list(islice(node.traverse(), _MAX_WRAPPER_NODES + 1))
        if len(inside) <= _MAX_WRAPPER_NODES and not _PAGE_LABEL.search(node.text().strip()[:40]):
            for link in inside:
                if link.tag in ("a", "link") and (href := link.attrs.get("href")):
                    yield (_BY_REL if by_rel else _BY_NAME), rel, href


def _worded(layout: Layout) -> Iterator[_Sign]:
    """Labels in or before a link, and pairs of arrows."""
    blocks = layout.blocks
    arrows: list[tuple[int, Anchor]] = []
    for index in _MAY_POINT.among(layout.texts, longest=_LONGEST_LINE):
        block = blocks[index]
        text, anchors, label = block.text, block.anchors, _labelled(block.text)
        if label and not anchors and len(text) <= _MAX_LABEL_LENGTH and index + 1 < len(blocks):
            anchors = blocks[index + 1].anchors[:1]
        if label and len(anchors) == 1:
            yield _BY_LABEL, label, anchors[0].href
        elif label and len(anchors) == 2:
            yield from _labelled_pair(block, label)
        if len(block.anchors) <= _MAX_LINKS_IN_LINE:
            for anchor in block.anchors:
                if own_label := label and _labelled(anchor.text):
                    yield _BY_LABEL, own_label, anchor.href
                elif anchor.text.startswith(_BACK) or anchor.text.endswith(_FORWARD):
                    arrows.append((index, anchor))
    for (at, back), (later, forward) in pairwise(arrows):
        if later - at <= 1 and back.text.startswith(_BACK) and forward.text.endswith(_FORWARD):
            yield _BY_ARROWS, "prev", back.href
            yield _BY_ARROWS, "next", forward.href


def _labelled(text: str) -> Rel | None:
    match = _LABEL.match(text, 0, 40)
    if match is None:
        return None
    return "prev" if match["prev"] or match["shang"] else "next"


def _labelled_pair(block: Block, first: Rel) -> Iterator[_Sign]:
    """Both on one line: "Previous: A  Next: B"."""
    one, other = block.anchors
    second = _labelled(block.text.partition(one.text)[2]) if one.text else None
    if second and second != first:
        yield _BY_LABEL, first, one.href
        yield _BY_LABEL, second, other.href


@lru_cache(maxsize=1024)
def _named(names: str) -> Rel | None:
    names = _CAMEL_HUMP.sub("-", names).lower()
    found = {bool(match[1]) for match in _NAME.finditer(names)}
    if len(found) != 1 or _NOT_POSTS.search(names):
        return None
    return "prev" if found.pop() else "next"
