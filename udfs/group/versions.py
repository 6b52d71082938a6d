"""The versions of a site's articles, and which of them is the article.

A page here is a row of `pages` with its `article_id`, `first_seen` and `last_seen`, and perhaps its
`fetches`: the `fetched_at` and `capture_id` of at least the first and last of each run of them.

A version is a stretch of time in which the article had one title and text. It is the page fetched
last of those with that title and text, with `is_current`, `is_stub`, `changed`, the stretch's
`first_seen` and `last_seen`, and the `first_url` and `first_capture_id` of its first fetch.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

from udfs.batches import Row
from udfs.group.stubs import is_stub, notices_among
from udfs.group.templates import recurring_lines, without_site_title, without_template
from udfs.overlap.likeness import likeness

# `changed` ignores case and punctuation, but is never 0 for a new version.
MIN_CHANGE = 0.001
# With a new headline and this much of a new text, the address holds another article.
MIN_CHANGE_OF_ARTICLE = 0.9

_NEVER = datetime.min.replace(tzinfo=UTC)


class _Fetch(NamedTuple):
    time: datetime | None
    capture_id: str
    url: str


def versions_of(pages: Iterable[Row]) -> Iterator[Row]:
    """`pages` are one site's, sorted by `article_id`.

    Each article gets one `is_current` row, or else nothing but one row that `is_notice`.
    """
    defaults: Row = {"is_current": False, "is_stub": False, "is_notice": False}
    pages = [page | defaults | {"fetches": _fetches_of(page)} for page in pages]
    pages = without_site_title(pages)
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
    currents = [max(history, key=_preference) for history in histories]
    texts = without_template([(row["title"], row["text"]) for row in currents])
    for history, current, text in zip(histories, currents, texts, strict=True):
        own = set(text.split("\n"))
        for row in history:
            # An old version may have an old template, which the site's other articles had too.
            cleaned = text if row is current else _without(recurring, row["text"], own)
            row.update(text=cleaned or row["text"], is_current=row is current)
        yield from _with_reused_at(_with_changes(_stretches(_distinct(history))))


def _fetches_of(page: Row) -> list[_Fetch]:
    fetches = [(fetch["fetched_at"], fetch["capture_id"]) for fetch in page.get("fetches") or ()]
    ends = [(page[name], page["capture_id"]) for name in ("first_seen", "last_seen")]
    return [_Fetch(time, capture_id, page["url"]) for time, capture_id in fetches or ends]


def _distinct(pages: Iterable[Row]) -> list[Row]:
    """A row for each title and text, in the order first seen. It describes the last fetch."""
    alike: dict[tuple[str | None, str], list[Row]] = defaultdict(list)
    for page in pages:
        alike[page["title"], page["text"]].append(page)
    rows = []
    for same in alike.values():
        fetches = [fetch for page in same for fetch in page["fetches"]]
        # A fetch with no time cannot show that a text went and came back.
        timed = [fetch for fetch in fetches if fetch.time]
        rows.append(_seen_at(max(same, key=_preference), sorted(timed or fetches)))
    return sorted(rows, key=_first_fetch)


def _stretches(texts: list[Row]) -> list[Row]:
    """A row for each run of fetches that found one text, so that an undone edit has its own."""
    texts = sorted(texts, key=_preference)  # of fetches at one time, the current text's is the last
    fetches = sorted(
        (fetch.time or _NEVER, number, fetch)
        for number, text in enumerate(texts)
        for fetch in text["fetches"]
    )
    rows = [
        _seen_at(texts[number], [fetch for *_, fetch in run])
        for number, run in groupby(fetches, itemgetter(1))
    ]
    for earlier in [row for row in rows if row["is_current"]][:-1]:
        earlier["is_current"] = False
    return rows


def _seen_at(page: Row, fetches: list[_Fetch]) -> Row:
    first = fetches[0]
    seen = {"fetches": fetches, "first_seen": first.time, "last_seen": fetches[-1].time}
    return page | seen | {"first_capture_id": first.capture_id, "first_url": first.url}


def _first_fetch(row: Row) -> tuple:
    return row["first_seen"] or _NEVER, row["first_capture_id"]


def _preference(row: Row) -> tuple:
    """The greatest is the current version: the latest that is not a stub.

    Among URLs that were fetched at the same time, the shortest is likely the plain one.
    """
    fetch = row["last_seen"] or _NEVER, -len(row["url"]), row["url"], row["digest"]
    return not row["is_stub"], *fetch


def _mark_stubs(history: list[Row], recurring: set[str]) -> None:
    """Compare each version with the longest one that was known by its last fetch."""
    bodies = ["" if row["is_stub"] else _without(recurring, row["text"]) for row in history]
    fullest = list(accumulate(bodies, _longer))
    times = [row["first_seen"] or _NEVER for row in history]
    for row, body in zip(history, bodies, strict=True):
        full = fullest[bisect_right(times, row["last_seen"] or _NEVER) - 1]
        row["is_stub"] = row["is_stub"] or is_stub(body, full, bool(row["is_paywalled"]))


def _longer(one: str, other: str) -> str:
    return max(one, other, key=len)


def _with_changes(history: list[Row]) -> list[Row]:
    before, change = None, cache(_change)  # a site may serve two texts by turns
    for row in history:
        now = f"{row['title'] or ''}\n{row['text']}"
        if before is not None:
            row["changed"] = change(before, now)
        if not row["is_stub"]:
            before = now
    return history


def _change(before: str, now: str) -> float:
    if before == now:  # it is back after a stub
        return 0.0
    return max(MIN_CHANGE, round(1 - likeness(before, now).similarity, 4))


def _with_reused_at(history: list[Row]) -> list[Row]:
    """The current version gets `reused_at`: when its article took the address from another."""
    start, before, starts = None, None, dict[str | None, datetime | None]()
    for row in history:
        if row["is_stub"]:
            continue
        if before and _is_another_article(before, row):
            start = row["first_seen"]
        # An article that comes back under its headline began when it first had it.
        start, before = starts.setdefault(row["title"], start), row
        if row["is_current"]:
            row["reused_at"] = start
    return history


def _is_another_article(before: Row, row: Row) -> bool:
    """A brief that grew into a long report has changed as much, but is still the same article."""
    return (
        row["changed"] >= MIN_CHANGE_OF_ARTICLE
        and likeness(before["text"], row["text"]).copy_kind == "rewritten"
    )


def _without(lines: set[str], text: str, but: Container[str] = ()) -> str:
    return "\n".join(line for line in text.split("\n") if line not in lines or line in but)
