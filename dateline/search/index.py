"""Searching the index of one published state."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

from tantivy import DocAddress, Order, Query, Searcher

from dateline.search.places import PlaceFilter
from dateline.search.queries import SearchQuery, all_of, in_place, term, with_copies
from dateline.search.request import Search
from dateline.search.shards import Shards
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES, STORIES
from schemas.exclusions import common_start
from udfs.index.document import schema
from udfs.index.terms import analyser_version

Story = dict[str, Any]

_STORIES_AT_ONCE = 1_000
_SORT_FIELDS = {"earliest": "order", "copies": "reach", "relevance": None}


class IndexNotReady(DatelineError):
    """The web page shows its own message for this, in the reader's language."""

    def __init__(self, other_analyser: str | None) -> None:
        self.other_analyser = other_analyser
        super().__init__(
            f"The search index was written with {other_analyser}, and this program has "
            f"{analyser_version()}, so it would miss stories. `dateline run` makes it again."
            if other_analyser
            else "The search index has not been made yet. `dateline run` makes it."
        )


@dataclass(frozen=True)
class Matches:
    shards: Shards
    searcher: Searcher
    query: Query
    sort: str
    place: PlaceFilter | None  # the one that was chosen, where several have the name

    def count(self, *also: Query) -> int:
        return _count(self.searcher, all_of([self.query, *also]))

    def page(self, start: int, size: int) -> list[Story]:
        return self.shards.summaries(self.searcher, self._addresses(start, size))

    def every(self, limit: int | None = None) -> Iterator[Story]:
        start, end = 0, min(limit or self.searcher.num_docs, self.searcher.num_docs)
        while start < end:
            # Each search goes through all the matches, so the page size doubles to keep them few.
            size = min(max(start, _STORIES_AT_ONCE), end - start)
            found = self._addresses(start, size)
            for at in range(0, len(found), _STORIES_AT_ONCE):
                yield from self.shards.summaries(self.searcher, found[at : at + _STORIES_AT_ONCE])
            start = start + size if len(found) == size else end

    def story_ids(self) -> list[str]:
        """Of all the matches, in no order. Quicker than `every`, as it reads no summaries."""
        found = self._addresses(0, count) if (count := self.count()) else []
        found.sort(key=attrgetter("segment_ord", "doc"))  # the store is read a block at a time
        return [self.searcher.doc(address)["story_id"][0] for address in found]

    def _addresses(self, start: int, size: int) -> list[DocAddress]:
        if start >= self.searcher.num_docs:  # tantivy would allocate room for `start` results
            return []
        found = self.searcher.search(
            self.query, size, False, _SORT_FIELDS[self.sort], start, Order.Asc
        )
        return [address for _, address in found.hits]


class StoryIndex:
    """Safe to share among threads.

    It fetches files when it needs them. Like a Snapshot, it raises FileNotFoundError if a later run
    has deleted one.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.shards = Shards(snapshot)
        self.snapshot = snapshot
        self._excluded = lru_cache(maxsize=8)(self._excluded_in)

    @cached_property
    def is_usable(self) -> bool:
        if self.shards.with_stories_of(None):
            return not self.shards.other_analyser
        return not self.snapshot.count(STORIES)

    @cached_property
    def is_behind(self) -> bool:
        """Whether the tables may have stories that the index cannot give."""
        manifest = self.snapshot.manifest
        seen = manifest.stages["index"].inputs if "index" in manifest.stages else {}
        return not self.is_usable or any(
            seen.get(table.name, 0) != manifest.table(table.name).revision
            for table in (STORIES, ARTICLES)
        )

    def find(self, search: Search) -> Matches:
        if not self.is_usable:
            raise IndexNotReady(self.shards.other_analyser)
        if search.days and (years := self.shards.years):  # an open end would be 8,000 terms
            search = replace(search, since=search.since or years[0], until=search.until or years[1])
        asked = SearchQuery(search)
        by_copies = bool(search.hosts or search.language)
        shards = self.shards.with_stories_of(search.days, by_copies=by_copies)
        searcher = self.shards.searcher(shards, asked.needs_positions)
        needed = [asked.query]
        place = _place_meant(search, searcher)
        needed += [in_place(place)] if place else []
        query = all_of(needed, self._excluded(searcher))
        return Matches(self.shards, searcher, query, search.sort, place)

    def story_with(self, article_id: str) -> Story | None:
        """An article's story, as last indexed."""
        if not self.is_usable:
            return None
        searcher = self.shards.searcher(self.shards.with_stories_of(None), False)
        found = Matches(self.shards, searcher, term("article_id", article_id), "earliest", None)
        return next(iter(found.page(0, 1)), None)

    def _excluded_in(self, searcher: Searcher) -> list[Query]:
        """Queries for the excluded pages that are still indexed, until the next run drops them."""
        starts = map(common_start, self.snapshot.manifest.exclusions)
        near = (key for start in starts for key, _ in searcher.terms_with_prefix("url_key", start))
        keys = [key for key in near if self.snapshot.is_excluded(key)]
        return [Query.term_set_query(schema(), "url_key", keys)] if keys else []


def _place_meant(search: Search, searcher: Searcher) -> PlaceFilter | None:
    """Of the places that share a name, the most prominent that a story of those days mentions."""
    if len(search.places) < 2:
        return next(iter(search.places), None)
    days = with_copies(Search(), search.days)
    mentioned = (p for p in search.places if _count(searcher, all_of([in_place(p), *days])))
    return next(mentioned, search.places[0])


def _count(searcher: Searcher, query: Query) -> int:
    return int(searcher.search(query, 1, order_by_field="order").count)  # type: ignore[attr-defined]
