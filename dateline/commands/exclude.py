"""`dateline exclude`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_options, given_options
from jobs.pipeline.exclusion import Covered, exclude
from jobs.pipeline.runner import open_pipeline
from jobs.warehouse.errors import WrongUse
from jobs.warehouse.snapshot import Snapshot
from schemas.exclusions import exclusion_for


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("prefix", metavar="URL_PREFIX", help="such as https://a.example/private/")
    parser.add_argument("--purge", action="store_true", help="delete their bytes too, for good")
    parser.add_argument("--dry-run", action="store_true", help="show what it covers, and stop")
    parser.add_argument("--yes", action="store_true", help="on a terminal, purge without asking")
    add_options(parser, "exclude")


def run(args: Namespace) -> None:
    options = given_options("exclude", args)
    try:
        prefix = exclusion_for(args.prefix)
    except ValueError as error:
        raise WrongUse(str(error)) from error
    Snapshot.open(args.warehouse)  # it must exist
    spark = Spark(options.master, options.conf)
    with open_pipeline(options, spark) as pipeline:
        done = exclude(pipeline, prefix, purging=args.purge, go_ahead=partial(_show_and_ask, args))
    verb = "Purged" if args.purge else "Excluded"
    print(f"{verb} {args.prefix}, in later input too" if done else "Nothing was changed")


def _show_and_ask(args: Namespace, covered: Covered) -> bool:
    print(f"{args.prefix} covers {covered.captures:,} captures")
    for url in covered.some_urls:
        print(f"  {url!r}" if not url.isprintable() else f"  {url}")
    if args.purge:
        print(
            f"Purging deletes them, {covered.bodies:,} bodies that no other capture shares, "
            f"and {covered.records:,} other records"
        )
    sys.stdout.flush()
    if args.dry_run:
        return False
    if not args.purge or args.yes or not sys.stdin.isatty():
        return True
    return input("Delete them for good? [y/N] ").strip().lower() in ("y", "yes")
