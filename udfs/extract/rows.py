"""From a capture and its body to a row of `pages`, or of `rejects`."""

from collections.abc import Iterable, Iterator, Sequence

from schemas.exclusions import coverage
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.batches import Row, collecting_seldom
from udfs.content import BadEncoding, decompress
from udfs.extract.layout import Layout
from udfs.extract.markdown.write import write_markdown
from udfs.extract.model import PageRefused
from udfs.extract.parts import Part, find_part
from udfs.extract.read import lay_out, read_layout
from udfs.extract.rules import Rules, rule_for
from udfs.extract.texts import as_page, given_columns, read_text
from udfs.urls import url_key

_FROM_CAPTURE = ("url", "url_key", "site", "digest", "capture_id", "fetched_at", "batch")
_FROM_LINKS = ("links", *Part._fields)
_FROM_PAGE = tuple(name for name in PAGES.names if name not in _FROM_CAPTURE + _FROM_LINKS)
_ROWS_AT_A_TIME = 200


def page_rows(
    captures: Iterable[tuple[Row, bytes]],
    rules: Rules | None = None,
    exclusions: Sequence[str] = (),
    *,
    markdown: bool = False,
) -> Iterator[tuple[Table, list[Row]]]:
    pages: list[Row] = []
    for capture, body in captures:
        try:
            with collecting_seldom():
                page = _read(capture, body, rules or {}, markdown)
            pages.append(_without_links_to(page, exclusions) if exclusions else page)
        except Exception as error:  # one page must never stop a crawl
            yield REJECTS, [_reject_row(capture, error)]
        if len(pages) >= _ROWS_AT_A_TIME:
            yield PAGES, pages
            pages = []
    yield PAGES, pages


def _read(capture: Row, body: bytes, rules: Rules, markdown: bool) -> Row:
    html = decompress(body, capture["content_encoding"])
    if given := capture.get("given"):
        text = read_text(html, **given)
        html, capture = as_page(text).encode(), capture | {"given": given_columns(text)}
    url = capture["url"].strip()
    rule = None if given else rule_for(rules, url)  # a text has none of its site's markup
    layout = lay_out(html, url, capture["content_type"], rule)
    row = _page_row(capture, layout)
    return row | {"markdown": write_markdown(layout)} if markdown else row


def _page_row(capture: Row, layout: Layout) -> Row:
    headers = [(each["name"], each["value"]) for each in capture.get("robots_headers") or ()]
    page = read_layout(layout, capture["fetched_at"], capture["last_modified"], headers).page
    links = [
        (link.url, url_key(link.url), link.anchor, link.in_body, link.rel, link.shown_date)
        for link in page.links
    ]
    return {
        **{name: capture[name] for name in _FROM_CAPTURE},
        **{name: getattr(page, name) for name in _FROM_PAGE},
        "links": links,
        **find_part(capture["url_key"] or "", (link[1:3] for link in links))._asdict(),
        **(capture.get("given") or {}),
    }


def _without_links_to(page: Row, exclusions: Sequence[str]) -> Row:
    covers, canonical = coverage(exclusions), page["canonical_url"]
    return page | {
        "links": [link for link in page["links"] if not covers(link[1])],
        "canonical_url": None if canonical and covers(url_key(canonical)) else canonical,
    }


def _reject_row(capture: Row, error: Exception) -> Row:
    if isinstance(error, PageRefused):
        reason, detail = error.reason, str(error)
    elif isinstance(error, BadEncoding):
        reason, detail = "bad_content_encoding", str(error)
    else:
        reason, detail = "unreadable_page", repr(error)
    return {
        **{name: capture[name] for name in ("source", "offset", "url", "batch")},
        "record_id": capture["capture_id"],
        "stage": "extract",
        "reason": reason,
        "detail": detail,
    }
