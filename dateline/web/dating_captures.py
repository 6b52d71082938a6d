"""Finding the capture that gave a piece of a date's evidence.

The evidence names only a URL and a day, so that URL's captures are read again, oldest first.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from itertools import chain, islice

from lxml.etree import XMLSyntaxError

from dateline.evidence import Step
from dateline.neighbours import neighbours
from dateline.replay.bodies import stored_body
from dateline.replay.history import Capture, captures_by_key, captures_of, exact_path
from dateline.replay.refusal import Refusal
from jobs.warehouse.snapshot import Snapshot
from udfs.content import decompress
from udfs.date.feeds import read_feed
from udfs.extract.read import read_page
from udfs.urls import url_key

MAX_BODIES_READ = 50
_MAX_REDIRECTS = 2  # as many as dating follows
# No page shows a day before that day has begun somewhere.
_EARLIEST_ZONE = timedelta(hours=14)
_BESIDE_A_LINK, _IN_A_FEED = ("listed", "cited"), ("feed", "sitemap")
# Here the day is that of a fetch, or of its header, and nothing in the body shows it.
_OF_A_FETCH = ("fetched", "link_seen", "header")


def path_of_evidence(snapshot: Snapshot, step: Step, subject: str) -> str | None:
    """The replay address of that capture. `subject` is the URL that `step` dates."""
    captures = captures_of(snapshot, step["url"])
    for capture in islice(_candidates(snapshot, captures, step, subject), MAX_BODIES_READ):
        with suppress(Refusal, ValueError, XMLSyntaxError):  # its body has moved, or is unreadable
            if step["kind"] in _OF_A_FETCH or _shows(snapshot, capture, step, subject):
                return exact_path(capture, captures)
    return None


def _candidates(
    snapshot: Snapshot, captures: list[Capture], step: Step, subject: str
) -> Iterator[Capture]:
    """The first capture of each body that is late enough."""
    since = datetime.combine(step["date"], time.min, UTC)
    if step["kind"] not in _OF_A_FETCH:
        since -= _EARLIEST_ZONE
    if step["kind"] in (*_BESIDE_A_LINK, "link_seen"):
        links, key = neighbours(snapshot, subject).links_in, url_key(step["url"])
        seen = [link.first_seen for link in links if url_key(link.source) == key]
        since = max(since, min(filter(None, seen), default=since))
    bodies = set()
    for capture in captures:
        is_served = capture.can_be_replayed and not (capture.is_error or capture.redirects_to)
        if is_served and (capture.fetched_at or since) >= since and capture.digest not in bodies:
            bodies.add(capture.digest)
            yield capture


def _shows(snapshot: Snapshot, capture: Capture, step: Step, subject: str) -> bool:
    assert capture.digest  # or it could not be replayed
    content = decompress(stored_body(snapshot, capture.digest), capture.content_encoding)
    if step["kind"] in _IN_A_FEED:
        entries = read_feed(decompress(content, "gzip"), capture.url, capture.content_type)
        dated = [entry.target for entry in entries if entry.day == step["date"]]
    else:
        page = read_page(
            content, capture.url, fetched_at=capture.fetched_at, content_type=capture.content_type
        )
        if step["kind"] not in _BESIDE_A_LINK:
            return bool(page.published_date == step["date"])
        dated = [link.url for link in page.links if link.shown_date == step["date"]]
    return _leads_to(snapshot, set(map(url_key, dated)), url_key(subject))


def _leads_to(snapshot: Snapshot, keys: set[str], wanted: str) -> bool:
    """A list may name an article by an older address, which redirects to it."""
    for _ in range(_MAX_REDIRECTS):
        if wanted in keys:
            break
        captures = chain.from_iterable(captures_by_key(snapshot, keys).values())
        keys = {url_key(target) for capture in captures if (target := capture.redirects_to)}
    return wanted in keys
