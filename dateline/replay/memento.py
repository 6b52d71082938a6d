"""Memento (RFC 7089): the links between a URL, its TimeGate, its TimeMap and its captures."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.utils import format_datetime, parsedate_to_datetime

from dateline.replay.addresses import ROOT
from dateline.replay.history import Capture
from dateline.replay.refusal import Refusal

TIMEMAP = "timemap/link/"
LINK_FORMAT = "application/link-format"


def read_accept_datetime(header: str | None) -> datetime:
    if header is None:
        return datetime.max.replace(tzinfo=UTC)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        raise Refusal(
            400, f"Accept-Datetime is {header!r}. Write it like: Mon, 04 Mar 2024 12:00:00 GMT"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def memento_headers(origin: str, capture: Capture) -> dict[str, str]:
    links = [_original(capture), _timegate(origin, capture), _timemap(origin, capture, "timemap")]
    if capture.fetched_at is None:
        return {"Link": ", ".join(links)}
    links.append(_memento(origin, capture, "memento"))
    # Clients that make WARC records of what they fetch take the record's date from the last.
    dates = dict.fromkeys(("Memento-Datetime", "X-Archive-Orig-Date"), _http_date(capture))
    return {"Link": ", ".join(links), **dates}


def timegate_headers(origin: str, capture: Capture, captures: Sequence[Capture]) -> dict[str, str]:
    links = [_original(capture), _timemap(origin, capture, "timemap")]
    if timed := [other for other in captures if other.fetched_at and other.can_be_replayed]:
        links += _mementos(origin, [timed[0], *[capture] * (capture in timed), timed[-1]])
    location = origin + capture.replay_path
    return {"Link": ", ".join(links), "Vary": "accept-datetime", "Location": location}


def timemap(origin: str, captures: Sequence[Capture]) -> str:
    """`captures` have fetch times, and are in order."""
    first, last = captures[0], captures[-1]
    span = f'; from="{_http_date(first)}"; until="{_http_date(last)}"'
    links = [_original(last), _timemap(origin, last, "self") + span, _timegate(origin, last)]
    return ",\n".join([*links, *_mementos(origin, captures)]) + "\n"


def _mementos(origin: str, captures: Sequence[Capture]) -> Iterator[str]:
    mementos = list({capture.replay_path: capture for capture in captures}.values())
    for capture in mementos:
        rel = "first " * (capture is mementos[0]) + "last " * (capture is mementos[-1]) + "memento"
        yield _memento(origin, capture, rel)


def _original(capture: Capture) -> str:
    return f'<{capture.address}>; rel="original"'


def _timegate(origin: str, capture: Capture) -> str:
    return f'<{origin}{ROOT}{capture.address}>; rel="timegate"'


def _timemap(origin: str, capture: Capture, rel: str) -> str:
    return f'<{origin}{ROOT}{TIMEMAP}{capture.address}>; rel="{rel}"; type="{LINK_FORMAT}"'


def _memento(origin: str, capture: Capture, rel: str) -> str:
    return f'<{origin}{capture.replay_path}>; rel="{rel}"; datetime="{_http_date(capture)}"'


def _http_date(capture: Capture) -> str:
    assert capture.fetched_at
    return format_datetime(capture.fetched_at.astimezone(UTC), usegmt=True)
