"""Where redirects lead, and the pages that have moved."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from schemas.dating import MOVES
from udfs.batches import Row
from udfs.hrefs import web_address
from udfs.urls import url_key

MAX_MOVES = 8
# Prefixes of column names.
_OF_THE_DATE = ("published_", "date_", "zone", "is_clock_wrong", "feed", "sitemap")
_OF_THE_FETCH = ("first_fetched_at", "fetched")


def moves(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """From rows of `url_key`, `url` and `location`, those that end at another key."""
    for batch in batches:
        rows = [
            {"target_key": row["url_key"], "moved_to": url_key(address)}
            for row in batch.to_pylist()
            if (address := web_address(row["url"], row["location"]))
            and url_key(address) != row["url_key"]
        ]
        yield pa.RecordBatch.from_pylist(rows, MOVES.arrow)


def without_old_addresses(articles: Sequence[Row]) -> Sequence[Row]:
    """Merge each of a story's articles that moved permanently into the one that it leads to.

    The articles must be in order of their days, and stay so. A merged article has the date of its
    earliest address.
    """
    if len(articles) == 1 or not any(article["move"] for article in articles):
        return articles
    by_key = {article["url_key"]: article for article in articles}
    addresses: dict[str, list[Row]] = defaultdict(list)
    for article in articles:
        addresses[_last_address(article, by_key)].append(article)
    return [_as_one(by_key[key], rows) for key, rows in addresses.items()]


def _last_address(article: Row, by_key: Mapping[str, Row]) -> str:
    """The `url_key` at the end of its redirects within the story. A loop of them is ignored."""
    passed: list[str] = [article["url_key"]]
    while move := by_key[passed[-1]]["move"]:
        address = web_address(move["url"], move["location"])
        key = address and url_key(address)
        if not key or key not in by_key or key == passed[-1]:
            break
        if key in passed or len(passed) > MAX_MOVES:
            return passed[0]
        passed.append(key)
    return passed[-1]


def _as_one(present: Row, addresses: Sequence[Row]) -> Row:
    urls = {url for row in addresses for url in (row["url"], *(row["aliases"] or ()))}
    fetches = {name: [row[name] for row in addresses if row[name]] for name in _OF_THE_FETCH}
    return {
        **present,
        **{name: addresses[0][name] for name in present if name.startswith(_OF_THE_DATE)},
        **{name: min(times, default=None) for name, times in fetches.items()},
        "aliases": sorted(urls - {present["url"]}),
    }
