"""Cases, verdicts and stories as Arrow batches."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from schemas.articles import EVIDENCE, STORIES
from schemas.table import DATE, INT, STRING, list_of, struct
from udfs.batches import Batches, Row, batches_of, rows_of
from udfs.date.model import Case, Clue, Verdict
from udfs.date.rounds import next_verdict, settle
from udfs.date.stories import story_of

_BOUND = struct(kind=STRING, url=STRING, day=DATE, hops=INT)
VERDICTS = pa.schema(
    {
        "url_key": STRING,
        "day": DATE,
        "earliest": DATE,
        "latest": DATE,
        "precision": STRING,
        "method": STRING,
        "evidence": list_of(EVIDENCE),
        "floor": _BOUND,
        "ceiling": _BOUND,
    }
)


def all_rounds(batches: Batches) -> Iterator[pa.RecordBatch]:
    verdicts = settle(map(_case, rows_of(batches)))
    return batches_of((_row(key, verdict) for key, verdict in verdicts.items()), VERDICTS)


def one_round(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Each case comes with `heard`, the last round's verdicts on the articles it is linked with."""

    def judged(row: Row) -> Row:
        known = {other["url_key"]: _verdict(other) for other in row.get("heard") or ()}
        return _row(row["url_key"], next_verdict(_case(row), known))

    return batches_of(map(judged, rows_of(batches)), VERDICTS)


def story_rows(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Takes articles sorted by story, and within it as `story_of` wants them."""
    stories = groupby(rows_of(batches), itemgetter("story_id"))
    return batches_of((story_of(articles) for _, articles in stories), STORIES.arrow)


def _case(row: Row) -> Case:
    return Case(
        key=row["url_key"],
        url=row["url"],
        clues=tuple(Clue(**clue) for clue in row["clues"] or ()),
        fetched=row["fetched"],
        last_possible=row["last_possible"],
        own_day=row["published_date"],
        own_precision=row["published_precision"],
        own_method=row["published_method"],
        own_is_edit=row["is_edit"],
    )


def _row(key: str, verdict: Verdict) -> Row:
    return verdict._asdict() | {
        "url_key": key,
        "evidence": [{"kind": c.kind, "url": c.url, "date": c.day} for c in verdict.evidence],
        "floor": verdict.floor and verdict.floor._asdict(),
        "ceiling": verdict.ceiling and verdict.ceiling._asdict(),
    }


def _verdict(row: Row) -> Verdict:
    floor, ceiling = (row[name] and Clue(**row[name]) for name in ("floor", "ceiling"))
    dates = (row["day"], row["earliest"], row["latest"])
    return Verdict(*dates, None, row["method"], (), floor, ceiling)
