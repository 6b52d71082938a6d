"""A URL's history: its captures, its links in and out at a chosen time, and a site's pages."""

from collections.abc import Sequence
from datetime import UTC, datetime, time
from itertools import islice
from typing import NamedTuple

from starlette.responses import Response

from dateline.neighbours import Neighbours, neighbours
from dateline.replay.addresses import candidate_urls, pasted_url, typed_url
from dateline.replay.history import (
    Capture,
    awaits_index,
    captures_of,
    exact_path,
    ingested_captures_of,
    nearest,
)
from dateline.replay.listing import captures_in, keys_matching
from dateline.replay.timestamps import read_timestamp
from dateline.search.request import BadValue, read_value
from dateline.search.typed_dates import typed_period
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from udfs.urls import article_id, site_of, url_key

ROWS_PER_PAGE = 100
_TIMESTAMP_DIGITS = 14


class Row(NamedTuple):
    capture: Capture
    change: str
    target: str | None  # of a redirect
    is_indexed: bool


def url_page(visit: Visit, state: State) -> Response:
    try:
        return _history(visit, state)
    except BadValue as error:
        return visit.render("url", 400, url=None, error=visit.explain(error), wrong=error.name)


def _history(visit: Visit, state: State) -> Response:
    at, page, snapshot = read_value(visit.given, "at", _end_of), visit.page_number(), state.snapshot
    if "url" not in visit.given:
        return visit.render("url", url=None, error=None, wrong=None)
    typed = pasted_url(visit.given["url"], visit.request.headers.get("host", ""))
    url, captures, links = _look_up(snapshot, visit.given["url"], typed.removesuffix("*"))
    is_behind = awaits_index(snapshot)
    is_site = url_key(url).endswith(")/")
    match = "domain" if is_site else "prefix" if typed.endswith("*") and site_of(url) else None
    pages = _pages(snapshot, url, match, visit.given.get("start", "")) if match else []
    if not (captures or links.links_in or links.links_out or pages):
        error = visit.say("unknown_url", url=url)
        return visit.render("url", 404, url=None, error=error, wrong="url", is_behind=is_behind)
    lists: dict[str, Sequence] = {
        "captures": _rows(snapshot, captures),
        "links_out": [link for link in links.links_out if not at or link.stood_at(at)],
        "links_in": [link for link in links.links_in if not at or link.stood_at(at)],
    }
    shown = slice((page - 1) * ROWS_PER_PAGE, page * ROWS_PER_PAGE)
    article = article_id(url_key(url))
    return visit.render(
        "url",
        url=url,
        error=None,
        wrong=None,
        at=at,
        is_behind=is_behind,
        is_known=bool(captures or links.links_in),
        totals={name: len(rows) for name, rows in lists.items()},
        shown={name: rows[shown] for name, rows in lists.items()},
        page=page,
        pages=-(-max(map(len, lists.values())) // ROWS_PER_PAGE),
        site_pages=pages[:ROWS_PER_PAGE],
        next_start=pages[-1][0].url_key if pages[ROWS_PER_PAGE:] else None,
        path_of=lambda capture: exact_path(capture, captures),
        article_id=article if state.index.story_with(article) else None,
    )


def _look_up(snapshot: Snapshot, given: str, typed: str) -> tuple[str, list[Capture], Neighbours]:
    """Of the addresses that may be meant, the first that was captured, or else linked to."""
    # What looks like a replay address may itself have been crawled, from another archive.
    candidates = dict.fromkeys([typed_url(given), *candidate_urls(typed)])
    for url in candidates:
        captures = ingested_captures_of(snapshot, url) if awaits_index(snapshot) else []
        if captures := captures or captures_of(snapshot, url):
            return url, captures, neighbours(snapshot, url)
    for url in candidates:
        if (links := neighbours(snapshot, url)).links_in:
            return url, [], links
    return typed, [], Neighbours([], [])


def _end_of(text: str) -> datetime:
    """Of a capture's second, or of a day, month or year."""
    if text.isdecimal() and len(text) == _TIMESTAMP_DIGITS:
        return read_timestamp(text).replace(microsecond=time.max.microsecond)
    return datetime.combine(typed_period(text).last, time.max, UTC)


def _pages(snapshot: Snapshot, url: str, match: str, start: str) -> list[tuple[Capture, int]]:
    """The latest capture of each HTML page, and how many it has. One more than is shown."""
    by_url = captures_in(snapshot, keys_matching(url, match), start)
    found = (
        (latest, len(rows))
        for rows in by_url
        if (latest := nearest([Capture.of(row) for row in rows if row["is_html"]], "", None))
    )
    return list(islice(found, ROWS_PER_PAGE + 1))


def _rows(snapshot: Snapshot, captures: list[Capture]) -> list[Row]:
    """A body is compared with the last one that was served: redirects and errors are no edits."""
    indexed = set(captures_of(snapshot, captures[0].url)) if captures else set()
    rows, last_body = [], None
    for capture in captures:
        target = capture.redirects_to
        if target:
            change = "redirect"
        elif capture.is_error:
            change = "error"
        elif not capture.can_be_replayed:
            change = "missing"
        else:
            change = {None: "first", capture.digest: "same"}.get(last_body, "changed")
            last_body = capture.digest
        is_shown = target and not snapshot.is_excluded(url_key(target))
        rows.append(Row(capture, change, target if is_shown else None, capture in indexed))
    return rows
