"""Clustering the stories of each day."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date

import numpy as np
import pyarrow as pa
import xxhash

from schemas.events import DAY_CLUSTERS
from udfs.batches import Row
from udfs.compiled.events import similarities, similarity
from udfs.events.links import keys_of
from udfs.events.stories import (
    STORY_ROWS,
    Story,
    day_key,
    decode_stories,
    decode_story,
    encode,
    story_row,
)
from udfs.events.vectors import (
    MIN_PAIR_SIMILARITY,
    MIN_SIMILARITY,
    main_terms,
    mean,
    with_usual_words_damped,
)
from udfs.links.arrays import Ints

# A day with more stories is split by their heaviest terms. Linking joins what that has parted.
STORIES_PER_PART = 20_000
# Of the stories that share a main term, each is compared with so many to either side.
NEIGHBOURS = 16


def stories_in(clusters: pa.Table) -> pa.Table:
    stories = (story for some in clusters["members"].to_pylist() for story in decode_stories(some))
    return pa.Table.from_pylist(list(map(story_row, stories)), STORY_ROWS)


def with_parts(stories_by_day: Mapping[date, int], stories: pa.Table) -> pa.Table:
    """Each `story` with its `part`, which names the stories that it is clustered with."""
    days, keys, terms = (stories[name].to_pylist() for name in ("day", "day_key", "main_term"))
    parts = [
        f"{key} {term % (1 + stories_by_day.get(day, 0) // STORIES_PER_PART)}"
        for day, key, term in zip(days, keys, terms, strict=True)
    ]
    return pa.table({"part": pa.array(parts, pa.string()), "story": stories["story"]})


def cluster_parts(stories: pa.Table) -> pa.Table:
    """Rows of `day_clusters` that have no leader yet."""
    parts: dict[str, list[Story]] = defaultdict(list)
    for part, story in zip(stories["part"].to_pylist(), stories["story"].to_pylist(), strict=True):
        parts[part].append(decode_story(story))
    rows = []
    for some in parts.values():
        some.sort(key=lambda story: story.story_id)
        for numbers, vector in clusters_of([story.vector for story in some]):
            rows.append(_cluster_row([some[number] for number in numbers], vector))
    return pa.Table.from_pylist(rows, DAY_CLUSTERS.arrow)


def _cluster_row(stories: list[Story], vector: bytes) -> Row:
    first, members = stories[0], encode(stories)
    return {
        "cluster_id": first.story_id,
        "day_key": day_key(first),
        "day": first.day,
        "earliest": first.earliest,
        "latest": first.latest,
        "size": len(stories),
        "vector": vector,
        "keys": keys_of(vector, len(stories), first.day),
        "story_ids": [story.story_id for story in stories],
        "members": members,
        "checksum": xxhash.xxh3_128_hexdigest(members + vector),
    }


def clusters_of(vectors: list[bytes]) -> list[tuple[list[int], bytes]]:
    """The numbers of each cluster's vectors, in order, and their mean.

    The most similar pairs come first. A pair merges its two clusters only if those are similar as
    wholes, so one story that is like both cannot join them.
    """
    members = [[number] for number in range(len(vectors))]
    means, cluster_of = with_usual_words_damped(vectors), list(range(len(vectors)))
    for one, other in _similar_pairs(means, *_candidates(vectors)) if len(vectors) > 1 else ():
        large, small = cluster_of[one], cluster_of[other]
        is_pair = len(members[large]) + len(members[small]) == 2
        least = MIN_PAIR_SIMILARITY if is_pair else MIN_SIMILARITY
        if large == small or similarity(means[large], means[small]) < least:
            continue
        if len(members[large]) < len(members[small]):
            large, small = small, large
        means[large] = mean(means[large], len(members[large]), means[small], len(members[small]))
        for number in members[small]:
            cluster_of[number] = large
        members[large] += members[small]
        members[small] = []
    return [(sorted(some), vector) for some, vector in zip(members, means, strict=True) if some]


def _similar_pairs(vectors: list[bytes], left: Ints, right: Ints) -> list[tuple[int, int]]:
    """The most similar first."""
    alike = similarities(vectors, left, right)
    best = np.flatnonzero(alike >= MIN_SIMILARITY)
    best = best[(-alike[best]).argsort(kind="stable")]
    return list(zip(left[best].tolist(), right[best].tolist(), strict=True))


def _candidates(vectors: list[bytes]) -> tuple[Ints, Ints]:
    """The stories with a main term are sorted by their heaviest term, so like ones are near."""
    rows = [
        (term, terms[0], number)
        for number, vector in enumerate(vectors)
        for terms in main_terms(vector)
        for term in terms
    ]
    terms, heaviest, numbers = np.array(rows, np.int64).reshape(-1, 3).T
    order = np.lexsort([numbers, heaviest, terms])
    terms, numbers, pairs = terms[order], numbers[order], []
    for step in range(1, NEIGHBOURS + 1):
        at = np.flatnonzero(terms[step:] == terms[:-step])
        one, other = numbers[at], numbers[at + step]
        pairs.append(np.minimum(one, other) * len(vectors) + np.maximum(one, other))
    return np.divmod(np.unique(np.concatenate(pairs)), len(vectors))
