"""A table's Iceberg metadata, and writing its next version.

PyIceberg takes a second to import, so only writers import this module. See `file_list`.
"""

# PyIceberg's updates take their fields by names that mypy does not see.
# mypy: disable-error-code="call-arg"

import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import pairwise
from typing import cast

import pyarrow as pa
from pyiceberg import manifest as entries
from pyiceberg.catalog.noop import NoopCatalog
from pyiceberg.conversions import to_bytes
from pyiceberg.io import FileIO, InputFile, OutputFile
from pyiceberg.io.pyarrow import PyArrowFile
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import Schema, assign_fresh_schema_ids
from pyiceberg.table import StaticTable, TableProperties, update
from pyiceberg.table.metadata import TableMetadata, TableMetadataUtil, new_table_metadata
from pyiceberg.table.refs import MAIN_BRANCH, SnapshotRefType
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.table.sorting import UNSORTED_SORT_ORDER
from pyiceberg.transforms import IdentityTransform
from pyiceberg.typedef import Record
from pyiceberg.types import PrimitiveType

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged
from jobs.warehouse.file_list import CHECKSUM_FIELD
from jobs.warehouse.iceberg_manifests import IcebergManifests
from jobs.warehouse.store import EXTERNAL, Store
from schemas.table import Table

_SHAPE = "dateline.shape"
_DAY_MS = 86_400_000


class IcebergTable:
    """One version of a table. `home` is where the warehouse was when it was written."""

    def __init__(self, store: Store, home: str, table: Table, metadata: TableMetadata) -> None:
        self._store, self._home, self._table = store, home, table
        self._io = _StoreIO(store, home)
        self.metadata = metadata
        self._manifests = IcebergManifests(self._io)

    @classmethod
    def read(cls, store: Store, home: str, table: Table, path: str) -> "IcebergTable":
        try:
            return cls(store, home, table, TableMetadataUtil.parse_raw(store.read(path).decode()))
        except OSError:
            raise
        except Exception as error:  # PyIceberg's errors have no common class
            raise Damaged(f"{store.full(path)} is damaged ({error}).") from error

    @classmethod
    def empty(cls, store: Store, home: str, table: Table) -> "IcebergTable":
        schema = _schema_of(table)
        spec = PartitionSpec()
        if name := table.partition:
            source = schema.find_field(name).field_id
            spec = PartitionSpec(PartitionField(source, 1000, IdentityTransform(), name))
        properties = _properties(table, home) | _schema_properties(table, schema)
        location = f"{home}/{table.folder}"
        metadata = new_table_metadata(schema, spec, UNSORTED_SORT_ORDER, location, properties)
        return cls(store, home, table, metadata)

    def declared_as(self, table: Table) -> "IcebergTable":
        """The same version of the table, whose next version will have the columns of `table`."""
        same = copy(self)
        same._table = table
        return same

    def paths_in_use(self) -> set[str]:
        """The data and metadata files of every snapshot that is kept."""
        snapshots = self.metadata.snapshots
        with self._reporting_damage():
            manifests = {m for snapshot in snapshots for m in self._manifests.manifests(snapshot)}
            paths = {file.file_path for file in self._manifests.files(manifests)}
        paths.update(snapshot.manifest_list for snapshot in snapshots)
        paths.update(manifest.manifest_path for manifest in manifests)
        return set(map(self._io.below_root, paths))

    def is_outdated(self, history_days: float) -> bool:
        expired = _expired(self.metadata.snapshots, history_days)
        return bool(self._lacks_columns() or self._missing_properties() or expired)

    def with_files(
        self, files: Collection[DataFile], history_days: float, *, is_purge: bool = False
    ) -> "IcebergTable":
        """The next version, with the current columns. Call `write` on it, and then publish that."""
        metadata = self._with_columns() if self._lacks_columns() else self.metadata
        snapshots = list(metadata.snapshots)
        updates: list[update.TableUpdate] = []
        if missing := self._missing_properties():
            updates.append(update.SetPropertiesUpdate(updates=missing))
        before = {file.file_path for file in self._listed()}
        after = {f"{self._home}/{file.path}": file for file in files}
        if is_purge or before != after.keys():
            schema, gone = metadata.schema(), before - after.keys()
            new = [self._to_iceberg(after[path], schema) for path in sorted(after.keys() - before)]
            snapshots.append(self._manifests.next_snapshot(metadata, new, gone, is_purge=is_purge))
            updates += [
                update.AddSnapshotUpdate(snapshot=snapshots[-1]),
                as_current(snapshots[-1].snapshot_id),
            ]
        if expired := _expired(snapshots, 0 if is_purge else history_days):
            updates.append(update.RemoveSnapshotsUpdate(snapshot_ids=expired))
        following = copy(self)
        following.metadata = update.update_table_metadata(metadata, tuple(updates))
        while self._io.written:
            self._store.make_durable(self._io.written.pop())
        return following

    def write(self, prefix: str) -> str:
        path = f"{self._table.metadata_folder}/{prefix}-{uuid.uuid4()}.metadata.json"
        self._store.write(path, self.metadata.model_dump_json().encode())
        return path

    def _lacks_columns(self) -> bool:
        return self.metadata.properties.get(_SHAPE) != self._table.shape

    def _with_columns(self) -> TableMetadata:
        table = StaticTable((self._table.name,), self.metadata, "", self._io, NoopCatalog(""))
        change = table.transaction()
        # A release may add a column with the name of a kept one, and another type.
        wanted = {field.name: field.field_type for field in _schema_of(self._table).fields}
        for field in self.metadata.schema().fields:
            kind = wanted.get(field.name, field.field_type)
            if kind != field.field_type and (kind.is_primitive or field.field_type.is_primitive):
                change.update_schema().delete_column(field.name).commit()
        change.update_schema().union_by_name(self._table.arrow).commit()
        change.set_properties(_schema_properties(self._table, change.table_metadata.schema()))
        return change.table_metadata

    def _missing_properties(self) -> dict[str, str]:
        return dict(_properties(self._table, self._home).items() - self.metadata.properties.items())

    def _listed(self) -> list[entries.DataFile]:
        with self._reporting_damage():
            manifests = self._manifests.manifests(self.metadata.current_snapshot())
            return list(self._manifests.files(manifests))

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            folder = self._store.full(self._table.metadata_folder)
            raise Damaged(f"A file in {folder} is damaged ({error}).") from error

    def _to_iceberg(self, file: DataFile, schema: Schema) -> entries.DataFile:
        lower, upper = ({CHECKSUM_FIELD: bytes.fromhex(file.sha256)} for _ in range(2))
        for name, ends in file.bounds.items():
            at = schema.find_field(name).field_id
            lower[at], upper[at] = (to_bytes(_type_of(schema, name), end) for end in ends)
        return entries.DataFile.from_args(
            content=entries.DataFileContent.DATA,
            file_path=f"{self._home}/{file.path}",
            file_format=entries.FileFormat.PARQUET,
            partition=Record(file.partition) if self._table.partition else Record(),
            record_count=file.rows,
            file_size_in_bytes=file.bytes,
            lower_bounds=lower,
            upper_bounds=upper,
        )


