"""The archive's addresses, laid out as the Wayback Machine's are."""

import re
from collections.abc import Callable
from datetime import datetime

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from dateline.replay import memento
from dateline.replay.addresses import ROOT, archive_path, typed_url
from dateline.replay.banner import banner
from dateline.replay.bodies import stored_body
from dateline.replay.cdx import cdx_response
from dateline.replay.history import Capture, captures_of, end_of_redirects, nearest
from dateline.replay.markup import WITHOUT_BANNER
from dateline.replay.refusal import Refusal
from dateline.replay.sandbox import origin_of, sandbox_headers
from dateline.replay.serving import AS_STORED, as_stored, rewritten
from dateline.replay.timestamps import UNTIMED, read_timestamp
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX
from udfs.urls import url_key

_REPLAY = re.compile(
    r"(?P<timestamp>[^/]*?)(?:~(?P<id>[0-9a-f]+))?(?P<modifier>[a-z]{2}_)?(?:/(?P<url>.*))?",
    re.DOTALL,
)
_METHODS = ["GET", "HEAD"]


def replay_router(snapshot: Callable[[], Snapshot]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.api_route(ROOT + "{rest:path}", methods=_METHODS)
    def web(request: Request) -> Response:
        return _sandboxed(request, lambda origin: _web(snapshot(), request, origin))

    @router.api_route("/cdx", methods=_METHODS)
    @router.api_route("/cdx/search/cdx", methods=_METHODS)
    def cdx(request: Request) -> Response:
        return _sandboxed(request, lambda _: cdx_response(snapshot(), request.query_params))

    return router


def _sandboxed(request: Request, answer: Callable[[str], Response]) -> Response:
    origin = "http://host.invalid"
    try:
        origin = origin_of(request)
        response = answer(origin)
    except Refusal as refusal:
        response = PlainTextResponse(f"{refusal}\n", refusal.status)
    response.headers.update(sandbox_headers(origin))
    return response


def _web(snapshot: Snapshot, request: Request, origin: str) -> Response:
    # As sent: the archived URL's own escapes and query are part of its name.
    path, query = request.scope["raw_path"].partition(b"?")[0], request.scope["query_string"]
    rest = (path + b"?" + query if query else path).decode(errors="replace").partition(ROOT)[2]
    if rest.startswith(memento.TIMEMAP):
        return _timemap(snapshot, origin, typed_url(rest.removeprefix(memento.TIMEMAP)))
    if rest.lower().startswith(("http:", "https:")):
        wanted = memento.read_accept_datetime(request.headers.get("accept-datetime"))
        capture, _ = _find(snapshot, typed_url(rest), wanted)
        return Response(status_code=302, headers=memento.timegate_headers(origin, capture))
    parts = _REPLAY.fullmatch(rest)
    assert parts  # the pattern matches anything
    if not parts["url"]:
        raise Refusal(400, f"Name a time and a URL, such as {ROOT}2024/https://a.example/")
    try:
        moment = None if parts["timestamp"] == UNTIMED else read_timestamp(parts["timestamp"])
    except ValueError as error:
        raise Refusal(400, str(error)) from error
    url, modifier = typed_url(parts["url"]), parts["modifier"] or ""
    return _replay(snapshot, origin, url, moment, modifier, parts["id"] or "")


def _replay(
    snapshot: Snapshot, origin: str, url: str, moment: datetime | None, modifier: str, id_start: str
) -> Response:
    capture, captures = _find(snapshot, url, moment, id_start)
    if capture.redirects_to and snapshot.is_excluded(url_key(capture.redirects_to)):
        raise Refusal(404, f"{url} led to a page that is not in the archive.")
    if modifier == AS_STORED:
        body = stored_body(snapshot, capture.digest) if capture.digest else b""
        response = as_stored(capture, body)
    elif capture.redirects_to:
        end = end_of_redirects(snapshot, capture, moment)
        if end is None:
            raise Refusal(404, f"{url} led to {capture.redirects_to}, and on to no archived page.")
        location = archive_path(end.timestamp, end.address, modifier)
        response = Response(status_code=302, headers={"Location": location})
    else:
        assert capture.digest  # or it could not be replayed
        top = banner(capture, captures) if capture.is_html and modifier != WITHOUT_BANNER else ""
        response = rewritten(capture, stored_body(snapshot, capture.digest), top)
    response.headers.update(memento.memento_headers(origin, capture))
    response.headers["Content-Location"] = archive_path(
        capture.timestamp, capture.address, modifier
    )
    return response


def _timemap(snapshot: Snapshot, origin: str, url: str) -> Response:
    _, captures = _find(snapshot, url, None)
    timed = [capture for capture in captures if capture.fetched_at and capture.can_be_replayed]
    if not timed:
        raise Refusal(404, f"No capture of {url} has a fetch time.")
    return Response(memento.timemap(origin, timed), media_type=memento.LINK_FORMAT)


def _find(
    snapshot: Snapshot, url: str, moment: datetime | None, id_start: str = ""
) -> tuple[Capture, list[Capture]]:
    captures = captures_of(snapshot, url)
    named = [capture for capture in captures if capture.capture_id.startswith(id_start)]
    if capture := nearest(named or captures, url, moment):
        return capture, captures
    if captures:
        raise Refusal(404, f"{url} was fetched, but the archive does not hold its content.")
    if not snapshot.count(CAPTURE_INDEX):
        raise Refusal(404, "No captures have been indexed. Run: dateline index")
    raise Refusal(404, f"{url} is not in the archive. List what is with /cdx?url=HOST/*")
