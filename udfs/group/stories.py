"""Splitting a connected component of matching texts into stories.

A component can join unrelated texts through a chain of partial copies, a digest of several stories,
or the posts of a series. Those must stay separate stories.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from udfs.group.series import (
    MIN_REPRINTED,
    Headline,
    Headlines,
    Post,
    differ_in_subject,
    differ_only_in_serials,
    have_a_serial_in_common,
    headlines_of,
    read_headline,
)
from udfs.overlap.likeness import MAX_TRIMMINGS, MIN_CONTAINED

# Texts with no match and fewer bands in common than this are unrelated.
MIN_RELATED_BANDS = 2
# Before two stories merge, one text for each distinct wording is checked, up to this many.
MAX_WORDINGS = 16
# Texts that share this much of their bands have the same wording.
MIN_SAME_WORDING = 0.8
# A page is no digest if one matching text fills more than this share of it.
MAX_DIGEST_ITEM = 0.6


class Match(NamedTuple):
    """A row of `comparisons` whose texts are copies."""

    left: str
    right: str
    is_on_topic: bool
    is_rewrite: bool
    left_share: float
    right_share: float
    left_parts: int
    right_parts: int
    left_facts: Sequence[int]
    right_facts: Sequence[int]
    swaps_a_fact: bool

    @property
    def is_loose(self) -> bool:
        """Whether each text has content of its own."""
        return max(self.left_share, self.right_share) < MIN_REPRINTED

    @property
    def is_whole(self) -> bool:
        """Whether one text is in the other but for a caption or two."""
        return max(self.left_share, self.right_share) >= 1 - MAX_TRIMMINGS


class Strictness(NamedTuple):
    """What the user's options require of a match, on top of its being a copy."""

    min_overlap: float = 0.0  # of the longer text
    rewrites: bool = True

    def allows(self, match: Match) -> bool:
        of_longer, of_shorter = sorted((match.left_share, match.right_share))
        return of_longer >= self.min_overlap and (self.rewrites or of_shorter >= MIN_CONTAINED)


@dataclass
class _Story:
    texts: list[str]
    wordings: list[str]
    sites: set[str]
    kept_apart: list[str]  # texts known to be other posts of its series


def split_component(
    matches: Iterable[Match],
    bands: Mapping[str, Iterable[int]],
    posts: Mapping[str, Iterable[Post]],
    strictness: Strictness,
) -> dict[str, str]:
    """For each text of `bands`, the smallest text id of its story.

    Stories merge along the closest matches first, and never if that would join unrelated texts or
    two posts of a series.
    """
    closest_first = sorted(
        _without_digests(list(matches)),
        key=lambda match: (-min(match.left_share, match.right_share), match.left, match.right),
    )
    matched = {frozenset((match.left, match.right)) for match in closest_first}

    def are_related(ours: list[str], theirs: list[str]) -> list[bool]:
        return [
            frozenset((one, other)) in matched
            or len(set(bands[one]).intersection(bands[other])) >= MIN_RELATED_BANDS
            for one in ours
            for other in theirs
        ]

    def is_new_wording(text: str, wordings: list[str]) -> bool:
        own = set(bands[text])
        shared = (len(own.intersection(bands[known])) for known in wordings)
        return all(count < MIN_SAME_WORDING * len(own) for count in shared)

    headlines = {text: headlines_of(posts[text]) for text in bands}
    story_of = {text: _Story([text], [text], set(headlines[text].sites), []) for text in bands}
    read = cache(read_headline)
    for match in closest_first:
        if _is_series(match, headlines[match.left], headlines[match.right], read):
            story_of[match.left].kept_apart.append(match.right)
            story_of[match.right].kept_apart.append(match.left)
    for match in filter(strictness.allows, closest_first):
        large, small = story_of[match.left], story_of[match.right]
        if large is small:
            continue
        if len(large.texts) < len(small.texts):
            large, small = small, large
        if match.is_loose and not large.sites.isdisjoint(small.sites):
            continue
        if any(story_of[text] is large for text in small.kept_apart):
            continue
        if not _are_related_enough(are_related(large.wordings, small.wordings), match):
            continue
        large.texts += small.texts
        large.sites |= small.sites
        large.kept_apart += small.kept_apart
        if not match.is_rewrite:
            new = [text for text in small.wordings if is_new_wording(text, large.wordings)]
            large.wordings = [*large.wordings, *new][:MAX_WORDINGS]
        story_of.update(dict.fromkeys(small.texts, large))
    stories = {id(story): story.texts for story in story_of.values()}.values()
    return {text: least for texts in stories for least in [min(texts)] for text in texts}


def _is_series(
    match: Match, left: Headlines, right: Headlines, read: Callable[[str], Headline]
) -> bool:
    """Whether the texts are two posts of a series.

    A site reprints its own story unchanged. So when one site has both texts and they differ, less
    evidence is needed to keep them apart.
    """
    is_edit_on_same_site = not (match.is_whole or left.sites.isdisjoint(right.sites))
    if is_edit_on_same_site and (match.is_loose or match.swaps_a_fact):
        return True
    ours, theirs = match.left_facts, match.right_facts
    is_in_doubt = is_edit_on_same_site or match.is_loose or (ours and theirs)
    if not is_in_doubt or not set(left.headlines).isdisjoint(right.headlines):
        return False
    return any(
        differ_in_subject(one, other, ours, theirs)
        or (match.is_loose and differ_only_in_serials(one, other))
        or (is_edit_on_same_site and have_a_serial_in_common(one, other))
        for one, other in product(map(read, left.headlines), map(read, right.headlines))
    )


def _are_related_enough(related: list[bool], match: Match) -> bool:
    """Whether enough pairs of wordings are related. The looser the match, the fewer must be."""
    if match.is_rewrite:
        return any(related)
    if max(match.left_share, match.right_share) < MIN_CONTAINED:
        return 2 * sum(related) > len(related)
    return all(related)


def _without_digests(matches: list[Match]) -> list[Match]:
    """Drop the matches between a digest and its items.

    A digest has items on different subjects in different parts of its text, and is a copy of none.
    """
    items: dict[str, list[tuple[int, Match]]] = defaultdict(list)
    for match in matches:
        page, share, parts = min(
            (match.left, match.left_share, match.left_parts),
            (match.right, match.right_share, match.right_parts),
            key=lambda side: side[1],
        )
        if share <= MAX_DIGEST_ITEM:
            items[page].append((parts, match))
    quoted: set[tuple[str, str]] = set()
    for found in items.values():
        places = {parts for parts, _ in found}
        quoted.update(
            (match.left, match.right)
            for parts, match in found
            if not match.is_on_topic and any(_are_apart(parts, other) for other in places)
        )
    return [match for match in matches if (match.left, match.right) not in quoted]


def _are_apart(one: int, other: int) -> bool:
    """Whether two bit masks of parts hardly overlap. Adjacent items can share one part."""
    return 4 * (one & other).bit_count() <= min(one.bit_count(), other.bit_count())
