"""A local copy of as much of the index as searches have needed.

tantivy reads folders, and a warehouse holds tables. So each shard has a folder of sparse files,
into which pieces are fetched. Any number of readers may do so at once, since a piece never changes.
"""

import os
import shutil
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.search import INDEX_FILES
from udfs.urls import short_hash

# The copy of a warehouse that nobody has searched for this long is removed.
_KEPT_SECONDS = 30 * 86400
_FETCHERS = 8


class Piece(NamedTuple):
    offset: int
    shard: str
    name: str
    file: DataFile
    row_group: int
    row: int


class Cache:
    """For one published state. Safe to share among threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self.home = root / "dateline" / "index" / short_hash(snapshot.store.uri.encode())
        self._snapshot = snapshot
        self._files: dict[str, dict[str, list[Piece]]] = {}

    def files_of(self, shard: str) -> dict[str, list[Piece]]:
        """The pieces of each of a shard's files, in order."""
        if shard not in self._files:
            files = defaultdict(list)
            for piece in sorted(self._pieces_of(shard), key=lambda piece: piece.offset):
                files[piece.name].append(piece)
            self._files[shard] = dict(files)
        return self._files[shard]

    def fetch(self, pieces: Iterable[Piece]) -> None:
        missing = [piece for piece in pieces if not self._marker(piece).exists()]
        if len(missing) == 1:
            self._fetch(missing[0])
        elif missing:
            with ThreadPoolExecutor(_FETCHERS) as pool:
                list(pool.map(self._fetch, missing))

    def pieces_with(self, shard: str, name: str, offset: int, length: int) -> list[Piece]:
        pieces = self.files_of(shard)[name]
        first, last = (
            bisect_right(pieces, at, key=lambda piece: piece.offset)
            for at in (offset, offset + length - 1)
        )
        return pieces[first - 1 : last]

    def read(self, name: str, places: list[tuple[str, int, int]]) -> list[bytes]:
        """For each shard, offset and length, those bytes of the shard's file."""
        wanted = (self.pieces_with(shard, name, *span) for shard, *span in places)
        self.fetch(set(chain.from_iterable(wanted)))
        found = []
        for shard, offset, length in places:
            with (self.home / shard / name).open("rb", buffering=0) as file:
                found.append(os.pread(file.fileno(), length, offset))
        return found

    def keep_only(self, shards: Iterable[str]) -> None:
        """A reader that has mapped a removed file goes on reading it."""
        if not self.home.is_dir():
            return
        os.utime(self.home)
        kept, unused = set(shards), time.time() - _KEPT_SECONDS
        stale = [path for path in self.home.iterdir() if path.name not in kept]
        stale += [path for path in self.home.parent.iterdir() if path.stat().st_mtime < unused]
        for path in stale:
            shutil.rmtree(path, ignore_errors=True)

    def _pieces_of(self, shard: str) -> Iterable[Piece]:
        for file in self._snapshot.files(INDEX_FILES):
            if file.may_hold("shard", shard) and file.may_hold("is_header", False):
                with self._snapshot.store.open(file.path) as source:
                    parquet = pq.ParquetFile(source, pre_buffer=True)
                    rows = parquet.read(["shard", "name", "offset"], use_threads=False).to_pylist()
                sizes = (
                    parquet.metadata.row_group(n).num_rows for n in range(parquet.num_row_groups)
                )
                places = ((group, row) for group, size in enumerate(sizes) for row in range(size))
                for row, place in zip(rows, places, strict=True):
                    if row["shard"] == shard and row["name"]:
                        yield Piece(row["offset"], shard, Path(row["name"]).name, file, *place)

    def _marker(self, piece: Piece) -> Path:
        return self.home.joinpath(piece.shard, "fetched", f"{piece.name}.{piece.offset}")

    def _fetch(self, piece: Piece) -> None:
        rows = self._snapshot.row_groups(INDEX_FILES, piece.file, [piece.row_group], ["bytes"])
        marker, path = self._marker(piece), self.home / piece.shard / piece.name
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            marker.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            with path.open("r+b") as file:
                file.seek(piece.offset)
                file.write(rows["bytes"][piece.row].as_buffer())
            marker.touch()
        except FileNotFoundError:
            raise  # the reader of a later state has removed the shard
        except OSError as error:
            raise DatelineError(
                f"Cannot unpack the search index in {self.home}: {error}. "
                "Set XDG_CACHE_HOME to a folder with room for it."
            ) from error
