"""A URL's captures, and the one that answers for a given time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from dateline.replay.addresses import archive_path, respellings, typed_url, web_url
from dateline.replay.timestamps import timestamp_of
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.replay import CAPTURE_INDEX
from udfs.links.history import redirect_target
from udfs.urls import url_key

_MAX_REDIRECTS = 20  # as in browsers
_ID_DIGITS = 8
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Capture:
    capture_id: str
    url: str
    url_key: str
    fetched_at: datetime | None
    status: int | None
    content_type: str | None
    content_encoding: str | None
    is_html: bool | None
    digest: str | None
    record_type: str
    location: str | None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Capture":
        return cls(**{field.name: row[field.name] for field in fields(cls)})

    @property
    def address(self) -> str:
        """The URL in a form that is safe in a path or a header."""
        return (web_url(self.url) or quote(self.url, safe=":@")).partition("#")[0]

    @property
    def timestamp(self) -> str:
        return timestamp_of(self.fetched_at)

    @property
    def replay_path(self) -> str:
        return archive_path(self.timestamp, self.address)

    @property
    def redirects_to(self) -> str | None:
        target = redirect_target(self.url, self.status, self.location)
        return web_url(target) if target else None

    @property
    def is_error(self) -> bool:
        return 400 <= (self.status or 200) < 600

    @property
    def can_be_replayed(self) -> bool:
        """False for a revisit with no original, and for a redirect to the same `url_key`."""
        if target := self.redirects_to:
            return url_key(target) != self.url_key
        return self.digest is not None and (self.status != 304 or self.record_type == "revisit")


def content_type_of(declared: str | None, is_html: bool | None) -> str | None:
    """A dump's pages often come with no type, or with one as vague as `text/plain`."""
    media_type, sign, rest = (declared or "").partition(";")
    return f"text/html{sign}{rest}" if is_html and "html" not in media_type.lower() else declared


def captures_of(snapshot: Snapshot, url: str) -> list[Capture]:
    """The captures of `url`, under whichever spelling the archive has it."""
    url = typed_url(url)
    keys = list(map(url_key, (url, *respellings(url))))
    found = captures_by_key(snapshot, keys)
    return next((found[key] for key in keys if key in found), [])


def captures_by_key(snapshot: Snapshot, keys: Iterable[str]) -> dict[str, list[Capture]]:
    """Oldest first, and those with no fetch time last."""
    wanted = (key for key in keys if not snapshot.is_excluded(key))
    rows = snapshot.lookup(CAPTURE_INDEX, wanted, [field.name for field in fields(Capture)])
    captures = map(Capture.of, rows.to_pylist())
    found: dict[str, list[Capture]] = {}
    for capture in sorted(captures, key=_fetch_order):
        found.setdefault(capture.url_key, []).append(capture)
    return found


def awaits_index(snapshot: Snapshot) -> bool:
    """Whether captures have arrived since the index stage last ran."""
    done = snapshot.manifest.stages.get("index")
    indexed = done.inputs.get(CAPTURES.name, 0) if done else 0
    return indexed != snapshot.manifest.table(CAPTURES.name).revision


def ingested_captures_of(snapshot: Snapshot, url: str) -> list[Capture]:
    """As `captures_of`, with those that await the index. It reads a file of every batch."""
    key = url_key(url)
    columns = ["headers", *(field.name for field in fields(Capture) if field.name != "location")]
    rows = snapshot.lookup(CAPTURES, [] if snapshot.is_excluded(key) else [key], columns)
    captures = (Capture.of(row | {"location": _location(row)}) for row in rows.to_pylist())
    return sorted(captures, key=_fetch_order)


def _location(row: Mapping[str, Any]) -> str | None:
    headers = row["headers"] or ()
    return next((one["value"] for one in headers if one["name"].lower() == "location"), None)


def _fetch_order(capture: Capture) -> tuple[datetime, str]:
    return capture.fetched_at or _END_OF_TIME, capture.capture_id


def exact_path(capture: Capture, captures: Sequence[Capture]) -> str:
    """Its replay path, with the start of its id if the timestamp alone would open another one."""
    moment = capture.fetched_at and capture.fetched_at.replace(microsecond=0)
    if nearest(captures, capture.address, moment) in (capture, None):
        return capture.replay_path
    return archive_path(f"{capture.timestamp}~{capture.capture_id[:_ID_DIGITS]}", capture.address)


def nearest(captures: Sequence[Capture], url: str, moment: datetime | None) -> Capture | None:
    """The capture nearest to `moment`. With no `moment`, an undated one, or else the latest.

    An error page is part of a page's history. But it is useless in place of a file such as an
    image, so there it is chosen only at its exact second.
    """

    def distance(capture: Capture) -> tuple[bool, float, bool, bool]:
        time = capture.fetched_at
        gap = (
            abs((moment or _END_OF_TIME) - time.replace(microsecond=0)).total_seconds()
            if time
            else 0
        )
        return (time is None) != (moment is None), gap, capture.url != url, capture.status != 200

    usable = [capture for capture in captures if capture.can_be_replayed]
    if any(not (c.is_html or c.is_error or c.redirects_to) for c in usable):
        usable = [c for c in usable if not c.is_error or c.timestamp == timestamp_of(moment)]
    return min(usable, key=distance, default=None)


def end_of_redirects(snapshot: Snapshot, start: Capture, moment: datetime | None) -> Capture | None:
    """Follow redirects to a page. Captures from different days can loop; a page ends the loop."""
    capture: Capture | None = start
    passed = {start.url_key}
    for _ in range(_MAX_REDIRECTS):
        if capture is None or (target := capture.redirects_to) is None:
            return capture
        captures = captures_of(snapshot, target)
        if url_key(target) in passed:
            captures = [other for other in captures if not other.redirects_to] or captures
        passed.add(url_key(target))
        capture = nearest(captures, target, moment)
    return None
