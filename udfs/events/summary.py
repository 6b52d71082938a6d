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
# So many reports of one event have a name or a place that this share of them feature.
MIN_SERIES, MIN_FEATURING_SHARE = 8, 0.25
TAGGED_LANGUAGES = ("en", "zh")

Value = TypeVar("Value", bound=Hashable)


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
    _, vector = min(clusters, key=lambda cluster: (-len(cluster[0]), _by_day(cluster[0][0])))
    stories = sorted((story for some, _ in clusters for story in some), key=_by_day)
    for some in _by_main_name(stories) if _is_a_series(stories) else [stories]:
        if some[0].day:
            yield _event(some, vector)
        else:  # undated stories make no event among themselves
            yield from (_event([story], vector) for story in some)


def _is_a_series(stories: list[Story]) -> bool:
    """Whether they are many, and share only a template, as different firms' results do."""
    tagged = [story for story in stories if story.language in TAGGED_LANGUAGES]
    if len(tagged) < MIN_SERIES:
        return False
    featuring = Counter(name for story in tagged for name in (*story.names, *story.places))
    return max(featuring.values(), default=0) < MIN_FEATURING_SHARE * len(tagged)


def _by_main_name(stories: list[Story]) -> list[list[Story]]:
    groups = defaultdict(list)
    for story in stories:
        groups[story.names[0][0] if story.names else story.story_id].append(story)
    return list(groups.values())


def _event(stories: list[Story], vector: bytes) -> Row:
    """`stories` are in order, and `vector` is that of their greatest cluster."""
    days = [story.day for story in stories if story.day]
    names = _commonest(name for story in stories for name in story.names)
    places = _commonest(place for story in stories for place in story.places)
    languages = Counter(story.language for story in stories if story.language)
    return {
        "event_id": stories[0].story_id,
        "title": _typical_title(stories, vector),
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


def _typical_title(stories: list[Story], vector: bytes) -> str | None:
    """In the commonest language, and of its busiest day, since later reports are often asides."""
    titled = [story for story in stories if story.title]
    languages = Counter(story.language for story in titled)
    days: Counter[tuple] = Counter((story.language, story.day) for story in titled if story.day)

    def rank(story: Story) -> tuple[int, int, int, float]:
        busyness, earliness = days[story.language, story.day], -_by_day(story)[0].toordinal()
        return languages[story.language], busyness, earliness, similarity(story.vector, vector)

    return max(titled, key=rank).title if titled else None
