"""Reading a page's links from its layout."""

from datetime import datetime

from udfs.extract.anchors.listings import shown_dates
from udfs.extract.anchors.model import Link
from udfs.extract.anchors.neighbours import neighbours
from udfs.extract.anchors.stamps import stamps
from udfs.extract.dates.found import in_utc
from udfs.extract.layout import Layout

__all__ = ["Link", "read_links"]

# A link around a whole teaser has all of it as its text.
MAX_ANCHOR_LENGTH = 200


def read_links(layout: Layout, url: str, *, fetched_at: datetime | None = None) -> list[Link]:
    """One link for each other web address on the page, in reading order."""
    blocks = layout.blocks
    linked = [block for block in blocks if block.anchors]
    every_anchor = [anchor for block in linked for anchor in block.anchors]
    hrefs, texts = [each.href for each in every_anchor], [each.text for each in every_anchor]
    addresses = layout.addresses
    addresses.look_up(hrefs)
    anchors: dict[str, str] = {}
    for target, text in zip(map(addresses.__getitem__, hrefs), texts, strict=True):
        if target and not anchors.get(target):
            anchors[target] = text if len(text) <= MAX_ANCHOR_LENGTH else text[:MAX_ANCHOR_LENGTH]
    in_body = {addresses[each.href] for block in linked if block.kept for each in block.anchors}
    lines = [block.text for block in blocks]
    rels = neighbours(layout, addresses, lines, texts)
    anchors |= {target: "" for target in rels if target not in anchors}
    if not anchors:
        return []
    shown = shown_dates(layout, addresses, stamps(layout, lines, url, in_utc(fetched_at)))
    return [
        Link(target, text, target in in_body, rels.get(target), shown.get(target))
        for target, text in anchors.items()
    ]
