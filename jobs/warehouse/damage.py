"""Checking a warehouse's files against what their table says of them."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile, checksum, read_file
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.archive import PAYLOADS
from schemas.table import Table

_DIGESTS_SHOWN = 5


def damaged_files(
    snapshot: Snapshot, tables: Iterable[Table], batch: str | None = None
) -> list[tuple[Table, DataFile, str]]:
    """Each damaged file and its problem. With a `batch`, other batches are only checked by size."""

    def check(listed: tuple[Table, DataFile]) -> str | None:
        return _damage_to(snapshot.store, *listed, read=batch in (None, listed[1].partition))

    files = [(table, file) for table in tables for file in snapshot.every_file(table)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = pool.map(check, files)
    return [(*listed, what) for listed, what in zip(files, problems, strict=True) if what]


def _damage_to(store: Store, table: Table, file: DataFile, *, read: bool) -> str | None:
    info = store.info(file.path)
    if not info.is_file:
        return "is missing"
    if info.size != file.bytes:
        return f"has {info.size:,} bytes, not {file.bytes:,}"
    if not read:
        return None
    problems = []
    try:
        if checksum(store, file.path) != file.sha256:
            problems.append("has changed since it was written")
        with store.open(file.path) as source:
            if (rows := pq.read_metadata(source).num_rows) != file.rows:
                problems.append(f"has {rows:,} rows, not {file.rows:,}")
        if table == PAYLOADS and (wrong := _wrong_bodies(store, file)):
            shown = ", ".join(wrong[:_DIGESTS_SHOWN])
            problems.append(f"has {len(wrong):,} bodies that do not match their digest ({shown})")
    except (OSError, pa.ArrowException, UnicodeDecodeError) as error:
        problems.append(f"cannot be read ({str(error).strip()})")
    return " and ".join(problems) or None


def _wrong_bodies(store: Store, file: DataFile) -> list[str]:
    return [
        row["digest"]
        for data in read_file(store, PAYLOADS, file)
        for row in data.to_pylist()
        if hashlib.sha256(row["body"] or b"").hexdigest() != row["digest"]
    ]
