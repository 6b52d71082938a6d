"""`dateline neighbours`."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from dateline.formats import aligned, to_json
from dateline.neighbours import neighbours
from dateline.queries import on_latest
from dateline.replay.addresses import typed_url
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot

_SPAN = ("first_seen", "last_seen", "gone_by")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--at", type=_day, metavar="DATE", help="only the links standing that day")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    url = typed_url(args.url)
    if Snapshot.open(args.warehouse).manifest.has_yet_to_build("links"):
        raise DatelineError(
            f"{args.warehouse} has no link graph yet. Make it with: "
            f"dateline run --warehouse {shlex.quote(args.warehouse)}"
        )
    found = on_latest(args.warehouse, lambda snapshot: neighbours(snapshot, url, args.at))
    links = {
        direction: [
            {name: getattr(link, name) for name in ("source", "target", *_SPAN)} for link in each
        ]
        for direction, each in (("out", found.links_out), ("in", found.links_in))
    }
    rows = [
        (direction, link[other], *(link[name] and link[name].date() for name in _SPAN))
        for direction, other in (("out", "target"), ("in", "source"))
        for link in links[direction]
    ]
    if args.json:
        print(to_json(links, indent=2))
    elif rows:
        print(aligned(("link", "url", *_SPAN), rows))
    else:
        print(f"No link from or to {args.url}" + (f" stood on {args.at}" if args.at else ""))


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is no date; write one like 2024-05-31") from error
