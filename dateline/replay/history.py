"""A URL's captures, and the one that answers for a given time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from dateline.replay.addresses import archive_path, respellings, typed_url, web_url
from dateline.replay.timestamps import timestamp_of
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX
from udfs.links.history import redirect_target
from udfs.urls import url_key

_MAX_REDIRECTS = 20  # as in browsers
_ID_DIGITS = 8
_NEVER = datetime.max.replace(tzinfo=UTC)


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
    def can_be_replayed(self) -> bool:
        """Not so a revisit whose original is missing, or a redirect from http to https."""
        if target := self.redirects_to:
            return url_key(target) != self.url_key
        return self.digest is not None and (self.status != 304 or self.record_type == "revisit")


def captures_of(snapshot: Snapshot, url: str) -> list[Capture]:
    """Of every spelling of `url`."""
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
    for capture in sorted(captures, key=lambda one: (one.fetched_at or _NEVER, one.capture_id)):
        found.setdefault(capture.url_key, []).append(capture)
    return found


def exact_path(capture: Capture, captures: Sequence[Capture]) -> str:
    """Where its timestamp would open another of `captures`, the start of its id follows that."""
    moment = capture.fetched_at and capture.fetched_at.replace(microsecond=0)
    if nearest(captures, capture.address, moment) in (capture, None):
        return capture.replay_path
    return archive_path(f"{capture.timestamp}~{capture.capture_id[:_ID_DIGITS]}", capture.address)


def nearest(captures: Sequence[Capture], url: str, moment: datetime | None) -> Capture | None:
    """With no `moment`, one that has no fetch time, or else the latest."""

    def distance(capture: Capture) -> tuple[bool, float, bool, bool]:
        time = capture.fetched_at
        gap = abs((moment or _NEVER) - time.replace(microsecond=0)).total_seconds() if time else 0
        return (time is None) != (moment is None), gap, capture.url != url, capture.status != 200

    return min((c for c in captures if c.can_be_replayed), key=distance, default=None)


def end_of_redirects(snapshot: Snapshot, start: Capture, moment: datetime | None) -> Capture | None:
    """Captures from different days can form a loop. One of its pages, if any, then ends it."""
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
