"""The steps of dating, on the Arrow batches of one task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from schemas.articles import ARTICLES, STORIES
from schemas.dating import HOSTS, INFERRED
from udfs.batches import Batches, Row, batches_of, naming, rows_of
from udfs.date.clocks import feed_day
from udfs.date.model import Case, Clue, InferredDate, Kind, Step
from udfs.date.outlets import outlets_of_site
from udfs.date.rounds import infer_next, run_rounds
from udfs.date.stories import story_rows
from udfs.date.zones import ClockCount, site_clock
from udfs.outlets import in_one_script

INFERRED_DATES = pa.schema(INFERRED)
# Rows hold whole articles.
_ARTICLES_AT_ONCE = 500


def hosts_of_sites(batches: Batches, given_zones: Mapping[str, str]) -> Iterator[pa.RecordBatch]:
    """Takes counts of `articles` that are alike in host, name and clock, sorted by site."""
    sites = groupby(rows_of(batches), itemgetter("site"))
    rows = (row for site, counts in sites for row in _hosts(site, counts, given_zones.get(site)))
    return batches_of(rows, HOSTS.arrow)


def _hosts(site: str, counts: Iterable[Row], given_zone: str | None) -> Iterator[Row]:
    clocks: Counter[tuple[Any, ...]] = Counter()
    names: dict[str, Counter[str]] = defaultdict(Counter)
    directions: Counter[str] = Counter()
    for row in counts:
        host, articles = row["host"], row["articles"]
        clocks[tuple(row[name] for name in ClockCount._fields[1:])] += articles
        names[host][in_one_script(row["site_name"] or "", row["language"])] += articles
        directions[host] += (row["direction"] or 0) * articles
    with naming(site):
        clock = site_clock(
            site, [ClockCount(articles, *alike) for alike, articles in clocks.items()]
        )
        outlets = outlets_of_site(site, names)
    for host, outlet in outlets.items():
        yield {
            "site": site,
            "host": host,
            "outlet": outlet,
            "zone": given_zone or clock.zone,
            "is_clock_wrong": clock.is_clock_wrong,
            # Many themes call the newer post "previous". The host's dated posts show if it does.
            "is_backward": directions[host] < 0,
        }


def all_rounds(batches: Batches) -> Iterator[pa.RecordBatch]:
    results = run_rounds(map(_case, rows_of(batches)))
    return batches_of((_row(key, inferred) for key, inferred in results.items()), INFERRED_DATES)


def one_round(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Each case comes with `neighbours`: the last round's results for the cases that it names."""

    def result(row: Row) -> Row:
        known = {other["url_key"]: _inferred_date(other) for other in row.get("neighbours") or ()}
        return _row(row["url_key"], infer_next(_case(row), known))

    return batches_of(map(result, rows_of(batches)), INFERRED_DATES)


def articles_and_stories(batches: Batches) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
    """The articles must be sorted by story, and within a story by day."""
    by_story = groupby(rows_of(batches), itemgetter("story_id"))
    rows = (row for _, articles in by_story for row in story_rows(articles))
    while articles := list(islice(rows, _ARTICLES_AT_ONCE)):
        stories = [article["story"] for article in articles if article["is_origin"]]
        yield (
            pa.RecordBatch.from_pylist(articles, ARTICLES.arrow),
            pa.RecordBatch.from_pylist(stories, STORIES.arrow),
        )


def _case(row: Row) -> Case:
    with naming(row["url"]):
        clues = [_clue(**clue) for clue in row["clues"] or ()]
        for kind in (Kind.FEED, Kind.SITEMAP):
            if entry := row[kind]:
                day = feed_day(entry, row["site_zone"])
                clues.append(_clue(entry["via"], kind=kind, url=entry["url"], day=day))
    return Case(
        key=row["url_key"],
        url=row["url"],
        clues=tuple(clues),
        fetched=row["fetched"],
        last_possible=row["last_possible"],
        own_day=row["published_date"],
        own_precision=row["published_precision"],
        own_method=row["published_method"],
        own_is_edit=row["is_edit"],
    )


def _clue(via: str | None, **fields: Any) -> Clue:
    """`via` is the old address that its link names."""
    clue = Clue(**fields)
    return clue._replace(chain=(Step(Kind.REDIRECT, via, None), *clue.steps)) if via else clue


def _row(key: str, inferred: InferredDate) -> Row:
    return inferred._asdict() | {
        "url_key": key,
        "evidence": [clue.step for clue in inferred.evidence],
        "chains": [clue.chain for clue in inferred.evidence],
        "lower_bound": inferred.lower_bound and inferred.lower_bound._asdict(),
        "upper_bound": inferred.upper_bound and inferred.upper_bound._asdict(),
    }


def _inferred_date(row: Row) -> InferredDate:
    lower_bound, upper_bound = (
        bound and Clue(**bound | {"chain": tuple(Step(**step) for step in bound["chain"])})
        for bound in (row["lower_bound"], row["upper_bound"])
    )
    dates = (row["day"], row["earliest"], row["latest"])
    return InferredDate(*dates, None, row["method"], (), lower_bound, upper_bound)
