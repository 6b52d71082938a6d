"""Comparing the files in a warehouse's folders with the files that its tables list.

A file that no table lists is "spare" if it is safe to delete. It is a "stray" if it belongs to the
archive and may be the only copy of its rows.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import EXTERNAL, STAGED, at_once
from schemas.catalog import ARCHIVE_TABLES, PUBLIC_TABLES, TABLES
from schemas.table import Table

# A writer leaves a marker here while a draft's files are in the tables' folders and in no manifest.
DRAFTS = "_drafts"
DRAFT_DIGITS = 16
# Marks the metadata files that manifests name. A user's catalog looks after its own.
METADATA_PREFIX = "dateline"

_DATA_FILE = re.compile(rf".*/part-([0-9a-f]{{{DRAFT_DIGITS}}})[0-9a-f]{{16}}\.parquet")
_METADATA_FILE = re.compile(rf".*/_iceberg/(.*\.avro|{METADATA_PREFIX}-.*\.metadata\.json)")
_ARCHIVE_FOLDERS = tuple(
    f"{top}{table.folder}/" for table in ARCHIVE_TABLES for top in ("", f"{EXTERNAL}/")
)


@dataclass(frozen=True)
class Inventory:
    snapshot: Snapshot
    files: frozenset[str]
    folders: frozenset[str]
    open_drafts: frozenset[str]
    # Whether all the metadata that a writer needs is checked, or only the lists of files.
    is_thorough: bool = True

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Inventory":
        walks = at_once(snapshot.store.walk, [*PUBLIC_TABLES, "_state", STAGED, EXTERNAL])
        markers = snapshot.store.files(DRAFTS)  # last, as a writer leaves one before its files
        files = frozenset(path for walk in walks for path, info in walk.items() if info.is_file)
        folders = frozenset(path for walk in walks for path in walk) - files
        return cls(snapshot, files, folders, frozenset(p.rpartition("/")[2] for p in markers))

    def is_listed(self, table: Table) -> bool:
        """Whether its metadata can be read."""
        with suppress(FileNotFoundError, Damaged):
            self.snapshot.every_file(table)
            if self.is_thorough and self.snapshot.manifest.table(table.name).files is None:
                self.snapshot.iceberg(table)
            return True
        return False

    def listed(self, table: Table) -> Sequence[DataFile]:
        return self.snapshot.every_file(table) if self.is_listed(table) else ()

    def surviving(self, table: Table) -> tuple[DataFile, ...]:
        return tuple(file for file in self.listed(table) if file.path in self.files)

    def lost(self) -> list[Table]:
        """The tables whose metadata, or one of whose files, is gone."""
        return [
            table
            for table in TABLES.values()
            if not self.is_listed(table) or len(self.surviving(table)) < len(self.listed(table))
        ]

    def surviving_snapshot(self) -> Snapshot:
        manifest = self.snapshot.manifest.copy()
        for table in self.lost():
            state = manifest.table(table.name)
            manifest.tables[table.name] = replace(state, files=self.surviving(table))
        return Snapshot(self.snapshot.store, manifest, self.snapshot)

    @cached_property
    def unlisted(self) -> frozenset[str]:
        """The files that no kept snapshot needs."""
        in_use: set[str | None] = set()
        for table in TABLES.values():
            in_use.add(self.snapshot.manifest.table(table.name).metadata)
            try:
                in_use.update(file.path for file in self.snapshot.every_file(table))
                if iceberg := self.snapshot.iceberg(table):
                    in_use.update(iceberg.paths_in_use())
            except (FileNotFoundError, Damaged):
                if self.is_listed(table):  # its history is damaged, and may list any of its files
                    in_use.update(path for path in self.files if _is_in(table, path))
        return self.files - in_use

    def unlisted_data(self, table: Table) -> set[str]:
        """The table's unlisted data files that Dateline itself wrote."""
        return {p for p in self.unlisted if _is_in(table, p) and _DATA_FILE.fullmatch(p)}

    def external_data(self, table: Table) -> set[str]:
        """The Parquet files that other engines have written for a table."""
        unknown = self.unlisted.difference(self.snapshot.manifest.retired)
        return {p for p in unknown if _is_external(p) and table_of(p) == table.name}

    def unlisted_and_visible(self) -> set[str]:
        """The unlisted files that a reader of the tables' folders would pick up."""
        return {path for path in self.unlisted if not _is_hidden(path)}

    def strays(self) -> list[str]:
        """Unlisted files of the archive whose rows may be nowhere else.

        The others are known to be spare: a manifest retired them, or their draft crashed.
        """
        return sorted(
            path
            for path in self.unlisted.difference(self.snapshot.manifest.retired)
            if path.startswith(_ARCHIVE_FOLDERS)
            and (_is_external(path) or _draft_of(path) not in {None, *self.open_drafts})
        )

    def spare(self) -> set[str]:
        """What may be deleted. In a table's folder, that is only what Dateline named or retired."""
        ours = {
            path
            for path in self.unlisted
            if _DATA_FILE.fullmatch(path)
            or _METADATA_FILE.fullmatch(path)
            or path.startswith(f"{EXTERNAL}/")
        }
        return ours.union(self.unlisted & {*self.snapshot.manifest.retired}) - {*self.strays()}


def table_of(path: str) -> str:
    """The name of the public table that a file belongs to."""
    return _in_table_folder(path).partition("/")[0]


def _draft_of(path: str) -> str | None:
    return found[1] if (found := _DATA_FILE.fullmatch(path)) else None


def _in_table_folder(path: str) -> str:
    return path.removeprefix(f"{EXTERNAL}/")


def _is_external(path: str) -> bool:
    is_visible = not _is_hidden(_in_table_folder(path))
    return path.endswith(".parquet") and is_visible and not _DATA_FILE.fullmatch(path)


def _is_in(table: Table, path: str) -> bool:
    return path.startswith(f"{table.folder}/")


def _is_hidden(path: str) -> bool:
    return "/_" in f"/{path}" or "/." in path
