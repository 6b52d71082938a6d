"""The Wayback Machine's availability query: is there a good capture of a URL, and where?"""

from typing import Any

from starlette.datastructures import QueryParams
from starlette.responses import JSONResponse

from dateline.replay.addresses import typed_url
from dateline.replay.history import captures_of, end_of_redirects, exact_path, nearest
from dateline.replay.refusal import Refusal
from dateline.replay.request import moment_of
from jobs.warehouse.snapshot import Snapshot

_LATEST = "9"


def availability(snapshot: Snapshot, query: QueryParams, origin: str) -> JSONResponse:
    if not query.get("url"):
        raise Refusal(400, "Name a URL: /wayback/available?url=a.example/page&timestamp=202403")
    url, moment = typed_url(query["url"]), moment_of(query.get("timestamp") or _LATEST)
    good = [c for c in captures_of(snapshot, url) if c.fetched_at and not c.is_error]
    # A redirect is followed only if the URL has no capture of a page.
    start = nearest([c for c in good if not c.redirects_to] or good, url, moment)
    capture = start and end_of_redirects(snapshot, start, moment)
    found: dict[str, Any] = {}
    if capture and capture.fetched_at and not capture.is_error:
        found["closest"] = {
            "status": "200",
            "available": True,
            "url": origin + exact_path(capture, captures_of(snapshot, capture.url)),
            "timestamp": capture.timestamp,
        }
    given = {name: query[name] for name in ("url", "timestamp") if query.get(name)}
    return JSONResponse(given | {"archived_snapshots": found})
