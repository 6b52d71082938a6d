"""A folder or URI, used only in ways that an object store supports: no rename, no append."""

import os
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from jobs.warehouse.errors import DatelineError

# For many small requests, whose time is the store's latency.
REQUESTS_AT_ONCE = 16
# Spark's users write s3a:// for what Arrow calls s3://.
_S3_SCHEME = re.compile(r"^s3[an]://")
# Not any user name: Azure's stands for the container.
_PASSWORD = re.compile(r"//[^/@:]*:[^/@]*@")


def open_location(location: str) -> tuple[fs.FileSystem, str]:
    if "://" not in location:
        return fs.LocalFileSystem(), os.path.abspath(Path(location).expanduser())  # noqa: PTH100
    try:
        return fs.FileSystem.from_uri(_S3_SCHEME.sub("s3://", location))
    except (pa.ArrowException, OSError) as error:
        raise DatelineError(f"Cannot open {location}: {error}") from error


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

    def full(self, path: str) -> str:
        return f"{self.root}/{path}".rstrip("/")

    def open(self, path: str) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.full(path))

    def make_folder_for(self, path: str) -> None:
        if self.is_local:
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
        """A manifest must never outlive, in a power cut, the files that it lists."""
        if self.is_local:
            for name in (self.full(path), posixpath.dirname(self.full(path))):
                descriptor = os.open(name, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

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

    def delete_folder(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_dir(self.full(path))
