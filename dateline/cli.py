"""The `dateline` command."""

import atexit
import gc
import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from importlib import import_module, metadata

from dateline.search.command import protect_excluded_words
from jobs.pipeline.arguments import JOBS, add_options, add_warehouse, exit_status, run_job

# Each module has `add_arguments(parser)` and `run(args)`, and is imported only when it is used.
COMMANDS = {
    "status": ("dateline.commands.status", "show the tables, and the stages with work to do"),
    "verify": ("dateline.commands.verify", "check files, counts and digests, and name any damage"),
    "repair": ("dateline.commands.repair", "take in unlisted files, and remake what is lost"),
    "exclude": ("dateline.commands.exclude", "take the pages under a URL out of every result"),
    "sql": ("dateline.commands.sql", "query the tables with DuckDB"),
    "changes": ("dateline.commands.changes", "show what a run added, edited, re-dated or merged"),
    "export": ("dateline.commands.export", "write out a corpus, a table, a query or the archive"),
    "trace": ("dateline.search.command", "find stories, the earliest first"),
    "coverage": ("dateline.commands.coverage", "count the matching articles by day and outlet"),
    "neighbours": ("dateline.commands.neighbours", "show the links from and to a URL"),
    "serve": ("dateline.web.command", "start the web page: search, stories and replay"),
    "inspect": ("dateline.commands.inspect", "read one page without Spark, and show the evidence"),
}
# These write, and so take `add_options`, or need no warehouse.
_WITH_OWN_OPTIONS = ("repair", "exclude", "inspect")


def build_parser(command: str | None) -> ArgumentParser:
    parser = ArgumentParser(
        prog="dateline",
        description="Turn web crawls into a record of who published what, and when.",
    )
    parser.add_argument("--version", action="version", version=metadata.version("dateline"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, about in JOBS.items():
        job = commands.add_parser(name, help=about, description=about)
        add_options(job, name)
        job.set_defaults(action=partial(run_job, name))
    for name, (module_name, about) in COMMANDS.items():
        other = commands.add_parser(name, help=about, description=about)
        if name == command:
            module = import_module(module_name)
            if name not in _WITH_OWN_OPTIONS:
                add_warehouse(other)
            module.add_arguments(other)
            other.set_defaults(action=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results hold any script, whatever the locale
    atexit.register(gc.freeze)  # Python's last collections would take a tenth of a search's time
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] in (["trace"], ["export"], ["coverage"]):
        words = protect_excluded_words(words)

    def act() -> None:
        args = build_parser(words[0] if words else None).parse_args(words)
        args.action(args)

    return exit_status(act)
