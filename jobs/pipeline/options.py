"""The options of a run, declared once for the command line, TOML and Python."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os import PathLike, fspath
from typing import Annotated, Any, Literal, get_args

from jobs.engine.settings import Settings
from jobs.stages import STAGE_NAMES
from jobs.warehouse.errors import WrongUse

ROLES = (
    *("url", "html", "fetched_at", "content_type", "last_modified", "status"),
    *("text", "title", "published"),
)
_RUN, _INGEST, _GROUP, _CONTEXT = ("run",), ("run", "ingest"), ("run", "group"), ("run", "context")


@dataclass(frozen=True)
class Option:
    """How a field of `Options` is given."""

    about: str
    metavar: str | None = None
    commands: tuple[str, ...] | None = None  # None for every command that writes
    # "pairs" are NAME=VALUE texts or a mapping. They add to those of a config file, where other
    # options replace the file's.
    takes: Literal["one", "switch", "list", "pairs"] = "one"
    read: Callable[[str], Any] = str  # from one value's text. Raises ValueError


def _one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text not in choices:
            raise ValueError(f"{text!r} is not one of {', '.join(choices)}")
        return text

    return read


_stage, _derived = _one_of(STAGE_NAMES), _one_of(STAGE_NAMES[1:])
_method = _one_of(("default", "wca", "neural"))


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ValueError(f"{text!r} has no name before an = sign")
    return key, value


def _days(text: str) -> float:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        raise ValueError(f"{text!r} is no number of days, such as 7 or 0.5")
    return float(text)


def _share(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > 1:
        raise ValueError(f"{text!r} is no share from 0 to 1, such as 0.8")
    return float(text)


def _column(text: str) -> tuple[str, str]:
    role, name = _pair(text)
    return _one_of(ROLES)(role), name


def _kept(text: str) -> tuple[str, str]:
    """The column's name in the warehouse, and its name in the input."""
    from schemas.archive import CAPTURES

    name, column = _pair(text) if "=" in text else (text, text)
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        problem = "must begin with a letter, and have only letters, digits and '_'"
    elif name.lower() in CAPTURES.names:
        problem = "is already a column of captures"
    else:
        return name, column
    raise ValueError(f"{name!r} {problem}. Give it another name: 'my_column={column}'")


def _base_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text):
        raise ValueError(f"{text!r} is no address of a folder, like https://a.example/news/")
    return text


def _batch(name: str) -> str:
    """A batch's name becomes a folder's name, so it must need no escaping in a Hive partition."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise ValueError(f"{name!r} may have only letters, digits, '.', '_' and '-'")
    return name


@dataclass(frozen=True)
class Options:
    """For a choice that the warehouse remembers, None leaves it as it was."""

    warehouse: Annotated[str, Option("a folder or URI", "DIR")]
    inputs: Annotated[
        Sequence[str],
        Option("a file, folder, glob, URI, or .txt list of paths", "INPUT", _INGEST, "list"),
    ] = ()
    batch: Annotated[
        str | None, Option("names the new rows (default: the time)", "NAME", _INGEST, read=_batch)
    ] = None
    column: Annotated[
        Mapping[str, str],
        Option(f"a dump's column for: {', '.join(ROLES)}", "ROLE=NAME", _INGEST, "pairs", _column),
    ] = field(default_factory=dict)
    keep_column: Annotated[
        Mapping[str, str],
        Option("carry this column to captures and articles", "[AS=]NAME", _INGEST, "pairs", _kept),
    ] = field(default_factory=dict)
    base_url: Annotated[
        str | None, Option("the address of a folder of pages", "URL", _INGEST, read=_base_url)
    ] = None
    skip_unreadable: Annotated[
        bool, Option("put such files in rejects, and go on", None, _INGEST, "switch")
    ] = False
    until: Annotated[
        str, Option(f"stop after: {', '.join(STAGE_NAMES)}", "STAGE", _RUN, read=_stage)
    ] = STAGE_NAMES[-1]
    rebuild: Annotated[
        Sequence[str], Option("redo this stage and the later ones", "STAGE", _RUN, "list", _derived)
    ] = ()
    dry_run: Annotated[
        bool, Option("say what is pending and how long it may take", None, _RUN, "switch")
    ] = False
    min_overlap: Annotated[
        float | None, Option("the least that copies share, 0 to 1", "SHARE", _GROUP, read=_share)
    ] = None
    rewrites: Annotated[
        bool | None, Option("whether a rewritten text is a copy", None, _GROUP, "switch")
    ] = None
    senses: Annotated[
        str | None,
        Option("word senses by default, wca or neural", "METHOD", _CONTEXT, read=_method),
    ] = None
    senses_model: Annotated[
        str | None, Option("the neural encoder's name or folder", "NAME", _CONTEXT)
    ] = None
    catalog: Annotated[
        str | None, Option("keep the tables in this PyIceberg catalog; `none` stops", "NAME")
    ] = None
    keep_history: Annotated[
        float | None,
        Option("keep snapshots, and give up reading tables by folder; 0 stops", "DAYS", read=_days),
    ] = None
    master: Annotated[str | None, Option("Spark's master (default: all local cores)", "URL")] = None
    conf: Annotated[
        Mapping[str, str], Option("a Spark setting", "KEY=VALUE", None, "pairs", _pair)
    ] = field(default_factory=dict)
    rules: dict[str, dict[str, str]] | None = None  # by host. Only a file gives them

    def __post_init__(self) -> None:
        first = self.first_rebuilt
        if first and STAGE_NAMES.index(first) > STAGE_NAMES.index(self.until):
            raise WrongUse(f"--until {self.until} stops before --rebuild {first} could begin.")

    @property
    def first_rebuilt(self) -> str | None:
        return min(self.rebuild, key=STAGE_NAMES.index, default=None)

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of `Settings` that were given."""
        values = ((each.name, getattr(self, each.name)) for each in fields(Settings))
        return {name: value for name, value in values if value is not None}


