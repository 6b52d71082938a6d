"""What `dateline trace` prints."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import tee

from dateline.evidence import Step
from dateline.formats import write_json_array
from dateline.search.copies import copy_asked_for
from dateline.search.events import Event, Group, are_events_behind, by_event, events_of, extent
from dateline.search.facets import senses_of
from dateline.search.index import Story, StoryIndex
from dateline.search.notes import notes_on
from dateline.search.origins import Origin
from dateline.search.request import Search
from dateline.search.rows import Row, story_rows
from dateline.search.senses import sense_name
from dateline.wording import Wording
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from udfs.index.published import OWN_METHODS, Published

_ENGLISH = Wording("en")
_COPIES_SHOWN = 5
_PIECES_SHOWN = 2
_NAMES_SHOWN = 3
_ORDERS = {"earliest": "date", "relevance": "relevance", "copies": "copies"}
# A title must not be able to move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def checked_index(snapshot: Snapshot, warehouse: str, search: Search) -> StoryIndex:
    """The index, after printing any warnings about it or about the search."""
    index = StoryIndex(snapshot)
    if not index.shards.with_stories_of(None) and snapshot.manifest.has_yet_to_build("index"):
        raise DatelineError(
            f"{warehouse} has no search index yet. Make it with: "
            f"dateline run --warehouse {shlex.quote(warehouse)}"
        )
    if index.is_behind and index.is_usable:
        _note("The index is behind the stories. `dateline run` brings it up to date.")
    for note in notes_on(search, _ENGLISH):
        _note(note)
    return index


def trace(
    warehouse: str, search: Search, limit: int | None, *, as_json: bool, as_events: bool = False
) -> None:
    snapshot = Snapshot.open(warehouse)
    index = checked_index(snapshot, warehouse, search)
    try:
        (_print_events if as_events else _print)(index, search, limit, as_json)
    except FileNotFoundError as error:
        if snapshot.latest() is not snapshot:
            raise DatelineError("A run has just replaced the index. Search again.") from error
        raise DatelineError(
            f"A file of the warehouse is missing ({error}). If it is one of the search index, "
            "make that again with: dateline run --rebuild index"
        ) from error


def _print(index: StoryIndex, search: Search, limit: int | None, as_json: bool) -> None:
    matches = index.find(search)
    if as_json:
        write_json_array(story_rows(index, matches.every(limit)), sys.stdout)
        return
    stories, again = tee(matches.every(limit))
    shown = 0
    for story, row in zip(stories, story_rows(index, again), strict=True):
        _print_entry(story, _described(story, row, search))
        shown += 1
    sys.stdout.flush()
    _note(_summary(shown, matches.count(), search))
    if not search.sense:
        _note_senses(senses_of(index, search))


def _print_events(index: StoryIndex, search: Search, limit: int | None, as_json: bool) -> None:
    snapshot = index.snapshot
    if are_events_behind(snapshot):
        raise DatelineError("The events are behind the stories. `dateline run` updates them.")
    groups = by_event(snapshot, index.find(search).every())
    shown = zip(groups, events_of(snapshot, groups[:limit]), strict=False)
    if as_json:
        rows = (event | {"matching_story_ids": group.story_ids} for group, event in shown if event)
        write_json_array(rows, sys.stdout)
        return
    for group, event in shown:
        _print_entry(group.first, _described_event(group, event))
    sys.stdout.flush()
    stories = sum(len(group.story_ids) for group in groups)
    if not stories:
        _note(_summary(0, 0, search))
    else:
        is_cut = limit and limit < len(groups)
        cut = f" The first {limit:,} are shown; --limit 0 shows all." if is_cut else ""
        of_stories = _ENGLISH.say("of_stories", n=stories)
        _note(f"{_ENGLISH.say('n_events', n=len(groups))} {of_stories}.{cut}")


def _described_event(group: Group, event: Event | None) -> Iterator[str]:
    yield group.first["title"] or "(no title)"
    yield group.first["origin_url"]
    if event and event["stories"] > 1:
        yield f"{extent(event, _ENGLISH)} {_ENGLISH.say('n_matching', n=len(group.story_ids))}"
        main = [*event["names"][:_NAMES_SHOWN], *event["places"][:_NAMES_SHOWN]]
        if main:
            yield ", ".join(entry["name"] for entry in main)
        yield f"event {group.event_id}"


def _print_entry(story: Story, lines: Iterable[str]) -> None:
    safe = (_CONTROL.sub(" ", line) for line in lines)
    print(f"{_day(Published.of(story)):14}" + f"\n{'':14}".join(safe), end="\n\n")


def _day(published: Published) -> str:
    day = published.period or "undated"
    return f"about {day}" if published.is_estimate else day


def _described(story: Story, row: Row, search: Search) -> Iterator[str]:
    yield story["title"] or "(no title)"
    yield story["origin_url"]
    published, origin = Published.of(story), Origin.of(story)
    method = _ENGLISH.name("method", story["published_method"])
    clock = f" ({published.day} {_ENGLISH.time_of(published)})" if published.clock else ""
    yield f"{method[:1].lower()}{method[1:]}{clock}; {_spread(story)}"
    if asked := copy_asked_for(story, search):
        yield f"on {asked[0]}: {_day(asked[1])}"
    if story["published_method"] not in OWN_METHODS:
        yield from map(_piece, row["evidence"][:_PIECES_SHOWN])
    own: Row = next(iter(row["articles"]), {})
    if byline := _ENGLISH.byline(own):
        yield byline
    if gone_by := own.get("gone_by"):
        yield f"gone by {gone_by[:10]}"
    if origin.has_rivals:
        yield f"{_ENGLISH.name('certainty', origin.certainty)}. {origin.why(_ENGLISH)}"
    others = [copy for copy in row["articles"] if copy["article_id"] != story["origin_id"]]
    for copy in others[:_COPIES_SHOWN]:
        notes = [_ENGLISH.likeness(copy), "tied" if copy["url"] in origin.tied_urls else ""]
        yield f"- {copy['url']}" + (f" ({'; '.join(filter(None, notes))})" if any(notes) else "")
    if others[_COPIES_SHOWN:]:
        yield f"- and {len(others) - _COPIES_SHOWN:,} more, which --json lists"
    if row["replay"]:
        yield f"capture {row['capture_id']} at {row['replay']}"


def _piece(steps: list[Step]) -> str:
    names = [_ENGLISH.name("step", step["kind"]) for step in steps[:-1]]
    names.append(_ENGLISH.name("kind", steps[-1]["kind"]))
    said = (f"{name} {step['url'] or ''}".strip() for name, step in zip(names, steps, strict=True))
    day = steps[-1]["date"] and date.fromisoformat(steps[-1]["date"])
    period = _day(Published(day, steps[-1]["precision"]))
    return f"{period}: {' -> '.join(said)}"


def _spread(story: Story) -> str:
    copies, sites = story["copies"], story["sites"]
    if copies == 1:
        return "1 copy"
    named = ", ".join(story["carried_by"][:4]) + (", ..." if sites > 4 else "")
    return f"{copies:,} copies on {sites:,} {'site' if sites == 1 else 'sites'}: {named}"


def _summary(shown: int, total: int, search: Search) -> str:
    if not total:
        words = search.cut_into_words
        advice = f"As separate words: {words}" if words else "Try fewer words or filters."
        return f"No story matches. {advice}"
    if shown < total:
        return f"{shown:,} of {total:,} stories, by {_ORDERS[search.sort]}. --limit 0 shows all."
    return "1 story." if total == 1 else f"{total:,} stories."


def _note_senses(found: dict[str, dict[str, int]]) -> None:
    for word, senses in found.items():
        if len(senses) > 1:
            _note(f"Senses of {word}:")
            for meaning, count in senses.items():
                label = sense_name(word, meaning, "en").label
                _note(f"{count:8,}  {label:24}  --sense {shlex.quote(f'{word}:{meaning}')}")


def _note(message: str) -> None:
    print(message, file=sys.stderr)
