"""How the stories that match divide by time, site, language, place and sense.

Picking a facet's value replaces the filter of its kind. So each facet is counted without that
filter, and every count is the number of stories that picking it gives.
"""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from dateline.search.index import Matches, StoryIndex
from dateline.search.queries import term
from dateline.search.request import Search
from dateline.search.timeline import Bar, daily_bars, fits_by_day, monthly_or_yearly_bars
from udfs.index.document import UNDATED_MONTH, sense_term
from udfs.index.terms import query_words

# Each segment reports this many of its commonest values.
_COMMONEST = {"size": 8, "segment_size": 100}
_EVERY = {"size": 12 * 9999, "segment_size": 12 * 9999}
# Each word costs one more pass over the matches.
_WORDS_WITH_SENSES = 3
_SENSES_SHOWN = 6


@dataclass(frozen=True)
class Facets:
    total: int
    undated: int
    timeline: list[Bar]
    sites: dict[str, int]
    languages: dict[str, int]
    places: dict[int, int]  # by GeoNames id


def facets_of(index: StoryIndex, search: Search, matches: Matches) -> Facets:
    lifted = {
        "site": replace(search, site=None),
        "language": replace(search, language=None),
        "place": replace(search, places=()),
    }
    unfiltered = {name: _COMMONEST for name, wider in lifted.items() if wider == search}
    counts = _counts(matches, month=_EVERY, **unfiltered)
    for name in lifted.keys() - unfiltered.keys():
        counts |= _counts(index.find(lifted[name]), **{name: _COMMONEST})
    months = counts["month"]
    undated = months.pop(UNDATED_MONTH, 0)
    if fits_by_day(months):
        ordinals = _counts(matches, day=_EVERY)["day"].items()
        last = date.max.toordinal()
        timeline = daily_bars({date.fromordinal(day): n for day, n in ordinals if day <= last})
    else:
        timeline = monthly_or_yearly_bars(months)
    total = undated + sum(months.values())
    return Facets(total, undated, timeline, counts["site"], counts["language"], counts["place"])


def words_with_senses(search: Search) -> list[str]:
    return query_words(" ".join(words.text for words in search.wanted))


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


def _counts(matches: Matches, **fields: dict[str, int]) -> dict[str, dict[Any, int]]:
    asked = {name: {"terms": {"field": name, **sizes}} for name, sizes in fields.items()}
    counts = {}
    for name, answer in matches.searcher.aggregate(matches.query, asked).items():
        found = {bucket["key"]: bucket["doc_count"] for bucket in answer["buckets"]}
        if answer.get("doc_count_error_upper_bound"):  # some segment left values out
            found = {value: matches.count(term(name, value)) for value in found}
        counts[name] = dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))
    return counts
