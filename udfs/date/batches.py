"""Sites, cases, verdicts and stories as Arrow batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from schemas.articles import ARTICLES, STORIES
from schemas.dating import HOSTS, VERDICT
from udfs.batches import Batches, Row, batches_of, naming, rows_of
from udfs.date.clocks import feed_day
from udfs.date.model import Case, Clue, Kind, Step, Verdict
from udfs.date.outlets import outlets_of_site
from udfs.date.rounds import next_verdict, settle
from udfs.date.stories import placed
from udfs.date.zones import Reading, site_clock

VERDICTS = pa.schema(VERDICT)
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
        clocks[tuple(row[name] for name in Reading._fields[1:])] += articles
        names[host].update({row["site_name"]: articles} if row["site_name"] else {})
        directions[host] += (row["direction"] or 0) * articles
    with naming(site):
        clock = site_clock(site, [Reading(articles, *alike) for alike, articles in clocks.items()])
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
    verdicts = settle(map(_case, rows_of(batches)))
    return batches_of((_row(key, verdict) for key, verdict in verdicts.items()), VERDICTS)


def one_round(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Each case comes with `heard`, the last round's verdicts on the articles it is linked with."""

    def judged(row: Row) -> Row:
        known = {other["url_key"]: _verdict(other) for other in row.get("heard") or ()}
        return _row(row["url_key"], next_verdict(_case(row), known))

    return batches_of(map(judged, rows_of(batches)), VERDICTS)


def articles_and_stories(batches: Batches) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
    """Takes articles sorted by story, and within it as `placed` wants them."""
    by_story = groupby(rows_of(batches), itemgetter("story_id"))
    rows = (row for _, articles in by_story for row in placed(articles))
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


def _row(key: str, verdict: Verdict) -> Row:
    return verdict._asdict() | {
        "url_key": key,
        "evidence": [clue.step for clue in verdict.evidence],
        "chains": [clue.chain for clue in verdict.evidence],
        "floor": verdict.floor and verdict.floor._asdict(),
        "ceiling": verdict.ceiling and verdict.ceiling._asdict(),
    }


def _verdict(row: Row) -> Verdict:
    floor, ceiling = (
        bound and Clue(**bound | {"chain": tuple(Step(**step) for step in bound["chain"])})
        for bound in (row["floor"], row["ceiling"])
    )
    dates = (row["day"], row["earliest"], row["latest"])
    return Verdict(*dates, None, row["method"], (), floor, ceiling)
