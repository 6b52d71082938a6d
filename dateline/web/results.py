"""The search page, and its results as CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice

from starlette.responses import RedirectResponse, Response, StreamingResponse

from dateline.csv_text import safe_cell
from dateline.search.copies import copy_asked_for
from dateline.search.events import are_events_behind, by_event, events_of, extent
from dateline.search.facets import facets_of, senses_of, words_with_senses
from dateline.search.index import Matches, Story
from dateline.search.names import keys_among, keys_of_name, spellings_in
from dateline.search.notes import notes_on
from dateline.search.origins import Origin
from dateline.search.queries import phrases_in
from dateline.search.request import SORTS, BadValue, Search
from dateline.search.rows import ROW_KEYS, Row, story_rows
from dateline.web.charts import columns
from dateline.web.choices import applied_filters, facet_choices, period_link, sense_choices
from dateline.web.marks import Piece
from dateline.web.snippets import title_and_snippet
from dateline.web.state import State
from dateline.web.visit import HEADERS, Visit
from udfs.index.published import Published
from udfs.index.terms import Phrase, phrase_of, word_key

PAGE_SIZE = 20
# Grouping reads each story that it groups, so it takes no more than the first so many.
MAX_GROUPED = 2000
_ROWS_PER_CHUNK = 1000
_CELL_CHARACTERS = 32_000  # Excel's limit, but for the commas


@dataclass(frozen=True)
class Result:
    story: Story
    published: Published
    origin: Origin
    title: list[Piece]
    snippet: list[Piece]
    copy: tuple[str, Published] | None  # the one that passed the filters, if it has another date

    @classmethod
    def of(cls, story: Story, search: Search, phrases: Sequence[Phrase]) -> "Result":
        translated = spellings_in(story["translated_names"], _names_asked_for(search))
        shown = title_and_snippet(story, [*phrases, *translated], search.sense)
        copy = copy_asked_for(story, search)
        return cls(story, Published.of(story), Origin.of(story), *shown, copy)


@dataclass(frozen=True)
class Listing:
    """A page of stories or, grouped by event, of each event's first story."""

    total: int
    stories: list[Story]
    # By `story_id`, for events of several stories: the event's id, its extent, and how many match.
    events: dict[str, tuple[str, str, int]]

    @classmethod
    def of_stories(cls, matches: Matches, total: int, start: int) -> "Listing":
        return cls(total, matches.page(start, PAGE_SIZE) if start < total else [], {})

    @classmethod
    def of_events(cls, matches: Matches, start: int, visit: Visit, state: State) -> "Listing":
        groups = by_event(state.snapshot, matches.every(MAX_GROUPED))
        shown = groups[start : start + PAGE_SIZE]
        events = {
            group.story_ids[0]: (group.event_id, extent(event, visit.wording), len(group.story_ids))
            for group, event in zip(shown, events_of(state.snapshot, shown), strict=True)
            if event and event["stories"] > 1
        }
        return cls(len(groups), [group.first for group in shown], events)


def search_page(visit: Visit, state: State) -> Response:
    try:
        search, page = search_of(visit), visit.page_number()
        is_grouped = _is_grouped(visit)
    except BadValue as error:
        return visit.render("search", 400, error=visit.explain(error), wrong=error.name)
    has_its_word = _sense_has_its_word(search)
    # The form sends back a sense that was picked for one of the words, which may since have gone.
    if picked := visit.given.get("picked"):
        is_stale = picked == visit.given.get("sense") and not has_its_word
        changes = {"picked": None} | ({"sense": None} if is_stale else {})
        return RedirectResponse(visit.here(changes), 303)
    index = state.index
    matches = index.find(search)
    facets = facets_of(index, search, matches)
    start = (page - 1) * PAGE_SIZE
    listing = (
        Listing.of_events(matches, start, visit, state)
        if is_grouped
        else Listing.of_stories(matches, facets.total, start)
    )
    phrases = [phrase for words in search.wanted for phrase in phrases_in(words)]
    phrases += map(phrase_of, _names_to_mark(search))
    results = [Result.of(story, search, phrases) for story in listing.stories]
    senses = senses_of(index, search) if facets.total else {}
    return visit.render(
        "search",
        error=None,
        wrong=None,
        search=search,
        facets=facets,
        results=results,
        has_earliest=page == 1 and search.sort == "earliest" and _first_is_earliest(results),
        sorts=SORTS,
        page=page,
        pages=-(-listing.total // PAGE_SIZE),
        listing=listing,
        grouped=min(facets.total, MAX_GROUPED) if is_grouped else None,
        events_are_behind=is_grouped and are_events_behind(state.snapshot),
        timeline=columns(facets.timeline, visit.wording, partial(period_link, visit, search)),
        applied=applied_filters(visit, search, matches.place),
        senses={word: sense_choices(visit, search, word, found) for word, found in senses.items()},
        choices=facet_choices(visit, search, facets, matches.place),
        picked=visit.given["sense"] if has_its_word else None,
        notes=notes_on(search, visit.wording),
        has_index=bool(index.shards.with_stories_of(None)),
        is_behind=index.is_behind,
    )


def search_of(visit: Visit) -> Search:
    if "q" in visit.given:  # ignoring it would give every story
        raise BadValue("q", visit.given["q"])
    return Search.parse(visit.given)


def _is_grouped(visit: Visit) -> bool:
    if (group := visit.given.get("group")) not in (None, "event"):
        raise BadValue("group", group)
    return group is not None


def _names_asked_for(search: Search) -> list[str]:
    among_words = [key for words in search.wanted for key in keys_among(words)]
    return among_words + keys_of_name(search.name or "")


def _names_to_mark(search: Search) -> list[str]:
    """The filter's name, and the English for the query's Chinese names."""
    in_english = [key for words in search.wanted for key in keys_among(words)[1:]]
    return in_english + keys_of_name(search.name or "")


def _sense_has_its_word(search: Search) -> bool:
    word = search.sense and search.sense.word
    return bool(word and word_key(word) in map(word_key, words_with_senses(search)))


def _first_is_earliest(results: list[Result]) -> bool:
    """Only if its origin is known, and its date is clearly before the others'."""
    dated = [result.published for result in results if result.published.day]
    return (
        bool(dated[1:]) and results[0].origin.is_known and all(map(dated[0].is_before, dated[1:]))
    )


def csv_download(visit: Visit, state: State) -> Response:
    stories = state.index.find(search_of(visit)).every()
    rows = story_rows(state.index, stories, str(visit.request.base_url).rstrip("/"))
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="stories.csv"'}
    return StreamingResponse(_csv(rows), media_type="text/csv", headers=headers)


def _csv(rows: Iterator[Row]) -> Iterator[str]:
    # Without a byte order mark, Excel does not read Chinese as UTF-8.
    yield "\ufeff" + ",".join(ROW_KEYS) + "\r\n"
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows([_cell(row[name]) for name in ROW_KEYS] for row in chunk)
        yield text.getvalue()


def _cell(value: object) -> object:
    """A list is JSON, with as many of its items as a spreadsheet's cell holds."""
    if not isinstance(value, list):
        return safe_cell(value)
    items = [json.dumps(item, ensure_ascii=False) for item in value]
    fitting = sum(length <= _CELL_CHARACTERS for length in accumulate(map(len, items)))
    return f"[{','.join(items[:fitting])}]"
