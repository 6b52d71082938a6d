"""The captures in a range of `url_key`, in order and in bounded memory."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow.compute as pc

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX
from udfs.urls import key_prefix, url_key

Row = dict[str, Any]

MATCH_TYPES = ("exact", "prefix", "host", "domain")
_LAST_CHARACTER = "\U0010ffff"
_ROWS_AT_ONCE = 128


class KeyRange(NamedTuple):
    low: str
    high: str  # included

    @classmethod
    def under(cls, prefix: str) -> "KeyRange":
        return cls(prefix, prefix + _LAST_CHARACTER)


def keys_matching(url: str, match: str) -> list[KeyRange]:
    """In order. `match` is one of the MATCH_TYPES."""
    key = url_key(url)
    host = key.partition(")")[0]
    # A domain takes in its subdomains and its other ports.
    prefixes = [host + sign for sign in {"host": ")", "domain": "),:"}.get(match, "")]
    if match == "prefix":
        prefixes = [key_prefix(url)]
    # A key has no closing slash, so a folder's own page is not under the folder's prefix.
    own = [] if key.startswith(tuple(prefixes)) else [KeyRange(key, key)]
    return own + list(map(KeyRange.under, prefixes))


def captures_in(
    snapshot: Snapshot, ranges: Iterable[KeyRange], start: str = ""
) -> Iterator[list[Row]]:
    """Rows of `capture_index`, a list to each `url_key` from `start` on that is not excluded."""
    for low, high in ranges:
        keys = KeyRange(max(low, start), high)
        files = (file for file in snapshot.files(CAPTURE_INDEX) if _may_hold(file, keys))
        rows = heapq.merge(*(_rows(snapshot, f, keys) for f in files), key=itemgetter("url_key"))
        for key, captures in groupby(rows, itemgetter("url_key")):
            if not snapshot.is_excluded(key):
                yield list(captures)


def _may_hold(file: DataFile, keys: KeyRange) -> bool:
    least, greatest = file.bounds.get("url_key", keys)
    return bool(max(least, keys.low) <= min(greatest, keys.high))


def _rows(snapshot: Snapshot, file: DataFile, keys: KeyRange) -> Iterator[Row]:
    within = (pc.field("url_key") >= keys.low) & (pc.field("url_key") <= keys.high)
    (fragment,) = snapshot.dataset(CAPTURE_INDEX, [file]).get_fragments()
    for group in fragment.subset(within).row_groups:
        rows = snapshot.row_groups(CAPTURE_INDEX, file, [group.id], CAPTURE_INDEX.names)
        for batch in rows.filter(within).to_batches(_ROWS_AT_ONCE):
            yield from batch.to_pylist()
