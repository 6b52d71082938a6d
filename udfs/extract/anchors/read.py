"""Reading a page's links from its layout."""

from datetime import datetime

from udfs.compiled.pages import link_targets
from udfs.extract.anchors.listings import shown_dates
from udfs.extract.anchors.model import Links
from udfs.extract.anchors.neighbours import neighbours
from udfs.extract.anchors.stamps import stamps
from udfs.extract.layout import Layout


def read_links(layout: Layout, fetched_at: datetime | None) -> Links:
    """One link for each other web address on the page, in reading order."""
    anchors, in_body = link_targets(layout.blocks, layout.addresses)
    rels = neighbours(layout)
    anchors |= {target: "" for target in rels if target not in anchors}
    shown = shown_dates(layout, stamps(layout, fetched_at)) if anchors else {}
    return Links(
        url=list(anchors),
        anchor=list(anchors.values()),
        in_body=[target in in_body for target in anchors],
        rel=list(map(rels.get, anchors)),
        shown_date=list(map(shown.get, anchors)),
    )
