"""What `dateline trace` prints."""

import json
import re
import shlex
import sys
from collections.abc import Iterable
from itertools import islice

from tantivy import Query

from dateline.search.facets import senses_of
from dateline.search.index import Story, StoryIndex, is_behind, open_index
from dateline.search.request import Search
from dateline.search.senses import sense_name
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import STORIES

_DATED_BY = {
    "page": "dated by the page",
    "url": "dated by its URL",
    "header": "dated by Last-Modified",
    "links": "dated by links",
    "copies": "dated by its copies",
}
# A title must not be able to move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def trace(warehouse: str, search: Search, limit: int | None, *, as_json: bool) -> None:
    snapshot, index = open_index(Snapshot.open(warehouse))
    if not index.searcher.num_docs and "index" not in snapshot.manifest.stages:
        raise DatelineError(
            f"{warehouse} has no search index yet. Make it with: "
            f"dateline run --warehouse {shlex.quote(warehouse)}"
        )
    if is_behind(snapshot):
        _note("The index is behind the stories. `dateline run` brings it up to date.")
    query = index.query(search)
    stories = islice(index.every(query), limit)
    if as_json:
        _print_json(stories)
        return
    shown = 0
    for story in stories:
        print(_described(story), end="\n\n")
        shown += 1
    sys.stdout.flush()
    _note(_summary(shown, index.count(query)))
    _note_senses(index, query, search)


def story_row(story: Story) -> dict[str, object]:
    """The columns of `stories`, with dates and times in ISO 8601."""
    row = {name: story[name] for name in STORIES.names}
    times = ("published_date", "published_at")
    return row | {name: row[name].isoformat() for name in times if row[name]}


def _print_json(stories: Iterable[Story]) -> None:
    separator = "["
    for story in stories:
        print(separator, json.dumps(story_row(story), ensure_ascii=False), sep="\n  ", end="")
        separator = ","
    print("[]" if separator == "[" else "\n]")


def _described(story: Story) -> str:
    day, copies, sites = story["published_date"], story["copies"], story["sites"]
    dating = _DATED_BY.get(story["published_method"], "nothing dates it")
    if story["published_at"]:
        dating += f" ({story['published_at']:%Y-%m-%d %H:%M} UTC)"
    elif day and story["precision"] in ("month", "year"):
        dating += f" (only the {story['precision']} is sure)"
    spread = "1 copy"
    if copies > 1:
        named = ", ".join(story["carried_by"][:4]) + (", ..." if sites > 4 else "")
        spread = f"{copies:,} copies on {sites:,} {'site' if sites == 1 else 'sites'}: {named}"
    lines = [story["title"] or "(no title)", story["origin_url"], f"{dating}; {spread}"]
    return f"{day or 'undated'!s:12}" + f"\n{'':12}".join(_CONTROL.sub(" ", s) for s in lines)


def _summary(shown: int, total: int) -> str:
    if not total:
        return "No story matches. Every word must occur: try fewer words or filters."
    if shown < total:
        return f"The earliest {shown:,} of {total:,} stories. --limit 0 shows all."
    return "1 story." if total == 1 else f"{total:,} stories."


def _note_senses(index: StoryIndex, query: Query, search: Search) -> None:
    for word, senses in senses_of(index.searcher, query, search.words).items():
        if len(senses) > 1 and not search.sense:
            _note(f"Senses of {word}:")
            for meaning, count in senses.items():
                label = sense_name(word, meaning, "en").label
                _note(f"{count:8,}  {label:24}  --sense {shlex.quote(f'{word}:{meaning}')}")


def _note(message: str) -> None:
    print(message, file=sys.stderr)
