"""The CDX query of the Wayback Machine: lists of captures, by URL or prefix."""

import json
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc
from starlette.datastructures import QueryParams
from starlette.responses import PlainTextResponse, Response

from dateline.replay.addresses import typed_url
from dateline.replay.listing import domain_prefixes
from dateline.replay.refusal import Refusal
from dateline.replay.timestamps import read_timestamp, timestamp_of
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX
from udfs.urls import key_prefix, url_key

FIELDS = ("urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length")
MAX_LINES = 150_000  # the Wayback Machine's own limit
_LAST_CHARACTER = "\U0010ffff"
_WHITE_SPACE = re.compile(r"\s")

Line = dict[str, str]


def cdx_response(snapshot: Snapshot, query: QueryParams) -> Response:
    try:
        return _answer(snapshot, query)
    except ValueError as error:  # Arrow's complaint about a pattern is one too
        raise Refusal(400, str(error)) from error


def _answer(snapshot: Snapshot, query: QueryParams) -> Response:
    if not query.get("url"):
        raise ValueError("Name a URL: /cdx?url=a.example/page, or /cdx?url=a.example/*")
    fields = [_field(name) for name in query["fl"].split(",")] if query.get("fl") else FIELDS
    output = _choice(query, "output", ("text", "txt", "cdx", "json"))
    if query.get("showNumPages") == "true":
        return PlainTextResponse("1\n")
    lines = _selected(snapshot, query) if _number(query, "page", 0) == 0 else []

    start = max(0, _number(query, "resumeKey", _number(query, "offset", 0)))
    limit = max(-MAX_LINES, min(_number(query, "limit", MAX_LINES), MAX_LINES))
    shown = lines[start:][limit:] if limit < 0 else lines[start : start + limit]
    rows = [[line[name] for name in fields] for line in shown]
    if query.get("showResumeKey") == "true" and limit > 0 and start + limit < len(lines):
        rows += [[], [str(start + limit)]]
    if output == "json":
        return Response(json.dumps([fields, *rows] if rows else []), media_type="application/json")
    return PlainTextResponse("".join(" ".join(row) + "\n" for row in rows))


def _selected(snapshot: Snapshot, query: QueryParams) -> list[Line]:
    first = timestamp_of(read_timestamp(query.get("from") or "0001"))
    last = timestamp_of(read_timestamp(query.get("to") or "9999", end=True))
    lines = [
        line
        for line in map(_line, _matching(snapshot, query))
        if first <= line["timestamp"] <= last  # and so no capture without a fetch time
    ]
    lines.sort(key=lambda line: tuple(line.values()))
    for condition in query.getlist("filter"):
        lines = _filtered(lines, condition)
    for collapse in query.getlist("collapse"):
        lines = _collapsed(lines, collapse)
    if _choice(query, "sort", ("default", "regular", "reverse", "closest")) == "reverse":
        lines.reverse()
    elif query.get("closest"):
        moment = read_timestamp(query["closest"])
        lines.sort(key=lambda line: abs(read_timestamp(line["timestamp"]) - moment))
    return lines


def _matching(snapshot: Snapshot, query: QueryParams) -> Iterable[dict[str, Any]]:
    url, match = query["url"], _choice(query, "matchType", ("exact", "prefix", "host", "domain"))
    if url.startswith("*."):
        url, match = url[2:].removesuffix("*"), "domain"
    elif url.endswith("*"):
        url, match = url[:-1], "prefix"
    key = url_key(typed_url(url))
    prefixes = {"host": domain_prefixes(key)[:1], "domain": domain_prefixes(key)}.get(match, [])
    if match == "prefix":
        prefixes = [key_prefix(typed_url(url))]
    # A key has no closing slash, so a folder's own page is not under the folder's prefix.
    found = [] if key.startswith(tuple(prefixes)) else [snapshot.lookup(CAPTURE_INDEX, [key])]
    found += [snapshot.between(CAPTURE_INDEX, low, low + _LAST_CHARACTER) for low in prefixes]
    rows = (row for batch in pa.concat_tables(found).to_batches() for row in batch.to_pylist())
    return (row for row in rows if not snapshot.is_excluded(row["url_key"]))


def _line(row: dict[str, Any]) -> Line:
    media_type = (row["content_type"] or "").partition(";")[0].strip().lower()
    values = (
        row["url_key"],
        timestamp_of(row["fetched_at"]),
        row["url"],
        "warc/revisit" if row["record_type"] == "revisit" else media_type,
        row["status"],
        (row["warc_digest"] or "").removeprefix("sha1:") or row["digest"],
        row["length"],
    )
    return {
        name: _WHITE_SPACE.sub(lambda space: quote(space[0]), str(value or "-"))
        for name, value in zip(FIELDS, values, strict=True)
    }


def _filtered(lines: list[Line], condition: str) -> list[Line]:
    """`[!]field:pattern`. Arrow's patterns take linear time, whoever wrote them."""
    name, _, pattern = condition.removeprefix("!").partition(":")
    name = _field(name)
    values = pa.array([line[name] for line in lines] or [""])
    matches = pc.match_substring_regex(values, f"^(?:{pattern})$").to_pylist()
    wanted = not condition.startswith("!")
    return [line for line, match in zip(lines, matches, strict=False) if match == wanted]


def _collapsed(lines: list[Line], collapse: str) -> list[Line]:
    """`field[:length]`: the first of each run of lines that agree in it."""
    name, _, length = collapse.partition(":")
    name, end = _field(name), int(length) if length else None
    return [next(run) for _, run in groupby(lines, key=lambda line: line[name][:end])]


def _field(name: str) -> str:
    if name not in FIELDS:
        raise ValueError(f"There is no field {name!r}. The fields are: {', '.join(FIELDS)}")
    return name


def _choice(query: QueryParams, name: str, choices: tuple[str, ...]) -> str:
    chosen = query.get(name) or choices[0]
    if chosen not in choices:
        raise ValueError(f"{name} is {chosen!r}. Choose from: {', '.join(choices)}")
    return chosen


def _number(query: QueryParams, name: str, default: int) -> int:
    try:
        return int(query.get(name) or default)
    except ValueError:
        raise ValueError(f"{name} is {query[name]!r}. Give a whole number.") from None
