"""From the INPUT arguments to a list of files."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from pyarrow import fs

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import REQUESTS_AT_ONCE, open_location
from udfs.ingest.file_kinds import CRAWL_KINDS, PAGE, kind_by_name, kind_of

_PATH_LIST = re.compile(r".*\.(txt|paths|list|lst)(\.gz)?", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_AZURE = ("abfs", "abfss")
_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class InputFile:
    name: str  # an absolute path, or a URI without its options
    filesystem: fs.FileSystem
    path: str
    size: int
    modified_ns: int | None
    named: bool  # the user named this very file, not its folder
    below: str  # its path below the folder that the user named
    beside_crawl: bool  # that folder also has Parquet, WARC or WACZ files
    partitions: tuple[tuple[str, str | None], ...] = ()  # from folders such as `day=2024-05-01`


class _Location(NamedTuple):
    location: str  # as the user wrote it, or as they wrote the list that names it
    filesystem: fs.FileSystem
    path: str


def list_inputs(arguments: Sequence[str]) -> list[InputFile]:
    """Raises one error that names everything missing."""
    files: dict[str, InputFile] = {}
    problems = []
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        wanted = _with_lists_opened(arguments)
        searches = [(name, pool.submit(_first_found, places)) for name, places in wanted]
    for name, search in searches:
        try:
            found = search.result()
        except OSError as error:
            problems.append(f"Cannot list {name}: {error}")
            continue
        if not found:
            problems.append(f"Found no file at {name:.300}. Check the path.")
        files |= {file.name: file for file in found}
    if problems:
        raise DatelineError(first_few(problems))
    return [files[name] for name in sorted(files)]


def first_few(problems: list[str]) -> str:
    more = len(problems) - _PROBLEMS_SHOWN
    return "\n".join(problems[:_PROBLEMS_SHOWN] + [f"And {more:,} more files."] * (more > 0))


def _with_lists_opened(arguments: Sequence[str]) -> Iterator[tuple[str, list[_Location]]]:
    """Each input, and the places where it may be."""
    for argument in arguments:
        place = _location(argument)
        if _PATH_LIST.fullmatch(place.path) and place.filesystem.get_file_info(place.path).is_file:
            yield from ((entry, _locations_of(entry, place)) for entry in _listed(place))
        else:
            yield argument, [place]


def _listed(listing: _Location) -> list[str]:
    with listing.filesystem.open_input_stream(listing.path) as file:
        data = file.read()
    if b"\0" in data:
        kind = kind_of(data[:4096], "")
        raise DatelineError(f"{listing.location} should list paths, one to a line. It is {kind}.")
    lines = data.decode("utf-8-sig", errors="replace").splitlines()
    entries = [line.strip().strip('"') for line in lines]
    entries = [entry for entry in entries if entry and not entry.startswith("#")]
    if not entries:
        raise DatelineError(f"{listing.location} lists no paths. Put one on each line.")
    return entries


def _locations_of(entry: str, listing: _Location) -> list[_Location]:
    """Common Crawl's lists lie in `crawl-data/NAME`, and their paths begin with those folders."""
    if "://" in entry:
        if entry.startswith(("http://", "https://")):
            raise DatelineError(
                f"{listing.location} lists web addresses, such as {entry:.200}. Dateline fetches "
                "nothing: give it the files that a crawler has saved."
            )
        return [_location(entry)]
    beside, *above = PurePosixPath(listing.path).parents
    folders = [beside, *(up for up in above if entry.startswith(f"{beside.relative_to(up)}/"))]
    paths = (posixpath.normpath(folder / entry) for folder in folders)
    return [*(listing._replace(path=path) for path in paths), _location(entry)]


def _location(location: str) -> _Location:
    return _Location(location, *open_location(location))


def _first_found(places: list[_Location]) -> list[InputFile]:
    return next(filter(None, (list(_files_at(*place)) for place in places)), [])


def _files_at(location: str, filesystem: fs.FileSystem, path: str) -> Iterator[InputFile]:
    path = path.rstrip("/") or "/"
    top = filesystem.get_file_info(path)
    pattern: list[str] = []
    if top.type == fs.FileType.NotFound and (wildcard := _WILDCARD.search(path)):
        cut = path.rindex("/", 0, wildcard.start())
        path, pattern = path[:cut], path[cut + 1 :].split("/")
    selector = fs.FileSelector(path or "/", allow_not_found=True, recursive=True)
    found = []
    for info in [top] if top.is_file else filesystem.get_file_info(selector):
        parts = [] if top.is_file else info.path[len(path) + 1 :].split("/")
        # Spark and its kin hide their own files behind `_`, but a site's paths may begin with it.
        marks = "." if kind_by_name(info.path) == PAGE else ("_", ".")
        hidden = any(part.startswith(marks) and "=" not in part for part in parts)
        if info.is_file and not hidden and _matches(parts, pattern):
            found.append((info, parts))
    has_crawl = any(parts and kind_by_name(info.path) in CRAWL_KINDS for info, parts in found)
    for info, parts in found:
        pairs = (part.split("=", 1) for part in parts[:-1] if "=" in part)
        yield InputFile(
            name=source_name(location, info.path),
            filesystem=filesystem,
            path=info.path,
            size=info.size,
            modified_ns=info.mtime_ns,
            named=top.is_file,
            below="/".join(parts) or info.base_name,
            beside_crawl=has_crawl,
            partitions=tuple((k, None if v == _HIVE_NULL else unquote(v)) for k, v in pairs),
        )


def _matches(parts: list[str], pattern: list[str]) -> bool:
    """A pattern that matches a folder takes everything in it."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_matches(parts[skip:], pattern[1:]) for skip in range(len(parts)))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def source_name(location: str, path: str) -> str:
    """The name of the file at `path` on the storage of `location`, without its credentials."""
    scheme, _, rest = location.partition("://")
    if not rest or scheme == "file":
        return path
    user, _, host = re.split("[/?]", rest)[0].rpartition("@")
    if scheme in _AZURE and user and ":" not in user:  # container@account.dfs.core.windows.net
        return f"{scheme}://{user}@{host}/{path.removeprefix(f'{user}/')}"
    if scheme in _AZURE and not path.startswith(f"{host}/"):
        return f"{scheme}://{host}/{path}"
    return f"{scheme}://{host if path.startswith('/') else ''}{path}"
