"""`dateline coverage`."""

import sys
from argparse import ArgumentParser, Namespace

import duckdb
import pyarrow as pa

from dateline.coverage import columns_asked_for, coverage
from dateline.formats import TEXT_WRITERS
from dateline.queries import on_latest
from dateline.search.command import add_search_arguments, given_in
from dateline.search.report import checked_index
from dateline.search.request import Search
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot


def add_arguments(parser: ArgumentParser) -> None:
    add_search_arguments(parser)
    parser.add_argument(
        "--by",
        metavar="COLUMNS",
        help="one of day, week and month, and any of site, outlet and language, with commas "
        "between (default: day)",
    )
    parser.add_argument("--format", choices=TEXT_WRITERS, default="table")


def run(args: Namespace) -> None:
    search, by = Search.parse(given_in(args)), columns_asked_for(vars(args))

    def count(snapshot: Snapshot) -> pa.Table:
        return coverage(checked_index(snapshot, args.warehouse, search), search, by)

    try:
        rows = on_latest(args.warehouse, count)
    except duckdb.Error as error:
        raise DatelineError(str(error)) from error
    if args.format == "table":
        percentages = [f"{100 * share:.3g}%" for share in rows["share"].to_pylist()]
        rows = rows.drop_columns("share").append_column("share", pa.array(percentages, pa.string()))
    TEXT_WRITERS[args.format](rows.to_reader(), sys.stdout)
    if not len(rows):
        print("No article matches. Try fewer words or filters.", file=sys.stderr)
