"""Rebuilding a table's list of files from the files that exist, whoever wrote them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile, describe_file, read_file
from jobs.warehouse.publisher import Publisher
from jobs.warehouse.store import Store, at_once
from jobs.warehouse.writer import TableWriter
from schemas.archive import CAPTURES
from schemas.catalog import ARCHIVE_TABLES
from schemas.kept import kept_type
from schemas.table import Table

Note = Callable[[str], None]


def relist(publisher: Publisher, table: Table, note: Note, *, is_lost: bool) -> bool:
    """Returns whether the files differ from those listed. Some rows may then be there twice."""
    found, store, is_archive = publisher.found, publisher.store, table in ARCHIVE_TABLES
    unknown = found.unlisted_data(table)
    # If a file is lost, the backup may instead have the older file that it replaced.
    if is_archive and not is_lost:
        unknown &= set(found.strays())
    external = sorted(found.external_data(table)) if is_archive else []
    if not (unknown or external or is_lost):
        return False

    def readable(path: str) -> DataFile | None:
        with suppress(pa.ArrowInvalid):
            return describe_file(store, table, path)
        note(f"{path} is no whole Parquet file. Restore it from a backup, or delete it.")
        return None

    def has_rows(path: str) -> bool:
        with suppress(pa.ArrowInvalid):
            names = _columns(store, path).names
            if table.names[0] in names and (table.partition in names or _batch_in(path)):
                return True
        note(f"{path} is no whole file of {table.name}. Move it out of the warehouse.")
        return False

    files = [*found.surviving(table), *filter(None, at_once(readable, sorted(unknown)))]
    external = list(filter(has_rows, external))
    if table == CAPTURES:
        publisher.draft.kept |= _kept_columns(store, [*(file.path for file in files), *external])
    table = publisher.snapshot.widened(table)
    for copies in at_once(lambda path: _copied(store, table, path), external):
        files += copies
    # A file with no rows was only the placeholder of an empty table.
    publisher.draft.retired += [*external, *(file.path for file in files if not file.rows)]
    publisher.reset(table, [file for file in files if file.rows])
    if count := len(unknown) + len(external):
        note(f"{table.name}: took in {count:,} file(s) that no manifest listed")
    return True


def _copied(store: Store, table: Table, path: str) -> list[DataFile]:
    """Another engine's file has its own name, types and row groups, and may mix batches."""
    writer = TableWriter(store, table)
    for rows in read_file(store, table, DataFile(path, 0, 0, "", _batch_in(path))):
        writer.write(rows)
    return writer.close()


def _batch_in(path: str) -> str | None:
    return found[1] if (found := re.search(r"/batch=([^/]+)/", path)) else None


def _kept_columns(store: Store, paths: Iterable[str]) -> dict[str, str]:
    """The user's kept columns. With the manifests lost, only the files still record them."""
    schemas = at_once(lambda path: _columns(store, path), paths)
    fields = (field for schema in schemas for field in schema if field.name not in CAPTURES.names)
    return {field.name: kept_type(field.type) for field in fields}


def _columns(store: Store, path: str) -> pa.Schema:
    with store.open(path) as source:
        return pq.read_schema(source)
