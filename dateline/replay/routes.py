"""The archive's addresses, laid out as the Wayback Machine's are."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from dateline.queued import queued
from dateline.replay import memento
from dateline.replay.addresses import (
    AS_CSS,
    AS_FRAME,
    AS_STORED,
    ROOT,
    WITHOUT_BANNER,
    archive_path,
)
from dateline.replay.availability import availability
from dateline.replay.banner import banner
from dateline.replay.bodies import stored_body
from dateline.replay.cdx import cdx_response
from dateline.replay.choice import Choice, choose, nearest_or_refuse
from dateline.replay.history import Capture, captures_of, end_of_redirects
from dateline.replay.missing import missing_page
from dateline.replay.refusal import NotArchived, Refusal
from dateline.replay.request import ReplayRequest, begins_with_url, url_in
from dateline.replay.sandbox import may_hold_frames, origin_of, sandbox_headers
from dateline.replay.serving import as_stored, link_in_frame, redirect, rewritten
from dateline.wording import Wording
from jobs.warehouse.snapshot import Snapshot
from udfs.urls import url_key

# Here an address redirects to its capture's own timestamp, which some clients rely on.
EXACT_ROOT = "/wayback/"

Answer = Callable[[Snapshot, Request, str], Response]


def replay_router(snapshot: Callable[[], Snapshot]) -> APIRouter:
    answers: dict[str, Answer] = {
        f"{EXACT_ROOT}available": _available,
        **{root + "{rest:path}": _web for root in (ROOT, EXACT_ROOT)},
        **dict.fromkeys(("/cdx", "/cdx/search/cdx"), _cdx),
    }
    router = APIRouter()
    for path, answer in answers.items():
        router.add_route(path, _sandboxed(answer, snapshot), ["GET", "HEAD"])
    return router


def _sandboxed(
    answer: Answer, snapshot: Callable[[], Snapshot]
) -> Callable[[Request], Awaitable[Response]]:
    def respond(request: Request) -> Response:
        origin = "http://host.invalid"
        try:
            origin = origin_of(request)
            response = answer(snapshot(), request, origin)
        except Refusal as refusal:
            response = PlainTextResponse(f"{refusal}\n", refusal.status)
        is_our_markup = isinstance(response, HTMLResponse)
        is_safe = is_our_markup or not may_hold_frames(response.headers.get("content-type", ""))
        response.headers.update(sandbox_headers(origin, allows_downloads=is_safe))
        return response

    return queued(respond)


def _available(snapshot: Snapshot, request: Request, origin: str) -> Response:
    return availability(snapshot, request.query_params, origin)


def _cdx(snapshot: Snapshot, request: Request, origin: str) -> Response:
    return cdx_response(snapshot, request.query_params)


def _web(snapshot: Snapshot, request: Request, origin: str) -> Response:
    # As sent: the archived URL's own escapes and query are part of its name.
    path, query = request.scope["raw_path"].partition(b"?")[0], request.scope["query_string"]
    root = EXACT_ROOT if request.scope["path"].startswith(EXACT_ROOT) else ROOT
    rest = (path + b"?" + query if query else path).decode(errors="replace").partition(root)[2]
    if rest.startswith(memento.TIMEMAP):
        return _timemap(snapshot, origin, url_in(rest.removeprefix(memento.TIMEMAP)))
    if begins_with_url(rest):
        return _timegate(snapshot, request, origin, url_in(rest))
    asked = ReplayRequest.read(root, rest)
    if asked.timestamp.endswith("*"):
        return Response(None, 302, {"Location": f"/url?{urlencode({'url': asked.url})}"})
    try:
        choice = choose(snapshot, asked, is_embedded=_wants(request, "text/css", "image/"))
        if root == EXACT_ROOT and asked.timestamp != choice.capture.timestamp:
            return Response(None, 302, {"Location": _path_of(choice.capture, asked)})
        response = _replay(snapshot, request, asked, choice)
    except NotArchived as missing:
        if not _wants(request, "text/html"):
            raise
        return HTMLResponse(missing_page(snapshot, missing, asked, _wording(request)), 404)
    response.headers.update(memento.memento_headers(origin, choice.capture))
    response.headers["Content-Location"] = _path_of(choice.capture, asked)
    return response


def _replay(snapshot: Snapshot, request: Request, asked: ReplayRequest, choice: Choice) -> Response:
    capture, target = choice.capture, choice.capture.redirects_to
    if target and snapshot.is_excluded(url_key(target)):
        raise NotArchived(asked.url, f"{asked.url} led to a page that is not in the archive.")
    if asked.modifier == AS_STORED:
        body = stored_body(snapshot, capture.digest) if capture.digest else b""
        return as_stored(choice, body, asked.root)
    if target:
        end = end_of_redirects(snapshot, capture, asked.moment)
        if end is None:
            message = f"{asked.url} led to {target}, and on to no archived page."
            raise NotArchived(target, message, capture)
        if asked.root == ROOT and _wants(request, "text/html"):
            return redirect(capture, asked.redirected_to(end.address))
        return redirect(capture, _path_of(end, asked))
    if asked.modifier == AS_FRAME and (link := link_in_frame(capture)):
        return link
    assert capture.digest  # or it could not be replayed
    has_banner = capture.is_html and asked.modifier not in (WITHOUT_BANNER, AS_FRAME)
    banner_html = banner(choice, asked, _wording(request)) if has_banner else ""
    as_css = asked.modifier == AS_CSS or _wants(request, "text/css")
    return rewritten(capture, stored_body(snapshot, capture.digest), asked, banner_html, as_css)


def _timegate(snapshot: Snapshot, request: Request, origin: str, url: str) -> Response:
    wanted = memento.read_accept_datetime(request.headers.get("accept-datetime"))
    captures = captures_of(snapshot, url)
    capture = nearest_or_refuse(snapshot, captures, url, wanted)
    return Response(None, 302, memento.timegate_headers(origin, capture, captures))


def _timemap(snapshot: Snapshot, origin: str, url: str) -> Response:
    captures = captures_of(snapshot, url)
    nearest_or_refuse(snapshot, captures, url, None)
    timed = [capture for capture in captures if capture.fetched_at and capture.can_be_replayed]
    if not timed:
        raise Refusal(404, f"No capture of {url} has a fetch time.")
    return Response(memento.timemap(origin, timed), media_type=memento.LINK_FORMAT)


def _wants(request: Request, *types: str) -> bool:
    """A browser names first the type that it is loading: a page, a style sheet or an image."""
    return request.headers.get("accept", "").startswith(types)


def _path_of(capture: Capture, asked: ReplayRequest) -> str:
    return archive_path(capture.timestamp, capture.address, asked.modifier, asked.root)


def _wording(request: Request) -> Wording:
    return Wording.preferred(request.headers.get("accept-language", ""))
