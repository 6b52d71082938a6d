"""A folder or URI, used only in ways that an object store supports."""

import os
import posixpath
import re
import shutil
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
from pyarrow import fs

from jobs.warehouse.errors import DatelineError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A public table's new files wait here, out of sight of those who read its folder.
STAGED = "_staged"
# Other engines are told to write here, if someone makes them write to a table.
EXTERNAL = "_external"
# For many small requests, whose time is the store's latency.
REQUESTS_AT_ONCE = 16
# The largest object that S3 copies on the server.
_COPIED_BY_STORE_BYTES = 5 * 10**9
# A server may say nothing until it has copied a file. Arrow would wait 3 seconds and ask again,
# and the repeats slow the server further. This is well within the time that a writer's lock lasts.
_S3_TIMEOUT_SECONDS = 60
# Spark's users write s3a:// for what Arrow calls s3://.
_S3_SCHEME = re.compile(r"^s3[an]://")
# Only a user name with a password is removed, since Azure's user name is the container.
_PASSWORD = re.compile(r"//[^/@:]*:[^/@]*@")


def open_location(location: str) -> tuple[fs.FileSystem, str]:
    if "://" not in location:
        return fs.LocalFileSystem(), os.path.abspath(Path(location).expanduser())  # noqa: PTH100
    try:
        filesystem, path = fs.FileSystem.from_uri(_S3_SCHEME.sub("s3://", location))
    except (pa.ArrowException, OSError) as error:
        raise DatelineError(f"Cannot open {location}: {error}") from error
    if filesystem.type_name == "s3":
        # A URI cannot set the timeout, and Arrow shows the URI's options only to pickle.
        _, (options,) = filesystem.__reduce__()
        filesystem = fs.S3FileSystem(**options | {"request_timeout": _S3_TIMEOUT_SECONDS})
    return filesystem, path


def at_once(request: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        return list(pool.map(request, items))


def move_file(filesystem: fs.FileSystem, source: str, target: str) -> None:
    """Nobody sees part of the file at `target`. An object store has to copy it."""
    if filesystem.type_name in ("local", "hdfs"):
        filesystem.move(source, target)
        return
    if filesystem.get_file_info(source).size <= _COPIED_BY_STORE_BYTES:
        filesystem.copy_file(source, target)
    else:
        with (
            filesystem.open_input_stream(source, compression=None) as old,
            filesystem.open_output_stream(target, compression=None) as new,
        ):
            shutil.copyfileobj(old, new, 16 << 20)
    filesystem.delete_file(source)


@dataclass(frozen=True)
class Store:
    """Files under one root, named by relative paths. Small enough to ship to executors."""

    filesystem: fs.FileSystem
    root: str
    uri: str = ""  # as other programs name the root: without options or credentials
    draft: str = ""  # begins the names of the files that are written through this store

    @classmethod
    def at(cls, location: str) -> "Store":
        filesystem, root = open_location(location)
        if isinstance(filesystem, fs.LocalFileSystem):
            uri = f"file://{os.path.realpath(root)}"
        else:
            uri = _PASSWORD.sub("//", location.partition("?")[0])
        return cls(filesystem, root.rstrip("/"), uri.rstrip("/"))

    def is_at(self, uri: str) -> bool:
        return _S3_SCHEME.sub("s3://", uri) == _S3_SCHEME.sub("s3://", self.uri)

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    def is_staged(self, path: str) -> bool:
        """Whether it is a file of a public table that this draft has yet to publish."""
        return bool(self.draft) and f"/part-{self.draft}" in path and not path.startswith("_")

    def full(self, path: str) -> str:
        """Where the file is now. A staged file goes by the path that it will have."""
        top = f"{self.root}/{STAGED}" if self.is_staged(path) else self.root
        return f"{top}/{path}".rstrip("/")

    def unstage(self, paths: list[str]) -> None:
        """Move files into their tables' folders."""
        folders = {posixpath.dirname(f"{self.root}/{path}") for path in paths}

        def move(path: str) -> None:
            move_file(self.filesystem, f"{self.root}/{STAGED}/{path}", f"{self.root}/{path}")

        if not self.is_local:
            at_once(move, paths)
            return
        for folder in folders:
            self.filesystem.create_dir(folder)
        for path in paths:
            move(path)
        for folder in folders:
            _sync(folder)

    def open(self, path: str) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.full(path))

    def make_folder_for(self, path: str) -> None:
        if not self.is_local:
            return
        if self.draft and not self.exists(""):  # the driver has already made the root
            raise DatelineError(
                f"{socket.gethostname()} has no {self.root}. On a cluster, the warehouse must be "
                "a URI, or a folder that every node has mounted."
            )
        self.filesystem.create_dir(posixpath.dirname(self.full(path)))

    def create(self, path: str) -> pa.NativeFile:
        self.make_folder_for(path)
        return self.filesystem.open_output_stream(self.full(path), compression=None)

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return bytes(file.read())

    def write(self, path: str, data: bytes) -> None:
        with self.create(path) as file:
            file.write(data)
        self.make_durable(path)

    def make_durable(self, path: str) -> None:
        """Sync a local file, so that a power cut cannot keep a manifest and lose its files."""
        if self.is_local:
            _sync(self.full(path))
            _sync(posixpath.dirname(self.full(path)))

    def info(self, path: str) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.full(path))

    def exists(self, path: str) -> bool:
        return bool(self.info(path).type != fs.FileType.NotFound)

    def walk(self, folder: str) -> dict[str, fs.FileInfo]:
        """Everything below a folder, its folders included."""
        selector = fs.FileSelector(self.full(folder), allow_not_found=True, recursive=True)
        found = self.filesystem.get_file_info(selector)
        return {info.path[len(self.root) + 1 :]: info for info in found}

    def files(self, folder: str) -> dict[str, fs.FileInfo]:
        return {path: info for path, info in self.walk(folder).items() if info.is_file}

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_file(self.full(path))

    def delete_all(self, paths: Iterable[str]) -> None:
        if self.is_local:
            for path in paths:
                self.delete(path)
        else:
            at_once(self.delete, paths)

    def delete_folder(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_dir(self.full(path))


def _sync(name: str) -> None:
    descriptor = os.open(name, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