def as_current(snapshot_id: int) -> update.TableUpdate:
    branch = SnapshotRefType.BRANCH
    return update.SetSnapshotRefUpdate(ref_name=MAIN_BRANCH, type=branch, snapshot_id=snapshot_id)


def _properties(table: Table, home: str) -> dict[str, str]:
    return {
        "comment": f"One row per {table.row}.",
        TableProperties.WRITE_METADATA_PATH: f"{home}/{table.metadata_folder}",
        # Other engines must not delete the files that a manifest lists, nor write among them.
        "gc.enabled": "false",
        TableProperties.WRITE_DATA_PATH: f"{home}/{EXTERNAL}/{table.folder}",
        # For the copies that a user's catalog writes.
        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED: "true",
        TableProperties.METADATA_PREVIOUS_VERSIONS_MAX: "10",
    }


def _schema_of(table: Table) -> Schema:
    return assign_fresh_schema_ids(NoopCatalog._convert_schema_if_needed(table.arrow))


def _type_of(schema: Schema, name: str) -> PrimitiveType:
    return cast(PrimitiveType, schema.find_type(name))


def _schema_properties(table: Table, schema: Schema) -> dict[str, str]:
    """The files have no field ids, so readers go by name. A column is never renamed."""
    mapping = schema.name_mapping.model_dump_json()
    properties = {TableProperties.DEFAULT_NAME_MAPPING: mapping, _SHAPE: table.shape}
    if pa.bool_() in table.arrow.types:
        # Arrow run-length encodes booleans, on which Iceberg's vectorised reader for Spark fails.
        properties["read.parquet.vectorization.enabled"] = "false"
    return properties


def _expired(snapshots: list[Snapshot], history_days: float) -> list[int]:
    """A snapshot's age counts from when it was replaced, so every moment of the period is kept."""
    oldest = time.time() * 1000 - history_days * _DAY_MS
    return [
        snapshot.snapshot_id
        for snapshot, following in pairwise(snapshots)
        if not history_days or following.timestamp_ms < oldest
    ]


class _StoreIO(FileIO):
    """Iceberg's paths are absolute. Here they lead into `store`, wherever that has been copied."""

    def __init__(self, store: Store, home: str) -> None:
        super().__init__()
        self._store, self._home = store, home
        self.written: list[str] = []

    def below_root(self, location: str) -> str:
        return location.removeprefix(f"{self._home}/")

    def new_input(self, location: str) -> PyArrowFile:
        path = self._store.full(self.below_root(location))
        return PyArrowFile(location, path, self._store.filesystem)

    def new_output(self, location: str) -> PyArrowFile:
        self.written.append(path := self.below_root(location))
        self._store.make_folder_for(path)
        return self.new_input(location)

    def delete(self, location: str | InputFile | OutputFile) -> None:
        """Does nothing: `Publisher.sweep` deletes unused files."""
