"""A URL's history: its captures, and its links in and out at a chosen date."""

from collections.abc import Sequence
from itertools import pairwise

from starlette.responses import Response

from dateline.neighbours import neighbours
from dateline.replay.addresses import typed_url
from dateline.replay.history import Capture, captures_of
from dateline.search.request import BadValue
from dateline.web.state import State
from dateline.web.visit import Visit
from udfs.index.periods import Period
from udfs.urls import article_id, url_key

ROWS_PER_PAGE = 100


def url_page(visit: Visit, state: State) -> Response:
    try:
        return _history(visit, state)
    except BadValue as error:
        return visit.render("url", 400, url=None, error=visit.explain(error), wrong=error.name)


def _history(visit: Visit, state: State) -> Response:
    try:
        at = Period.parse(visit.given["at"]).last if "at" in visit.given else None
    except ValueError:
        raise BadValue("at", visit.given["at"]) from None
    page, snapshot = visit.page_number(), state.snapshot
    if "url" not in visit.given:
        return visit.render("url", url=None, error=None, wrong=None)
    url = typed_url(visit.given["url"])
    captures, links = captures_of(snapshot, url), neighbours(snapshot, url, at)
    lists: dict[str, Sequence] = {
        "captures": _with_changes(captures, state),
        "links_out": links.links_out,
        "links_in": links.links_in,
    }
    if not any(lists.values()) and not (at and neighbours(snapshot, url).links_in):
        error = visit.say("unknown_url", url=url)
        return visit.render("url", 404, url=None, error=error, wrong="url")
    shown = slice((page - 1) * ROWS_PER_PAGE, page * ROWS_PER_PAGE)
    article = article_id(url_key(url))
    return visit.render(
        "url",
        url=url,
        error=None,
        wrong=None,
        at=at,
        totals={name: len(rows) for name, rows in lists.items()},
        shown={name: rows[shown] for name, rows in lists.items()},
        page=page,
        pages=-(-max(map(len, lists.values())) // ROWS_PER_PAGE),
        article_id=article if state.index.story_with(article) else None,
    )


def _with_changes(captures: list[Capture], state: State) -> list[tuple[Capture, str, str | None]]:
    """Each capture, how it differs from the one before, and where it redirects to."""
    rows = []
    for before, capture in pairwise([None, *captures]):
        assert capture  # only the first `before` is missing
        target = capture.redirects_to
        if target:
            change = "redirect"
        elif not capture.can_be_replayed:
            change = "missing"
        elif before is None:
            change = "first"
        else:
            change = "same" if before.digest == capture.digest else "changed"
        is_shown = target and not state.snapshot.is_excluded(url_key(target))
        rows.append((capture, change, target if is_shown else None))
    return rows
