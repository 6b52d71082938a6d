"""The events stage: cluster each day's stories, link the clusters across days, and sum them up."""

from collections import Counter
from datetime import date
from functools import partial

from jobs.engine.keys import Keys
from jobs.engine.slices import Slice
from jobs.engine.stage import Stage
from jobs.engine.work import Changes, Work
from jobs.stages.events import reach
from jobs.stages.events.shuffle import Input, by_key
from schemas.articles import ARTICLES
from schemas.context import CONTEXT
from schemas.events import DAY_CLUSTERS, EVENT_STORIES, EVENTS
from udfs.events.days import cluster_parts, stories_in, with_parts
from udfs.events.links import LINKED, LINKS, possible_leaders, with_leaders
from udfs.events.stories import COPY, MENTIONS, ORIGIN, STORY_ROWS, read_stories, with_leads
from udfs.events.summary import event_rows, event_stories, one_step_up
from udfs.events.vectors import MAIN_TERMS


def events(work: Work) -> None:
    changed = work.changed(ARTICLES, "story_id") | work.changed(CONTEXT, "story_id")
    stories = stories_of(work, changed)
    work.counts["in"] = stories.count
    clusters = cluster_days(work, stories, changed)
    sum_up(work, link_clusters(work, clusters))


def stories_of(work: Work, story_ids: Keys) -> Slice:
    articles = work.table(ARTICLES).having("story_id", story_ids)
    return by_key(
        work,
        read_stories,
        Input([articles.where(is_origin=True)], ORIGIN, "story_id", with_leads),
        Input([articles], COPY, "story_id"),
        Input([work.table(CONTEXT).having("story_id", story_ids)], MENTIONS, "story_id"),
        cost=5,  # it reads each lead word by word
    )


def cluster_days(work: Work, stories: Slice, changed: Keys) -> Changes:
    """Cluster anew each day that has gained or lost a story. Nothing is stored yet."""
    stored = work.table(DAY_CLUSTERS)
    days = stories.keys("day_key") | stored.having("story_ids", changed).keys("day_key")
    # Saved, since each use of a slice of a large table would search all of it again.
    before = stored.having("day_key", days).saved()
    staying = before.map(stories_in, "members").lacking("story_id", changed)
    stories = stories.plus(staying)
    in_parts = partial(with_parts, _stories_by_day(stories))
    after = by_key(work, cluster_parts, Input([stories], STORY_ROWS.names, "part", in_parts))
    return Changes(before.without(after, "checksum"), after.without(before, "checksum"))


def _stories_by_day(stories: Slice) -> Counter[date]:
    counts: Counter[date] = Counter()
    for tallies in stories.where_not(day=None).tallied("day").read():
        for tally in tallies.to_pylist():
            counts[tally["day"]] += tally["rows"]
    return counts


def link_clusters(work: Work, changes: Changes) -> Changes:
    """Choose a leader for each cluster that the changes reach, and store them all."""
    kept = work.table(DAY_CLUSTERS).without(changes.gone, "cluster_id")
    reached = reach.followers(work, kept, changes)
    followers = [changes.new, kept.having("cluster_id", reached).saved()]
    others = kept.having("cluster_id", reach.leaders(work, kept, *followers))
    links = by_key(
        work,
        possible_leaders,
        Input(followers, LINKED, "keys"),
        Input([others.lacking("cluster_id", reached).saved(*LINKED)], LINKED, "keys"),
        keys_per_row=2 * MAIN_TERMS,
    )
    led = by_key(
        work,
        with_leaders,
        Input(followers, DAY_CLUSTERS.names, "cluster_id"),
        Input([links], LINKS.names, "cluster_id"),
    )
    replaced = reached | changes.keys("cluster_id")
    return work.replace(DAY_CLUSTERS, led, "cluster_id", replaced, on=("checksum", "leader"))


def sum_up(work: Work, changes: Changes) -> None:
    clusters, *leaders = reach.event_clusters(work.table(DAY_CLUSTERS), changes)
    columns = ("leader", "members", "vector")
    for above in leaders:
        pointers = Input([above], ("cluster_id", "leader"), "cluster_id")
        clusters = by_key(work, one_step_up, Input([clusters], columns, "leader"), pointers)
    rows = by_key(work, event_rows, Input([clusters], columns, "leader"))
    story_ids = rows.keys("story_ids") | changes.gone.keys("story_ids")
    work.replace(EVENTS, rows, "story_ids", story_ids)
    members = rows.map(event_stories, "event_id", "story_ids")
    work.replace(EVENT_STORIES, members, "story_id", story_ids)


STAGE = Stage(
    "events",
    version=1,
    reads=(ARTICLES, CONTEXT),
    writes=(EVENTS, EVENT_STORIES, DAY_CLUSTERS),
    run=events,
    mixes_methods=False,
)
