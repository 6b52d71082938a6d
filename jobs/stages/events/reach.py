"""Which stored clusters a batch reaches."""

from datetime import date

from jobs.engine.keys import EVERYTHING, Keys
from jobs.engine.slices import Slice
from jobs.engine.work import Changes
from udfs.events.links import FOLLOW_UP_DAYS, NEAR_DAYS, STEPS


def followers(stored: Slice, changes: Changes) -> Keys:
    """The stored clusters whose leader may be another after these changes."""
    if stored.is_whole_run:
        return EVERYTHING
    dated = Changes(changes.gone.where_not(day=None), changes.new.where_not(day=None))
    sharing = stored.having("keys", dated.keys("keys"))
    in_time = sharing.having("day", _around(dated.keys("day"), NEAR_DAYS, FOLLOW_UP_DAYS))
    return in_time.keys("cluster_id") | sharing.where(day=None).keys("cluster_id")


def leaders(stored: Slice, *following: Slice) -> Keys:
    """The stored clusters that may lead one of these."""
    if stored.is_whole_run:
        return EVERYTHING
    keys = days = undated_keys = Keys.of(())
    for some in following:
        keys, days = keys | some.where_not(day=None).keys("keys"), days | some.keys("day")
        undated_keys |= some.where(day=None).keys("keys")
    near = stored.having("day", _around(days, NEAR_DAYS, NEAR_DAYS)).having("keys", keys)
    several = stored.where_not(size=1)
    earlier = several.having("day", _around(days, FOLLOW_UP_DAYS, 0)).having("keys", keys)
    any_time = several.having("keys", undated_keys)
    return near.keys("cluster_id") | earlier.keys("cluster_id") | any_time.keys("cluster_id")


def event_clusters(clusters: Slice, changes: Changes) -> list[Slice]:
    """The clusters of the events that the changes alter, their leaders, those leaders' and so on.

    There is a slice for each of the STEPS.
    """
    ends = changes.keys("leader")
    for _ in range(STEPS - 1):
        ends |= clusters.having("cluster_id", ends).keys("leader")
    chain = [clusters.having("leader", ends)]
    for _ in range(STEPS - 1):
        chain.insert(0, clusters.having("leader", chain[0].keys("cluster_id")))
    return chain


def _around(days: Keys, before: int, after: int) -> Keys:
    numbers = {date.fromisoformat(day).toordinal() for day in days.values.to_pylist()}
    near = {number + step for number in numbers for step in range(-before, after + 1)}
    return Keys.of(date.fromordinal(n) for n in near if 0 < n <= date.max.toordinal())
