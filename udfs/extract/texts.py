"""Text that came with no HTML. It is read as a plain page, and what was given overrules that."""

from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any, NamedTuple

from udfs.extract.limits import check_size
from udfs.extract.punctuation import measure_punctuation

# In characters. A first line that is longer is a paragraph.
MAX_TITLE = 200
# In bytes: a shorter line of a whole page is more often its template's than its article's.
MIN_PARAGRAPH = 100
# A whole page with less prose than this, in bytes or as a share, is a list or a notice.
MIN_PROSE, MIN_PROSE_SHARE = 250, 0.5
# Bylines, credits and dates stand in so many lines at either end.
_END_LINES = 30


class Text(NamedTuple):
    title: str | None
    lines: list[str]
    is_article: bool
    published: str | None  # ISO 8601


def read_text(body: bytes, title: str | None, published: str | None, is_whole_page: bool) -> Text:
    """A WET record is the text of a whole page: its title, menus and footer too."""
    check_size(body)
    lines = [line.rstrip() for line in body.decode("utf-8-sig", "replace").splitlines()]
    lines = [line for line in lines if line]
    first = lines[0].lstrip("# ") if lines[1:] else ""
    if first == title or (is_whole_page and _may_be_a_title(first)):
        title, lines = first, lines[1:]
    if not is_whole_page:
        # Only a guess, so the line also stays in the text.
        title = title or (first if _may_be_a_title(first) else None)
        return Text(title, lines, bool(lines), published)
    if title:  # the headline repeats the start of it, without the site's name
        starts = (line for line in lines if title.startswith(line) and 2 * len(line) > len(title))
        title = min(starts, key=len, default=title)
    paragraphs = [at for at, line in enumerate(lines) if _is_paragraph(line)]
    lines = lines[paragraphs[0] : paragraphs[-1] + 1] if paragraphs else lines
    found = measure_punctuation(lines)
    is_prose = found.prose_bytes >= MIN_PROSE and found.prose_share >= MIN_PROSE_SHARE
    return Text(title, lines, bool(paragraphs) and is_prose, published)


def as_page(text: Text) -> str:
    title, lines = escape(text.title or ""), text.lines
    ends = lines[:_END_LINES] + lines[_END_LINES:][-_END_LINES:]
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in ends)
    return (
        f"<meta charset=utf-8><title>{title}</title><article><h1>{title}</h1>{paragraphs}</article>"
    )


def given_columns(text: Text) -> dict[str, Any]:
    """Of `pages`."""
    return {
        "title": text.title,
        "text": "\n".join(text.lines),
        "is_article": text.is_article,
        "page_type": "article" if text.is_article else "other",
        "filter_reason": None if text.is_article else "little_prose" if text.lines else "no_text",
        **(_date_columns(text.published) if text.published else {}),
    }


def _date_columns(published: str) -> dict[str, Any]:
    time, has_clock = datetime.fromisoformat(published), "T" in published
    offset = time.utcoffset()
    return {
        "published_date": time.date(),
        "published_at": None if offset is None else time.astimezone(UTC),
        "published_offset": None if offset is None else offset // timedelta(minutes=1),
        "published_local": time.replace(tzinfo=None) if has_clock else None,
        "published_precision": ("second" if time.second else "minute") if has_clock else "day",
        "published_method": "page",
    }


def _is_paragraph(line: str) -> bool:
    return len(line.encode()) >= MIN_PARAGRAPH and measure_punctuation([line]).prose_bytes > 0


def _may_be_a_title(line: str) -> bool:
    return 0 < len(line) <= MAX_TITLE and line.rstrip('"”’')[-1:] not in ".。,，:："
