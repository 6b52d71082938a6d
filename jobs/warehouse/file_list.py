"""Reading a table's list of files from its Iceberg metadata.

PyIceberg writes the metadata, but importing it takes longer than most commands' whole work. The
layout that is read here is that of the Iceberg specification, version 2.
"""

import io
import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

import fastavro
import pyarrow as pa

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged
from jobs.warehouse.store import Store
from schemas.table import BOOL, DATE, LOCAL_TIME, STRING, TIME, Table

# Iceberg has no place for a file's checksum, so it is stored as the bound of a column that no
# schema has. Readers ignore it, as they do the bounds of a dropped column.
CHECKSUM_FIELD = 1_000_000_000
_DELETED = 2  # the status of a manifest's entry
_EPOCHS = {TIME: datetime(1970, 1, 1, tzinfo=UTC), LOCAL_TIME: datetime(1970, 1, 1)}


def listed_files(store: Store, home: str, table: Table, path: str) -> list[DataFile]:
    """`path` is the metadata file's. The paths within it begin with `home`."""
    try:
        metadata = json.loads(store.read(path))
        [schema] = (
            s for s in metadata["schemas"] if s["schema-id"] == metadata["current-schema-id"]
        )
        bounded = {f["id"]: f["name"] for f in schema["fields"] if f["name"] in table.bounded}
        files = [_data_file(home, table, bounded, e) for e in _live_entries(store, home, metadata)]
    except OSError:
        raise
    except Exception as error:  # the errors of JSON, zlib and Avro have no common class
        folder = store.full(table.metadata_folder)
        raise Damaged(f"A file in {folder} is damaged ({error}).") from error
    return sorted(files, key=lambda file: file.path)


def _live_entries(store: Store, home: str, metadata: dict[str, Any]) -> Iterator[dict[str, Any]]:
    def records(location: str) -> Iterator[Any]:
        return fastavro.reader(io.BytesIO(store.read(location.removeprefix(f"{home}/"))))

    for snapshot in metadata.get("snapshots", ()):
        if snapshot["snapshot-id"] == metadata["current-snapshot-id"]:
            for manifest in records(snapshot["manifest-list"]):
                entries = records(manifest["manifest_path"])
                yield from (entry["data_file"] for entry in entries if entry["status"] != _DELETED)


def _data_file(home: str, table: Table, bounded: dict[int, str], entry: dict[str, Any]) -> DataFile:
    lower, upper = (
        {pair["key"]: pair["value"] for pair in entry[end]}
        for end in ("lower_bounds", "upper_bounds")
    )
    bounds = {}
    for field in bounded.keys() & lower.keys():
        kind = table.arrow.field(bounded[field]).type
        bounds[bounded[field]] = _value(kind, lower[field]), _value(kind, upper[field])
    return DataFile(
        entry["file_path"].removeprefix(f"{home}/"),
        entry["record_count"],
        entry["file_size_in_bytes"],
        lower[CHECKSUM_FIELD].hex(),
        entry["partition"][table.partition] if table.partition else None,
        bounds,
    )


def _value(kind: pa.DataType, stored: bytes) -> Any:
    """From the specification's "binary single-value serialization"."""
    if kind == STRING:
        return stored.decode()
    number = int.from_bytes(stored, "little", signed=True)
    if kind == DATE:
        return date(1970, 1, 1) + timedelta(days=number)
    if kind in _EPOCHS:
        return _EPOCHS[kind] + timedelta(microseconds=number)
    return bool(number) if kind == BOOL else number
