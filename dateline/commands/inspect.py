"""`dateline inspect`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from dateline.formats import to_json
from dateline.inspection import inspect_page, render
from jobs.pipeline.arguments import add_config, config_path
from jobs.pipeline.config import read_config
from jobs.warehouse.errors import DatelineError, WrongUse
from udfs.extract.model import PageRefused
from udfs.extract.rules import host_of
from udfs.ingest.fetch_times import fetch_time


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an HTML file, or - for standard input")
    parser.add_argument("--url", default="", help="where the page was, for its links and dates")
    parser.add_argument(
        "--fetched-at", type=fetch_time, metavar="TIME", help="to resolve dates like '2 hours ago'"
    )
    add_config(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    rules = read_config(path)[1] if (path := config_path(args)) else None
    if args.config and host_of(args.url) is None:
        raise WrongUse("--config needs the page's address, to find its rule. Add --url URL.")
    try:
        html = sys.stdin.buffer.read() if args.file == "-" else Path(args.file).read_bytes()
        report = inspect_page(html, args.url, fetched_at=args.fetched_at, rules=rules)
    except OSError as error:
        raise DatelineError(
            f"Cannot read {args.file}: {error.strerror}. Give the path of a saved HTML page."
        ) from error
    except PageRefused as error:
        raise DatelineError(f"{args.file} was refused: {error}") from error
    print(to_json(report, indent=2) if args.json else render(report))
