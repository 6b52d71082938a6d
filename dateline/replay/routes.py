"""The archive's addresses, laid out as the Wayback Machine's are."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from dateline.queued import queued
from dateline.replay import memento
from dateline.replay.addresses import ROOT, archive_path, typed_url
from dateline.replay.banner import banner
from dateline.replay.bodies import stored_body
from dateline.replay.cdx import cdx_response
from dateline.replay.history import Capture, captures_of, end_of_redirects, nearest
from dateline.replay.markup import WITHOUT_BANNER
from dateline.replay.missing import missing_page
from dateline.replay.refusal import NotArchived, Refusal
from dateline.replay.sandbox import origin_of, sandbox_headers
from dateline.replay.serving import AS_CSS, AS_STORED, as_stored, redirect, rewritten
from dateline.replay.timestamps import UNTIMED, read_timestamp
from dateline.wording import Wording
from jobs.warehouse.snapshot import Snapshot
from schemas.replay import CAPTURE_INDEX
from udfs.urls import url_key

# Here an address redirects to its capture's own timestamp, which some clients rely on.
EXACT_ROOT = "/wayback/"

_REPLAY = re.compile(
    r"(?P<timestamp>[^/]*?)(?:~(?P<id>[0-9a-f]+))?(?P<modifier>[a-z]{2}_)?(?:/(?P<url>.*))?",
    re.DOTALL,
)
_ESCAPED_WHOLE = re.compile(r"https?%3a", re.IGNORECASE)
_METHODS = ["GET", "HEAD"]


@dataclass(frozen=True)
class Asked:
    root: str
    url: str
    moment: datetime | None
    modifier: str
    id_start: str


def replay_router(snapshot: Callable[[], Snapshot]) -> APIRouter:
    router = APIRouter()
    web = _sandboxed(lambda request, origin: _web(snapshot(), request, origin))
    cdx = _sandboxed(lambda request, _: cdx_response(snapshot(), request.query_params))
    for root in (ROOT, EXACT_ROOT):
        router.add_route(root + "{rest:path}", web, _METHODS)
    for path in ("/cdx", "/cdx/search/cdx"):
        router.add_route(path, cdx, _METHODS)
    return router


def _sandboxed(
    answer: Callable[[Request, str], Response],
) -> Callable[[Request], Awaitable[Response]]:
    def respond(request: Request) -> Response:
        origin = "http://host.invalid"
        try:
            origin = origin_of(request)
            response = answer(request, origin)
        except Refusal as refusal:
            response = PlainTextResponse(f"{refusal}\n", refusal.status)
        response.headers.update(sandbox_headers(origin))
        return response

    return queued(respond)


def _web(snapshot: Snapshot, request: Request, origin: str) -> Response:
    # As sent: the archived URL's own escapes and query are part of its name.
    path, query = request.scope["raw_path"].partition(b"?")[0], request.scope["query_string"]
    root = EXACT_ROOT if request.scope["path"].startswith(EXACT_ROOT) else ROOT
    rest = (path + b"?" + query if query else path).decode(errors="replace").partition(root)[2]
    if rest.startswith(memento.TIMEMAP):
        return _timemap(snapshot, origin, _url_in(rest.removeprefix(memento.TIMEMAP)))
    if rest.lower().startswith(("http:", "https:")) or _ESCAPED_WHOLE.match(rest):
        wanted = memento.read_accept_datetime(request.headers.get("accept-datetime"))
        capture, captures = _find(snapshot, _url_in(rest), wanted)
        return Response(None, 302, memento.timegate_headers(origin, capture, captures))
    parts = _REPLAY.fullmatch(rest)
    assert parts  # the pattern matches anything
    if not parts["url"]:
        raise Refusal(400, f"Name a time and a URL, such as {ROOT}2024/https://a.example/")
    url, timestamp = _url_in(parts["url"]), parts["timestamp"]
    if unquote(timestamp).endswith("*"):
        return Response(None, 302, {"Location": f"/url?{urlencode({'url': url})}"})
    asked = Asked(root, url, _moment(timestamp), parts["modifier"] or "", parts["id"] or "")
    try:
        capture, captures = _find(snapshot, url, asked.moment, asked.id_start)
        if root == EXACT_ROOT and timestamp != capture.timestamp:
            return Response(None, 302, {"Location": _path_of(capture, asked)})
        response = _replay(snapshot, request, asked, capture, captures)
    except NotArchived as error:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        return HTMLResponse(missing_page(snapshot, error.url, asked.moment, _wording(request)), 404)
    response.headers.update(memento.memento_headers(origin, capture))
    response.headers["Content-Location"] = _path_of(capture, asked)
    return response


def _replay(
    snapshot: Snapshot, request: Request, asked: Asked, capture: Capture, captures: list[Capture]
) -> Response:
    target = capture.redirects_to
    if target and snapshot.is_excluded(url_key(target)):
        raise NotArchived(asked.url, f"{asked.url} led to a page that is not in the archive.")
    if asked.modifier == AS_STORED:
        body = stored_body(snapshot, capture.digest) if capture.digest else b""
        return as_stored(capture, body, asked.root)
    if target:
        if end := end_of_redirects(snapshot, capture, asked.moment):
            return redirect(capture, _path_of(end, asked))
        raise NotArchived(target, f"{asked.url} led to {target}, and on to no archived page.")
    assert capture.digest  # or it could not be replayed
    top = ""
    if capture.is_html and asked.modifier != WITHOUT_BANNER:
        is_framed = request.headers.get("sec-fetch-dest") in ("frame", "iframe")
        top = banner(capture, captures, _wording(request), is_framed)
    as_css = asked.modifier == AS_CSS or request.headers.get("accept", "").startswith("text/css")
    return rewritten(capture, stored_body(snapshot, capture.digest), top, as_css)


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
        raise NotArchived(url, f"{url} was fetched, but the archive does not hold its content.")
    if not snapshot.count(CAPTURE_INDEX):
        raise Refusal(404, "No captures have been indexed. Run: dateline index")
    raise NotArchived(url, f"{url} is not in the archive. List what is with /cdx?url=HOST/*")


def _url_in(text: str) -> str:
    return typed_url(unquote(text) if _ESCAPED_WHOLE.match(text) else text)


def _moment(timestamp: str) -> datetime | None:
    """Less than a year means its end, so that 2 asks for the latest capture and 1 the earliest."""
    try:
        return None if timestamp == UNTIMED else read_timestamp(timestamp, end=len(timestamp) < 4)
    except ValueError as error:
        raise Refusal(400, str(error)) from error


def _path_of(capture: Capture, asked: Asked) -> str:
    return archive_path(capture.timestamp, capture.address, asked.modifier, asked.root)


def _wording(request: Request) -> Wording:
    return Wording.preferred(request.headers.get("accept-language", ""))