OPTIONS: dict[str, Option] = {
    each.name: extra
    for each in fields(Options)
    for extra in get_args(each.type)
    if isinstance(extra, Option)
}


def options_of(command: str) -> dict[str, Option]:
    return {name: o for name, o in OPTIONS.items() if not o.commands or command in o.commands}


def checked_values(given: Mapping[str, object]) -> tuple[dict[str, Any], list[str]]:
    """Values for the fields of `Options`, and every mistake in `given`."""
    values: dict[str, Any] = {}
    mistakes = []
    for key, value in given.items():
        name = key.removeprefix("--").replace("-", "_")
        if name == "no_rewrites":
            name, value = "rewrites", not value if isinstance(value, bool) else value
        if (option := OPTIONS.get(name)) is None:
            known = [each if "_" in key else each.replace("_", "-") for each in OPTIONS]
            mistakes.append(f"{key}: no such option. {name_advice(key, known)}")
        elif name in values:
            mistakes.append(f"{key}: given twice")
        elif value is not None:
            items = []
            for item in [value] if option.takes in ("one", "switch") else _items(value):
                try:
                    items.append(_read(option, item))
                except ValueError as error:
                    mistakes.append(f"{key}: {error}")
            if option.takes in ("list", "pairs"):
                values[name] = dict(items) if option.takes == "pairs" else items
            elif items:
                values[name] = items[0]
    return values, mistakes


def name_advice(name: str, known: Sequence[str]) -> str:
    if close := get_close_matches(name, known, 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(known)}."


def _items(value: object, prefix: str = "") -> Iterator[object]:
    """A mapping stands for NAME=VALUE pairs. TOML reads the dots in a bare name as more tables."""
    if not isinstance(value, Mapping):
        yield from value if isinstance(value, list | tuple) else [value]
        return
    for name, each in value.items():
        if isinstance(each, Mapping):
            yield from _items(each, f"{prefix}{name}.")
        elif isinstance(each, list):
            yield each  # the caller refuses it
        else:
            yield f"{prefix}{name}={str(each).lower() if isinstance(each, bool) else each}"


def _read(option: Option, value: object) -> Any:
    if option.takes == "switch":
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, not {value!r}")
        return value
    if isinstance(value, bool | list | tuple | Mapping):
        raise ValueError(f"must be one text or number, not {value!r}")
    return option.read(fspath(value) if isinstance(value, PathLike) else str(value))
