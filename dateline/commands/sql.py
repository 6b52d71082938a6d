"""`dateline sql`."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial

import duckdb

from dateline.formats import TEXT_WRITERS
from dateline.queries import batches, connection_to, on_latest
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query", metavar="QUERY", help="DuckDB's SQL, over the tables and search('WORDS')"
    )
    parser.add_argument("--format", choices=TEXT_WRITERS, default="table")


def run(args: Namespace) -> None:
    try:
        on_latest(args.warehouse, partial(_print_result, args.query, args.format))
    except duckdb.CatalogException as error:
        raise DatelineError(
            f"{error}\nThe tables are: {', '.join(sorted(PUBLIC_TABLES))}"
        ) from error
    except duckdb.Error as error:
        raise DatelineError(str(error)) from error


def _print_result(query: str, format_name: str, snapshot: Snapshot) -> None:
    """Prints only a complete result, so that a query which is retried prints no row twice."""
    with (
        connection_to(snapshot, query) as connection,
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as held,
    ):
        if (relation := connection.sql(query)) is not None:
            TEXT_WRITERS[format_name](batches(relation), held)
        held.seek(0)
        shutil.copyfileobj(held, sys.stdout)
