"""Linking clusters across days: each follows a leader, which is a similar and greater cluster.

Of two clusters, the greater is the one with more stories, or else the earlier. A cluster's leader
depends only on the clusters that share a key with it, and not on their leaders.
"""

from collections import defaultdict
from datetime import date
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.table import BOOL, DOUBLE, INT, STRING
from udfs.compiled.events import similarities
from udfs.events.vectors import MIN_SIMILARITY, main_terms
from udfs.links.arrays import Ints, is_run_start, ranges

# A leader may be so many days earlier or later. Similarity would fade to nothing in FADING_DAYS.
NEAR_DAYS, FADING_DAYS = 7, 20
# A follow-up may come this much later, if its leader has several times as many stories.
FOLLOW_UP_DAYS, FOLLOW_UP_RATIO = 60, 2
# With no near date to support it, similarity counts only this much.
REMOTE_SHARE = 0.5
# And then there must be no rival: a cluster of another time that has this share of the similarity.
RIVAL_SHARE = 0.9
# Among near clusters that have this share of the best similarity, the greatest leads.
CLOSE_SHARE = 0.8
# Under one key, only the greatest clusters of a day can lead.
LEADERS_PER_DAY = 4
# A key with more remote leaders than this is a running topic's, and says nothing of which it is.
MAX_REMOTE_LEADERS = 30
# An event is the clusters that come to the same one by following leaders so many times. Going no
# further is what keeps a running topic from becoming one event.
STEPS = 3

# The columns of `day_clusters` that linking reads.
LINKED = ("cluster_id", "day", "earliest", "latest", "size", "vector", "keys")
LINKS = pa.schema(
    {"cluster_id": STRING, "size": INT, "day": INT, "leader": STRING, "is_near": BOOL}
    | {"similarity": DOUBLE}
)
# Days are counted from the year 1, and a key's number is put above their bits.
_EPOCH, _UNDATED, _DAY_BITS = date(1970, 1, 1).toordinal() + FOLLOW_UP_DAYS, 0, 22
_LAST_DAY = (1 << _DAY_BITS) - 1
_PAIRS_AT_ONCE = 20_000


class Link(NamedTuple):
    """A possible leader."""

    size: int
    day: int
    leader: str
    is_near: bool
    similarity: float


def keys_of(vector: bytes, size: int, day: date | None) -> list[str]:
    """Clusters are compared only if they share a key.

    Dated clusters meet by a main term. An undated story looks in all of time, so it has only
    pairs of main terms, which far fewer share, and meets only clusters of several stories.
    """
    keys: set[int] = set()
    for terms in main_terms(vector):
        if day:
            keys.update(terms)
        if size > 1 or not day:
            keys.update([one ^ other for one, other in combinations(terms, 2)])
    return list(map(str, sorted(keys)))


def possible_leaders(followers: pa.Table, others: pa.Table) -> pa.Table:
    """LINKS for `followers`. With `others`, they are all the clusters that have their keys."""
    clusters = pa.concat_tables([followers, others]).combine_chunks()
    days, sizes = _days(clusters["day"], _UNDATED), clusters["size"].to_numpy()
    greatest_first = pc.sort_indices(
        pa.table([-sizes, days, clusters["cluster_id"]], ["size", "day", "id"]),
        [(name, "ascending") for name in ("size", "day", "id")],
    )
    ranks = greatest_first.to_numpy().argsort()
    follower, leader = _candidates(clusters, len(followers), days, sizes, ranks)
    gap = np.abs(days[follower] - days[leader])
    is_near = (gap <= NEAR_DAYS) & (days[follower] != _UNDATED)
    share = np.where(is_near, 1 - gap / FADING_DAYS, REMOTE_SHARE)
    alike = share * similarities(clusters["vector"].to_pylist(), follower, leader)
    at = np.flatnonzero(alike >= MIN_SIMILARITY)
    ids, leader = clusters["cluster_id"], leader[at]
    links = [ids.take(follower[at]), sizes[leader], days[leader], ids.take(leader)]
    return pa.table([*links, is_near[at], alike[at]], LINKS.names).cast(LINKS)


