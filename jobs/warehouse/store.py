"""A folder or URI, used only in ways that an object store supports: no rename, no append."""

import os
import posixpath
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from jobs.warehouse.errors import DatelineError


def open_location(location: str) -> tuple[fs.FileSystem, str]:
    if "://" not in location:
        return fs.LocalFileSystem(), os.path.abspath(Path(location).expanduser())  # noqa: PTH100
    scheme, rest = location.split("://", 1)
    try:
        # Spark's users write s3a:// for what Arrow calls s3://.
        return fs.FileSystem.from_uri(f"s3://{rest}" if scheme in ("s3a", "s3n") else location)
    except (pa.ArrowException, OSError) as error:
        raise DatelineError(f"Cannot open {location}: {error}") from error


@dataclass(frozen=True)
class Store:
    """Files under one root, named by relative paths. Small enough to ship to executors."""

    filesystem: fs.FileSystem
    root: str

    @classmethod
    def at(cls, location: str) -> "Store":
        filesystem, root = open_location(location)
        return cls(filesystem, root.rstrip("/"))

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    def full(self, path: str) -> str:
        return f"{self.root}/{path}".rstrip("/")

    def open(self, path: str) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.full(path))

    def create(self, path: str) -> pa.NativeFile:
        if self.is_local:
            self.filesystem.create_dir(posixpath.dirname(self.full(path)))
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
