"""The story page: its origin, spread and evidence, its copies compared, its edits and its text."""

from typing import Any

from starlette.responses import RedirectResponse, Response

from dateline.citations import Citations
from dateline.evidence import evidence_of
from dateline.search.copies import Article, copies_with, fill_in
from dateline.search.index import Story
from dateline.search.origins import Origin
from dateline.search.places import place_name
from dateline.search.request import BadValue
from dateline.web.differences import Comparison
from dateline.web.edits import edits_of, version_counts
from dateline.web.marks import Piece, marked, paragraphs
from dateline.web.spread import spread_of
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import STORIES
from schemas.context import CONTEXT
from udfs.index.document import believed_places
from udfs.index.periods import periods_mentioned
from udfs.index.published import Published

COPIES_PER_PAGE = 25
_KEYWORDS_SHOWN = 10


def story_page(visit: Visit, state: State) -> Response:
    wanted, snapshot = visit.request.path_params["article_id"], state.snapshot
    copies = copies_with(state.index, wanted)
    if not copies:
        return visit.problem(404, "no_story", visit.say("no_story_help"))
    by_id = {copy["article_id"]: copy for copy in copies}
    lead, page = copies[0], visit.page_number()
    if wanted not in by_id:
        return RedirectResponse(visit.link(f"/story/{lead['article_id']}"), 302)

    def chosen(name: str, default: Article) -> Article:
        article_id = visit.given.get(name) or str(default["article_id"])
        if article_id not in by_id:
            raise BadValue(name, article_id)
        return by_id[article_id]

    for copy in copies:
        copy["published"] = Published.of(copy)
    before, after = chosen("a", lead), chosen("b", copies[min(1, len(copies) - 1)])
    listed = copies[(page - 1) * COPIES_PER_PAGE : page * COPIES_PER_PAGE]
    shown = list({c["article_id"]: c for c in (lead, *listed, before, after)}.values())
    fill_in(shown, snapshot)
    versions = version_counts(snapshot, shown)
    eventful = (c for c in shown if versions[c["article_id"]] > 1 or c["gone_by"])
    edited = chosen("edits", next(eventful, lead))
    story, context = _story_of(copies, snapshot), _context_of(lead, snapshot)
    origin = Origin.of(story) if story else Origin("unknown", "not_weighed")
    citations = Citations(snapshot, (copy["url"] for copy in (*shown, edited)))
    return visit.render(
        "story",
        lead=lead,
        origin=origin,
        # The story of an earlier release has no precision or zone of its own.
        published=Published.of(story if story and story["origin_certainty"] else lead),
        tied=[copy for copy in copies if copy["url"] in origin.tied_urls],
        total=len(copies),
        spread=spread_of(copies, origin, visit.wording),
        listed=[(copy, evidence_of(copy, snapshot)) for copy in listed],
        citations=citations,
        page=page,
        pages=-(-len(copies) // COPIES_PER_PAGE),
        options=shown,
        before=before,
        after=after,
        comparison=Comparison.of(before, after) if copies[1:] else None,
        versions=versions,
        edits=edits_of(snapshot, edited, visit.given.get("version")),
        text=paragraphs(_with_mentions(lead["text"] or "", context, visit)),
        keywords=[keyword["word"] for keyword in context.get("keywords") or ()][:_KEYWORDS_SHOWN],
    )


def capture_redirect(visit: Visit, state: State) -> Response:
    """To the capture of an article's text, so that a page of results need not look up twenty."""
    wanted = visit.request.path_params["article_id"]
    for copy in copies_with(state.index, wanted):
        if copy["article_id"] == wanted:
            cited = Citations(state.snapshot, [copy["url"]]).of_article(copy)
            return RedirectResponse(
                cited.path if cited else visit.link("/url", url=copy["url"]), 302
            )
    return visit.problem(404, "no_story", visit.say("no_story_help"))


def _story_of(copies: list[Article], snapshot: Snapshot) -> Story | None:
    """None until the run that follows the exclusion of its origin."""
    lead, days = copies[0], {copy["published_date"] for copy in copies}
    rows = snapshot.lookup(STORIES, [lead["story_id"]], days=days).to_pylist()
    return next((row for row in rows if row["origin_id"] == lead["article_id"]), None)


def _context_of(origin: Article, snapshot: Snapshot) -> dict[str, Any]:
    columns = ["article_id", "keywords", "times", "places"]
    rows = snapshot.lookup(CONTEXT, [origin["story_id"]], columns, days=[origin["published_date"]])
    if not len(rows):  # those of an earlier release have no date
        rows = snapshot.lookup(CONTEXT, [origin["story_id"]], columns)
    return next((row for row in rows.to_pylist() if row["article_id"] == origin["article_id"]), {})


def _with_mentions(text: str, context: dict[str, Any], visit: Visit) -> list[Piece]:
    """Each mark has its kind, its meaning, and a link to the other stories that mention it."""
    marks = []
    for time in context.get("times") or ():
        bounds = time["earliest"], time["latest"]
        periods = sorted(periods_mentioned(*bounds)) if all(bounds) else []
        link = visit.link("/", mentions=max(periods, key=len)) if periods else None
        marks.append((time, ("time", time["value"], link)))
    for place in believed_places(context):
        name = place_name(place["geonames_id"], visit.language, place["name"] or place["text"])
        wanted = place["geonames_id"] or (place["name"] and place["text"])
        marks.append((place, ("place", name, wanted and visit.link("/", place=wanted))))
    # During a run, `context` may still describe an earlier text.
    fitting = ((m, mark) for m, mark in marks if text[m["start"] : m["end"]] == m["text"])
    return marked(text, ((mention["start"], mention["end"], mark) for mention, mark in fitting))
