"""Which of a page's images belong to its main text."""

import re
from bisect import bisect_right
from collections import defaultdict

from selectolax.lexbor import LexborNode

from udfs.extract.layout import Layout
from udfs.extract.markdown.escaping import destination, escaped
from udfs.extract.markdown.inline import Inline

# A page that loads its images late has a placeholder in `src`.
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-actualsrc", "src")
_FURNITURE = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|author|avatar|banner|byline|emoji|icon|logo|newsletter|promo"
    r"|recommend\w*|related|share|sharing|social|sponsor\w*)(?![a-z])",
    re.I,
)
_ASIDES = frozenset({"aside", "nav", "footer", "form", "button"})
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b", re.I)
# In pixels. Less is an icon, a spacer or a tracker.
MIN_SIDE = 40
# Levels between an image and the element that holds the story.
_REACH = 6


def images_by_block(layout: Layout, inline: Inline) -> dict[int, list[str]]:
    """Each image as Markdown, under the first kept block that starts at or after it.

    Those after the last are under the number of blocks.
    """
    kept = [index for index, block in enumerate(layout.blocks) if block.kept]
    nodes = [layout.blocks[index].node for index in kept]
    holders = {node.mem_id for node in nodes}
    holders |= {node.parent.mem_id for node in nodes if node.parent}
    starts = [inline.starts[index] for index in kept]
    is_headed = layout.headline is not None and layout.headline < kept[0]
    first = inline.starts[(layout.headline or 0) + 1] if is_headed else starts[0]
    found: dict[int, list[str]] = defaultdict(list)
    seen = {""}
    for place, image, link in inline.images:
        is_teaser = link and not _IMAGE_FILE.search(link) and not _in_figure(image)
        if first <= place <= inline.starts[kept[-1] + 1] and not is_teaser:
            url = _source(image, inline)
            if url not in seen and _is_in_story(image, holders):
                seen.add(url)
                alt = escaped(" ".join((image.attrs.get("alt") or "").split()))
                following = bisect_right(starts, place - 1)
                block = kept[following] if following < len(kept) else len(layout.blocks)
                found[block].append(f"![{alt}]({destination(url)})")
    return found


def _in_figure(image: LexborNode) -> bool:
    around = image.parent and image.parent.parent
    return around is not None and around.tag == "figure"


def _source(image: LexborNode, inline: Inline) -> str:
    attributes = image.attributes
    sides = ((attributes.get(side) or "")[:5].removesuffix("px") for side in ("width", "height"))
    if any(side.isdecimal() and int(side) < MIN_SIDE for side in sides):
        return ""
    written = [attributes.get(name) or "" for name in _SOURCES]
    holder = image.parent
    offered = holder.css_first("source") if holder and holder.tag == "picture" else None
    for each in (attributes, offered.attributes if offered else {}):
        written += (each.get("srcset") or each.get("data-srcset") or "").split()[:1]
    return next(filter(None, (inline.address(each.rstrip(",")) for each in written)), "")


def _is_in_story(node: LexborNode, holders: set[int]) -> bool:
    for _ in range(_REACH):
        if node.tag in _ASIDES or _FURNITURE.search((node.attrs.get("class") or "")[:200]):
            return False
        node = node.parent or node
        if node.mem_id in holders:
            return True
        if not node.is_element_node:
            break
    return False
