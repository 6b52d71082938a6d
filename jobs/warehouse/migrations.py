"""Warehouses that earlier releases wrote. No other module knows what those looked like.

`upgraded` turns an old manifest into one of today's as it is read, so readers need no migration,
and a writer migrates by publishing it. That is one manifest, so a kill leaves the old or the new.
"""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile, file_bounds, read_file
from jobs.warehouse.errors import Damaged
from jobs.warehouse.file_list import listed_files
from jobs.warehouse.store import Store, at_once
from jobs.warehouse.writer import TableWriter
from schemas.archive import SOURCES, source_id
from schemas.catalog import ARCHIVE_TABLES, PUBLIC_TABLES, TABLES

Fields = dict[str, Any]  # a manifest, as its JSON has it

# Used as the batch's name in `TableState.rows`, when only the total is known.
ALL_BATCHES = "*"

# Format 3 keeps these private tables, and has the stages make the others again.
_KEPT_BY_3 = (
    # Nothing else records these.
    *("sources", "heirs"),
    # Reading every story again would cost more than all the other stages.
    *("stories_read", "term_counts"),
    # Replay goes on with these until the index stage replaces them.
    *("capture_index", "body_places"),
)
_REBUILT_BY_3 = ("links", "group", "date", "index")


def upgraded(store: Store, fields: Fields, *, for_writing: bool = False) -> Fields:
    """`format_version` stays as it is stored, until a writer publishes."""
    if fields["format_version"] < 2:
        _list_files(fields)
    if fields["format_version"] < 3:
        _drop_working_state(fields)
    if fields["format_version"] < 3 and for_writing:
        _count_archive(store, fields)
    if fields["format_version"] < 2 and for_writing:
        _read_bounds(store, fields)
    if fields["format_version"] < 3 and for_writing:
        _hash_sources(store, fields)
    return fields


def stored_source(format_version: int, name: str) -> str:
    """How `sources` names an input file. A run asks before it migrates."""
    return name if format_version < 3 else source_id(name)


def _hash_sources(store: Store, fields: Fields) -> None:
    """Formats 1 and 2 stored each input file's path, which a purge must not leave behind."""
    if not (table := fields["tables"].get(SOURCES.name)):
        return
    writer = TableWriter(store, SOURCES)
    try:
        files = table.get("files")
        if files is None:
            files = listed_files(store, fields["location"], SOURCES, table["metadata"])
        for rows in (rows for file in files for rows in read_file(store, SOURCES, file)):
            writer.write([row | {"source": source_id(row["source"])} for row in rows.to_pylist()])
    except (FileNotFoundError, Damaged, pa.ArrowInvalid):
        pass  # a file that is forgotten is only read again, and adds no row twice
    fields["tables"][SOURCES.name] = {"revision": table["revision"], "files": tuple(writer.close())}


def _list_files(fields: Fields) -> None:
    """Format 1 had no Iceberg metadata: its manifest listed every file."""

    def listed(entry: Fields) -> DataFile:
        known = {key: entry[key] for key in ("path", "rows", "bytes", "sha256", "partition")}
        is_shared = entry["path"].startswith("rejects/")
        return DataFile(**known, bounds={"stage": (entry["stage"],) * 2} if is_shared else {})

    for table in fields["tables"].values():
        table["files"] = tuple(map(listed, table["files"]))


def _read_bounds(store: Store, fields: Fields) -> None:
    """Iceberg's metadata has each file's bounds, which format 1 left in the footers."""

    def bounded(name: str, file: DataFile) -> DataFile:
        try:
            with store.open(file.path) as source:
                return replace(file, bounds=file_bounds(TABLES[name], pq.read_metadata(source)))
        except (OSError, pa.ArrowInvalid):  # damage is for `verify` to name, and stops no upgrade
            return file

    for name, table in fields["tables"].items():
        table["files"] = tuple(at_once(partial(bounded, name), table["files"]))


def _count_archive(store: Store, fields: Fields) -> None:
    """For a `repair` that comes before the migration, when the list of files may be lost."""

    def count(table: Fields) -> int:
        if "files" in table:
            return sum(file.rows for file in table["files"])
        summary = json.loads(store.read(table["metadata"]))["snapshots"][-1]["summary"]
        return int(summary["total-records"])

    for name in (table.name for table in ARCHIVE_TABLES if table.name in fields["tables"]):
        try:
            fields["tables"][name]["rows"] = {ALL_BATCHES: count(fields["tables"][name])}
        except (FileNotFoundError, ValueError, KeyError):
            fields["tables"][name]["rows"] = None


def _drop_working_state(fields: Fields) -> None:
    """The public tables stay until their stage replaces them, and `changes` compares with them."""
    kept = {*PUBLIC_TABLES, *_KEPT_BY_3} & TABLES.keys()
    fields["tables"] = {name: table for name, table in fields["tables"].items() if name in kept}
    for table in fields["tables"].values():
        table.pop("noted_from", None)  # the journal is gone
    rebuilt = {*fields["rebuilds"], *_REBUILT_BY_3}
    stages = fields["stages"]
    if "context" in stages and stages["context"]["version"] == 1:
        rebuilt.add("context")  # it read no titles, and counted no terms
    for name, stage in stages.items():
        stage.pop("follows_journal", None)
        if name in rebuilt:
            stage["inputs"] = {}  # some were tables that no longer exist
    fields["rebuilds"] = sorted(rebuilt & {*stages, *fields["rebuilds"]})
