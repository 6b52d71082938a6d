"""Addresses as people type them, and as they stand in the archive."""

import re
from dataclasses import dataclass

from ada_url import join_url

ROOT = "/web/"
# Stands for any address that the archive cannot hold. It loads nothing and leads nowhere.
NOWHERE = "about:invalid"

_WEB_SCHEME = re.compile(r"(https?):/*", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:/|$))", re.IGNORECASE)


def typed_url(text: str) -> str:
    """People leave out `http://`, and proxies fold its two slashes into one."""
    text = text.strip()
    if scheme := _WEB_SCHEME.match(text):
        return f"{scheme[1].lower()}://{text[scheme.end() :]}"
    return text if _OTHER_SCHEME.match(text) else f"http://{text.lstrip('/')}"


def web_url(reference: str, base: str | None = None) -> str | None:
    """As a browser would write it: ASCII, and with no `..` that could climb out of the archive."""
    try:
        url: str = join_url(base or reference, reference)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def archive_path(timestamp: str, url: str, modifier: str = "") -> str:
    return f"{ROOT}{timestamp}{modifier}/{url}"


@dataclass(frozen=True)
class Rewriter:
    """Leads the references of one archived document into the archive, at its own time."""

    base: str
    timestamp: str

    def __call__(self, reference: str, modifier: str = "") -> str:
        reference = reference.strip()
        if reference.startswith("#") or reference[:5].lower() == "data:":
            return reference
        url = web_url(reference, self.base)
        return archive_path(self.timestamp, url, modifier) if url else NOWHERE
