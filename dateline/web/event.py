"""An event's page: its reports in time, who was first, and its people, organisations and places."""

from starlette.responses import Response

from dateline.search.copies import NARROW_COLUMNS, Article, copies_with
from dateline.search.events import Event, days_of, event_of
from dateline.search.languages import language_name
from dateline.search.origins import Origin
from dateline.search.places import place_name
from dateline.web.first_report import FirstReport
from dateline.web.spread import Spread, spread_of
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES, STORIES
from udfs.index.published import Published

REPORTS_PER_PAGE = 50
# Of a greater event, only the earliest are read.
MAX_REPORTS = 2000

Chip = tuple[str, int, str]  # a name, how many stories feature it, and a search for it


def event_page(visit: Visit, state: State) -> Response:
    event, page = _event_with(state, visit.request.path_params["id"]), visit.page_number()
    reports = _reports(state.snapshot, event) if event else []
    if not event or not reports:
        return visit.problem(404, "no_event", visit.say("no_event_help"))
    first = FirstReport.of(reports)
    origin = Origin(first.certainty, first.reason)
    # Until the next run, the row may still have the words of a story that was excluded.
    is_current = len(reports) == min(event["stories"], MAX_REPORTS)
    return visit.render(
        "event",
        event=event,
        title=event["title"] if is_current else reports[0]["title"],
        days=days_of(event, visit.wording),
        languages=[language_name(code, visit.language) for code in event["languages"]],
        first=first,
        origin=origin,
        spread=_timeline(reports, origin, visit),
        listed=reports[(page - 1) * REPORTS_PER_PAGE : page * REPORTS_PER_PAGE],
        page=page,
        pages=-(-len(reports) // REPORTS_PER_PAGE),
        read=len(reports) if event["stories"] > MAX_REPORTS else None,
        chips=_chips(event, visit) if is_current else {},
    )


def _event_with(state: State, wanted: str) -> Event | None:
    """An event's id is that of a story, so any story's or article's id will do."""
    if event := event_of(state.snapshot, wanted):
        return event
    copies = copies_with(state.index, wanted)
    return event_of(state.snapshot, copies[0]["story_id"]) if copies else None


def _reports(snapshot: Snapshot, event: Event) -> list[Article]:
    """Each story's origin, with its `published` and its number of `copies`, the earliest first."""
    story_ids = event["story_ids"][:MAX_REPORTS]
    stories = snapshot.lookup(STORIES, story_ids, ["origin_id", "published_date", "copies"])
    copies = {row["origin_id"]: row["copies"] for row in stories.to_pylist()}
    days = set(stories["published_date"].to_pylist())
    articles = snapshot.lookup(ARTICLES, story_ids, NARROW_COLUMNS, days=days)
    reports = [
        row
        | {"published": Published.of(row), "copies": copies.get(row["article_id"], 1)}
        | {"outlet": row["outlet"] or row["site"]}
        for row in articles.filter(articles["is_origin"]).to_pylist()
        if not snapshot.is_excluded(row["url_key"])
    ]
    return sorted(reports, key=lambda row: (row["published"].seconds, row["url"]))


def _timeline(reports: list[Article], origin: Origin, visit: Visit) -> Spread:
    """A lane for each outlet and language."""

    def lane(report: Article) -> str:
        language = report["language"] and language_name(report["language"], visit.language)
        return " · ".join(filter(None, (report["outlet"], language)))

    spread = spread_of([r | {"site": lane(r)} for r in reports], origin, visit.wording)
    if origin.is_known:
        spread.lanes[0].label = visit.say(f"first_{origin.certainty}")
    return spread


def _chips(event: Event, visit: Visit) -> dict[str, list[Chip]]:
    """By heading. Each searches the event's days."""
    days = {"from": event["first_date"], "to": event["last_date"]}
    chips: dict[str, list[Chip]] = {"person": [], "organisation": [], "place": []}
    for name in event["names"]:
        link = visit.link("/", days, name=name["name"])
        chips[name["kind"]].append((name["name"], name["stories"], link))
    for place in event["places"]:
        link = visit.link("/", days, place=place["geonames_id"] or place["name"])
        shown = place_name(place["geonames_id"], visit.language, place["name"])
        chips["place"].append((shown, place["stories"], link))
    return {kind: some for kind, some in chips.items() if some}
