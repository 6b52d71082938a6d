"""Joining the numbered pages of one article.

A page here is as in `versions`, with the `parts_key` and `part` that extraction gave it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from udfs.batches import Row
from udfs.group.templates import MAX_HEADING_BYTES
from udfs.language.comparable import comparable

_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|part) \d+(?: (?:of|von) \d+)?|第.{1,3}[页頁]|\bcontinued\b"
    r"|[(（\[【] ?(?:\d\d?(?: ?(?:/|of) ?\d\d?)?|[一二三四五六七八九十续續]) ?[)）\]】]"
    r"|[-_|] ?\d\d?$",
    re.I,
)


def with_parts_joined(pages: Iterable[Row]) -> list[Row]:
    """Give an article's first part the text and addresses of its later parts, and drop those."""
    pages = list(pages)
    articles: dict[str, list[Row]] = defaultdict(list)
    for page in pages:
        if page.get("parts_key"):
            articles[page["article_id"]].append(page)
    by_parts_key: dict[str, list[Row]] = defaultdict(list)
    for versions in articles.values():
        latest = max(versions, key=_fetch_order)
        by_parts_key[latest["parts_key"]].append(latest)

    later_parts: dict[str, list[Row]] = {}
    for parts in by_parts_key.values():
        first, *others = sorted(parts, key=lambda part: (part["part"], part["article_id"]))
        later_parts[first["article_id"]] = [part for part in others if _continues(first, part)]
    gone = {part["article_id"] for parts in later_parts.values() for part in parts}
    return [
        _joined(page, later_parts.get(page["article_id"], []))
        for page in pages
        if page["article_id"] not in gone
    ]


def _fetch_order(page: Row) -> tuple:
    return page["last_seen"] is not None, page["last_seen"], page["url"], page["digest"]


def _continues(first: Row, part: Row) -> bool:
    """Posts may be numbered and linked like pages, but each has a title of its own."""
    title, own = (comparable(_PAGE_NUMBER.sub("", page["title"] or "")) for page in (first, part))
    return not own or own == title


def _joined(first: Row, parts: list[Row]) -> Row:
    if not parts:
        return first
    lines = first["text"].split("\n")
    seen = {first["text"]}
    for part in parts:
        if part["text"] not in seen:  # pages of comments repeat the whole story
            seen.add(part["text"])
            lines = _appended(lines, part["text"].split("\n"))
    urls = sorted({url for page in (first, *parts) for url in page["urls"]})
    return first | {"text": "\n".join(lines), "urls": urls}


def _appended(lines: list[str], more: list[str]) -> list[str]:
    """Append a part. Lines that open or close both parts are kept only once."""
    opening = _common_prefix_length(lines, more)
    more = more[opening:]
    closing = _common_prefix_length(lines[opening:][::-1], more[::-1])
    lines = lines[: len(lines) - closing]
    known = {line for line in lines if len(line.encode()) > 2 * MAX_HEADING_BYTES}
    return lines + [line for line in more if line not in known]


def _common_prefix_length(one: list[str], other: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
