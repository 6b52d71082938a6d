"""The search page, and its results as CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from starlette.responses import Response, StreamingResponse

from dateline.csv_text import safe_cell
from dateline.search.facets import Facets, facets_of, senses_of
from dateline.search.index import Story
from dateline.search.places import PlaceFilter, place_name
from dateline.search.report import story_row
from dateline.search.request import FILTERS, BadValue, Search
from dateline.search.senses import sense_name
from dateline.web.charts import columns
from dateline.web.marks import Piece, marked
from dateline.web.state import State
from dateline.web.visit import HEADERS, Visit
from schemas.articles import STORIES
from udfs.index.terms import matches_in, query_terms

PAGE_SIZE = 20
_ROWS_PER_CHUNK = 1000


@dataclass(frozen=True)
class Choice:
    """A facet's value. Its link applies it, or lifts it if it is applied."""

    label: str
    count: int
    link: str
    is_applied: bool
    detail: str = ""


def search_page(visit: Visit, state: State) -> Response:
    try:
        search, page = Search.parse(visit.given), visit.page_number()
    except BadValue as error:
        return visit.render("search", 400, error=visit.explain(error), wrong=error.name)
    index = state.index
    query = index.query(search)
    facets = facets_of(index.searcher, query)
    pages = -(-facets.total // PAGE_SIZE)
    stories = index.page(query, (page - 1) * PAGE_SIZE, PAGE_SIZE) if page <= pages else []
    terms, place = query_terms(search.words), index.place(search)
    senses = senses_of(index.searcher, query, search.words) if facets.total else {}
    return visit.render(
        "search",
        error=None,
        wrong=None,
        search=search,
        facets=facets,
        results=[(s, _lit(s["title"], terms), _lit(s["lead"], terms)) for s in stories],
        page=page,
        pages=pages,
        timeline=columns(
            facets.timeline, visit.wording, lambda when: visit.here({"from": when, "to": when})
        ),
        applied=_applied(visit, search, place),
        senses={word: _senses(visit, search, word, found) for word, found in senses.items()},
        choices=_choices(visit, search, facets, place.geonames_id if place else None),
        has_index=index.searcher.num_docs > 0,
        is_behind=state.is_behind,
    )


def csv_download(visit: Visit, state: State) -> Response:
    stories = state.index.every(state.index.query(Search.parse(visit.given)))
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="stories.csv"'}
    return StreamingResponse(_csv(stories), media_type="text/csv", headers=headers)


def _csv(stories: Iterator[Story]) -> Iterator[str]:
    # Without a byte order mark, Excel does not read Chinese as UTF-8.
    yield "\ufeff" + ",".join(STORIES.names) + "\r\n"
    while chunk := list(islice(stories, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(map(safe_cell, story_row(story).values()) for story in chunk)
        yield text.getvalue()


def _lit(text: str | None, terms: list[str]) -> list[Piece]:
    return marked(text or "", ((*span, True) for span in matches_in(text or "", terms)))


def _choice(
    visit: Visit, name: str, value: object, label: str, count: int, applied: bool, detail: str = ""
) -> Choice:
    return Choice(label, count, visit.here({name: None if applied else value}), applied, detail)


def _senses(visit: Visit, search: Search, word: str, counts: dict[str, int]) -> list[Choice]:
    choices = []
    for meaning, count in counts.items():
        label, gloss = sense_name(word, meaning, visit.language)
        applied = search.sense is not None and search.sense.meaning == meaning
        choices.append(_choice(visit, "sense", f"{word}:{meaning}", label, count, applied, gloss))
    return choices


def _choices(
    visit: Visit, search: Search, facets: Facets, place: int | None
) -> dict[str, list[Choice]]:
    language_name = partial(visit.wording.name, "language")
    return {
        "place": [
            _choice(visit, "place", key, place_name(key, visit.language), count, key == place)
            for key, count in facets.places.items()
        ],
        "site": [
            _choice(visit, "site", site, site, count, site == search.site)
            for site, count in facets.sites.items()
        ],
        "language": [
            _choice(visit, "language", code, language_name(code), count, code == search.language)
            for code, count in facets.languages.items()
        ],
    }


def _applied(visit: Visit, search: Search, place: PlaceFilter | None) -> list[tuple[str, str, str]]:
    """For each filter in force: its name, its value in words, and the link that lifts it."""
    wording = visit.wording
    periods = {"from": search.since, "to": search.until, "mentions": search.mentions}
    values = {name: wording.period(period.name) for name, period in periods.items() if period}
    if search.site:
        values["site"] = search.site
    if search.language:
        values["language"] = wording.name("language", search.language)
    if place:
        values["place"] = place_name(place.geonames_id, visit.language, place.label)
    if sense := search.sense:
        label = sense_name(sense.word or "", sense.meaning, visit.language).label
        values["sense"] = f"{sense.word} · {label}" if sense.word else label
    applied = []
    if search.since and search.since == search.until:
        del values["to"]
        lifted = visit.here({"from": None, "to": None})
        applied.append((visit.say("published"), values.pop("from"), lifted))
    return applied + [
        (visit.say(f"field_{name}"), values[name], visit.here({name: None}))
        for name in FILTERS
        if name in values
    ]
