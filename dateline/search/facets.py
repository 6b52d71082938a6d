"""How the stories that match divide by time, site, language, name, place and sense.

Picking a facet's value replaces the filter of its kind. So each facet is counted without that
filter, and every count is the number of stories that picking it gives.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from dateline.search.index import Matches, StoryIndex
from dateline.search.places import place_filter
from dateline.search.queries import copy_prefixes, term, with_copies
from dateline.search.request import Search
from dateline.search.timeline import Bar, bars_of
from udfs.index.document import UNDATED_MONTH, periods_of_month
from udfs.index.names import name_key
from udfs.index.periods import YEARS_AND_MONTHS, Period, days_of_month, period_in
from udfs.index.senses import sense_term
from udfs.index.terms import query_words

# Each segment reports this many of its commonest values.
_COMMONEST = {"size": 8, "segment_size": 100}
_EVERY = {"size": 13 * 9999, "segment_size": 13 * 9999}
# Each word costs one more pass over the matches.
_WORDS_WITH_SENSES = 3
_SENSES_SHOWN = 6


@dataclass(frozen=True)
class Facets:
    total: int = 0
    undated: int = 0
    too_rough: int = 0  # the stories whose date is longer than a bar
    timeline: list[Bar] = field(default_factory=list)
    sites: dict[str, int] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    places: dict[int, int] = field(default_factory=dict)  # by GeoNames id
    names: dict[str, int] = field(default_factory=dict)


def facets_of(index: StoryIndex, search: Search, matches: Matches) -> Facets:
    without_own_filter = {
        "site": replace(search, site=None),
        "language": replace(search, language=None),
        "place": replace(search, places=()),
        "main_name": replace(search, name=None),
    }
    unfiltered = {name: _COMMONEST for name, wider in without_own_filter.items() if wider == search}
    counts = _counts(matches, month=_EVERY, **unfiltered)
    for name in without_own_filter.keys() - unfiltered.keys():
        counts |= _counts(index.find(without_own_filter[name]), **{name: _COMMONEST})

    def recount(name: str, picked: Callable[[Any], Search | None]) -> None:
        searches = {value: picked(value) for value in counts[name]}
        again = {value: index.find(one).count() for value, one in searches.items() if one}
        counts[name] = _commonest_first(counts[name] | again)

    # A value's count is of the stories with such a copy, but other filters must hold on that copy.
    if search.days or search.language:
        recount("site", lambda site: replace(search, site=site))
    if search.days or search.hosts:
        recount("language", lambda code: replace(search, language=code))
    # A country or a province includes the places in it.
    recount("place", lambda key: _in_area(search, key))
    # A name also finds the stories that mention it in passing, or within a longer name.
    one_spelling = {name_key(name): name for name in reversed(counts["main_name"])}
    counts["main_name"] = dict.fromkeys((name for key, name in one_spelling.items() if key), 0)
    recount("main_name", lambda name: replace(search, name=name))

    total, undated = sum(counts["month"].values()), counts["month"].pop(UNDATED_MONTH, 0)
    timeline = _timeline(search, matches, counts["month"])
    too_rough = 0 if search.hosts else max(0, total - undated - sum(b.count for b in timeline))
    by_value = (counts[name] for name in ("site", "language", "place", "main_name"))
    return Facets(total, undated, too_rough, timeline, *by_value)


def words_with_senses(search: Search) -> list[str]:
    return query_words(" ".join(words.text for words in search.wanted if not words.prefix))


def senses_of(index: StoryIndex, search: Search) -> dict[str, dict[str, int]]:
    """For each word, the matching stories that use it in each synset, or as a name."""
    matches = index.find(replace(search, sense=None))
    searcher, found = matches.searcher, dict[str, dict[str, int]]()
    for word in words_with_senses(search):
        prefix = sense_term(word, "")
        if len(found) < _WORDS_WITH_SENSES and searcher.terms_with_prefix("sense", prefix, limit=1):
            terms = searcher.terms_with_prefix("sense", prefix, matches.query, _SENSES_SHOWN)
            found[word] = {name.removeprefix(prefix): count for name, count in terms if count}
    return {word: senses for word, senses in found.items() if senses}


def _in_area(search: Search, geonames_id: int) -> Search | None:
    place = place_filter(geonames_id)
    return replace(search, places=(place,)) if place.area else None


def _timeline(search: Search, matches: Matches, months: dict[int, int]) -> list[Bar]:
    """Counts by the same dates that the `from` and `to` filters would test."""
    if search.hosts or search.language:
        counts = _by_period(search, matches, YEARS_AND_MONTHS)
    else:  # the same counts, at a cost that follows the matches and not the index
        counts = Counter()
        for month, count in months.items():
            for name in periods_of_month(month):
                counts[name] += count
    return bars_of(counts, lambda month: _by_period(search, matches, days_of_month(month)))


def _by_period(search: Search, matches: Matches, start: str) -> dict[str, int]:
    """The matches in each period whose term begins with `start`, within the search's days."""
    prefixes = copy_prefixes(search)
    has_one_site = [len(one) for one in prefixes] == [1]
    listed = {
        period_in(name): count
        for prefix in prefixes[0]
        for name, count in matches.searcher.terms_with_prefix("copy", prefix + start, matches.query)
        if count
    }
    counts = {}
    for name, count in listed.items():
        whole = Period.parse(name).days
        if part := whole.shared_with(search.days or whole):
            is_exact = has_one_site and part == whole
            counts[name] = count if is_exact else matches.count(*with_copies(search, part))
    return {name: count for name, count in counts.items() if count}


def _counts(matches: Matches, **fields: dict[str, int]) -> dict[str, dict[Any, int]]:
    asked = {name: {"terms": {"field": name, **sizes}} for name, sizes in fields.items()}
    counts = {}
    for name, answer in matches.searcher.aggregate(matches.query, asked).items():
        found = {bucket["key"]: bucket["doc_count"] for bucket in answer["buckets"]}
        if answer.get("doc_count_error_upper_bound"):  # some segment left values out
            found = {value: matches.count(term(name, value)) for value in found}
        counts[name] = _commonest_first(found)
    return counts


def _commonest_first(counts: dict[Any, int]) -> dict[Any, int]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return {value: count for value, count in ranked if count}
