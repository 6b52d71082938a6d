"""What an article's date rests on."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from jobs.warehouse.snapshot import Snapshot
from udfs.urls import url_key

Step = dict[str, Any]  # with `kind`, `url` and `date`


def evidence_of(article: Mapping[str, Any], snapshot: Snapshot) -> list[list[Step]]:
    """Each piece of evidence as the steps, usually one, to the page that has the date.

    A piece that names an excluded page is left out.
    """
    pairs = zip_longest(article["date_evidence"] or (), article["date_chains"] or ())
    pieces = (chain or [piece] for piece, chain in pairs)
    return [
        steps
        for steps in pieces
        if not any(snapshot.is_excluded(url_key(step["url"] or "")) for step in steps)
    ]
