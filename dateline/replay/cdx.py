"""The CDX query of the Wayback Machine: lists of captures, by URL or prefix."""

import heapq
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import msgspec
from starlette.datastructures import QueryParams
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from dateline.replay.addresses import typed_url
from dateline.replay.cdx_lines import FIELDS, Line, collapsing, field_number, filtering
from dateline.replay.listing import MATCH_TYPES, captures_in, keys_matching
from dateline.replay.refusal import Refusal
from dateline.replay.timestamps import read_timestamp, timestamp_of
from jobs.warehouse.snapshot import Snapshot

# The most lines that an answer holds in memory, to give them in an order other than the index's.
MAX_LINES = 150_000
_LINES_PER_CHUNK = 1000
_MAX_NUMBER = 1 << 60


class Resume(NamedTuple):
    """Where a listing resumes: after the line at the position `after`, and `offset` lines more."""

    after: tuple[str, ...]
    offset: int

    @property
    def key(self) -> str:
        """It must occur in no line, since waybackpy cuts its first occurrence out of the answer."""
        return urlsafe_b64encode(json.dumps(self).encode()).decode().rstrip("=")

    @classmethod
    def of(cls, query: QueryParams) -> "Resume":
        key = query.get("resumeKey", "")
        if not key or key.removeprefix("-").isdecimal():
            return cls((), max(0, _number(query, "resumeKey" if key else "offset", 0)))
        try:
            after, offset = msgspec.json.decode(urlsafe_b64decode(f"{key}=="), type=cls)
        except (ValueError, msgspec.DecodeError):
            raise ValueError("Give the resumeKey as the answer before gave it.") from None
        return cls(after, min(max(0, offset), _MAX_NUMBER))


def cdx_response(snapshot: Snapshot, query: QueryParams) -> Response:
    try:
        return _answer(snapshot, query)
    except ValueError as error:  # Arrow's complaint about a pattern is one too
        raise Refusal(400, str(error)) from error


def _answer(snapshot: Snapshot, query: QueryParams) -> Response:
    if not query.get("url"):
        raise ValueError("Name a URL: /cdx?url=a.example/page, or /cdx?url=a.example/*")
    names = query["fl"].split(",") if query.get("fl") else FIELDS
    fields = list(map(field_number, names))
    is_json = _choice(query, "output", ("text", "txt", "cdx", "json")) == "json"
    if query.get("showNumPages") == "true":
        return PlainTextResponse("1\n")
    if _number(query, "page", 0):
        return PlainTextResponse("")  # by which clients know that the last page is past
    rows = _rows(snapshot, query, fields)
    chunks = _as_json(names, rows) if is_json else _as_text(rows)
    # What goes wrong in the first chunk can still be refused, or tried again.
    chunks = chain([next(chunks, "")], chunks)
    return StreamingResponse(chunks, media_type="application/json" if is_json else "text/plain")


def _rows(snapshot: Snapshot, query: QueryParams, fields: list[int]) -> Iterator[list[str]]:
    """The lines that are asked for. If more remain, an empty row and a resume key may follow."""
    resume, wants_key = Resume.of(query), query.get("showResumeKey") == "true"
    is_reversed = _choice(query, "sort", ("default", "regular", "reverse", "closest")) == "reverse"
    is_reordered = bool(is_reversed or query.get("closest"))
    limit = _number(query, "limit", MAX_LINES if wants_key or is_reordered else _MAX_NUMBER)
    lines = _selected(snapshot, query, resume.after)
    if is_reordered:
        limit = min(limit, MAX_LINES)
        needed = resume.offset + limit + 1 if limit >= 0 else _MAX_NUMBER
        lines = iter(_reordered(lines, None if is_reversed else query["closest"], needed))
    lines = islice(lines, resume.offset, None)
    shown = deque(lines, min(-limit, MAX_LINES)) if limit < 0 else islice(lines, limit)
    line = None
    for line in shown:
        yield [line.values[field] for field in fields]
    if wants_key and line and next(lines, None):
        later = Resume((), resume.offset + limit) if is_reordered else Resume(line.position, 0)
        yield from ([], [later.key])


def _selected(snapshot: Snapshot, query: QueryParams, after: tuple[str, ...]) -> Iterator[Line]:
    url, match = query["url"], _choice(query, "matchType", MATCH_TYPES)
    if url.startswith("*."):
        url, match = url[2:].removesuffix("*"), "domain"
    elif url.endswith("*"):
        url, match = url[:-1], "prefix"
    first = timestamp_of(read_timestamp(query.get("from") or "0001"))
    last = timestamp_of(read_timestamp(query.get("to") or "9999", end=True))
    by_url = captures_in(snapshot, keys_matching(typed_url(url), match), *after[:1])
    lines: Iterator[Line] = (
        line
        for captures in by_url
        for line in sorted(map(Line.of, captures))
        # This also leaves out captures with no fetch time. The line at `after` is kept for now,
        # since it may collapse the lines that follow it.
        if first <= line.timestamp <= last and line.position >= after
    )
    filters, collapses = query.getlist("filter"), query.getlist("collapse")
    for line_filter in (*map(filtering, filters), *map(collapsing, collapses)):
        lines = line_filter(lines)
    return (line for line in lines if line.position != after)


def _reordered(lines: Iterator[Line], closest: str | None, needed: int) -> list[Line]:
    """The first `needed` lines from the end, or by their distance from a timestamp."""
    room = min(needed, 2 * MAX_LINES + 1)
    if closest is None:
        found = list(reversed(deque(lines, room)))
    else:
        moment = read_timestamp(closest)
        found = heapq.nsmallest(room, lines, lambda x: abs(read_timestamp(x.timestamp) - moment))
    if len(found) == room < needed:
        raise ValueError(f"This order reaches {room - 1:,} lines. Narrow the query.")
    return found


def _as_text(rows: Iterator[list[str]]) -> Iterator[str]:
    while chunk := list(islice(rows, _LINES_PER_CHUNK)):
        yield "".join(" ".join(row) + "\n" for row in chunk)


def _as_json(names: Sequence[str], rows: Iterator[list[str]]) -> Iterator[str]:
    opening = f"[{json.dumps(names)}"
    while chunk := list(islice(rows, _LINES_PER_CHUNK)):
        yield f"{opening}, {json.dumps(chunk)[1:-1]}"
        opening = ""
    yield "[]" if opening else "]"


def _choice(query: QueryParams, name: str, choices: tuple[str, ...]) -> str:
    chosen = query.get(name) or choices[0]
    if chosen not in choices:
        raise ValueError(f"{name} is {chosen!r}. Choose from: {', '.join(choices)}")
    return chosen


def _number(query: QueryParams, name: str, default: int) -> int:
    try:
        return min(int(query.get(name) or default), _MAX_NUMBER)
    except ValueError:
        raise ValueError(f"{name} is {query[name]!r}. Give a whole number.") from None
