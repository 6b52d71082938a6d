"""The story page: its origin, spread and evidence, its copies compared, its edits and its text."""

from typing import Any

from starlette.responses import RedirectResponse, Response

from dateline.citations import Citations
from dateline.evidence import evidence_of
from dateline.search.copies import Article, copies_with, fill_in
from dateline.search.events import event_of, extent
from dateline.search.index import Story
from dateline.search.origins import Origin
from dateline.search.places import place_name
from dateline.web.dating_captures import path_of_evidence
from dateline.web.differences import Comparison
from dateline.web.edits import Version, edits_of, version_counts
from dateline.web.marks import Piece, marked, paragraphs
from dateline.web.spread import spread_of
from dateline.web.state import State
from dateline.web.story_links import origin_with_text_of, replaced_version, story_path
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import STORIES
from schemas.context import CONTEXT, MIN_CONFIDENCE
from udfs.index.document import believed_places
from udfs.index.periods import periods_mentioned
from udfs.index.published import Published

COPIES_PER_PAGE = 25
_KEYWORDS_SHOWN = 10


def story_page(visit: Visit, state: State) -> Response:
    wanted, _, mark = visit.request.path_params["article_id"].partition("~")
    copies, snapshot = copies_with(state.index, wanted), state.snapshot
    if not copies:
        return visit.problem(404, "no_story", visit.say("no_story_help"))
    by_id = {copy["article_id"]: copy for copy in copies}
    lead, page = copies[0], visit.page_number()
    if wanted not in by_id:
        return RedirectResponse(visit.link(f"/story/{lead['article_id']}", visit.given), 302)

    for copy in copies:
        copy["published"] = Published.of(copy)
    named = {name: found for name in ("a", "b", "edits") if (found := visit.saved_id(name))}
    chosen = {name: by_id[article_id] for name, article_id in named.items() if article_id in by_id}
    before = chosen.get("a") or _first_but(copies, chosen.get("b"))
    after = chosen.get("b") or _first_but(copies, before)
    listed = copies[(page - 1) * COPIES_PER_PAGE : page * COPIES_PER_PAGE]
    shown = list({c["article_id"]: c for c in (lead, *listed, before, after)}.values())
    fill_in([*shown, by_id[wanted]], snapshot)
    if version := replaced_version(snapshot, by_id[wanted], mark):
        return _page_of_replaced(visit, state, by_id[wanted], version)
    # Whichever link led here, those that the reader saves from this page stay with the story.
    visit.path = story_path(lead["article_id"], lead["text"])

    versions = version_counts(snapshot, shown)
    changed = (c for c in shown if versions[c["article_id"]] > 1 or c["gone_by"])
    edited = chosen.get("edits") or next(changed, lead)
    story, context = _story_of(copies, snapshot), _context_of(lead, snapshot)
    origin = Origin.of(story) if story else Origin("unknown", "not_weighed")
    citations = Citations(snapshot, (copy["url"] for copy in (*shown, edited)))
    event = event_of(snapshot, lead["story_id"])
    return visit.render(
        "story",
        lead=lead,
        event_extent=extent(event, visit.wording) if event and event["stories"] > 1 else None,
        origin=origin,
        published=Published.of(story or lead),
        has_lost_a_copy=chosen.keys() != named.keys(),
        tied=[copy for copy in copies if copy["url"] in origin.tied_urls],
        more_tied=_unlisted_ties(story) if story and origin.tied_urls else 0,
        page_of={copy["article_id"]: n // COPIES_PER_PAGE + 1 for n, copy in enumerate(copies)},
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
        edits=edits_of(snapshot, edited, visit.saved_id("version")),
        text=paragraphs(_with_mentions(lead["text"] or "", context, visit)),
        keywords=[keyword["word"] for keyword in context.get("keywords") or ()][:_KEYWORDS_SHOWN],
    )


def capture_redirect(visit: Visit, state: State) -> Response:
    """To the capture of an article's text, or of the piece of its `evidence` with that number.

    It is looked up when the link is followed, so that a page need not look up dozens.
    """
    wanted, _, mark = visit.request.path_params["article_id"].partition("~")
    copies, snapshot = copies_with(state.index, wanted), state.snapshot
    copy = next((copy for copy in copies if copy["article_id"] == wanted), None)
    if copy is None:
        return visit.problem(404, "no_story", visit.say("no_story_help"))
    fill_in([copy], snapshot)
    pieces = {str(n): steps for n, steps in enumerate(evidence_of(copy, snapshot), 1)}
    if steps := pieces.get(visit.given.get("evidence", "")):
        *_, subject, url = (copy["url"], *(step["url"] or copy["url"] for step in steps))
        path = path_of_evidence(snapshot, steps[-1] | {"url": url}, subject)
    else:
        url, text = copy["url"], replaced_version(snapshot, copy, mark) or copy
        cited = Citations(snapshot, [url]).of_capture(text["capture_id"])
        path = cited.path if cited else None
    return RedirectResponse(path or visit.link("/url", url=url), 302)


def _first_but(copies: list[Article], other: Article | None) -> Article:
    return next((copy for copy in copies if copy is not other), copies[0])


def _page_of_replaced(visit: Visit, state: State, article: Article, version: Version) -> Response:
    """The story's other copies, or else the text as it stood."""
    if origin := origin_with_text_of(state.index, version):
        path = story_path(origin["article_id"], origin["text"])
        return RedirectResponse(visit.link(path, visit.given), 302)
    cited = Citations(state.snapshot, [article["url"]]).of_capture(version["capture_id"])
    return visit.render("replaced", article=article, version=version, cited=cited)


def _story_of(copies: list[Article], snapshot: Snapshot) -> Story | None:
    """None until the run that follows the exclusion of its origin."""
    lead, days = copies[0], {copy["published_date"] for copy in copies}
    rows = snapshot.lookup(STORIES, [lead["story_id"]], days=days).to_pylist()
    return next((row for row in rows if row["origin_id"] == lead["article_id"]), None)


def _unlisted_ties(story: Story) -> int:
    return max(0, int(story["tied_copies"] or 0) - len(story["tied_urls"] or ()))


def _context_of(origin: Article, snapshot: Snapshot) -> dict[str, Any]:
    columns = ["article_id", "keywords", "times", "places", "names"]
    rows = snapshot.lookup(CONTEXT, [origin["story_id"]], columns, days=[origin["published_date"]])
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
    for mention in context.get("names") or ():
        if mention["confidence"] >= MIN_CONFIDENCE:
            link = visit.link("/", name=mention["name"])
            marks.append((mention, ("name", mention["name"], link)))
    # During a run, `context` may still describe an earlier text.
    fitting = ((m, mark) for m, mark in marks if text[m["start"] : m["end"]] == m["text"])
    return marked(text, ((mention["start"], mention["end"], mark) for mention, mark in fitting))
