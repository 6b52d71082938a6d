"""The event of a story, and search results grouped by event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from dateline.search.index import Story
from dateline.wording import Wording
from jobs.warehouse.snapshot import Snapshot
from schemas.events import EVENT_STORIES, EVENTS

Event = dict[str, Any]  # a row of `events`

_STORIES_AT_ONCE = 10_000


@dataclass
class Group:
    """The matching stories of one event."""

    event_id: str
    first: Story  # in the order of the search
    story_ids: list[str] = field(default_factory=list)


def event_of(snapshot: Snapshot, story_id: str) -> Event | None:
    """None until the events stage has seen the story."""
    event_ids = snapshot.lookup(EVENT_STORIES, [story_id])["event_id"].to_pylist()
    return next(iter(snapshot.lookup(EVENTS, event_ids).to_pylist()), None)


def by_event(snapshot: Snapshot, stories: Iterable[Story]) -> list[Group]:
    """In the order of their first stories. A story that has no event yet stands alone."""
    groups: dict[str, Group] = {}
    stories = iter(stories)
    while some := list(islice(stories, _STORIES_AT_ONCE)):
        rows = snapshot.lookup(EVENT_STORIES, (story["story_id"] for story in some))
        event_ids = {row["story_id"]: row["event_id"] for row in rows.to_pylist()}
        for story in some:
            event_id: str = event_ids.get(story["story_id"]) or story["story_id"]
            groups.setdefault(event_id, Group(event_id, story)).story_ids.append(story["story_id"])
    return list(groups.values())


def events_of(snapshot: Snapshot, groups: Sequence[Group]) -> list[Event | None]:
    rows = snapshot.lookup(EVENTS, (group.event_id for group in groups)).to_pylist()
    by_id = {row["event_id"]: row for row in rows}
    return [by_id.get(group.event_id) for group in groups]


def extent(event: Event, wording: Wording) -> str:
    """Such as "3 reports on 3 sites, 14 Aug 2024 to 15 Aug 2024"."""
    reports = wording.say("n_reports", n=event["stories"])
    spread = wording.say("n_spread", n=event["sites"], copies=reports)
    return spread + wording.say("comma") + days_of(event, wording)


def days_of(event: Event, wording: Wording) -> str:
    first, last = wording.day(event["first_date"]), wording.day(event["last_date"])
    return first if first == last else wording.say("from_to", first=first, last=last)


def are_events_behind(snapshot: Snapshot) -> bool:
    """Whether some stories may have no event yet, or an excluded one may still count."""
    manifest = snapshot.manifest
    done = manifest.stages.get("events")
    return (
        done is None
        or done.exclusions != manifest.exclusions
        or any(manifest.table(name).revision != seen for name, seen in done.inputs.items())
    )
