"""The story page: its spread, its dates' evidence, two copies compared, and its text."""

from functools import lru_cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from starlette.responses import Response

from dateline.search.places import place_name
from dateline.search.request import BadValue
from dateline.web.differences import differences
from dateline.web.marks import Piece, marked, paragraphs
from dateline.web.spread import Article, delay_after, moment_of, spread_of
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.context import CONTEXT
from udfs.index.periods import periods_mentioned
from udfs.urls import url_key

COPIES_PER_PAGE = 25
_KEYWORDS_SHOWN = 10
# A story may have many thousands of copies, so these are read only for the ones on the page.
_OF_SHOWN_COPIES = ("title", "text", "date_evidence", "aliases", "first_fetched_at")
_OF_EVERY_COPY = [name for name in ARTICLES.names if name not in _OF_SHOWN_COPIES]


def story_page(visit: Visit, state: State) -> Response:
    wanted, snapshot = visit.request.path_params["article_id"], state.snapshot
    rows = _articles_of_story_with(wanted, state)
    copies = sorted(
        (copy for copy in rows.to_pylist() if not snapshot.is_excluded(copy["url_key"])),
        key=lambda copy: (not copy["is_origin"], moment_of(copy), copy["url"]),
    )
    by_id = {copy["article_id"]: copy for copy in copies}
    if wanted not in by_id:
        return visit.problem(404, "no_story", visit.say("no_story_help"))

    def chosen(name: str, default: Article) -> Article:
        article_id = visit.given.get(name) or str(default["article_id"])
        if article_id not in by_id:
            raise BadValue(name, article_id)
        return by_id[article_id]

    origin, page = copies[0], visit.page_number()
    before, after = chosen("a", origin), chosen("b", copies[min(1, len(copies) - 1)])
    listed = copies[(page - 1) * COPIES_PER_PAGE : page * COPIES_PER_PAGE]
    _fill_in([origin, before, after, *listed], snapshot)
    changes = differences(before["text"] or "", after["text"] or "") if len(copies) > 1 else None
    context = _context_of(origin, snapshot)
    return visit.render(
        "story",
        origin=origin,
        total=len(copies),
        spread=spread_of(copies),
        delay=partial(delay_after, origin, wording=visit.wording),
        listed=[(copy, _evidence(copy, snapshot)) for copy in listed],
        page=page,
        pages=-(-len(copies) // COPIES_PER_PAGE),
        options=list({c["article_id"]: c for c in (origin, *listed, before, after)}.values()),
        before=before,
        after=after,
        changes=changes,
        changed_text=paragraphs(changes.pieces) if changes else [],
        changed_title=differences(before["title"] or "", after["title"] or "").pieces,
        text=paragraphs(_with_mentions(origin["text"] or "", context, visit)),
        keywords=[keyword["word"] for keyword in context.get("keywords") or ()][:_KEYWORDS_SHOWN],
    )


def _articles_of_story_with(article_id: str, state: State) -> pa.Table:
    snapshot = state.snapshot
    story_id = state.index.story_with(article_id) or article_id
    rows = snapshot.lookup(ARTICLES, [story_id], _OF_EVERY_COPY)
    if article_id not in rows["article_id"].to_pylist() and state.is_behind:
        ids = _story_ids(snapshot)
        current = ids.filter(pc.field("article_id") == article_id)["story_id"]
        rows = snapshot.lookup(ARTICLES, current.to_pylist(), _OF_EVERY_COPY)
    return rows


@lru_cache(maxsize=1)
def _story_ids(snapshot: Snapshot) -> pa.Table:
    """Read only for a story that merged or split in a run which has yet to reach the index."""
    return snapshot.dataset(ARTICLES).to_table(["article_id", "story_id"])


def _fill_in(copies: list[Article], snapshot: Snapshot) -> None:
    by_id = {copy["article_id"]: copy for copy in copies}
    days = {copy["published_date"] for copy in copies}
    columns = ["article_id", *_OF_SHOWN_COPIES]
    rows = snapshot.lookup(ARTICLES, [copies[0]["story_id"]], columns, days=days)
    for row in rows.filter(pc.field("article_id").isin(list(by_id))).to_pylist():
        by_id[row["article_id"]].update(row)


def _evidence(copy: Article, snapshot: Snapshot) -> list[dict[str, Any]]:
    pieces = copy["date_evidence"] or ()
    return [piece for piece in pieces if not snapshot.is_excluded(url_key(piece["url"] or ""))]


def _context_of(origin: Article, snapshot: Snapshot) -> dict[str, Any]:
    columns = ["article_id", "keywords", "times", "places"]
    rows = snapshot.lookup(CONTEXT, [origin["story_id"]], columns).to_pylist()
    return next((row for row in rows if row["article_id"] == origin["article_id"]), {})


def _with_mentions(text: str, context: dict[str, Any], visit: Visit) -> list[Piece]:
    """Each mark has its kind, its meaning, and a link to the other stories that mention it."""
    marks = []
    for time in context.get("times") or ():
        bounds = time["earliest"], time["latest"]
        periods = sorted(periods_mentioned(*bounds)) if all(bounds) else []
        link = visit.link("/", mentions=max(periods, key=len)) if periods else None
        marks.append((time, ("time", time["value"], link)))
    for place in context.get("places") or ():
        name = place_name(place["geonames_id"], visit.language, place["name"] or place["text"])
        wanted = place["geonames_id"] or (place["name"] and place["text"])
        marks.append((place, ("place", name, wanted and visit.link("/", place=wanted))))
    # During a run, `context` may still describe an earlier text.
    fitting = ((m, mark) for m, mark in marks if text[m["start"] : m["end"]] == m["text"])
    return marked(text, ((mention["start"], mention["end"], mark) for mention, mark in fitting))