def _days(dates: pa.ChunkedArray, unknown: int) -> Ints:
    return pc.add(dates.cast(INT), _EPOCH).fill_null(unknown).to_numpy().astype(np.int64)


def _candidates(
    clusters: pa.Table, followers: int, days: Ints, sizes: Ints, ranks: Ints
) -> tuple[Ints, Ints]:
    """Each pair of a follower and a cluster that may lead it, by their row numbers."""
    rows = pc.list_parent_indices(clusters["keys"]).to_numpy()
    keys = pc.list_flatten(clusters["keys"]).cast(pa.int64()).to_numpy() << _DAY_BITS
    order = np.lexsort([ranks[rows], keys + days[rows]])
    rows, keys = rows[order], keys[order]
    places, numbers = keys + days[rows], np.arange(len(rows))
    place_in_day = numbers - np.maximum.accumulate(numbers * is_run_start(places))
    may_lead = (place_in_day < LEADERS_PER_DAY) & (days[rows] != _UNDATED)

    is_undated = days == _UNDATED
    remote_from = np.where(is_undated, _days(clusters["earliest"], 1), days - FOLLOW_UP_DAYS)
    remote_to = np.where(is_undated, _days(clusters["latest"], _LAST_DAY), days - NEAR_DAYS - 1)
    near = _Leaders(places[may_lead], rows[may_lead])
    remote = _Leaders(*(some[may_lead & (sizes[rows] > 1)] for some in (places, rows)))
    pairs = [numbers[:0]]
    # By follower, so that a pair which shares several keys is mostly dropped at once.
    asking = np.flatnonzero(rows < followers)
    asking = asking[rows[asking].argsort(kind="stable")]
    for start in range(0, len(asking), _PAIRS_AT_ONCE):
        row, key = (some[asking[start : start + _PAIRS_AT_ONCE]] for some in (rows, keys))
        place = key + days[row]
        one, other = near.between(row, place - NEAR_DAYS, place + NEAR_DAYS)
        found = (one * len(days) + other)[(ranks[other] < ranks[one]) & ~is_undated[one]]
        one, other = remote.between(
            row, key + remote_from[row], key + remote_to[row], MAX_REMOTE_LEADERS
        )
        far = (one * len(days) + other)[sizes[other] >= FOLLOW_UP_RATIO * sizes[one]]
        pairs.append(np.unique(np.concatenate([found, far])))
    return np.divmod(np.concatenate(pairs), max(1, len(days)))


class _Leaders(NamedTuple):
    places: Ints  # each one's key and day as one number, in order
    rows: Ints

    def between(self, rows: Ints, first: Ints, last: Ints, most: float = np.inf) -> list[Ints]:
        """Pairs each row with the leaders from its first place to its last, unless too many."""
        starts = self.places.searchsorted(first)
        counts = (self.places.searchsorted(last, "right") - starts).clip(0)
        counts[counts > most] = 0
        return [rows.repeat(counts), self.rows[ranges(starts, counts)]]


def with_leaders(clusters: pa.Table, links: pa.Table) -> pa.Table:
    possible = defaultdict(list)
    for cluster_id, *link in zip(*links.to_pydict().values(), strict=True):
        possible[cluster_id].append(Link(*link))
    leaders = [
        choose_leader(possible.get(cluster_id, []), day is not None) or cluster_id
        for cluster_id, day in zip(*(clusters[n].to_pylist() for n in LINKED[:2]), strict=True)
    ]
    at = clusters.schema.get_field_index("leader")
    return clusters.set_column(at, "leader", pa.array(leaders, STRING))


def choose_leader(links: list[Link], is_dated: bool) -> str | None:
    if not links:
        return None
    best = max(links, key=lambda link: (link.similarity, link.leader))
    if best.is_near:
        close = (k for k in links if k.is_near and k.similarity >= CLOSE_SHARE * best.similarity)
        return min(close, key=lambda link: (-link.size, link.day, link.leader)).leader
    # For an undated story, an event and its follow-ups are no rivals.
    same_time = NEAR_DAYS if is_dated else FOLLOW_UP_DAYS
    rivals = (link.similarity for link in links if abs(link.day - best.day) > same_time)
    return best.leader if max(rivals, default=0) < RIVAL_SHARE * best.similarity else None
