"""Stories and searches whose words follow Zipf's law, for benchmarks/speed/search.py."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import Any

import numpy as np

from udfs.context.places import look_up
from udfs.context.words.chinese import chinese_wordnet
from udfs.context.words.wordnet import wordnet
from udfs.index.names import indexed_names
from udfs.index.senses import sense_term
from udfs.urls import article_id

VOCABULARY = 30_000
# The ranks that function words would take. They are left out, so the commonest word here is in
# about a fifth of the stories, as "year" or "people" is in news.
FUNCTION_WORDS = 30
# Content words, which is what a text of about 100 words has.
TITLE_WORDS, TEXT_WORDS = 7, 43
WORDS_WITH_SENSES = 7
SITES = 5_000
CHINESE_SHARE = 0.1
UNDATED_SHARE = 0.05
FIRST_DAY, DAYS = date(2005, 1, 1), 20 * 365
PLACES = (
    *("London", "Beijing", "Paris", "New York", "Tokyo", "Chengdu", "Lagos", "Sydney", "Mumbai"),
    *("Berlin", "Cairo", "Lima", "Toronto", "Shanghai", "Nairobi", "Madrid", "Seoul", "Chicago"),
)
QUERY_FORMS = {"{}": 0.45, "{} {}": 0.2, '"{}{gap}{}"': 0.25, "{} OR {}": 0.05, "{} -{}": 0.05}
_BATCH = 2_000


@cache
def vocabulary(language: str) -> list[tuple[str, list[str]]]:
    """Words with their synsets, the commonest first."""
    english = wordnet()
    if language == "zh":
        chinese = chinese_wordnet()
        synsets = {word: chinese.synsets(entry) for word, entry in chinese.entries.items()}
        synsets = {word: found for word, found in synsets.items() if len(word) == 2}
    else:
        ranked = np.argsort(-english.entry_count.astype(int), kind="stable")[: 2 * VOCABULARY]
        synsets = {english.lemmas[e]: english.sense_synset[english.senses(e)] for e in ranked}
    usable = [word for word in synsets if word.isalpha()][:VOCABULARY]
    return [(word, [english.synset_id(s) for s in synsets[word][:3]]) for word in usable]


def zipf(random: np.random.Generator, count: int, shape: Any, skipped: int = 1) -> Any:
    weights = 1 / np.arange(skipped, skipped + count)
    return random.choice(count, shape, p=weights / weights.sum()).tolist()


def generated_stories(numbers: range, total: int) -> Iterator[dict[str, Any]]:
    """In order of date, the undated first, as the index stage hands them to its shards."""
    places = [look_up(name)[0] for name in PLACES]
    mentions = [
        {name: getattr(place, name) for name in ("name", "geonames_id", "country", "admin1")}
        for place in places
    ]
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        random = np.random.default_rng(batch[0])
        ranks = zipf(random, VOCABULARY, (len(batch), TITLE_WORDS + TEXT_WORDS), FUNCTION_WORDS)
        sites = zipf(random, SITES, (len(batch), 4))
        spots = zipf(random, len(PLACES), (len(batch), 2))
        chances = random.random((len(batch), 2)).tolist()
        for number, words, carriers, at, chance in zip(
            batch, ranks, sites, spots, chances, strict=True
        ):
            dated = (number / total - UNDATED_SHARE) / (1 - UNDATED_SHARE)
            day = FIRST_DAY + timedelta(int(dated * DAYS)) if dated >= 0 else None
            story = _story(number, day, words, carriers, chance)
            yield story | {"places": [mentions[i] for i in at]} | indexed_names([])


def _story(
    number: int, day: date | None, ranks: list[int], sites: list[int], chance: list[float]
) -> dict[str, Any]:
    language, gap = ("zh", "") if chance[0] < CHINESE_SHARE else ("en", " ")
    known = vocabulary(language)
    entries = [known[rank % len(known)] for rank in ranks]
    words = [word for word, _ in entries]
    title, text = gap.join(words[:TITLE_WORDS]), gap.join(words[TITLE_WORDS:])
    shared = {"title": title, "language": language, "published_date": day}
    shared |= {"published_precision": "day", "published_method": "page" if day else "unknown"}
    with_senses = entries[TITLE_WORDS : TITLE_WORDS + WORDS_WITH_SENSES]
    members = []
    for delay, site in enumerate(sites[: len(sites) if chance[1] < 0.1 else 1]):
        key = f"example,site{site})/{number}"
        own: dict[str, Any] = {
            "article_id": article_id(key),
            "url_key": key,
            "site": f"site{site}.example",
        }
        own["published_date"] = day and day + timedelta(delay)
        members.append(shared | own | {"authors": None, "aliases": None})
    senses = [(word, synsets[number % len(synsets)]) for word, synsets in with_senses]
    return shared | {
        "story_id": min(member["article_id"] for member in members),
        "fingerprint": number,
        "origin_id": members[0]["article_id"],
        "origin_url": f"https://{members[0]['site']}/{number}",
        "published_at": None,
        "origin_certainty": "certain" if members[1:] else "likely",
        "origin_reason": "earlier_day" if members[1:] else "only_copy",
        "published_year": day.year if day else 0,
        "copies": len(members),
        "sites": len(members),
        "members": members,
        "text": text,
        "fullest": text,
        "sense_terms": " ".join(f"{synset} {sense_term(word, synset)}" for word, synset in senses),
        "sense_spans": "",
        "times": [{"earliest": day, "latest": day}],
    }


def generated_searches(count: int, seed: int) -> list[dict[str, str]]:
    """Words as common as they are in the text. Half have a filter, and a fifth another order."""
    random = np.random.default_rng([seed, count])
    searches = []
    for ranks in zipf(random, VOCABULARY, (count, 2), FUNCTION_WORDS):
        is_chinese = random.random() < CHINESE_SHARE
        known = vocabulary("zh" if is_chinese else "en")
        entries = [known[rank % len(known)] for rank in ranks]
        form = random.choice(list(QUERY_FORMS), p=list(QUERY_FORMS.values()))
        query = form.format(*(word for word, _ in entries), gap="" if is_chinese else " ")
        year = str(FIRST_DAY.year + random.integers(DAYS // 365))
        filters = [
            {"from": year, "to": year},
            {"site": f"site{random.integers(10)}.example"},
            {"place": str(random.choice(PLACES))},
            {"mentions": year},
            {"sense": f"{entries[0][0]}:{entries[0][1][0]}"},
        ]
        chosen = filters[random.integers(len(filters))] if random.random() < 0.5 else {}
        sort = random.choice(["earliest", "relevance", "copies"], p=[0.8, 0.1, 0.1])
        searches.append({"query": query, "sort": str(sort)} | chosen)
    return searches
