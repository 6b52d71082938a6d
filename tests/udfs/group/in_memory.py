"""The group stage's joins and windows in plain Python, over the same udfs."""

from collections import Counter, defaultdict

from udfs.group import signatures as limits
from udfs.group.batches import text_id
from udfs.group.series import MAX_POSTS, MAX_TITLE_CHARACTERS, Post
from udfs.group.signatures import signature
from udfs.group.stories import Match, Strictness, divide
from udfs.group.verdicts import judge
from udfs.overlap.tokens import tokenize


def candidate_pairs(bands):
    buckets = defaultdict(list)
    for text in sorted(bands):
        for band in bands[text]:
            buckets[band].append(text)
    shared, uncrowded = defaultdict(Counter), Counter()
    for bucket in buckets.values():
        for place in range(1, len(bucket)):
            for left in {bucket[0], *bucket[max(0, place - limits.NEIGHBOURS) : place]}:
                shared[bucket[place]][left] += 1
                uncrowded[left, bucket[place]] += place < limits.CROWD
    for right, counts in shared.items():
        allowed = 1 if max(counts.values()) >= limits.TWIN_BANDS else limits.PAIRS_IN_A_CROWD
        for rank, left in enumerate(sorted(counts, key=lambda left: (-counts[left], left))):
            if (counts[left] if rank < allowed else uncrowded[left, right]) >= (
                limits.MIN_SHARED_BANDS
            ):
                yield left, right


def stories(texts, pages=None, **strictness):
    """A label for each text, the same for the copies of a story. Its page is a (site, title)."""
    ids, posts = [], defaultdict(set)
    for text, (site, title) in zip(texts, pages or [("", None)] * len(texts), strict=True):
        ids.append(text_id(title, text))
        cut = slice(MAX_TITLE_CHARACTERS)
        posts[ids[-1]].add(Post(site, (title or "")[cut], text[cut]))
    distinct = dict(zip(ids, texts, strict=True))
    bands = {key: signature(text) for key, text in distinct.items()}
    matches = []
    for pair in candidate_pairs(bands):
        verdict = judge(*(tokenize(distinct[key]) for key in pair))
        if verdict.is_copy:
            matches.append(Match(*pair, *verdict[1:]))
    posts = {key: sorted(posts[key])[:MAX_POSTS] for key in posts}
    story_of = divide(matches, bands, posts, Strictness(**strictness))
    return [story_of[key] for key in ids]
