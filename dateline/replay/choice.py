"""Choosing the capture that answers a replay address."""

from dataclasses import dataclass
from datetime import datetime

from dateline.replay.addresses import AS_STORED, web_url
from dateline.replay.history import Capture, awaits_index, captures_of, end_of_redirects, nearest
from dateline.replay.refusal import NotArchived
from dateline.replay.request import ReplayRequest
from jobs.warehouse.snapshot import Snapshot
from udfs.urls import url_key


@dataclass(frozen=True)
class Choice:
    capture: Capture
    captures: list[Capture]  # all of its URL
    redirect: Capture | None = None  # the redirect that the reader followed to get here


def choose(snapshot: Snapshot, asked: ReplayRequest, is_embedded: bool) -> Choice:
    """`is_embedded` is for a style sheet or an image that a page loads."""
    if asked.source and (choice := _after_redirect(snapshot, asked)):
        return choice
    captures = captures_of(snapshot, asked.url)
    candidates = _with_requested_id(captures, asked)
    if asked.modifier == AS_STORED:
        if exact := _at_exact_second(candidates, asked):
            return Choice(exact, captures)
    elif is_embedded:
        candidates = [c for c in candidates if c.can_be_replayed and not c.is_error] or candidates
    return Choice(nearest_or_refuse(snapshot, candidates, asked.url, asked.moment), captures)


def nearest_or_refuse(
    snapshot: Snapshot, captures: list[Capture], url: str, moment: datetime | None
) -> Capture:
    if capture := nearest(captures, url, moment):
        return capture
    if captures:
        raise _without_content(url)
    if awaits_index(snapshot):
        raise NotArchived(url, f"{url} is not among the indexed captures. Run: dateline index")
    raise NotArchived(url, f"{url} is not in the archive. List what is with /cdx?url=HOST/*")


def _with_requested_id(captures: list[Capture], asked: ReplayRequest) -> list[Capture]:
    return [c for c in captures if c.capture_id.startswith(asked.id_start)] or captures


def _after_redirect(snapshot: Snapshot, asked: ReplayRequest) -> Choice | None:
    """Anyone can put `from=` in an address, so it counts only if the archive has that redirect."""
    start = nearest(
        _with_requested_id(captures_of(snapshot, asked.source), asked), asked.source, asked.moment
    )
    if start and start.redirects_to:
        end = end_of_redirects(snapshot, start, asked.moment)
        if end and end.url_key == url_key(asked.url):
            return Choice(end, captures_of(snapshot, end.url), start)
    return None


def _at_exact_second(captures: list[Capture], asked: ReplayRequest) -> Capture | None:
    """A client that names a CDX line must get that capture, even one that replay would skip."""
    url = web_url(asked.url)
    exact = [
        capture
        for capture in captures
        if capture.timestamp == asked.timestamp
        and (capture.address == url or capture.redirects_to != url)
    ]
    if not exact:
        return None
    best = min(exact, key=lambda c: (c.address != url, not c.can_be_replayed, c.status != 200))
    if not (best.can_be_replayed or best.redirects_to):
        raise _without_content(asked.url)
    return best


def _without_content(url: str) -> NotArchived:
    return NotArchived(url, f"{url} was fetched, but the archive does not hold its content.")
