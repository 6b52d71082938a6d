"""How a page presents itself: its summary, its section and its lead image."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from udfs.extract.facts.lines import Lines
from udfs.extract.facts.site import Site
from udfs.extract.json_ld import as_list, own_texts, plain
from udfs.extract.layout import Layout
from udfs.extract.titles import comparable
from udfs.hrefs import MAX_URL_LENGTH, is_plain_address, web_address

_DESCRIPTIONS = ("og:description", "description", "twitter:description", "dc.description")
_SECTIONS = ("article:section", "parsely-section", "section", "columnname")
_IMAGES = ("og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src")
# Some templates put the whole article there.
MAX_DESCRIPTION = 1000
_LONGEST_SECTION = 40
_TAG = re.compile("</?[a-z][^<>]*>")
_NO_SECTION = re.compile(
    r"(?i:home ?(?:page)?|start(?:seite)?|accueil|inicio|uncategori[sz]ed|allgemein|articles?"
    r"|posts?|none|null|undefined|\W*\d*|.*[首主][页頁]|正文|未分[类類])"
)
_TRAIL = re.compile("(?i)crumb")
_TRAIL_TEXT = re.compile("[>»›→]")
_CATEGORY_LINK = re.compile(r"/(?:categor(?:y|ies|ie|ia)|kategorie|rubri[kq]\w*|sections?)/[^/]")
_NO_PICTURE = re.compile(
    r"(?i)logo|favicon|avatar|placeholder|qr_?code|spacer|(?<![a-z])(?:icon|default|blank|loading)"
    r"|\.(?:gif|svg|ico)$"
)
_LAZY_FIRST = ("data-src", "data-original", "data-lazy-src", "src")
# In pixels. A smaller picture is a button or a portrait.
_NARROWEST = 200
_IMAGES_TRIED = 4


def read_description(layout: Layout) -> str | None:
    """One that only repeats the headline says nothing."""
    stated = (plain(layout.meta.get(name, "")[: 4 * MAX_DESCRIPTION]) for name in _DESCRIPTIONS)
    for text in chain(stated, own_texts(layout.things, "description")):
        text = " ".join(_TAG.sub(" ", text).split()) if "<" in text else text
        if any(map(str.isalpha, text)) and text != layout.title:
            return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 1] + "…"
    return None


def read_section(layout: Layout, lines: Lines, site: Site, is_article: bool) -> str | None:
    names = chain(
        (plain(layout.meta.get(name, "")) for name in _SECTIONS),
        own_texts(layout.things, "articleSection"),
        _stated_trail(layout),
        _shown(lines) if is_article else (),
    )
    for name in names:
        if 1 < len(name) <= _LONGEST_SECTION and not _NO_SECTION.fullmatch(name):
            key = comparable(name)
            if key != comparable(layout.title or "") and key != comparable(site.name or ""):
                return name
    return None


def _stated_trail(layout: Layout) -> Iterator[str]:
    """The steps of JSON-LD's breadcrumbs, from the page's folder up to the home page."""
    trail = next((each for each in layout.things if each["@type"] == "BreadcrumbList"), {})
    steps = [each for each in as_list(trail.get("itemListElement")) if isinstance(each, dict)]
    for step in reversed(steps):
        item = step.get("item")
        name = step.get("name") or (item.get("name") if isinstance(item, dict) else None)
        address = (item.get("@id") or item.get("url")) if isinstance(item, dict) else item
        if isinstance(name, str) and isinstance(address, str) and _is_a_folder(address, layout.url):
            yield plain(name)


def _is_a_folder(address: str, url: str) -> bool:
    """False for the home page, and for the page itself."""
    path = address.partition("//")[2].partition("/")[2] if "//" in address else address
    path = path.partition("#")[0].strip("/")
    return bool(path) and not url.partition("?")[0].rstrip("/").endswith(path)


def _shown(lines: Lines) -> Iterator[str]:
    """The last link of the breadcrumbs above the headline, or a link to a category beside it."""
    for index in lines.top:
        block = lines.blocks[index]
        if not block.anchors or block.kept:
            continue
        box = lines.boxes[block.box]
        is_a_trail = index < (lines.headline or 0) and (
            _TRAIL.search(f"{box.names} {lines.boxes[box.parent].names}")
            or (len(block.anchors) > 1 and _TRAIL_TEXT.search(block.text))
        )
        if is_a_trail:
            # Another link may follow the trail on its line.
            steps = [step.strip() for step in _TRAIL_TEXT.split(block.text)]
            for anchor in reversed(block.anchors):
                is_a_step = len(steps) == 1 or any(step.startswith(anchor.text) for step in steps)
                if is_a_step and _is_a_folder(anchor.href, lines.url):
                    yield anchor.text
        names = [each.text for each in block.anchors if _CATEGORY_LINK.search(each.href)]
        if names and "in_article" in lines.describe(index):
            yield from names


def read_image(layout: Layout, lines: Lines, is_article: bool) -> str | None:
    """A site that has no picture for a page often names its logo."""
    addresses = chain(
        (layout.meta.get(name, "").strip() for name in _IMAGES),
        own_texts(layout.things, "image", "url"),
        _in_the_body(lines) if is_article else (),
    )
    for written in addresses:
        name = written[:MAX_URL_LENGTH].partition("?")[0].rpartition("/")[2]
        if not 0 < len(written) <= MAX_URL_LENGTH or _NO_PICTURE.search(name):
            continue
        if is_plain_address(written):
            return written
        base = web_address(layout.url, layout.base or "") or "about:blank"
        if address := web_address(base, written):
            return address
    return None


def _in_the_body(lines: Lines) -> Iterator[str]:
    """The first pictures in the element that holds the opening paragraph, if it holds no more."""
    if lines.first is None or lines.last is None:
        return
    block = lines.blocks[lines.first]
    node, box = block.node, lines.boxes[block.box]
    if box.tag == "p" and node.parent:
        node, box = node.parent, lines.boxes[box.parent]
    if 2 * sum(each.kept for each in lines.blocks[box.start : box.end]) < box.end - box.start:
        return
    for image in islice(node.css("img"), _IMAGES_TRIED):
        attributes = image.attributes
        width = (attributes.get("width") or "")[:5]
        if not (width.isdecimal() and int(width) < _NARROWEST):
            yield next(filter(None, map(attributes.get, _LAZY_FIRST)), "").strip()
