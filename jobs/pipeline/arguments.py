"""The arguments of the main job and its stages, the same for `dateline` and `spark-submit`."""

import errno
import os
import re
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from jobs.stages import STAGE_NAMES
from jobs.warehouse.errors import DatelineError, WrongUse

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

JOBS = {
    "run": "add new input, and run every stage that has work to do",
    "ingest": "store the captures of crawl files, tables and saved pages",
    "extract": "read each new page: title, text, type, dates and links",
    "links": "work out who linked to whom, from when to when",
    "group": "remove site templates, and group copies into stories",
    "date": "date each article by its page, its links and its copies",
    "context": "tag each story's keywords, senses, times and places",
    "index": "bring the search and replay indexes up to date",
    "compact": "merge small files",
}
ROLES = (
    *("url", "html", "fetched_at", "content_type", "last_modified", "status"),
    *("text", "title", "published"),
)
_INTERRUPTED = 130
_DISK_FULL = "The disk is full. Free some space, and give the same command again."


def add_warehouse(parser: ArgumentParser) -> None:
    parser.add_argument("--warehouse", required=True, metavar="DIR", help="a folder or URI")


def add_writing(parser: ArgumentParser) -> None:
    """For every command that changes a warehouse."""
    parser.add_argument(
        "--catalog",
        metavar="NAME",
        help="keep the tables registered in this PyIceberg catalog from now on; `none` stops",
    )
    parser.add_argument(
        "--keep-history",
        type=_days,
        metavar="DAYS",
        help="keep the tables' snapshots from now on, and give up reading them by folder; 0 stops",
    )
    parser.add_argument("--master", metavar="URL", help="Spark's master (default: all local cores)")
    parser.add_argument(
        "--conf",
        action="append",
        default=[],
        type=_pair,
        metavar="KEY=VALUE",
        help="a Spark setting",
    )


def add_job(parser: ArgumentParser, command: str) -> None:
    add_warehouse(parser)
    add = parser.add_argument
    add_config(parser)
    if command in ("run", "ingest"):
        add(
            "inputs",
            nargs="*" if command == "run" else "+",
            metavar="INPUT",
            help="a file, folder, glob, URI, or .txt file that lists paths",
        )
        add("--batch", type=_batch, metavar="NAME", help="names the new rows (default: the time)")
        add(
            "--column",
            action="append",
            default=[],
            type=_column,
            metavar="ROLE=NAME",
            help=f"which column of a dump holds one of: {', '.join(ROLES)}",
        )
        add(
            "--keep-column",
            action="append",
            default=[],
            type=_kept,
            metavar="[AS=]NAME",
            help="carry this column of a dump to captures and articles",
        )
        add("--base-url", type=_base_url, metavar="URL", help="the address of a folder of pages")
        add("--skip-unreadable", action="store_true", help="put such files in rejects, and go on")
    if command == "run":
        add("--until", choices=STAGE_NAMES, default=STAGE_NAMES[-1], help="the last stage to run")
        add("--rebuild", choices=STAGE_NAMES[1:], help="redo this stage and the later ones")
        add("--dry-run", action="store_true", help="say what is pending and how long it may take")
    if command in ("run", "group"):
        add(
            "--min-overlap",
            type=_share,
            metavar="SHARE",
            help="the least that copies share, 0 to 1",
        )
        add("--rewrites", action=BooleanOptionalAction, help="whether a rewritten text is a copy")
    if command in ("run", "context"):
        add("--senses", choices=("default", "wca", "neural"), help="how word senses are chosen")
        add("--senses-model", metavar="NAME", help="the neural encoder's name or folder")
    add_writing(parser)


def add_config(parser: ArgumentParser) -> None:
    """Parse with `parse_arguments`. `rules` is then None, or all that the file has."""
    about = "a TOML file of options, and of rules for sites"
    parser.add_argument("--config", action=_ReadConfig, metavar="FILE", help=about)
    parser.set_defaults(rules=None)


class _ReadConfig(Action):
    """Makes the file's options the defaults, so that those on the command line win."""

    path: str | None = None

    def __call__(self, parser: ArgumentParser, args: Namespace, path: Any, _: Any = None) -> None:
        from jobs.pipeline.config import read_config

        args.config = path
        if self.path == path:  # the second parse
            return
        if self.path is not None:
            parser.error("--config can be given only once")
        self.path, run = path, ArgumentParser()
        add_job(run, "run")
        config = read_config(path, run)
        parser.set_defaults(rules=config.rules)
        for action in parser._actions:
            if config.options.get(action.dest, []) != []:
                action.default, action.required = config.options[action.dest], False


def parse_arguments(parser: ArgumentParser, words: Sequence[str] | None = None) -> Namespace:
    args = parser.parse_args(words)
    return parser.parse_args(words) if getattr(args, "config", None) else args


def run_job(command: str, args: Namespace, session: "SparkSession | None" = None) -> None:
    rebuild = getattr(args, "rebuild", None)
    if rebuild and STAGE_NAMES.index(rebuild) > STAGE_NAMES.index(args.until):
        raise WrongUse(f"--until {args.until} stops before --rebuild {rebuild} could begin.")
    from jobs.pipeline.main import compact, run  # Spark takes a while to import

    if command == "compact":
        compact(args)
    else:
        run(command, args, session)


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
    add_job(parser, command)
    sys.exit(exit_status(lambda: run_job(command, parse_arguments(parser))))


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ArgumentTypeError(f"{text!r} has no name before an = sign")
    return key, value


def _days(text: str) -> float:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        raise ArgumentTypeError(f"{text!r} is no number of days, such as 7 or 0.5")
    return float(text)


def _share(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > 1:
        raise ArgumentTypeError(f"{text!r} is no share from 0 to 1, such as 0.8")
    return float(text)


def _column(text: str) -> tuple[str, str]:
    role, name = _pair(text)
    if role not in ROLES:
        raise ArgumentTypeError(f"{role!r} is not one of {', '.join(ROLES)}")
    return role, name


def _kept(text: str) -> tuple[str, str]:
    """The name to keep it under, and the one that it has."""
    from schemas.kept import KEEPING

    name, column = _pair(text) if "=" in text else (text, text)
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        problem = "must begin with a letter, and have only letters, digits and '_'"
    elif taken := [table.name for table in KEEPING if name.lower() in table.names]:
        problem = f"is already a column of {taken[0]}"
    else:
        return name, column
    raise ArgumentTypeError(f"{name!r} {problem}. Give it another name: 'my_column={column}'")


def _base_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text):
        raise ArgumentTypeError(f"{text!r} is no address of a folder, like https://a.example/news/")
    return text


def _batch(name: str) -> str:
    """It becomes a folder's name, which every reader of Hive partitions must take as it is."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise ArgumentTypeError(f"{name!r} may have only letters, digits, '.', '_' and '-'")
    return name
