"""A search's words and filters as a tantivy query."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from tantivy import Occur, Query

from dateline.search.names import keys_among, keys_of_name
from dateline.search.places import PlaceFilter
from dateline.search.request import Search
from dateline.search.syntax import Group, Node, Not, Words
from udfs.index.copies import ANY, copy_prefix, host_named
from udfs.index.document import exact_field, headline_term, schema
from udfs.index.periods import Days, period_term, periods_covering
from udfs.index.terms import (
    Form,
    Phrase,
    exact_runs,
    phrase_of,
    stems_of,
    telling_terms,
    without_spaces_in_chinese,
)
from udfs.urls import url_key

# By relevance, a word in a headline counts for this much more.
_TITLE_WEIGHT = 2.0
_ADDRESS = re.compile(
    r"(?i:https?://)?[\w-]+(?:\.[\w-]+)+(?::[0-9]+)?(?:[/?#].*)?|(?i:https?://).+"
)


class SearchQuery:
    """The query for a search's words and filters, except the place, which the index chooses."""

    def __init__(self, search: Search) -> None:
        self.needs_positions = False
        self._is_ranked = search.sort == "relevance"
        words = self._of(search.tree)
        if words is None and search.query:
            words = Query.empty_query()
        self.query = all_of([*filter(None, [words]), *_filters_of(search)])
        if headline := headline_term(search.query):
            pasted = all_of([term("headline", headline), *_filters_of(replace(search, query=""))])
            self.query = any_of([self.query, pasted])

    def _of(self, node: Node) -> Query | None:
        """None for what has no term, such as a dash."""
        if isinstance(node, Words):
            return self._words(node)
        if isinstance(node, Group) and not node.needs_all:
            return (
                any_of(found) if (found := list(filter(None, map(self._of, node.parts)))) else None
            )
        parts = node.parts if isinstance(node, Group) else (node,)
        needed = list(filter(None, (self._of(p) for p in parts if not isinstance(p, Not))))
        excluded = list(filter(None, (self._of(p.part) for p in parts if isinstance(p, Not))))
        return all_of(needed, excluded) if needed or excluded else None

    def _words(self, words: Words) -> Query | None:
        if words.field == "site":
            return any_of(_on_host(words.text))
        phrases = phrases_in(words)
        if not phrases:
            return None
        query = any_of([self._phrase(words.field or "words", phrase) for phrase in phrases])
        if words.field:
            return query
        if self._is_ranked:
            in_title = any_of([self._phrase("title", phrase) for phrase in phrases])
            title = Query.boost_query(in_title, _TITLE_WEIGHT)
            query = Query.boolean_query([(Occur.Must, query), (Occur.Should, title)])
        others = [term("name", key) for key in keys_among(words)]
        if not words.is_quoted and _ADDRESS.fullmatch(words.text):
            others += _on_host(words.text) or _at_address(words.text)
        return any_of([query, *others])

    def _phrase(self, field: str, phrase: Phrase) -> Query:
        if phrase.form == Form.PREFIX:
            return Query.regex_query(schema(), exact_field(field), f"{phrase.terms[0]}.*")
        if phrase.form == Form.STEM:
            return self._adjacent(field, phrase.terms)
        # Chinese has one form, so only the field of stems holds it.
        runs = exact_runs(phrase)
        exact = [self._adjacent(exact_field(field), run) for run in runs]
        chinese = [] if runs == [phrase.terms] else [self._adjacent(field, stems_of(phrase))]
        return all_of(exact + chinese)

    def _adjacent(self, field: str, every: Sequence[str]) -> Query:
        terms = telling_terms(every)
        if len(terms) == 1:
            option = "freq" if self._is_ranked else "basic"
            return Query.term_query(schema(), field, terms[0][1], index_option=option)
        self.needs_positions = True
        return Query.phrase_query(schema(), field, list(terms))


def phrases_in(words: Words) -> list[Phrase]:
    """The spellings to search for. A match needs only one of them."""
    if words.prefix:
        phrases = [phrase_of(words.prefix, Form.PREFIX)]
    elif words.is_quoted:
        spellings = dict.fromkeys([words.text, without_spaces_in_chinese(words.text)])
        phrases = [phrase_of(text, Form.EXACT) for text in spellings]
    else:
        phrases = [phrase_of(words.text)]
    return [phrase for phrase in phrases if phrase.terms]


def _on_host(text: str) -> list[Query]:
    with suppress(ValueError):
        return [term("copy", copy_prefix(host_named(text), ANY))]
    return []


def _at_address(text: str) -> list[Query]:
    """Queries for the address as typed, and without the punctuation that may follow a URL."""
    url = text if "://" in text else f"http://{text}"
    keys = {url_key(url), url_key(url.rstrip(".,;:!?"))}
    return [term(field, key) for field in ("url_key", "alias") for key in keys]


def _filters_of(search: Search) -> list[Query]:
    filters = with_copies(search, search.days)
    if search.name:
        filters.append(naming(search.name))
    if search.mentions:
        filters.append(_within("mentions", "", search.mentions.days))
    if search.sense:
        filters.append(term("sense", search.sense.term))
    return filters


def with_copies(search: Search, days: Days | None) -> list[Query]:
    """The search's sites and language, each tested on one copy together with `days`."""
    if not (search.hosts or search.language or days):
        return []
    return [
        any_of([_within("copy", prefix, days) if days else term("copy", prefix) for prefix in one])
        for one in copy_prefixes(search)
    ]


def copy_prefixes(search: Search) -> list[list[str]]:
    """A match has a term that begins with one prefix of each list."""
    return [
        [copy_prefix(host, search.language or ANY) for host in hosts]
        for hosts in search.hosts or [[ANY]]
    ]


def _within(field: str, prefix: str, days: Days) -> Query:
    """A day is filed under its month and year too, so a few terms stand for any run of days."""
    terms = [prefix + period_term(name) for name in periods_covering(days)]
    if len(terms) == 1:
        return term(field, terms[0])
    return Query.boost_query(Query.term_set_query(schema(), field, terms), 0)


def naming(name: str) -> Query:
    return any_of([term("name", key) for key in keys_of_name(name)])


def in_place(place: PlaceFilter) -> Query:
    terms = {"place": place.geonames_id, "area": place.area}
    return any_of([term(field, value) for field, value in terms.items() if value])


def term(field: str, value: str | int) -> Query:
    """A query for one term, which does not affect a story's relevance."""
    return Query.boost_query(Query.term_query(schema(), field, value, index_option="basic"), 0)


def any_of(queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(needed: list[Query], excluded: Iterable[Query] = ()) -> Query:
    clauses = [(Occur.Must, query) for query in needed or [Query.all_query()]]
    clauses += [(Occur.MustNot, query) for query in excluded]
    return Query.boolean_query(clauses) if clauses[1:] else clauses[0][1]
