"""The arguments of the main job and its stages, the same for `dateline` and `spark-submit`."""

import errno
import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from jobs.pipeline.options import OPTIONS, Options, checked_values, options_of
from jobs.warehouse.errors import DatelineError, WrongUse

JOBS = {
    "run": "add new input, and run every stage that has work to do",
    "ingest": "store the captures of crawl files, tables and saved pages",
    "extract": "read each new page: title, text, type, dates and links",
    "links": "work out who linked to whom, from when to when",
    "group": "remove site templates, and group copies into stories",
    "date": "date each article by its page, its links and its copies",
    "context": "tag each story's keywords, senses, times and places",
    "events": "group separate reports of one event",
    "index": "bring the search and replay indexes up to date",
    "compact": "merge small files",
}
_INTERRUPTED = 130
_DISK_FULL = "The disk is full. Free some space, and give the same command again."


def add_warehouse(parser: ArgumentParser) -> None:
    parser.add_argument("--warehouse", required=True, metavar="DIR", help="a folder or URI")


def add_options(parser: ArgumentParser, command: str) -> None:
    """Add the options of a command that writes. Their values stay text until `given_options`."""
    if command in JOBS:
        add_config(parser)
    for name, option in options_of(command).items():
        how: dict[str, Any] = {"help": option.about, "metavar": option.metavar}
        if name == "inputs":
            parser.add_argument(name, nargs="*", **how)
        elif option.takes == "switch":
            # A remembered switch must be possible to turn off.
            action: Any = BooleanOptionalAction if getattr(Options, name) is None else "store_true"
            parser.add_argument(_flag(name), action=action, default=None, help=option.about)
        else:
            action = "store" if option.takes == "one" else "append"
            parser.add_argument(_flag(name), action=action, **how)


def add_config(parser: ArgumentParser) -> None:
    about = "a TOML file of options, and of rules for sites"
    parser.add_argument("--config", action="append", metavar="FILE", help=about)


def config_path(args: Namespace) -> str | None:
    first, *others = getattr(args, "config", None) or [None]
    if others:
        raise WrongUse("--config can be given only once.")
    return first


def given_options(command: str, args: Namespace) -> Options:
    given = {_flag(name): getattr(args, name) for name in options_of(command)}
    return options_from(command, given, config_path(args))


def options_from(command: str, given: Mapping[str, object], config: str | None = None) -> Options:
    """What is `given` wins over what the file `config` has."""
    values, mistakes = checked_values({key: value for key, value in given.items() if value != []})
    if mistakes:
        raise WrongUse("\n".join(mistakes))
    if config:
        from jobs.pipeline.config import read_config  # it loads the HTML parser

        filed, values["rules"] = read_config(config)
        for name in filed.keys() & options_of(command).keys():
            if OPTIONS[name].takes == "pairs":
                values[name] = filed[name] | values.get(name, {})
            else:
                values.setdefault(name, filed[name])
    if "warehouse" not in values:
        raise WrongUse("Name the warehouse with --warehouse DIR.")
    if command == "ingest" and not values.get("inputs"):
        raise WrongUse("Name the INPUT to ingest: a file, folder, glob or URI.")
    return Options(**values)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def run_job(command: str, args: Namespace) -> None:
    options = given_options(command, args)
    from jobs.pipeline.main import compact, run  # Spark takes a while to import

    if command == "compact":
        compact(options)
    else:
        run(command, options)


def exit_status(action: Callable[[], object]) -> int:
    try:
        action()
        sys.stdout.flush()
    except DatelineError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(_DISK_FULL if error.errno == errno.ENOSPC else error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def script(command: str) -> NoReturn:
    """What `spark-submit jobs/COMMAND.py` runs."""
    parser = ArgumentParser(prog=f"spark-submit jobs/{command}.py", description=JOBS[command])
    add_options(parser, command)
    sys.exit(exit_status(lambda: run_job(command, parser.parse_args())))
