"""`dateline trace`: find stories, the earliest first."""

import re
from argparse import ArgumentParser, Namespace

from jobs.warehouse.errors import WrongUse

# What fits a few screens. JSON has no limit unless one is given, so that no script misses rows.
_DEFAULT_LIMIT = 50
FILTERS = {
    "from": ("DATE", "published in or after this year, month or day (2021, 2021-03, 9 Mar 2021)"),
    "to": ("DATE", "published in or before this year, month or day"),
    "site": ("DOMAIN", "with a copy on this domain or host, of the given days and language"),
    "language": ("LANGUAGE", "in this language, such as English or zh"),
    "name": ("NAME", "that name this person or organisation, in English or Chinese"),
    "place": ("NAME", "whose text names this place; a country includes the places in it"),
    "mentions": ("DATE", "whose text names a time within this period, or range (2008..2010)"),
    "sense": ("SENSE", "with a word in this sense: 07739125-n, apple:07739125-n or apple:name"),
}


def add_search_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="WORDS",
        help='words that must all occur, with "exact phrases", OR, NOT or -word, brackets, '
        "start*, title:, site: and author:",
    )
    for name, (metavar, meaning) in FILTERS.items():
        parser.add_argument(f"--{name}", metavar=metavar, help=f"only stories {meaning}")


def protect_excluded_words(argv: list[str]) -> list[str]:
    """argparse would take `-laptop` for a flag, but not with a space before it."""
    return [f" {word}" if re.match(r"-[^-]", word) and word != "-h" else word for word in argv]


def given_in(args: Namespace) -> dict[str, str | None]:
    """The arguments in the form that `Search.parse` takes."""
    return vars(args) | {"query": " ".join(args.words)}


def add_arguments(parser: ArgumentParser) -> None:
    add_search_arguments(parser)
    parser.add_argument(
        "--sort", metavar="ORDER", help="earliest (the default), relevance or copies"
    )
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"at most N stories, 0 for all (default: {_DEFAULT_LIMIT}, or all with --json)",
    )
    parser.add_argument(
        "--events",
        action="store_true",
        help="list events, each with its first matching story; --json then prints rows of `events`",
    )
    parser.add_argument(
        "--json", action="store_true", help="print rows of `stories`, with captures and copies"
    )


def run(args: Namespace) -> None:
    from dateline.search.report import trace
    from dateline.search.request import Search

    if args.limit is not None and args.limit < 0:
        raise WrongUse(f"--limit is {args.limit}. Give a number of stories, or 0 for all.")
    search = Search.parse(given_in(args))
    if search == Search(sort=search.sort):
        raise WrongUse("Give words to search for, or a filter such as --from 2021.")
    limit = _DEFAULT_LIMIT if args.limit is None and not args.json else args.limit
    trace(args.warehouse, search, limit or None, as_json=args.json, as_events=args.events)
