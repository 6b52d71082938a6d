"""A capture as an HTTP response. Of its archived headers, none is sent as it was."""

from contextlib import suppress

from starlette.responses import Response
from w3lib.encoding import html_to_unicode

from dateline.replay.addresses import Rewriter, archive_path
from dateline.replay.history import Capture
from dateline.replay.markup import rewrite_html
from dateline.replay.refusal import Refusal
from dateline.replay.sandbox import font_headers, safe_content_type
from dateline.replay.styles import rewrite_css
from udfs.content import BadEncoding, decompress
from udfs.extract.limits import check_size
from udfs.extract.model import PageRefused

AS_STORED, AS_CSS = "id_", "cs_"
_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")


def as_stored(capture: Capture, body: bytes, root: str) -> Response:
    headers = {"Content-Type": safe_content_type(capture.content_type)}
    codings = (capture.content_encoding or "").lower().replace(",", " ").split()
    with suppress(BadEncoding):
        # A header that the bytes belie would make clients fail.
        if decompress(body, capture.content_encoding) != body:
            headers["Content-Encoding"] = ", ".join(name for name in codings if name in _CODINGS)
    if target := capture.redirects_to:
        response = redirect(capture, archive_path(capture.timestamp, target, AS_STORED, root), body)
        response.headers.update(headers)
        return response
    return Response(body, _status(capture), headers)


def redirect(capture: Capture, location: str, body: bytes = b"") -> Response:
    """With its archived status. No browser may keep it, since a nearer capture may arrive."""
    return Response(
        body, capture.status or 302, {"Location": location, "Cache-Control": "no-store"}
    )


def rewritten(capture: Capture, body: bytes, banner: str, as_css: bool) -> Response:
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
        encoding, text = html_to_unicode(capture.content_type, content)
        if capture.is_html and not (as_css and is_css):
            html = rewrite_html(text, capture.address, capture.timestamp, banner, encoding)
            return Response(html, _status(capture), media_type="text/html")
        css = rewrite_css(text, Rewriter(capture.address, capture.timestamp))
        return Response(css, _status(capture), media_type="text/css")
    headers = {"Content-Type": content_type, **font_headers(content)}
    return Response(content, _status(capture), headers)


def _status(capture: Capture) -> int:
    """An error page stays one. Other statuses, such as 206 and 304, spoke to the crawler."""
    return capture.status if capture.status and 400 <= capture.status < 600 else 200
