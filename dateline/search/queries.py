"""A search's words and filters as a tantivy query."""

from contextlib import suppress

from tantivy import FieldType, Occur, Query

from dateline.search.places import PlaceFilter
from dateline.search.request import Search, site_named
from dateline.search.syntax import Group, Node, Not, Words
from udfs.index.document import headline_term, schema
from udfs.index.terms import Phrase, phrase_of, phrases_of, telling_terms

# By relevance, a word in a headline counts for this much more.
_TITLE_WEIGHT = 2.0


class WordQuery:
    """The query for a search's words."""

    def __init__(self, search: Search) -> None:
        self.needs_positions = False
        self._is_ranked = search.sort == "relevance"
        query = self._of(search.tree)
        if query is None:
            query = Query.empty_query() if search.text else Query.all_query()
        elif headline := headline_term(search.query):
            query = any_of([query, term("headline", headline)])
        self.query = query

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
        barred = list(filter(None, (self._of(p.part) for p in parts if isinstance(p, Not))))
        return all_of(needed, barred) if needed or barred else None

    def _words(self, words: Words) -> Query | None:
        site = Query.empty_query()
        with suppress(ValueError):
            site = term("site", site_named(words.text))
        if words.field == "site":
            return site
        phrases = phrases_in(words)
        if not phrases:
            return None
        query = all_of([self._phrase(words.field or "words", phrase) for phrase in phrases])
        if words.field:
            return query
        if self._is_ranked:
            title = Query.boost_query(
                all_of([self._phrase("title", p) for p in phrases]), _TITLE_WEIGHT
            )
            query = Query.boolean_query([(Occur.Must, query), (Occur.Should, title)])
        # A domain among the words also means the stories on that site.
        is_domain = "." in words.text.strip(".") and not words.is_phrase
        return any_of([query, site]) if is_domain else query

    def _phrase(self, field: str, phrase: Phrase) -> Query:
        terms = telling_terms(phrase)
        if len(terms) == 1:
            option = "freq" if self._is_ranked else "basic"
            return Query.term_query(schema(), field, terms[0][1], index_option=option)
        self.needs_positions = True
        return Query.phrase_query(schema(), field, list(terms))


def phrases_in(words: Words) -> list[Phrase]:
    return (
        list(filter(None, [phrase_of(words.text)])) if words.is_phrase else phrases_of(words.text)
    )


def filters_of(search: Search) -> list[Query]:
    """All but the place, which the index chooses among namesakes."""
    exact = {
        "site": search.site,
        "language": search.language,
        "mentions": search.mentions and search.mentions.name,
        "sense": search.sense and search.sense.term,
    }
    return [term(field, value) for field, value in exact.items() if value] + within_days(search)


def within_days(search: Search) -> list[Query]:
    if not search.days:
        return []
    first, last = (day.toordinal() for day in search.days)  # the undated come after any day
    return [Query.range_query(schema(), "day", FieldType.Unsigned, first, last)]


def in_place(place: PlaceFilter) -> Query:
    terms = {"place": place.geonames_id, "area": place.area}
    return any_of([term(field, value) for field, value in terms.items() if value])


def term(field: str, value: str | int) -> Query:
    """It adds nothing to a story's relevance."""
    return Query.boost_query(Query.term_query(schema(), field, value, index_option="basic"), 0)


def any_of(queries: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(needed: list[Query], barred: list[Query] | None = None) -> Query:
    if len(needed) == 1 and not barred:
        return needed[0]
    return Query.boolean_query(
        [(Occur.Must, query) for query in needed or [Query.all_query()]]
        + [(Occur.MustNot, query) for query in barred or ()]
    )
