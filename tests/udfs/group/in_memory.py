"""The group stage's joins and windows in plain Python, over the same udfs."""

from collections import defaultdict
from functools import lru_cache

import pyarrow as pa

from schemas.grouping import SIGNATURES
from udfs.group.batches import text_id
from udfs.group.buckets import (
    CANDIDATES,
    PARCELS,
    bloom_filter_of,
    bucket_members,
    filtered_members,
    likely_pairs,
    proposals,
)
from udfs.group.comparison import compare_texts
from udfs.group.series import MAX_POSTS, MAX_TITLE_CHARACTERS, Post
from udfs.group.signatures import signature
from udfs.group.stories import Match, Strictness, split_component
from udfs.overlap.tokens import tokenize


def signed(texts):
    """Each text's signature, under its `text_id`."""
    return dict(zip((text_id(None, text) for text in texts), map(signature, texts), strict=True))


def candidates(bands, parts=None, slices=1, focus=None):
    """The rows of CANDIDATES, from the signature of each `text_id`."""

    def shuffled(parcels):
        in_order = [("part", "ascending"), ("slice", "ascending")]
        return pa.Table.from_batches(parcels, PARCELS).sort_by(in_order).to_batches(50)

    parts = parts or len(bands) // 1000 + 1
    table = pa.table([list(bands), list(bands.values())], schema=SIGNATURES.arrow)
    batches = table.to_batches(max(7, len(bands) // 10))
    if focus:
        bloom = bloom_filter_of(
            len(focus), table.filter([text in focus for text in bands]).to_batches()
        )
        members = filtered_members(parts, slices, bloom, batches)
    else:
        members = bucket_members(parts, slices, batches)
    found = likely_pairs(shuffled(proposals(parts, shuffled(members))))
    return pa.Table.from_batches(found, CANDIDATES).to_pylist()


def candidate_pairs(bands, **division):
    return [(row["left"], row["right"]) for row in candidates(bands, **division) if row["left"]]


def stories(texts, pages=None, is_compared=lambda left, right: True, **strictness):
    """A label for each text, the same for the copies of a story. Its page is a (site, title)."""
    ids, posts = [], defaultdict(set)
    for text, (site, title) in zip(texts, pages or [("", None)] * len(texts), strict=True):
        ids.append(text_id(title, text))
        cut = slice(MAX_TITLE_CHARACTERS)
        posts[ids[-1]].add(Post(site, (title or "")[cut], text[cut]))
    distinct = dict(zip(ids, texts, strict=True))
    bands = dict(zip(distinct, map(signature, distinct.values()), strict=True))
    matches, tokens = [], lru_cache(256)(tokenize)
    for pair in candidate_pairs(bands):
        both = [distinct[key] for key in pair]
        if is_compared(*both) and (comparison := compare_texts(*map(tokens, both))).is_copy:
            matches.append(Match(*pair, *comparison[1:]))
    posts = {key: sorted(posts[key])[:MAX_POSTS] for key in posts}
    story_of = split_component(matches, bands, posts, Strictness(**strictness))
    return [story_of[key] for key in ids]
