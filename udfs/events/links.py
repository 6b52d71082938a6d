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

from schemas.table import BOOL, DOUBLE, INT, LONG, STRING
from udfs.compiled.events import similarities
from udfs.events.vectors import MIN_PAIR_SIMILARITY, MIN_SIMILARITY, main_terms
from udfs.links.arrays import Ints, is_run_start, ranges

# A leader may be so many days earlier or later. Similarity would fade to nothing in FADING_DAYS.
NEAR_DAYS, FADING_DAYS = 7, 20
# A remote leader may be a year away, as a crime is from its trial, if it is several times as large.
REMOTE_DAYS, REMOTE_RATIO = 365, 2
# Similarity counts only this much where the dates speak against it, and where one is unknown.
REMOTE_SHARE, UNDATED_SHARE = 0.5, 0.75
# And then there must be no rival: a cluster of another time that has this share of the similarity.
RIVAL_SHARE = 0.9
# For an undated story, an event and the follow-ups of so many days are no rivals.
FOLLOW_UP_DAYS = 60
# Among near clusters that have this share of the best similarity, the greatest leads.
CLOSE_SHARE = 0.8
# Under one key, only the greatest clusters of a day can lead.
LEADERS_PER_DAY = 4
# A pair of terms that more clusters of several stories have is a running topic's, and finds none.
MAX_REMOTE_LEADERS = 30
# Most clusters are one dated story, so those have the pairs of only so many main terms.
PAIRED_TERMS = 5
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
_EPOCH, _UNDATED, _DAY_BITS = date(1970, 1, 1).toordinal() + NEAR_DAYS, 0, 22
_LAST_DAY = (1 << _DAY_BITS) - 1
_PAIRS_AT_ONCE = 20_000
# Set in the key of a pair of terms. No term's hash has this bit.
_PAIR = 1


class Link(NamedTuple):
    """A possible leader."""

    size: int
    day: int
    leader: str
    is_near: bool
    similarity: float


def keys_of(vector: bytes, size: int, day: date | None) -> list[str]:
    """Clusters are compared only if they share a key.

    Near clusters meet by a main term. Remote ones need a pair of them, which far fewer share.
    """
    keys: set[int] = set()
    for terms in main_terms(vector):
        if day:
            keys.update(terms)
        paired = terms[:PAIRED_TERMS] if day and size == 1 else terms
        keys.update([one ^ other | _PAIR for one, other in combinations(set(paired), 2)])
    return list(map(str, sorted(keys)))


def pair_keys(clusters: pa.Table) -> pa.Table:
    """A row for each `key` of a pair of terms, with its `cluster_id`."""
    keys, rows = pc.list_flatten(clusters["keys"]), pc.list_parent_indices(clusters["keys"])
    every = pa.table({"key": keys, "cluster_id": clusters["cluster_id"].take(rows)})
    return every.filter(keys.cast(LONG).to_numpy() & _PAIR > 0)


def first_holders(clusters: pa.Table) -> pa.Table:
    """`pair_keys`, with only enough clusters for each key to show if it has one too many."""
    holders = pair_keys(clusters).sort_by([("key", "ascending"), ("cluster_id", "ascending")])
    places = _places_in_runs(holders["key"].cast(LONG).to_numpy())
    holders = holders.append_column("is_too_many", pa.array(places == MAX_REMOTE_LEADERS))
    return holders.filter(places <= MAX_REMOTE_LEADERS)


def _places_in_runs(values: Ints) -> Ints:
    numbers = np.arange(len(values))
    return numbers - np.maximum.accumulate(numbers * is_run_start(values))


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
    is_undated = days[follower] == _UNDATED
    is_near = (gap <= NEAR_DAYS) & ~is_undated
    share = np.select([is_undated, is_near], [UNDATED_SHARE, 1 - gap / FADING_DAYS], REMOTE_SHARE)
    alike = share * similarities(clusters["vector"].to_pylist(), follower, leader)
    at = np.flatnonzero(alike >= np.where(sizes[leader] == 1, MIN_PAIR_SIMILARITY, MIN_SIMILARITY))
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
    keys = pc.list_flatten(clusters["keys"]).cast(LONG).to_numpy()
    places = (keys << _DAY_BITS) + days[rows]
    order = np.lexsort([ranks[rows], places])
    rows, keys, places = rows[order], keys[order], places[order]
    is_pair = keys & _PAIR > 0
    is_near_leader = ~is_pair & (_places_in_runs(places) < LEADERS_PER_DAY)
    is_remote_leader = is_pair & (sizes[rows] > 1)
    near = _Leaders(places[is_near_leader], rows[is_near_leader])
    remote = _Leaders(keys[is_remote_leader], rows[is_remote_leader])

    is_undated = days == _UNDATED
    first_day = np.where(is_undated, _days(clusters["earliest"], 1), days - REMOTE_DAYS)
    last_day = np.where(is_undated, _days(clusters["latest"], _LAST_DAY), days + REMOTE_DAYS)
    pairs = [np.arange(0)]
    # By follower, so that a pair which shares several keys is mostly dropped at once.
    asking = np.flatnonzero(rows < followers)
    asking = asking[rows[asking].argsort(kind="stable")]
    for start in range(0, len(asking), _PAIRS_AT_ONCE):
        some = asking[start : start + _PAIRS_AT_ONCE]
        at = some[~is_pair[some]]
        one, other = near.between(rows[at], places[at] - NEAR_DAYS, places[at] + NEAR_DAYS)
        found = (one * len(days) + other)[ranks[other] < ranks[one]]
        at = some[is_pair[some]]
        one, other = remote.between(rows[at], keys[at], keys[at], MAX_REMOTE_LEADERS)
        is_in_time = (first_day[one] <= days[other]) & (days[other] <= last_day[one])
        far = (one * len(days) + other)[is_in_time & (sizes[other] >= REMOTE_RATIO * sizes[one])]
        pairs.append(np.unique(np.concatenate([found, far])))
    return np.divmod(np.concatenate(pairs), max(1, len(days)))


class _Leaders(NamedTuple):
    places: Ints  # in order: each one's key, or its key and day as one number
    rows: Ints

    def between(self, rows: Ints, first: Ints, last: Ints, most: float = np.inf) -> list[Ints]:
        """Pairs each row with the leaders from its first place to its last, unless too many."""
        starts = self.places.searchsorted(first)
        counts = self.places.searchsorted(last, "right") - starts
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
    same_time = NEAR_DAYS if is_dated else FOLLOW_UP_DAYS
    rivals = (link.similarity for link in links if abs(link.day - best.day) > same_time)
    return best.leader if max(rivals, default=0) < RIVAL_SHARE * best.similarity else None
