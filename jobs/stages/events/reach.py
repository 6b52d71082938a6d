"""Which stored clusters a batch reaches."""

from datetime import date
from functools import reduce
from operator import or_

from jobs.engine.keys import EVERYTHING, Keys
from jobs.engine.slices import Slice
from jobs.engine.work import Changes, Work
from jobs.stages.events.shuffle import Input, by_key
from udfs.events.links import NEAR_DAYS, STEPS, first_holders, pair_keys


def followers(work: Work, stored: Slice, changes: Changes) -> Keys:
    """The stored clusters whose leader may be another after these changes."""
    if stored.is_whole_run:
        return EVERYTHING
    changed = (changes.gone, changes.new)
    pairs = _pair_keys(*(some.where_not(size=1) for some in changed))
    # A key that has too many holders even without the changes found no leader, and finds none.
    spent = _remote_leaders(work, stored, pairs).where(is_too_many=True).keys("key")
    remote = stored.having("keys", pairs.lacking("key", spent).keys("key"))
    return _near(stored, *changed) | remote.keys("cluster_id")


def leaders(work: Work, stored: Slice, *following: Slice) -> Keys:
    """The stored clusters that may lead one of these."""
    if stored.is_whole_run:
        return EVERYTHING
    remote = _remote_leaders(work, stored, _pair_keys(*following))
    return _near(stored, *following) | remote.keys("cluster_id")


def _near(stored: Slice, *clusters: Slice) -> Keys:
    days, keys = (reduce(or_, (some.keys(name) for some in clusters)) for name in ("day", "keys"))
    return stored.having("day", _around(days)).having("keys", keys).keys("cluster_id")


def _pair_keys(*clusters: Slice) -> Slice:
    return reduce(Slice.plus, (some.map(pair_keys, "cluster_id", "keys") for some in clusters))


def _remote_leaders(work: Work, stored: Slice, pairs: Slice) -> Slice:
    """A bounded number for each key, however large the warehouse is."""
    keys, columns = pairs.keys("key"), ("cluster_id", "keys")
    holders = stored.where_not(size=1).having("keys", keys).saved(*columns)
    return by_key(work, first_holders, Input([holders], columns, "keys")).having("key", keys)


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


def _around(days: Keys) -> Keys:
    numbers = {date.fromisoformat(day).toordinal() for day in days.values.to_pylist()}
    near = {number + step for number in numbers for step in range(-NEAR_DAYS, NEAR_DAYS + 1)}
    return Keys.of(date.fromordinal(n) for n in near if 0 < n <= date.max.toordinal())
