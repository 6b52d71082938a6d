"""`dateline changes`."""

import re
import sys
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from functools import partial

import duckdb

from dateline.formats import aligned, write_json_array
from dateline.queries import batches, connection_to, on_latest
from jobs.warehouse.errors import WrongUse
from jobs.warehouse.snapshot import Snapshot

KINDS = ("added", "edited", "redated", "gone", "merged")
SHOWN = 20
_RUN = re.compile(r"[0-9a-f]{8,32}")
_LAST_RUN = "select max(started_at) from runs where stage = 'date'"
# A story's id is an article's, so a merged story is shown as that article.
_CHANGES = """
    select changes.*, url, title, published_date, published_precision
    from changes left join articles using (article_id) where changed_at >= to_timestamp($1)
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        metavar="RUN|DATE",
        help="after the run with this id, or from this day or time, in UTC unless it has a zone "
        "(default: the last run's changes)",
    )
    parser.add_argument("--json", action="store_true", help="print every change")


def run(args: Namespace) -> None:
    on_latest(args.warehouse, partial(_print, args.since, args.json))


def _print(since: str | None, as_json: bool, snapshot: Snapshot) -> None:
    with connection_to(snapshot, _CHANGES + _LAST_RUN) as connection:
        start = _start(connection, since)
        changes = connection.sql(_CHANGES, params=[start])
        if snapshot.manifest.exclusions:  # do not list the changes of excluded articles
            changes = changes.filter("url is not null")
        if as_json:
            reader = batches(changes.order("changed_at, change, url"))
            write_json_array((row for batch in reader for row in batch.to_pylist()), sys.stdout)
            return
        counts = dict(changes.aggregate("change, count(*)").fetchall())
        print(
            ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if kind in counts)
            or "No changes"
        )
        for kind in filter(counts.get, KINDS):
            _print_some(changes.filter(f"change = '{kind}'"), kind, counts[kind])


def _print_some(changes: duckdb.DuckDBPyRelation, kind: str, count: int) -> None:
    newest = changes.order("published_date desc nulls last, url").limit(SHOWN)
    day = """case published_precision when 'year' then strftime(published_date, 'about %Y')
        when 'month' then strftime(published_date, 'about %Y-%m')
        else coalesce(published_date::text, 'undated') end as published"""
    more = {
        "redated": "coalesce(previous_date::text, 'undated') as was,",
        "merged": 'story_id as "into",',
    }
    shown = newest.project(f"{day}, {more.get(kind, '')} title, url")
    print(f"\n{kind.capitalize()}\n{aligned(shown.columns, shown.fetchall())}")
    if count > SHOWN:
        print(f"and {count - SHOWN:,} more, which --json lists")


def _start(connection: duckdb.DuckDBPyConnection, since: str | None) -> float:
    """In seconds since 1970. The margin of a millisecond cannot reach another stage's start."""
    if since is None:
        [(seconds,)] = connection.sql(f"select epoch(({_LAST_RUN}))").fetchall()
        return (seconds or 0) - 0.001
    if _RUN.fullmatch(since):
        query = (
            "select epoch(max(started_at)) from runs where starts_with(run_id, $1) group by run_id"
        )
        if len(runs := connection.execute(query, [since]).fetchall()) == 1:
            return float(runs[0][0]) + 0.001
    try:
        moment = datetime.fromisoformat(since)
    except ValueError:
        raise WrongUse(
            f"--since {since} is no run_id in `runs`, and no date such as 2024-05-01."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
