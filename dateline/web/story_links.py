"""Links that stay with a story, even when the address of the copy that they name is reused.

An article's id comes from its URL, so a link adds a mark of the text: `/story/ID~MARK`. The mark
is the hash of the longest paragraph, which survives the later removal of a site's template.
"""

import re
from collections.abc import Mapping
from typing import Any

from dateline.search.copies import Article, copies_with, fill_in
from dateline.search.index import StoryIndex
from dateline.search.request import Search
from dateline.web.edits import Version, versions_of
from jobs.warehouse.snapshot import Snapshot
from udfs.group.comparison import compare_texts
from udfs.overlap.tokens import tokenize
from udfs.urls import short_hash

_MARK_DIGITS = 8
# A few words in a row, or a few Chinese characters: enough of them find any copy of a text.
_PHRASE = re.compile(r"[\u4e00-\u9fff]{6}|\b(?:[^\W\u4e00-\u9fff]{1,12} ){3}")
_PHRASES, _STORIES_TRIED = 10, 5


def story_path(article_id: str, text: str | None) -> str:
    longest = max((text or "").split("\n"), key=len)
    return f"/story/{article_id}~{_mark(longest)}" if longest else f"/story/{article_id}"


def replaced_version(snapshot: Snapshot, article: Article, mark: str) -> Version | None:
    """The text that `mark` names, if the article's address now holds another article."""
    if not mark or _has_mark(article, mark):
        return None
    marked = [version for version in versions_of(snapshot, article) if _has_mark(version, mark)]
    return marked[-1] if marked and not _are_copies(marked[-1], article) else None


def origin_with_text_of(index: StoryIndex, version: Version) -> Article | None:
    """The origin of the story that has other copies of that text."""
    phrases = _PHRASE.findall(version["text"])
    spread = phrases[:: max(1, len(phrases) // _PHRASES)][:_PHRASES]
    if not spread:
        return None
    query = " OR ".join(f'"{phrase.strip()}"' for phrase in spread)
    found = index.find(Search.parse({"query": query, "sort": "relevance"})).page(0, _STORIES_TRIED)
    # During a run the index may still have the reused address as the story's origin.
    for article_id in dict.fromkeys(s[name] for s in found for name in ("origin_id", "story_id")):
        if origin := copies_with(index, article_id)[:1]:
            fill_in(origin, index.snapshot)
            if _are_copies(version, origin[0]):
                return origin[0]
    return None


def _mark(paragraph: str) -> str:
    return short_hash(paragraph.encode())[:_MARK_DIGITS]


def _has_mark(row: Mapping[str, Any], mark: str) -> bool:
    return mark in map(_mark, (row["text"] or "").split("\n"))


def _are_copies(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    return compare_texts(tokenize(one["text"] or ""), tokenize(other["text"] or "")).is_copy
