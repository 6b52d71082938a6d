"""The versions of a site's articles, and which of them is the article.

A page here is a row of `pages` with its `article_id`, `first_seen` and `last_seen`. A version is
the page fetched last of those with one title and text, with `is_current`, `is_stub`, `changed`, and
the `first_seen`, `first_url` and `first_capture_id` of the one fetched first.
"""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime
from itertools import accumulate, groupby
from operator import itemgetter

from udfs.batches import Row
from udfs.group.stubs import is_stub, notices_among
from udfs.group.templates import recurring_lines, without_template
from udfs.overlap.likeness import likeness

# Words are compared without case or punctuation, but a new version has changed something.
LEAST_CHANGE = 0.001

_NEVER = datetime.min.replace(tzinfo=UTC)
_OF_FIRST_FETCH = ("first_seen", "first_capture_id", "first_url")


def versions_of(pages: Iterable[Row]) -> Iterator[Row]:
    """`pages` are one site's, sorted by `article_id`.

    Each article gets one `is_current` row, or else nothing but one row that `is_notice`.
    """
    usual: Row = {"is_current": False, "is_stub": False, "is_notice": False}
    pages = [
        page | usual | {"first_url": page["url"], "first_capture_id": page["capture_id"]}
        for page in pages
    ]
    notices = notices_among((page["url"], page["text"]) for page in pages)
    histories: list[list[Row]] = []
    for _, same in groupby(pages, itemgetter("article_id")):
        history = [row | {"is_stub": row["text"] in notices} for row in _distinct(same)]
        if all(row["is_stub"] for row in history):
            yield history[-1] | {"is_notice": True}
        else:
            histories.append(history)
    edited = [history for history in histories if len(history) > 1]
    recurring = recurring_lines(
        (history[0]["title"], row["text"]) for history in histories if edited for row in history
    )
    for history in edited:
        _mark_stubs(history, recurring)
    currents = [max(history, key=_latest) for history in histories]
    texts = without_template([(row["title"], row["text"]) for row in currents])
    for history, current, text in zip(histories, currents, texts, strict=True):
        own = set(text.split("\n"))
        for row in history:
            # Whatever template the site had at the time, its other articles had it too.
            cleaned = text if row is current else _without(recurring, row["text"], own)
            row.update(text=cleaned or row["text"], is_current=row is current)
        yield from _with_changes(_distinct(history))


def _distinct(pages: Iterable[Row]) -> list[Row]:
    """A row for each title and text, in the order first seen. It describes the last fetch."""
    versions: dict[tuple[str | None, str], Row] = {}
    for page in pages:
        key = page["title"], page["text"]
        if known := versions.get(key):
            first = min(known, page, key=_earliest)
            page = max(known, page, key=_latest) | {name: first[name] for name in _OF_FIRST_FETCH}
        versions[key] = page
    return sorted(versions.values(), key=_earliest)


def _earliest(row: Row) -> tuple:
    return row["first_seen"] or _NEVER, row["first_capture_id"]


def _latest(row: Row) -> tuple:
    """Stubs come last. Of URLs fetched together, the shortest is likely the plain one."""
    fetch = row["last_seen"] or _NEVER, -len(row["url"]), row["url"], row["digest"]
    return not row["is_stub"], *fetch


def _mark_stubs(history: list[Row], recurring: set[str]) -> None:
    """Each version is held against the fullest one that was known by its last fetch."""
    bodies = ["" if row["is_stub"] else _without(recurring, row["text"]) for row in history]
    fullest = list(accumulate(bodies, _longer))
    times = [row["first_seen"] or _NEVER for row in history]
    for row, body in zip(history, bodies, strict=True):
        full = fullest[bisect_right(times, row["last_seen"] or _NEVER) - 1]
        row["is_stub"] = row["is_stub"] or is_stub(body, full, bool(row["is_paywalled"]))


def _longer(one: str, other: str) -> str:
    return max(one, other, key=len)


def _with_changes(history: list[Row]) -> Iterator[Row]:
    before = None
    for row in history:
        now = f"{row['title'] or ''}\n{row['text']}"
        if before is not None:
            row["changed"] = max(LEAST_CHANGE, round(1 - likeness(before, now).similarity, 4))
        if not row["is_stub"]:
            before = now
        yield row


def _without(lines: set[str], text: str, but: Container[str] = ()) -> str:
    return "\n".join(line for line in text.split("\n") if line not in lines or line in but)
