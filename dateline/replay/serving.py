"""A capture as an HTTP response. Of its archived headers, none is sent as it was."""

from contextlib import suppress
from html import escape

from starlette.responses import HTMLResponse, Response

from dateline.replay.addresses import AS_STORED, WITHOUT_BANNER, Rewriter, archive_path, readable
from dateline.replay.choice import Choice
from dateline.replay.history import Capture, content_type_of, nearest
from dateline.replay.markup import rewrite_html
from dateline.replay.refusal import Refusal
from dateline.replay.request import ReplayRequest
from dateline.replay.sandbox import font_headers, safe_content_type
from dateline.replay.styles import rewrite_css
from udfs.content import BadEncoding, as_text, charset_of, decompress
from udfs.extract.limits import check_size
from udfs.extract.model import PageRefused

_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
# Every browser shows these in a frame. It may download any other type.
_SHOWN_IN_FRAMES = ("text/plain", "image/gif", "image/jpeg", "image/png", "image/svg", "image/webp")


def as_stored(choice: Choice, body: bytes, root: str) -> Response:
    capture = choice.capture
    content_type = content_type_of(capture.content_type, capture.is_html)
    headers = {"Content-Type": safe_content_type(content_type)}
    codings = (capture.content_encoding or "").lower().replace(",", " ").split()
    with suppress(BadEncoding):
        # Only declare an encoding that the body really has, or clients fail.
        if decompress(body, capture.content_encoding) != body:
            headers["Content-Encoding"] = ", ".join(name for name in codings if name in _CODINGS)
    if target := capture.redirects_to:
        # A redirect to its own `url_key` would loop at its own timestamp, so use the target's.
        end = nearest(choice.captures, target, capture.fetched_at)
        timestamp = end.timestamp if end and not capture.can_be_replayed else capture.timestamp
        response = redirect(capture, archive_path(timestamp, target, AS_STORED, root), body)
        response.headers.update(headers)
        return response
    return Response(body, _status(capture), headers)


def redirect(capture: Capture, location: str, body: bytes = b"") -> Response:
    """A redirect with its archived status. It is not cached, since a nearer capture may arrive."""
    return Response(
        body, capture.status or 302, {"Location": location, "Cache-Control": "no-store"}
    )


def link_in_frame(capture: Capture) -> Response | None:
    """A page with a link, in place of a file that a frame would download without asking."""
    if _is_shown_in_frames(capture):
        return None
    path = archive_path(capture.timestamp, capture.address, WITHOUT_BANNER)
    link = f'<a href="{escape(path)}">{escape(readable(capture.url))}</a>'
    return HTMLResponse(f"<!doctype html>{link}")


def rewritten(
    capture: Capture, body: bytes, asked: ReplayRequest, banner: str, as_css: bool
) -> Response:
    """`as_css` is for what a page uses as a style sheet: old browsers took one of any type."""
    content_type = safe_content_type(capture.content_type)
    try:
        content = decompress(body, capture.content_encoding)
        if capture.is_html:
            check_size(content)
    except (BadEncoding, PageRefused) as error:
        stored = archive_path(capture.timestamp, capture.address, AS_STORED)
        raise Refusal(502, f"This capture cannot be shown: {error}\nIts bytes: {stored}") from error
    is_css = content_type.startswith("text/css") or (as_css and content.lstrip()[:1] != b"<")
    if is_css or capture.is_html:
        text = as_text(content, capture.content_type, capture.address)
        if capture.is_html and not (as_css and is_css):
            encoding = charset_of(content, capture.content_type, capture.address)
            html = rewrite_html(
                text, capture.address, capture.timestamp, banner, encoding, asked.timestamp
            )
            return HTMLResponse(html, _status(capture))
        css = rewrite_css(text, Rewriter(capture.address, capture.timestamp))
        return Response(css, _status(capture), media_type="text/css")
    headers = {"Content-Type": content_type, **font_headers(content)}
    if asked.modifier == WITHOUT_BANNER and not _is_shown_in_frames(capture):
        headers["Content-Disposition"] = "attachment"  # a sandboxed frame gets no viewer for a PDF
    return Response(content, _status(capture), headers)


def _is_shown_in_frames(capture: Capture) -> bool:
    return capture.is_html or safe_content_type(capture.content_type).startswith(_SHOWN_IN_FRAMES)


def _status(capture: Capture) -> int:
    """An error keeps its status. Others, such as 206 and 304, only made sense to the crawler."""
    return capture.status if capture.status and capture.is_error else 200
