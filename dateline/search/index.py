"""Searching the index of one published state."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from tantivy import FieldType, Occur, Order, Query, Searcher

from dateline.search.cache import open_searcher
from dateline.search.places import PlaceFilter
from dateline.search.request import Search, site_named
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import STORIES
from udfs.index.document import schema, summary_of
from udfs.index.terms import query_terms

Story = dict[str, Any]

_STORIES_AT_ONCE = 5_000


class StoryIndex:
    """Safe to share among threads."""

    def __init__(self, searcher: Searcher, snapshot: Snapshot) -> None:
        self.searcher = searcher
        # An exclusion holds at once. After the next run it matches nothing, and costs nothing.
        keys = _excluded_keys(searcher, snapshot)
        self._excluded = [Query.term_set_query(schema(), "url_key", keys)] if keys else []

    def query(self, search: Search) -> Query:
        needed = [_words(word) for word in search.words.split() if query_terms(word)]
        if search.words and not needed:
            return Query.empty_query()
        exact = {
            "site": search.site,
            "language": search.language,
            "mentions": search.mentions and search.mentions.name,
            "sense": search.sense and search.sense.term,
        }
        needed += [_term(field, value) for field, value in exact.items() if value]
        if place := self.place(search):
            needed.append(_in_place(place))
        if search.since or search.until:
            first = search.since.first.toordinal() if search.since else 1
            last = (search.until.last if search.until else date.max).toordinal()  # undated is later
            needed.append(Query.range_query(schema(), "day", FieldType.Unsigned, first, last))
        return Query.boolean_query(
            [(Occur.Must, query) for query in needed or [Query.all_query()]]
            + [(Occur.MustNot, query) for query in self._excluded]
        )

    def place(self, search: Search) -> PlaceFilter | None:
        """Of the places that share a name, the most prominent that any story mentions."""
        mentioned = (place for place in search.places if self.count(_in_place(place)))
        return next(mentioned, search.places[0]) if search.places else None

    def count(self, query: Query) -> int:
        return int(self.searcher.search(query, 1, order_by_field="order").count)  # type: ignore[attr-defined]

    def page(self, query: Query, start: int, size: int) -> list[Story]:
        """Matching stories, the earliest first and the undated last."""
        if start >= self.searcher.num_docs:  # tantivy would set aside room for them all
            return []
        found = self.searcher.search(query, size, False, "order", start, Order.Asc)
        return [summary_of(self.searcher.doc(address)) for _, address in found.hits]

    def every(self, query: Query) -> Iterator[Story]:
        """The same order, in bounded memory."""
        rest, tied = query, set[tuple[int, int]]()
        while True:
            size = _STORIES_AT_ONCE + len(tied)
            hits = self.searcher.search(rest, size, False, "order", 0, Order.Asc).hits
            for _, address in hits:
                if (address.segment_ord, address.doc) not in tied:
                    yield summary_of(self.searcher.doc(address))
            if len(hits) < size:
                return
            last = hits[-1][0]
            tied = {(at.segment_ord, at.doc) for order, at in hits if order == last}
            later = Query.range_query(schema(), "order", FieldType.Unsigned, last, None)
            rest = query.and_must_match(later)

    def story_with(self, article_id: str) -> str | None:
        """The id of an article's story, as last indexed."""
        found = self.page(_term("article_id", article_id), 0, 1)
        return str(found[0]["story_id"]) if found else None


def open_index(snapshot: Snapshot) -> tuple[Snapshot, StoryIndex]:
    """The index of this state, or of a later one if a run has since replaced its files."""
    while True:
        try:
            return snapshot, StoryIndex(open_searcher(snapshot), snapshot)
        except FileNotFoundError as error:
            if (later := snapshot.latest()) is snapshot:
                raise DatelineError(
                    f"A file of the search index is missing ({error}). "
                    "Make the index again with: dateline run --rebuild index"
                ) from error
            snapshot = later


def is_behind(snapshot: Snapshot) -> bool:
    """Whether `stories` has changed since the index was made."""
    done = snapshot.manifest.stages.get("index")
    seen = done.inputs.get(STORIES.name, 0) if done else 0
    return seen != snapshot.manifest.table(STORIES.name).revision


def _term(field: str, value: str | int) -> Query:
    return Query.term_query(schema(), field, value, index_option="basic")


def _in_place(place: PlaceFilter) -> Query:
    terms = {"place": place.geonames_id, "area": place.area}
    return _any([_term(field, value) for field, value in terms.items() if value])


def _any(queries: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _words(typed: str) -> Query:
    """All the terms of what was typed between two spaces, or else the site that it names."""
    query = Query.boolean_query([(Occur.Must, _term("words", t)) for t in query_terms(typed)])
    if "." in typed.strip("."):
        with suppress(ValueError):
            return _any([query, _term("site", site_named(typed))])
    return query


def _excluded_keys(searcher: Searcher, snapshot: Snapshot) -> list[str]:
    starts = (prefix.removesuffix("/") for prefix in snapshot.manifest.exclusions)
    keys = (key for start in starts for key, _ in searcher.terms_with_prefix("url_key", start))
    return [key for key in keys if snapshot.is_excluded(key)]
