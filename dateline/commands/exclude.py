"""`dateline exclude`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from dateline.search.cache import Cache
from dateline.search.shards import headers_of
from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_options, given_options
from jobs.pipeline.exclusion import Addresses, Covered, exclude
from jobs.pipeline.runner import open_pipeline
from jobs.warehouse.errors import DatelineError, WrongUse
from jobs.warehouse.snapshot import Snapshot
from schemas.exclusions import exclusion_for


def add_arguments(parser: ArgumentParser) -> None:
    about = "this address and what lies below it; URL* is every address that begins so"
    parser.add_argument("url", metavar="URL", help=about)
    parser.add_argument("--purge", action="store_true", help="delete their bytes too, for good")
    parser.add_argument("--dry-run", action="store_true", help="show what it covers, and stop")
    parser.add_argument("--yes", action="store_true", help="purge without asking")
    add_options(parser, "exclude")


def run(args: Namespace) -> None:
    options = given_options("exclude", args)
    try:
        exclusion = exclusion_for(args.url)
    except ValueError as error:
        raise WrongUse(str(error)) from error
    if _must_ask(args) and not (sys.stdin and sys.stdin.isatty()):
        raise WrongUse(
            "A purge cannot be undone, and there is no terminal to ask on. "
            "See what it covers with --dry-run, then add --yes."
        )
    is_repeated = exclusion in Snapshot.open(options.warehouse).manifest.exclusions
    with open_pipeline(options, Spark(options.master, options.conf)) as pipeline:
        ask = partial(_show_and_ask, args)
        covered = exclude(pipeline, exclusion, purging=args.purge, confirm=ask)
    if covered and args.purge:
        _clear_search_cache(pipeline.publisher.published)
        if strays := pipeline.publisher.strays:
            raise DatelineError(
                f"The purge is unfinished: {len(strays):,} file(s) that no manifest lists may hold "
                "the pages too. `dateline repair` takes those in, and purges them."
            )
    if covered is None:
        print("Nothing was changed")
    elif covered.captures or covered.records or is_repeated:
        print(f"{'Purged' if args.purge else 'Excluded'} {args.url}, in later input too")
    else:
        print(f"Nothing matched {args.url}. Check its spelling; it applies only to later input")


def _must_ask(args: Namespace) -> bool:
    return args.purge and not (args.yes or args.dry_run)


def _show_and_ask(args: Namespace, covered: Covered) -> bool:
    if covered.captures or covered.records:
        _show(f"{args.url} covers {covered.captures:,} captures", covered.urls)
        if args.purge:
            print(
                f"Purging deletes them, {covered.bodies:,} bodies that no other capture shares, "
                f"and {covered.records:,} other records"
            )
    else:
        print(f"Nothing in the warehouse matches {args.url}")
    if covered.sharing.count:
        _show("These other addresses have the same content, and stay:", covered.sharing)
    if covered.linking.count:
        _show("These pages and feeds link to it, may quote it, and stay:", covered.linking)
    sys.stdout.flush()
    if not _must_ask(args):
        return not args.dry_run
    try:
        return input("Delete them for good? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _show(heading: str, addresses: Addresses) -> None:
    print(heading)
    for url in addresses.first:
        print(f"  {url if url.isprintable() else repr(url)}")
    if more := addresses.count - len(addresses.first):
        print(f"  and {more:,} more")


def _clear_search_cache(snapshot: Snapshot) -> None:
    """The purge has replaced every shard, and this machine may have copies of the old ones."""
    Cache(snapshot).keep_only(header["shard"] for header in headers_of(snapshot))
