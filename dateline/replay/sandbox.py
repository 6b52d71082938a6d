"""The headers that keep an archived page inside the archive."""

import re

from starlette.requests import Request

from dateline.replay.addresses import ROOT
from dateline.replay.refusal import Refusal

_HOST = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?", re.ASCII)
_MEDIA_TYPE = re.compile(r"\s*([\w.+-]+/[\w.+-]+)(?:.*?charset=[\"']?([\w.:-]+))?", re.A | re.I)
_FONT_SIGNATURES = (b"wOFF", b"wOF2", b"OTTO", b"\0\1\0\0")


def origin_of(request: Request) -> str:
    host = request.headers.get("host", "")
    if not _HOST.fullmatch(host):
        raise Refusal(400, "The request's Host header is no host name.")
    return f"{request.scope['scheme']}://{host}"


def sandbox_headers(origin: str, allows_downloads: bool) -> dict[str, str]:
    """No scripts, since no policy can stop a script from sending the browser elsewhere."""
    archive = origin + ROOT  # not 'self', which would take in Dateline's own pages
    policy = [
        "sandbox allow-downloads" if allows_downloads else "sandbox",
        "default-src 'none'",
        f"style-src {archive} 'unsafe-inline'",
        *(f"{kind}-src {archive} data:" for kind in ("img", "font", "media")),
        f"frame-src {archive}",
        "form-action 'none'",
        "base-uri 'none'",
    ]
    return {
        "Content-Security-Policy": "; ".join(policy),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-DNS-Prefetch-Control": "off",
    }


def may_hold_frames(content_type: str) -> bool:
    """Unless such a document is rewritten, its frames could start downloads that nobody chose."""
    return content_type.partition(";")[0].endswith(("html", "xml", "xsl"))


def safe_content_type(archived: str | None) -> str:
    """The type and charset alone. A multipart body would bring headers of its own."""
    found = _MEDIA_TYPE.match(archived or "")
    if not found or found[1].lower().startswith("multipart/"):
        return "application/octet-stream"
    return found[1].lower() + (f"; charset={found[2]}" if found[2] else "")


def font_headers(content: bytes) -> dict[str, str]:
    """A sandboxed page has no origin, so its fonts need CORS. Nothing else is shared that way."""
    return {"Access-Control-Allow-Origin": "*"} if content.startswith(_FONT_SIGNATURES) else {}
