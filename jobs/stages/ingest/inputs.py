"""From the INPUT arguments to a list of files."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

from pyarrow import fs

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import open_location

_PATH_LIST = re.compile(r".*\.(txt|paths|list|lst)(\.gz)?", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class InputFile:
    name: str  # an absolute path, or a URI without its options
    filesystem: fs.FileSystem
    path: str
    size: int
    modified_ns: int | None
    named: bool  # by the user, not found in a folder
    partitions: tuple[tuple[str, str | None], ...] = ()  # from folders such as `day=2024-05-01`


def list_inputs(arguments: Sequence[str]) -> list[InputFile]:
    """Raises one error that names everything missing."""
    files: dict[str, InputFile] = {}
    problems = []
    for location in _with_lists_opened(arguments):
        try:
            found = list(_files_at(location))
        except OSError as error:
            problems.append(f"Cannot list {location}: {error}")
            continue
        if not found:
            problems.append(f"Found no file at {location}. Check the path.")
        files |= {file.name: file for file in found}
    if problems:
        raise DatelineError("\n".join(problems))
    return [files[name] for name in sorted(files)]


def _with_lists_opened(arguments: Sequence[str]) -> Iterator[str]:
    for argument in arguments:
        filesystem, path = open_location(argument)
        if not (_PATH_LIST.fullmatch(path) and filesystem.get_file_info(path).is_file):
            yield argument
            continue
        with filesystem.open_input_stream(path) as listing:
            lines = listing.read().decode("utf-8-sig", errors="replace").splitlines()
        entries = [line.strip().strip('"') for line in lines]
        entries = [entry for entry in entries if entry and not entry.startswith("#")]
        if not entries:
            raise DatelineError(f"{argument} lists no paths. Put one on each line.")
        for entry in entries:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), entry))
            located = _name(argument, filesystem, beside, options=True)
            yield located if "://" not in entry and any(_files_at(located)) else entry


def _files_at(location: str) -> Iterator[InputFile]:
    filesystem, path = open_location(location)
    path = path.rstrip("/") or "/"
    top = filesystem.get_file_info(path)
    pattern: list[str] = []
    if top.type == fs.FileType.NotFound and (wildcard := _WILDCARD.search(path)):
        cut = path.rindex("/", 0, wildcard.start())
        path, pattern = path[:cut], path[cut + 1 :].split("/")
    selector = fs.FileSelector(path or "/", allow_not_found=True, recursive=True)
    for info in [top] if top.is_file else filesystem.get_file_info(selector):
        parts = [] if top.is_file else info.path[len(path) + 1 :].split("/")
        hidden = any(part.startswith(("_", ".")) and "=" not in part for part in parts)
        if info.is_file and not hidden and _matches(parts, pattern):
            pairs = (part.split("=", 1) for part in parts[:-1] if "=" in part)
            yield InputFile(
                name=_name(location, filesystem, info.path),
                filesystem=filesystem,
                path=info.path,
                size=info.size,
                modified_ns=info.mtime_ns,
                named=top.is_file,
                partitions=tuple((k, None if v == _HIVE_NULL else unquote(v)) for k, v in pairs),
            )


def _matches(parts: list[str], pattern: list[str]) -> bool:
    """A pattern that matches a folder takes everything in it."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_matches(parts[skip:], pattern[1:]) for skip in range(len(parts)))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def _name(location: str, filesystem: fs.FileSystem, path: str, options: bool = False) -> str:
    """Credentials in a URI stay out of the tables."""
    if isinstance(filesystem, fs.LocalFileSystem):
        return path
    scheme, rest = location.split("://", 1)
    query = rest[rest.index("?") :] if options and "?" in rest else ""
    authority = rest.split("/")[0].rpartition("@")[2] if path.startswith("/") else ""
    return f"{scheme}://{authority}{path}{query}"
