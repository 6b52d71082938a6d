"""Changing a warehouse: drafting its next state, publishing it, and deleting what is replaced."""

import posixpath
import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from jobs.warehouse import exclusions
from jobs.warehouse import manifest as manifests
from jobs.warehouse.catalog import UserCatalog
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged, DatelineError
from jobs.warehouse.iceberg import IcebergTable
from jobs.warehouse.inventory import (
    DRAFT_DIGITS,
    DRAFTS,
    METADATA_PREFIX,
    Inventory,
)
from jobs.warehouse.lock import WriterLock
from jobs.warehouse.manifest import FORMAT_VERSION, Manifest, TableState
from jobs.warehouse.snapshot import Snapshot, refuse_tables_without_manifest
from jobs.warehouse.store import Store, at_once
from jobs.warehouse.writer import Rows, TableWriter
from schemas.catalog import ARCHIVE_TABLES, PUBLIC_TABLES, TABLES
from schemas.table import Table

# A reader may have listed the manifests just before the newest appeared.
_MANIFESTS_KEPT = 8


class Publisher:
    """Held by the one writer. Readers see nothing of `draft` until `publish`."""

    def __init__(self, store: Store, lock: WriterLock, published: Manifest) -> None:
        self.store = store
        self._lock = lock
        self.published = Snapshot(store, published)
        self.found = Inventory.of(self.published)  # when this writer began
        self._present = self.found.files  # kept up to date with this writer's moves and deletions
        self.strays: list[str] = []  # the archive's unlisted files that the sweep left alone
        published.retired = [path for path in published.retired if path in self.found.files]
        self.draft = published.copy()
        exclusions.restore_from_backups(store, self.draft)
        self.snapshot = Snapshot(store, self.draft, self.published)  # as if it were published
        if not store.is_at(published.location):
            self.draft.catalog = None  # it belongs to the warehouse that this one was copied from
        self._catalog: UserCatalog | None = None
        self._followed: set[str | None] = set()  # the metadata files that the catalog has
        self._begin_draft()

    @property
    def revision(self) -> int:
        """The revision that a table gets if the draft changes it."""
        return self.published.manifest.sequence + 1

    def add(self, table: Table, files: Iterable[DataFile], *, is_journaled: bool = False) -> None:
        """`is_journaled` says that the journal has the keys of the rows that come or go."""
        self._change(table, (), list(files), is_journaled=is_journaled)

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
        is_journaled: bool = False,
    ) -> None:
        """Replace files by others that must hold all their rows but `removed`."""
        expected, found = (sum(file.rows for file in files) for files in (old, new))
        if found != expected - removed:
            raise DatelineError(
                f"Rewriting files of {table.name} gave {found:,} rows, not "
                f"{expected - removed:,}. They were left as they were. Run this again."
            )
        self._change(table, old, new, same_rows, is_journaled)

    def write(self, table: Table, rows: Rows) -> None:
        """Add a few rows that the driver has."""
        writer = TableWriter(self.store, table)
        writer.write(rows)
        self.add(table, writer.close())

    def reset(self, table: Table, files: Iterable[DataFile]) -> None:
        """Begin a table anew with these files, whatever has become of its metadata."""
        self.draft.tables[table.name] = TableState(revision=self.revision, files=tuple(files))

    def earlier_files(self, table: Table) -> list[DataFile]:
        """The files as last published, or none if the table has been reset since."""
        return self.published.files(table) if self.draft.table(table.name).metadata else []

    def use_catalog(self, name: str | None) -> None:
        self.draft.catalog = name
        self._catalog = UserCatalog(name) if name else None
        if self._catalog:
            for table in PUBLIC_TABLES.values():
                self._catalog.registered_at(table.name, f"{self._home}/{table.folder}")

    def publish_if_changed(self) -> None:
        """Also publishes a migration, a move of the warehouse, new columns or expired history."""
        is_same = self.draft == self.published.manifest and self.draft.is_migrated
        if not is_same or any(map(self._needs_commit, TABLES.values())):
            self.publish()
        else:
            self._clear_folders()  # a writer may have been killed while it published

    def publish(self, *, without_history: bool = False) -> None:
        """The slow work comes first, so that the tables' folders hold two states only briefly."""
        draft, store = self.draft, self.store
        self._fill_empty_tables()
        every = (file.path for state in draft.tables.values() for file in state.files or ())
        staged = list(filter(store.is_staged, every))
        draft.tables = {name: draft.tables[name] for name in TABLES if name in draft.tables}
        due = [TABLES[name] for name in draft.tables]
        due = due if without_history else list(filter(self._needs_commit, due))
        states = at_once(lambda table: self._committed(table, without_history), due)
        draft.tables |= {table.name: state for table, state in zip(due, states, strict=True)}
        draft.location = self._home
        draft.format_version, draft.sequence = FORMAT_VERSION, self.revision
        self._check_still_the_writer()
        exclusions.write_backups(store, draft)
        # If this writer is killed now, the marker tells the next that the draft's files are spare.
        store.write(marker := f"{DRAFTS}/{store.draft}", b"")

        store.unstage(staged)
        self._present = self._present.union(staged)
        self._check_still_the_writer()
        manifests.write_manifest(store, draft)
        store.delete(marker)
        self._begin_draft()
        self.published = Snapshot(self.published.store, draft.copy(), self.snapshot)
        self._clear_folders()

    def mark_schema_current(self, table: Table) -> None:
        self.draft.tables[table.name] = replace(self.draft.table(table.name), columns=table.shape)

    def sweep(self) -> None:
        """Delete every file that no kept snapshot needs, except the archive's strays."""
        self._update_catalog()
        found = Inventory.of(self.published)
        self.strays, spare = found.strays(), found.spare()
        self._check_still_the_writer()
        self.published.store.delete_all(spare)
        in_use = {posixpath.dirname(path) for path in found.files - spare}
        for folder in sorted(found.folders, reverse=True):  # each before the one that holds it
            if folder in in_use or self.store.files(folder):
                in_use.add(posixpath.dirname(folder))
            else:
                self.store.delete_folder(folder)
        self.store.delete_all(f"{DRAFTS}/{draft}" for draft in found.open_drafts)
        oldest = manifests.manifest_path(max(0, self.draft.sequence - _MANIFESTS_KEPT), "")
        for path in sorted(self.store.files(manifests.FOLDER)):
            if path < oldest:
                self.store.delete(path)

    @property
    def _home(self) -> str:
        return self.draft.location if self.store.is_at(self.draft.location) else self.store.uri

    def _begin_draft(self) -> None:
        self.store = replace(self.store, draft=secrets.token_hex(DRAFT_DIGITS // 2))
        self.snapshot = Snapshot(self.store, self.draft, self.snapshot)

    def _clear_folders(self) -> None:
        """Delete the public tables' spare files now. The others can wait for the sweep."""
        self._update_catalog()  # first, since the catalog still names those files
        found = replace(self.found, snapshot=self.published, files=self._present)
        if spare := found.spare() & found.unlisted_and_visible():
            self._lock.check()
            self.published.store.delete_all(spare)
            self._present -= spare

    def _fill_empty_tables(self) -> None:
        for table in map(self.snapshot.widened, PUBLIC_TABLES.values()):
            placeholders = [file for file in self.snapshot.every_file(table) if not file.rows]
            if not self.snapshot.every_file(table) or (
                placeholders and not self.snapshot.files_have_current_schema(table)
            ):
                writer = TableWriter(self.store, table)
                writer.write_placeholder()
                self._change(table, placeholders, writer.close(), same_rows=True)

    def _change(
        self,
        table: Table,
        old: Collection[DataFile],
        new: Collection[DataFile],
        same_rows: bool = False,
        is_journaled: bool = False,
    ) -> None:
        if table.public and any(self._is_from_an_earlier_draft(file) for file in new):
            raise ValueError(f"Files of {table.name} were written for a draft that has ended")
        if (gone := set(old)) or new:
            state = self.draft.table(table.name)
            kept = [file for file in self.snapshot.files(table) if file not in gone]
            if table in ARCHIVE_TABLES:
                left = set(self.snapshot.every_file(table)).difference(kept)
                self.draft.retired += sorted(file.path for file in left)
            if not same_rows:
                noted_from = state.revision if state.noted_from is None else state.noted_from
                noted = noted_from if is_journaled else None
                state = replace(state, revision=self.revision, noted_from=noted)
            self.draft.tables[table.name] = replace(
                state,
                files=(*kept, *sorted(new, key=lambda file: file.path)),
                columns=state.columns if kept else self.snapshot.widened(table).shape,
            )

    def _is_from_an_earlier_draft(self, file: DataFile) -> bool:
        return not self.store.is_staged(file.path) and file.path not in self._present

    def _needs_commit(self, table: Table) -> bool:
        state = self.draft.tables.get(table.name)
        if state is None:
            return table.public
        if state.files is not None or self._home != self.draft.location:
            return True
        iceberg = self.snapshot.iceberg(table)
        return iceberg is None or iceberg.is_outdated(self._history_days(table))

    def _committed(self, table: Table, without_history: bool) -> TableState:
        table = self.snapshot.widened(table)
        files, base = self.snapshot.every_file(table), self.snapshot.iceberg(table)
        if base is None or self._home != self.draft.location:
            base = IcebergTable.empty(self.store, self._home, table)
        after = base.with_files(files, self._history_days(table), is_purge=without_history)
        self.snapshot.remember(path := after.write(METADATA_PREFIX), after, files)
        rows: Counter[str] = Counter()
        for file in self.snapshot.files(table) if table in ARCHIVE_TABLES else ():
            rows[str(file.partition)] += file.rows
        return replace(self.draft.tables[table.name], metadata=path, files=None, rows=dict(rows))

    def _history_days(self, table: Table) -> float:
        return self.draft.history_days if table.public else 0

    def _update_catalog(self) -> None:
        manifest = self.published.manifest
        if not (manifest.catalog and self.store.is_at(manifest.location)):
            return
        self._catalog = self._catalog or UserCatalog(manifest.catalog)
        for name, table in PUBLIC_TABLES.items():
            path = manifest.table(name).metadata
            if path not in self._followed and (iceberg := self.published.iceberg(table)):
                self._catalog.follow(name, iceberg, manifest.location)
                self._followed.add(path)

    def _check_still_the_writer(self) -> None:
        self._lock.check()
        if (manifests.latest_sequence(self.store) or 0) != self.published.manifest.sequence:
            raise DatelineError(f"Another writer has changed {self.store.root}. Run this again.")


@contextmanager
def writing(location: str, *, repairing: bool = False) -> Iterator[Publisher]:
    """Become the warehouse's writer, creating it if need be. Success ends with a sweep."""
    store = Store.at(location)
    if store.info("").is_file:
        raise DatelineError(f"{location} is a file. Give --warehouse a folder.")
    with WriterLock(store) as lock:
        if repairing:
            manifest = _newest_readable(store)
        elif (sequence := manifests.latest_sequence(store)) is not None:
            manifest = manifests.read_manifest(store, sequence, for_writing=True)
        else:
            refuse_tables_without_manifest(store)
            manifests.write_manifest(store, manifest := Manifest(location=store.uri))
        publisher = Publisher(store, lock, manifest)
        yield publisher
        # Don't sweep if a table's metadata is lost, since its files would look spare. Nor before a
        # migration is published, since the release that wrote the warehouse must still find it
        # whole.
        is_known = manifest.is_migrated and not publisher.found.lost()
        if publisher.published.manifest is not manifest or is_known:
            publisher.sweep()


def _newest_readable(store: Store) -> Manifest:
    sequences = manifests.sequences(store)
    for sequence in reversed(sequences):
        with suppress(Damaged):
            found = manifests.read_manifest(store, sequence, for_writing=True)
            return replace(found, sequence=sequences[-1])
    return Manifest(sequence=max(sequences, default=0), location=store.uri)
