"""How the stories that match divide by time, site, language, place and sense."""

from dataclasses import dataclass
from datetime import date

from tantivy import Query, Searcher

from dateline.search.timeline import Bar, daily_bars, fits_by_day, monthly_or_yearly_bars
from udfs.index.document import UNDATED_MONTH, sense_term
from udfs.index.terms import query_words

_VALUES_SHOWN = 8
# Each segment reports this many of its commonest values, so a shown count is rarely short.
_VALUES_BY_SEGMENT = 100
_ALL_MONTHS = 12 * 9999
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


def facets_of(searcher: Searcher, query: Query) -> Facets:
    common = {"size": _VALUES_SHOWN, "segment_size": _VALUES_BY_SEGMENT}
    every = {"size": _ALL_MONTHS, "segment_size": _ALL_MONTHS}
    counts = _counts(searcher, query, month=every, site=common, language=common, place=common)
    months = counts["month"]
    undated = months.pop(UNDATED_MONTH, 0)
    if fits_by_day(months):
        ordinals = _counts(searcher, query, day=every)["day"].items()
        last = date.max.toordinal()
        timeline = daily_bars({date.fromordinal(day): n for day, n in ordinals if day <= last})
    else:
        timeline = monthly_or_yearly_bars(months)
    total = undated + sum(months.values())
    return Facets(total, undated, timeline, counts["site"], counts["language"], counts["place"])


def senses_of(searcher: Searcher, query: Query, words: str) -> dict[str, dict[str, int]]:
    """For each word, the matching stories that use it in each synset, or as a name."""
    found: dict[str, dict[str, int]] = {}
    for word in query_words(words):
        prefix = sense_term(word, "")
        if len(found) < _WORDS_WITH_SENSES and searcher.terms_with_prefix("sense", prefix, limit=1):
            terms = searcher.terms_with_prefix("sense", prefix, query, _SENSES_SHOWN)
            found[word] = {term.removeprefix(prefix): count for term, count in terms if count}
    return {word: senses for word, senses in found.items() if senses}


def _counts(searcher: Searcher, query: Query, **fields: dict[str, int]) -> dict[str, dict]:
    asked = {name: {"terms": {"field": name, **sizes}} for name, sizes in fields.items()}
    counts = {}
    for name, answer in searcher.aggregate(query, asked).items():
        ranked = sorted(answer["buckets"], key=lambda bucket: (-bucket["doc_count"], bucket["key"]))
        counts[name] = {bucket["key"]: bucket["doc_count"] for bucket in ranked}
    return counts
