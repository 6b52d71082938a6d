"""From linked clusters to the rows of `events` and `event_stories`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from schemas.events import EVENT_STORIES, EVENTS
from udfs.batches import Row
from udfs.compiled.events import similarity
from udfs.events.stories import Story, decode_stories

LISTED = 10
Value = TypeVar("Value", bound=Hashable)
Cluster = tuple[list[Story], bytes]  # with its vector


def one_step_up(clusters: pa.Table, leaders: pa.Table) -> pa.Table:
    """Each cluster with its leader's `leader` in place of its own."""
    at = pc.index_in(clusters["leader"], leaders["cluster_id"].combine_chunks())
    return clusters.drop_columns("leader").append_column("leader", leaders["leader"].take(at))


def event_rows(clusters: pa.Table) -> pa.Table:
    by_leader: dict[str, list[tuple[bytes, bytes]]] = defaultdict(list)
    columns = (clusters[name].to_pylist() for name in ("leader", "members", "vector"))
    for leader, members, vector in zip(*columns, strict=True):
        by_leader[leader].append((members, vector))
    rows = (row for some in by_leader.values() for row in _events(some))
    return pa.Table.from_pylist(list(rows), EVENTS.arrow)


def event_stories(events: pa.Table) -> pa.Table:
    event_ids = events["event_id"].take(pc.list_parent_indices(events["story_ids"]))
    return pa.table([event_ids, pc.list_flatten(events["story_ids"])], schema=EVENT_STORIES.arrow)


def _events(encoded: list[tuple[bytes, bytes]]) -> Iterator[Row]:
    clusters = [(decode_stories(members), vector) for members, vector in encoded]
    if any(stories[0].day for stories, _ in clusters):
        yield _event(clusters)
    else:  # undated stories make no event among themselves
        yield from (_event([cluster]) for cluster in clusters)


def _event(clusters: list[Cluster]) -> Row:
    stories = sorted((story for some, _ in clusters for story in some), key=_by_day)
    days = [story.day for story in stories if story.day]
    names = _commonest(name for story in stories for name in story.names)
    places = _commonest(place for story in stories for place in story.places)
    languages = Counter(story.language for story in stories if story.language)
    return {
        "event_id": stories[0].story_id,
        "title": _typical_title(clusters),
        "first_date": days[0] if days else None,
        "last_date": days[-1] if days else None,
        "stories": len(stories),
        "articles": sum(story.articles for story in stories),
        "sites": len({site for story in stories for site in story.sites}),
        "languages": [language for language, _ in languages.most_common()],
        "names": [(*name, count) for name, count in names],
        "places": [(*place, count) for place, count in places],
        "story_ids": [story.story_id for story in stories],
    }


def _by_day(story: Story) -> tuple[date, str]:
    return story.day or date.max, story.story_id


def _commonest(values: Iterable[Value]) -> list[tuple[Value, int]]:
    return Counter(values).most_common(LISTED)


def _typical_title(clusters: list[Cluster]) -> str | None:
    """From the greatest cluster that has one, the headline of the story nearest to its mean."""
    for stories, vector in sorted(clusters, key=lambda c: (-len(c[0]), _by_day(c[0][0]))):
        if titled := [story for story in stories if story.title]:
            return max(titled, key=lambda story: similarity(story.vector, vector)).title
    return None
