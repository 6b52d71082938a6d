"""The archive, written back as one WARC file."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial

import duckdb
import pyarrow as pa
import zstandard

from dateline.export.files import Output
from dateline.queries import batches
from jobs.warehouse.bodies import PLACES, places_in, with_bodies
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES, PAYLOADS
from udfs.batches import rows_of
from udfs.ingest.warc_output import capture_record, other_record


def write_warc(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, output: Output) -> None:
    """Each record is compressed by itself, so that an offset leads to it."""
    packers: dict[str | None, Callable[[bytes], bytes]] = {
        None: bytes,
        "gzip": partial(gzip.compress, compresslevel=6, mtime=0),
        "zstd": zstandard.ZstdCompressor(write_checksum=True).compress,
    }
    with output.open() as file:
        for record in _warc_records(connection, snapshot):
            file.write(packers[output.codec](record))


def _warc_records(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> Iterator[bytes]:
    def rows(query: str) -> Iterator[dict]:
        return rows_of(batches(connection.sql(query)))

    files = snapshot.files(PAYLOADS)
    found = (batch for file in files for batch in places_in(snapshot.store, file).to_batches())
    connection.register("places", pa.RecordBatchReader.from_batches(PLACES, found))

    for row in rows("from records where record_type = 'warcinfo'"):
        yield other_record(row["record_id"], row["raw"])
    # In the order in which the bodies are stored, and each revisit after its original.
    by_place = "order by file, row_group, record_type = 'revisit', fetched_at, capture_id"
    columns = ", ".join(f'"{name}"' for name in CAPTURES.names)  # a kept one may be `file`
    with_body = rows(f"from (select {columns} from captures) join places using (digest) {by_place}")
    for capture, body in with_bodies(snapshot.store, with_body):
        yield capture_record(capture, body)
    for capture in rows("from captures where digest is null order by capture_id"):
        yield capture_record(capture, None)
    for row in rows("from records where record_type not in ('warcinfo', 'rejected')"):
        yield other_record(row["record_id"], row["raw"])
