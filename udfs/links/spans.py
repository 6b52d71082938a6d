"""From the captures and pages of some sources to their rows of `links`."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pyarrow as pa

from schemas.links import LINKS
from schemas.pages import PAGE_LINK
from schemas.table import BOOL, INT, LONG, STRING, TIME, list_of
from udfs.batches import naming
from udfs.links.arrays import Ints, as_one_array, is_run_start, order_preserving_codes, ranges
from udfs.links.history import Fetch, Stretch, stretches

# A "sighting" is a capture or a page. With both in one table, a page's links are shuffled once,
# however often it was fetched.
SIGHTINGS = pa.schema(
    [
        ("url_key", STRING),
        ("url", STRING),
        ("digest", STRING),
        ("is_page", BOOL),
        ("fetched_at", TIME),
        ("status", INT),
        ("location", STRING),
        ("links", list_of(PAGE_LINK)),
    ]
)


def link_spans(sightings: pa.Table) -> pa.Table:
    """One row for each run of fetches that have a link. Sort `sightings` by `url_key` first."""
    history = list(_histories(sightings))
    source = np.array([number for number, _ in history], np.int64)
    first, last, until = (
        pa.array([getattr(stretch, name) for _, stretch in history], TIME)
        for name in ("first", "last", "until")
    )
    shown = [(i, page) for i, (_, stretch) in enumerate(history) for page in stretch.pages]
    stretch, page = np.array(shown, np.int64).reshape(-1, 2).T

    lists = as_one_array(sightings["links"])
    links = dict(zip([field.name for field in PAGE_LINK], lists.flatten().flatten(), strict=True))
    counts = lists.value_lengths().fill_null(0).to_numpy().astype(np.int64)
    link = ranges((np.cumsum(counts) - counts)[page], counts[page])
    if not len(link):
        return LINKS.arrow.empty_table()
    stretch, page = np.repeat(stretch, counts[page]), np.repeat(page, counts[page])

    # If a page links to one target several times, a link in the main text describes the span.
    pair = source[stretch] << 32 | order_preserving_codes(links["target_key"])[link]
    outside_body = ~_mask(links["in_body"].fill_null(False))[link]
    order = np.lexsort((stretch * 2 + outside_body, pair))
    pair, stretch, page, link = pair[order], stretch[order], page[order], link[order]

    new_pair, undated = is_run_start(pair), _mask(first.is_null())[stretch]
    starts = np.flatnonzero(
        new_pair | (np.diff(stretch, prepend=0) > 1) | (undated & is_run_start(stretch))
    )
    ends = np.append(starts[1:], len(link)) - 1
    # A fetch with no time adds nothing to what fetches with a time have shown.
    kept = new_pair[starts] | ~undated[starts]
    starts, ends = starts[kept], ends[kept]
    longer = np.flatnonzero(ends > starts)

    def first_given(values: pa.Array) -> pa.Array:
        given = np.append(np.flatnonzero(_mask(values.is_valid())[link]), len(link))
        chosen = starts.copy()
        chosen[longer] = np.minimum(given[np.searchsorted(given, starts[longer])], ends[longer])
        return values.take(link[chosen])

    pages = page[starts]
    opening: Ints = link[starts]
    return pa.table(
        {
            "source": sightings["url"].take(pages),
            "source_key": sightings["url_key"].take(pages),
            **{
                name: links[name].take(opening)
                for name in ("target", "target_key", "anchor", "in_body")
            },
            "rel": first_given(links["rel"]),
            "shown_date": first_given(links["shown_date"]),
            "first_seen": first.take(stretch[starts]),
            "last_seen": last.take(stretch[ends]),
            "gone_by": until.take(stretch[ends]),
        }
    ).select(LINKS.names)


def _histories(sightings: pa.Table) -> Iterator[tuple[int, Stretch]]:
    """Every source's stretches, each with its source's number."""
    names = ("url_key", "is_page", "url", "digest", "status", "location")
    keys, is_page, urls, digests, statuses, locations = (sightings[n].to_pylist() for n in names)
    times = sightings["fetched_at"].cast(LONG).to_pylist()
    for number, (_, group) in enumerate(groupby(range(len(keys)), keys.__getitem__)):
        rows = list(group)
        pages = {(urls[i], digests[i]): i for i in rows if is_page[i]}
        fetches = (
            Fetch(urls[i], digests[i], times[i], statuses[i], locations[i])
            for i in rows
            if not is_page[i]
        )
        with naming(urls[rows[0]]):
            history = [(number, stretch) for stretch in stretches(fetches, pages)]
        yield from history


def _mask(flags: pa.Array) -> np.ndarray:
    return np.asarray(flags.to_numpy(zero_copy_only=False))
