"""The files that a warehouse's folders hold, set against those that its tables list."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import ARCHIVE_TABLES, PUBLIC_TABLES, TABLES
from schemas.table import Table

# A writer leaves a marker here for each draft, until it has published that draft.
DRAFTS = "_drafts"
DRAFT_DIGITS = 16
# Marks the metadata files that manifests name. A user's catalog looks after its own.
METADATA_PREFIX = "dateline"

# Nothing but files that we named is ever deleted.
_DATA_FILE = re.compile(rf".*/part-([0-9a-f]{{{DRAFT_DIGITS}}})[0-9a-f]{{16}}\.parquet")
_METADATA_FILE = re.compile(rf".*/_iceberg/(.*\.avro|{METADATA_PREFIX}-.*\.metadata\.json)")
_ARCHIVE_FOLDERS = tuple(f"{table.folder}/" for table in ARCHIVE_TABLES)


class Inventory:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        walks = [snapshot.store.walk(folder) for folder in [*PUBLIC_TABLES, "_state"]]
        self.files = {path for walk in walks for path, info in walk.items() if info.is_file}
        self.folders = {path for walk in walks for path in walk} - self.files
        self.open_drafts = {path.rpartition("/")[2] for path in snapshot.store.files(DRAFTS)}

    def is_listed(self, table: Table) -> bool:
        """Whether its metadata can be read."""
        with suppress(FileNotFoundError, Damaged):
            self._snapshot.every_file(table)
            return True
        return False

    def listed(self, table: Table) -> Sequence[DataFile]:
        return self._snapshot.every_file(table) if self.is_listed(table) else ()

    def surviving(self, table: Table) -> tuple[DataFile, ...]:
        return tuple(file for file in self.listed(table) if file.path in self.files)

    def lost(self) -> list[Table]:
        """The tables whose metadata, or one of whose files, is gone."""
        return [
            table
            for table in TABLES.values()
            if not self.is_listed(table) or len(self.surviving(table)) < len(self.listed(table))
        ]

    def what_is_left(self) -> Snapshot:
        manifest = self._snapshot.manifest.copy()
        for table in self.lost():
            state = manifest.table(table.name)
            manifest.tables[table.name] = replace(state, files=self.surviving(table))
        return Snapshot(self._snapshot.store, manifest, self._snapshot)

    @cached_property
    def unlisted(self) -> set[str]:
        """Our files that no kept snapshot needs."""
        in_use: set[str | None] = set()
        for table in TABLES.values():
            in_use.add(self._snapshot.manifest.table(table.name).metadata)
            try:
                in_use.update(file.path for file in self._snapshot.every_file(table))
                if iceberg := self._snapshot.iceberg(table):
                    in_use.update(iceberg.paths_in_use())
            except (FileNotFoundError, Damaged):
                if self.is_listed(table):  # only its history is, and that may list any of them
                    in_use.update(path for path in self.files if _is_in(table, path))
        ours = (p for p in self.files if _DATA_FILE.fullmatch(p) or _METADATA_FILE.fullmatch(p))
        return {path for path in ours if path not in in_use}

    def unlisted_data(self, table: Table) -> set[str]:
        return {p for p in self.unlisted if _is_in(table, p) and _DATA_FILE.fullmatch(p)}

    def foreign(self) -> list[str]:
        """Files that are not ours, where those who read by folder will meet them."""
        return [path for path in self.files if not (_is_hidden(path) or _DATA_FILE.fullmatch(path))]

    def strays(self, own_drafts: Iterable[str] = ()) -> list[str]:
        """Unlisted files of the archive whose rows may be nowhere else.

        The others are known to be spare: a manifest retired them, or their draft crashed.
        """
        unknown = filter(_is_archive_data, self.unlisted - set(self._snapshot.manifest.retired))
        known_drafts = {*self.open_drafts, *own_drafts}
        return sorted(path for path in unknown if _draft_of(path) not in known_drafts)


def _is_archive_data(path: str) -> bool:
    return path.startswith(_ARCHIVE_FOLDERS) and bool(_DATA_FILE.fullmatch(path))


def _draft_of(path: str) -> str:
    return _DATA_FILE.sub(r"\1", path)


def _is_in(table: Table, path: str) -> bool:
    return path.startswith(f"{table.folder}/")


def _is_hidden(path: str) -> bool:
    return "/_" in f"/{path}"
