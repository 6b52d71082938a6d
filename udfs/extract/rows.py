"""From a capture and its body to a row of `pages`, or of `rejects`."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple

from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.content import BadEncoding, decompress
from udfs.extract.body import mark_main_text, mark_main_texts
from udfs.extract.layout import Layout
from udfs.extract.model import PageRefused
from udfs.extract.parts import Part, find_part
from udfs.extract.read import parse, read_layout, write_out
from udfs.extract.rules import Rules, rule_for
from udfs.extract.texts import as_page, given_columns, read_text
from udfs.extract.titles import Titles
from udfs.urls import url_key

Row = dict[str, Any]

_FROM_CAPTURE = ("url", "url_key", "site", "digest", "capture_id", "fetched_at", "batch")
_FROM_LINKS = ("links", *Part._fields)
_FROM_PAGE = tuple(name for name in PAGES.names if name not in _FROM_CAPTURE + _FROM_LINKS)
_ROWS_AT_A_TIME = 200
# Classifying a dozen pages together costs half as much as one by one, and more gain nothing.
_PAGES_TOGETHER = 12
# Their trees are all in memory meanwhile, so a group also ends at so many bytes or elements.
_BYTES_TOGETHER, _ELEMENTS_TOGETHER = 3_000_000, 1_000_000
# Reading makes thousands of objects a page and next to no cycles among them.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Parsed(NamedTuple):
    capture: Row
    layout: Layout
    titles: Titles


def page_rows(
    captures: Iterable[tuple[Row, bytes]], rules: Rules | None = None
) -> Iterator[tuple[Table, list[Row]]]:
    remaining = iter(captures)
    pages: list[Row] = []
    while True:
        rejects: list[Row] = []
        with _collecting_seldom():
            rows = _page_rows(_parse_group(remaining, rules or {}, rejects), rejects)
        if not rows and not rejects:
            break
        if rejects:
            yield REJECTS, rejects
        pages += rows
        if len(pages) >= _ROWS_AT_A_TIME:
            yield PAGES, pages
            pages = []
    yield PAGES, pages


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _parse_group(
    captures: Iterator[tuple[Row, bytes]], rules: Rules, rejects: list[Row]
) -> list[_Parsed]:
    """Parse the next few captures. Those that fail go to `rejects`."""
    group = []
    size = elements = 0
    for capture, body in islice(captures, _PAGES_TOGETHER):
        try:
            html = decompress(body, capture["content_encoding"])
            if given := capture.get("given"):
                text = read_text(html, **given)
                html, capture = as_page(text).encode(), capture | {"given": given_columns(text)}
            url = capture["url"].strip()
            rule = None if given else rule_for(rules, url)  # a text has none of its site's markup
            layout, titles = parse(html, url, capture["content_type"], rule)
        except Exception as error:  # one page must never stop a crawl
            rejects.append(_reject_row(capture, error))
            continue
        group.append(_Parsed(capture, layout, titles))
        size, elements = size + len(html), elements + layout.max_elements
        if size > _BYTES_TOGETHER or elements > _ELEMENTS_TOGETHER:
            break
    return group


def _page_rows(group: list[_Parsed], rejects: list[Row]) -> list[Row]:
    are_marked = False
    with suppress(Exception):  # marking them one by one then finds the page at fault
        mark_main_texts(parsed.layout for parsed in group)
        are_marked = True
    rows = []
    for capture, layout, titles in group:
        try:
            if not are_marked:
                mark_main_text(layout)
            write_out(layout, titles)
            rows.append(_page_row(capture, layout))
        except Exception as error:
            rejects.append(_reject_row(capture, error))
    return rows


def _page_row(capture: Row, layout: Layout) -> Row:
    page = read_layout(layout, capture["fetched_at"], capture["last_modified"]).page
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
