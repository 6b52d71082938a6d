"""A table's Iceberg metadata: listing its files, and writing its next version.

PyIceberg takes a second to import, and no worker needs it, so import this module where it is used.
"""

import time
import uuid
from collections.abc import Collection, Iterator
from copy import copy
from itertools import pairwise
from typing import Any, cast

import pyarrow as pa
from pyiceberg import manifest as entries
from pyiceberg.catalog.noop import NoopCatalog
from pyiceberg.conversions import from_bytes, to_bytes
from pyiceberg.io import FileIO, InputFile, OutputFile
from pyiceberg.io.pyarrow import PyArrowFile
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import Schema, assign_fresh_schema_ids
from pyiceberg.table import StaticTable, TableProperties
from pyiceberg.table.metadata import TableMetadata, TableMetadataUtil, new_table_metadata
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.table.sorting import UNSORTED_SORT_ORDER
from pyiceberg.table.update.snapshot import ExpireSnapshots
from pyiceberg.transforms import IdentityTransform
from pyiceberg.typedef import Record
from pyiceberg.types import PrimitiveType

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged
from jobs.warehouse.store import Store
from schemas.table import Table

# Iceberg has no place for a file's checksum, so it stands as the bound of a column that no schema
# has. Readers pass over it, as they do over the bounds of a dropped column.
_CHECKSUM_FIELD = 1_000_000_000
_SHAPE = "dateline.shape"
_PROPERTIES = {
    TableProperties.MANIFEST_MERGE_ENABLED: "true",
    TableProperties.MANIFEST_MIN_MERGE_COUNT: "20",
    # For the copies that a user's catalog writes.
    TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED: "true",
    TableProperties.METADATA_PREVIOUS_VERSIONS_MAX: "10",
}
_DAY_MS = 86_400_000


class IcebergTable:
    """One version of a table. `home` is where the warehouse was when it was written."""

    def __init__(self, store: Store, home: str, table: Table, metadata: TableMetadata) -> None:
        self._store, self._home, self._table = store, home, table
        self._io = _StoreIO(store, home)
        self.metadata = metadata
        self._entries: dict[str, list[entries.DataFile]] = {}  # by Iceberg manifest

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
        schema = assign_fresh_schema_ids(NoopCatalog._convert_schema_if_needed(table.arrow))
        spec = PartitionSpec()
        if name := table.partition:
            source = schema.find_field(name).field_id
            spec = PartitionSpec(PartitionField(source, 1000, IdentityTransform(), name))
        properties = {
            **_PROPERTIES,
            **_schema_properties(table, schema),
            TableProperties.WRITE_METADATA_PATH: f"{home}/{table.metadata_folder}",
            "comment": f"One row per {table.row}.",
        }
        location = f"{home}/{table.folder}"
        metadata = new_table_metadata(schema, spec, UNSORTED_SORT_ORDER, location, properties)
        return cls(store, home, table, metadata)

    def declared_as(self, table: Table) -> "IcebergTable":
        """The same version. Its next will have the columns of `table`."""
        same = copy(self)
        same._table = table
        return same

    def files(self) -> list[DataFile]:
        schema = self.metadata.schema()
        listed = self._listed(self.metadata.current_snapshot())
        return sorted((self._ours(file, schema) for file in listed), key=lambda file: file.path)

    def paths_in_use(self) -> set[str]:
        """The data and metadata files of every snapshot that is kept."""
        paths = set()
        for snapshot in self.metadata.snapshots:
            paths.add(snapshot.manifest_list)
            paths.update(manifest.manifest_path for manifest in self._manifests(snapshot))
            paths.update(file.file_path for file in self._listed(snapshot))
        return set(map(self._io.below_root, paths))

    def is_outdated(self, history_days: float) -> bool:
        return self._lacks_columns() or bool(_expired(self.metadata, history_days))

    def with_files(self, files: Collection[DataFile], history_days: float) -> "IcebergTable":
        """The next version, with today's columns. It counts once a manifest names its `write`."""
        table = StaticTable((self._table.name,), self.metadata, "", self._io, NoopCatalog(""))
        change = table.transaction()
        if self._lacks_columns():
            change.update_schema().union_by_name(self._table.arrow).commit()
            change.set_properties(_schema_properties(self._table, change.table_metadata.schema()))

        before = {file.file_path: file for file in self._listed(self.metadata.current_snapshot())}
        after = {f"{self._home}/{file.path}": file for file in files}
        if before.keys() != after.keys():
            gone, schema = before.keys() - after.keys(), change.table_metadata.schema()
            update = change.update_snapshot()
            with update.overwrite() if gone else update.merge_append() as snapshot:
                for path in gone:
                    snapshot.delete_data_file(before[path])
                for path in sorted(after.keys() - before.keys()):
                    snapshot.append_data_file(self._theirs(after[path], schema))
        if expired := _expired(change.table_metadata, history_days):
            ExpireSnapshots(change).by_ids(expired).commit()
        following = IcebergTable(self._store, self._home, self._table, change.table_metadata)
        following._entries = dict(self._entries)
        for path in self._io.written:
            self._store.make_durable(path)
        return following

    def write(self, prefix: str) -> str:
        path = f"{self._table.metadata_folder}/{prefix}-{uuid.uuid4()}.metadata.json"
        self._store.write(path, self.metadata.model_dump_json().encode())
        return path

    def _lacks_columns(self) -> bool:
        return self.metadata.properties.get(_SHAPE) != self._table.shape

    def _manifests(self, snapshot: Snapshot | None) -> list[entries.ManifestFile]:
        return snapshot.manifests(self._io) if snapshot else []

    def _listed(self, snapshot: Snapshot | None) -> Iterator[entries.DataFile]:
        try:
            for manifest in self._manifests(snapshot):
                if manifest.manifest_path not in self._entries:
                    found = manifest.fetch_manifest_entry(self._io)
                    self._entries[manifest.manifest_path] = [entry.data_file for entry in found]
                yield from self._entries[manifest.manifest_path]
        except OSError:
            raise
        except Exception as error:
            folder = self._store.full(self._table.metadata_folder)
            raise Damaged(f"A file in {folder} is damaged ({error}).") from error

    def _theirs(self, file: DataFile, schema: Schema) -> entries.DataFile:
        lower, upper = ({_CHECKSUM_FIELD: bytes.fromhex(file.sha256)} for _ in range(2))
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

    def _ours(self, file: entries.DataFile, schema: Schema) -> DataFile:
        def value(name: str, raw: bytes) -> Any:
            plain = from_bytes(_type_of(schema, name), raw)
            return pa.scalar(plain, self._table.arrow.field(name).type).as_py()

        ids = {field.name: field.field_id for field in schema.fields}
        bounds = {
            name: (value(name, file.lower_bounds[at]), value(name, file.upper_bounds[at]))
            for name in self._table.bounded
            if (at := ids.get(name, -1)) in file.lower_bounds
        }
        return DataFile(
            self._io.below_root(file.file_path),
            file.record_count,
            file.file_size_in_bytes,
            file.lower_bounds[_CHECKSUM_FIELD].hex(),
            file.partition[0] if self._table.partition else None,
            bounds,
        )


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


def _expired(metadata: TableMetadata, history_days: float) -> list[int]:
    """A snapshot's age counts from when it was replaced, so any moment of those days is kept."""
    oldest = time.time() * 1000 - history_days * _DAY_MS
    return [
        snapshot.snapshot_id
        for snapshot, following in pairwise(metadata.snapshots)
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
        """Left to the sweep."""
