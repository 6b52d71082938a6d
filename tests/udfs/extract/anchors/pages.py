"""Reading the links of a small page."""

from datetime import UTC, datetime

from udfs.extract.anchors.read import read_links
from udfs.extract.read import lay_out

HOST = "https://blog.example"
FETCHED = datetime(2024, 6, 1, 12, tzinfo=UTC)


def links_of(body, path="/here", head="", fetched_at=FETCHED):
    html = f"<html><head><title>A blog</title>{head}</head><body>{body}</body></html>"
    return read_links(lay_out(html, HOST + path), HOST + path, fetched_at=fetched_at)
