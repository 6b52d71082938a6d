"""From a capture and its body to a row of `pages`, or of `rejects`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress

import pyarrow as pa

from schemas.exclusions import coverage
from schemas.ledger import REJECTS
from schemas.pages import PAGE_LINK, PAGES
from schemas.table import Table
from udfs.batches import Row, collecting_seldom
from udfs.content import BadEncoding, decompress
from udfs.extract.layout import Layout
from udfs.extract.markdown.write import write_markdown
from udfs.extract.model import PageRefused
from udfs.extract.parts import find_part
from udfs.extract.read import describe, lay_out
from udfs.extract.rules import Rules, rule_for
from udfs.extract.texts import as_page, given_columns, read_text
from udfs.urls import url_key

_FROM_CAPTURE = ("url", "url_key", "site", "digest", "capture_id", "fetched_at", "batch")
_LINKS_PLACE = PAGES.names.index("links")
_ROWS_AT_A_TIME = 200


def page_rows(
    captures: Iterable[tuple[Row, bytes]],
    rules: Rules | None = None,
    exclusions: Sequence[str] = (),
    *,
    markdown: bool = False,
) -> Iterator[tuple[Table, list[Row]]]:
    """A page's `links` are columns: a list under each name in `PAGE_LINK`."""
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


def pages_table(rows: list[Row]) -> pa.Table:
    """Pages from `page_rows`, as Arrow."""
    columns = [
        pa.array(list(chain.from_iterable(row["links"][field.name] for row in rows)), field.type)
        for field in PAGE_LINK
    ]
    counts = (len(row["links"]["target"]) for row in rows)
    offsets = pa.array([0, *accumulate(counts)], pa.int32())
    links = pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(columns, fields=PAGE_LINK))
    others = pa.Table.from_pylist(rows, PAGES.arrow.remove(_LINKS_PLACE))
    return others.add_column(_LINKS_PLACE, "links", links)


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
    found = describe(layout, capture["fetched_at"], capture["last_modified"], headers)
    links = found.links._asdict()
    links["target"] = links.pop("url")
    links["target_key"] = keys = list(map(url_key, found.links.url))
    return {
        **{name: capture[name] for name in _FROM_CAPTURE},
        **found.fields(),
        "links": links,
        **find_part(capture["url_key"] or "", zip(keys, found.links.anchor, strict=True))._asdict(),
        **(capture.get("given") or {}),
    }


def _without_links_to(page: Row, exclusions: Sequence[str]) -> Row:
    covers, canonical = coverage(exclusions), page["canonical_url"]
    are_kept = [not covers(key) for key in page["links"]["target_key"]]
    return page | {
        "links": {name: list(compress(each, are_kept)) for name, each in page["links"].items()},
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
