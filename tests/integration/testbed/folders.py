"""Someone who reads the tables by folder all the time, and must find what the manifest lists."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds

from jobs.warehouse.inventory import DRAFTS
from jobs.warehouse.manifest import FOLDER
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES
from schemas.table import Table

_SECONDS_BETWEEN_READS = 0.25
# A writer that was killed this soon after it wrote a marker or a manifest was still publishing.
_KILLED_PUBLISHING_SECONDS = 0.5


class FolderReader:
    def __init__(self, warehouse: str, moment_seconds: float) -> None:
        self.counts: Counter[str] = Counter()
        self._snapshot, self._moment_seconds = Snapshot.open(warehouse), moment_seconds
        self._mixed_since: float | None = None
        self._is_excused = False
        self._reading = threading.Lock()

    def read(self) -> None:
        """The folders may differ from the manifest for a moment, while a stage is published."""
        with self._reading:
            began, mixed = time.monotonic(), self._mixed_tables()
            self.counts["reads while publishing" if mixed else "whole reads"] += 1
            if not mixed:
                self._mixed_since, self._is_excused = None, False
            elif self._mixed_since is None:
                self._mixed_since = time.monotonic()
            elif began - self._mixed_since > self._moment_seconds and not self._is_excused:
                raise SystemExit(f"By folder, {', '.join(mixed)} stayed half changed")

    def read_after_kill(self, killed_at: float) -> None:
        with self._reading:
            if (mixed := self._mixed_tables()) and not self._is_excused:
                written = self._snapshot.store.files(DRAFTS) | self._snapshot.store.files(FOLDER)
                last = max(info.mtime.timestamp() for info in written.values())
                if killed_at - last > _KILLED_PUBLISHING_SECONDS:
                    raise SystemExit(f"By folder, a kill left {', '.join(mixed)} half changed")
                self.counts["kills while publishing"] += 1
                self._is_excused = True

    def _mixed_tables(self) -> list[str]:
        self._snapshot = snapshot = self._snapshot.latest()
        if snapshot.manifest.history_days:  # its folders hold the old files too
            return []
        tables = (
            table for name, table in PUBLIC_TABLES.items() if name in snapshot.manifest.tables
        )
        return [table.name for table in tables if not _is_whole(snapshot, table)]


@contextmanager
def folder_reader(warehouse: object, moment_seconds: float) -> Iterator[FolderReader]:
    reader, stopped = FolderReader(str(warehouse), moment_seconds), threading.Event()

    def poll() -> None:
        while not stopped.wait(_SECONDS_BETWEEN_READS):
            reader.read()

    with ThreadPoolExecutor(1) as thread:
        polling = thread.submit(poll)
        try:
            yield reader
        finally:
            stopped.set()
        polling.result()


def _is_whole(snapshot: Snapshot, table: Table) -> bool:
    """By its first column. Arrow lists a folder as Spark does, and DuckDB's glob sees more."""
    store, key = snapshot.store, table.arrow.field(0)
    folder = store.full(table.folder)
    try:
        by_arrow = ds.dataset(folder, pa.schema([key]), filesystem=store.filesystem)
        found = [by_arrow.to_table()[0].to_pylist()]
        if store.is_local:
            query = f"select {key.name} from read_parquet(?, union_by_name = true)"
            rows = duckdb.cursor().execute(query, [f"{folder}/**/*.parquet"]).fetchall()
            found.append([row[0] for row in rows])
        listed = Counter(snapshot.dataset(table).to_table([key.name])[0].to_pylist())
    except (OSError, pa.ArrowException, duckdb.Error):
        return False
    return all(Counter(values) == listed for values in found)
