"""Changing a warehouse: a draft of the next manifest, its publication, and clearing up."""

import copy
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from pyarrow import fs

from jobs.warehouse import manifest as manifests
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.lock import WriterLock
from jobs.warehouse.manifest import DataFile, Manifest, TableState
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from jobs.warehouse.writer import Rows, TableWriter
from schemas.catalog import PUBLIC_TABLES
from schemas.table import Table

# Nothing but files that we named is ever deleted.
_OUR_FILE = re.compile(r".*/part-[0-9a-f]{32}\.parquet")
# A reader may have listed the manifests just before the newest appeared.
_MANIFESTS_KEPT = 8


class Publisher:
    """Held by the one writer. Readers see nothing of `draft` until `publish`."""

    def __init__(self, store: Store, lock: WriterLock, published: Manifest) -> None:
        self.store = store
        self._lock = lock
        self.published = published
        self.draft = copy.deepcopy(published)

    @property
    def snapshot(self) -> Snapshot:
        """The warehouse as it would be if the draft were published."""
        return Snapshot(self.store, self.draft)

    def add(self, table: Table, files: Iterable[DataFile]) -> None:
        self._change(table, (), list(files))

    def drop(self, table: Table, files: Collection[DataFile]) -> None:
        self._change(table, files, ())

    def swap(
        self,
        table: Table,
        old: Collection[DataFile],
        new: Collection[DataFile],
        *,
        removed: int = 0,
        same_rows: bool = False,
    ) -> None:
        """Replace files by others that must hold all their rows but `removed`."""
        expected, found = (sum(file.rows for file in files) for files in (old, new))
        if found != expected - removed:
            raise DatelineError(
                f"Rewriting files of {table.name} gave {found:,} rows, not "
                f"{expected - removed:,}. They were left as they were. Run this again."
            )
        self._change(table, old, new, same_rows)

    def _change(
        self,
        table: Table,
        old: Collection[DataFile],
        new: Collection[DataFile],
        same_rows: bool = False,
    ) -> None:
        gone, added = set(old), sorted(new, key=lambda file: file.path)
        if gone or added:
            state = self.draft.tables.setdefault(table.name, TableState())
            state.files = [file for file in state.files if file.rows and file not in gone] + added
            if not same_rows:
                state.revision = self.published.sequence + 1

    def write(self, table: Table, rows: Rows, stage: str) -> None:
        """Add a few rows that the driver has."""
        writer = TableWriter(self.store, table, stage)
        writer.write(rows)
        self.add(table, writer.close())

    def publish(self) -> None:
        for table in PUBLIC_TABLES.values():
            if not self.draft.table(table.name).files:
                writer = TableWriter(self.store, table, stage="")
                writer.write_placeholder()
                self.swap(table, (), writer.close(), same_rows=True)
        self.draft.sequence = self.published.sequence + 1
        self._check_still_the_writer()
        manifests.write_manifest(self.store, self.draft)
        self.published = copy.deepcopy(self.draft)

    def sweep(self) -> None:
        """Delete replaced files and a crash's leavings, so that each table reads by folder."""
        listed = {file.path for table in self.published.tables.values() for file in table.files}
        in_use = {path[: slash.start()] for path in listed for slash in re.finditer("/", path)}
        found: dict[str, fs.FileInfo] = {}
        for folder in [*PUBLIC_TABLES, "_state"]:
            found |= self.store.walk(folder)
        self._check_still_the_writer()
        for path in found:
            if path not in listed and _OUR_FILE.fullmatch(path):
                self.store.delete(path)
        for path, info in sorted(found.items(), reverse=True):
            if not info.is_file and path not in in_use and not self.store.files(path):
                self.store.delete_folder(path)
        oldest = manifests.manifest_path(max(0, self.published.sequence - _MANIFESTS_KEPT), "")
        for path in sorted(self.store.files(manifests.FOLDER)):
            if path < oldest:
                self.store.delete(path)

    def _check_still_the_writer(self) -> None:
        self._lock.check()
        if manifests.latest_sequence(self.store) != self.published.sequence:
            raise DatelineError(f"Another writer has changed {self.store.root}. Run this again.")


@contextmanager
def writing(location: str) -> Iterator[Publisher]:
    """Become the warehouse's writer, creating it if need be. Success ends with a sweep."""
    store = Store.at(location)
    if store.info("").is_file:
        raise DatelineError(f"{location} is a file. Give --warehouse a folder.")
    if manifests.latest_sequence(store) is None and any(map(store.files, PUBLIC_TABLES)):
        raise DatelineError(
            f"{location} has tables but no {manifests.FOLDER} folder. "
            "Restore that from a backup, or give --warehouse another folder."
        )
    with WriterLock(store) as lock:
        sequence = manifests.latest_sequence(store)
        if sequence is None:
            manifests.write_manifest(store, Manifest())
        publisher = Publisher(store, lock, manifests.read_manifest(store, sequence or 0))
        yield publisher
        publisher.sweep()
