"""Reading the links of a small page."""

from datetime import UTC, datetime

from udfs.extract.read import read_page

HOST = "https://blog.example"
FETCHED = datetime(2024, 6, 1, 12, tzinfo=UTC)


def links_of(body, path="/here", head="", fetched_at=FETCHED):
    html = f"<html><head><title>A blog</title>{head}</head><body>{body}</body></html>"
    return read_page(html, HOST + path, fetched_at=fetched_at).links
