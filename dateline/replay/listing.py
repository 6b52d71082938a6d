"""The captures under a prefix of `url_key`, in order and in bounded memory."""

import heapq
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import pyarrow.compute as pc

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX

Row = dict[str, Any]

_LAST_CHARACTER = "\U0010ffff"


def domain_prefixes(key: str) -> list[str]:
    """Of a key's host, its subdomains and its other ports, in order."""
    host = key.partition(")")[0]
    return [f"{host})", f"{host},", f"{host}:"]


def captures_under(
    snapshot: Snapshot, prefix: str, columns: Sequence[str], start: str = ""
) -> Iterator[Row]:
    """By `url_key`, from `start` on, without the excluded."""
    low, high = max(prefix, start), prefix + _LAST_CHARACTER
    bounds = ((f, *f.bounds.get("url_key", (low, high))) for f in snapshot.files(CAPTURE_INDEX))
    files = (file for file, least, greatest in bounds if least <= high and low <= greatest)
    each = (_rows(snapshot, file, low, high, columns) for file in files)
    rows = heapq.merge(*each, key=itemgetter("url_key"))
    return (row for row in rows if not snapshot.is_excluded(row["url_key"]))


def _rows(
    snapshot: Snapshot, file: DataFile, low: str, high: str, columns: Sequence[str]
) -> Iterator[Row]:
    within = (pc.field("url_key") >= low) & (pc.field("url_key") <= high)
    (fragment,) = snapshot.dataset(CAPTURE_INDEX, [file]).get_fragments()
    for group in fragment.subset(within).row_groups:
        rows = snapshot.row_groups(CAPTURE_INDEX, file, [group.id], columns)
        yield from rows.filter(within).to_pylist()
