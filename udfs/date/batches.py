"""Sites, cases, verdicts and stories as Arrow batches."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from schemas.articles import ARTICLES, STORIES
from schemas.dating import SITE_CLOCKS, VERDICT
from udfs.batches import Batches, Row, batches_of, naming, rows_of
from udfs.date.clocks import feed_day
from udfs.date.model import Case, Clue, Kind, Step, Verdict
from udfs.date.rounds import next_verdict, settle
from udfs.date.stories import placed
from udfs.date.zones import Reading, site_clock

VERDICTS = pa.schema(VERDICT)
# Rows hold whole articles.
_ARTICLES_AT_ONCE = 500


def site_clocks(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Takes rows of `site` and a Reading's fields, sorted by site."""

    def learned() -> Iterator[Row]:
        for site, rows in groupby(rows_of(batches), itemgetter("site")):
            with naming(site):
                readings = [Reading(*map(row.__getitem__, Reading._fields)) for row in rows]
                clock = site_clock(site, readings)
            yield {"site": site} | clock._asdict()

    return batches_of(learned(), SITE_CLOCKS.arrow)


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
