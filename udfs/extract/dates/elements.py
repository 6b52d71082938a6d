"""Dates that the body marks up: `<time>`, microdata, and attributes that hold a timestamp."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from udfs.extract.dates.labels import label_in
from udfs.extract.dates.mention import Mention, read_value
from udfs.extract.dates.position import LONGEST_LINE, Positions

_VALUE_ATTRIBUTES = (
    "datetime",
    "content",
    "ts",
    "data-timestamp",
    "data-time",
    "data-date",
    "title",
)
_INLINE_TAGS = ("span", "a", "time", "abbr", "meta")
_DIGIT, _TWO_DIGITS = re.compile(r"\d"), re.compile(r"\d\d")
# Bounds on the work for a page of endless comments, or of endless nesting.
_MAX_ELEMENTS, _MAX_CLIMB, _MAX_SEARCHED = 200, 8, 40
# An element that holds more than a few nodes is a container, and its text is not a date.
_MAX_INNER_NODES = 12


def element_mentions(
    positions: Positions, elements: list[LexborNode], language: str | None, only: set[int] | None
) -> Iterator[Mention]:
    """The elements' dates, or `only` those in the given blocks."""
    if not elements or not positions.blocks:
        return
    blocks = positions.blocks
    first_block = {blocks[i].node.mem_id: i for i in reversed(range(len(blocks)))}
    # The search lists an element once for each selector that it matches.
    for element in {each.mem_id: each for each in elements[:_MAX_ELEMENTS]}.values():
        index = _block_of(element, positions, first_block)
        if index is None or (only is not None and index not in only):
            continue
        if mention := _read_element(element, positions, index, language):
            yield mention


def _block_of(element: LexborNode, positions: Positions, first_block: dict[int, int]) -> int | None:
    """The block that shows the element, or else the first one in its container."""
    node: LexborNode | None = element
    for _ in range(_MAX_CLIMB):
        if node is None:
            break
        if (first := first_block.get(node.mem_id)) is not None:
            end = min(positions.boxes[positions.blocks[first].box].end, first + _MAX_SEARCHED)
            shown = _shown_text(element) if end - first > 1 else ""
            return next((i for i in range(first, end) if shown in positions.blocks[i].text), first)
        if node.tag not in _INLINE_TAGS:
            for inner in islice(node.traverse(), _MAX_SEARCHED):
                if inner.mem_id in first_block:
                    return first_block[inner.mem_id]
        node = node.parent
    return None


def _shown_text(element: LexborNode) -> str:
    if any(islice(element.traverse(), _MAX_INNER_NODES, None)):
        return ""
    return " ".join(element.text()[:LONGEST_LINE].split())


def _read_element(
    element: LexborNode, positions: Positions, index: int, language: str | None
) -> Mention | None:
    attributes = element.attributes
    shown = _shown_text(element)
    for value in [*(attributes.get(name) for name in _VALUE_ATTRIBUTES), shown]:
        if value and (found := read_value(value, language)):
            break
    else:
        return None

    prop = (attributes.get("itemprop") or attributes.get("property") or "").lower()
    if element.tag == "meta" and not prop.startswith("date"):
        return None
    # An edit's date, or a tooltip that only mentions one.
    if element.tag in ("ins", "del") or (found.end and len(value) > found.end - found.start + 24):
        return None
    names = attributes.get("class") or ""
    if "published" in prop or "created" in prop:
        source, evidence = "microdata", ["itemprop", *positions.names_around(index, names)]
        evidence = [name for name in evidence if name != "named_modified"]
    elif "modified" in prop:
        source, evidence = "microdata", ["itemprop_modified"]
    else:
        names += " pubdate" if "pubdate" in attributes else ""
        source, evidence = "time", ["time", *positions.names_around(index, names)]

    line = positions.blocks[index].text[:LONGEST_LINE]
    start = line.find(shown) if shown else -1
    if start >= 0:
        # The label may be inside the element, and an earlier date's label is not this one's.
        digit = _DIGIT.search(shown)
        lead = line[max(0, start - 30) : start + (digit.start() if digit else 0)]
        if label := label_in(_TWO_DIGITS.split(lead)[-1].lower()):
            evidence.append(label)
        elif start == 0:
            evidence += positions.label_above(index)
        if len(line) == LONGEST_LINE:
            evidence.append("long_line")
    return Mention(source, value, found, evidence, block=index)
