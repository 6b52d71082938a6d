"""`dateline export`. Excluded pages are left out of everything, the archive's own tables too."""

import gzip
import io
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from dateline.formats import TEXT_WRITERS
from dateline.queries import batches, connect, on_latest
from jobs.warehouse.bodies import PLACES, places_in, with_bodies
from jobs.warehouse.errors import DatelineError, WrongUse
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import open_location
from schemas.archive import PAYLOADS
from schemas.catalog import PUBLIC_TABLES
from udfs.batches import rows_of
from udfs.ingest.warc_output import capture_record, other_record
from udfs.urls import url_key

_TABLE_ENDINGS = (".parquet", ".csv", ".jsonl")
_WARC_ENDINGS = (".warc.gz", ".warc")
_URL_COLUMNS = {"links": ("source", "target"), "stories": ("origin_url",)}


def add_arguments(parser: ArgumentParser) -> None:
    names = [*sorted(PUBLIC_TABLES), "warc"]
    parser.add_argument("what", choices=names, metavar="WHAT", help=f"one of: {', '.join(names)}")
    parser.add_argument(
        "--output",
        required=True,
        metavar="FILE",
        help=f"its ending sets the format: {', '.join(_TABLE_ENDINGS + _WARC_ENDINGS)}",
    )


def run(args: Namespace) -> None:
    filesystem, path = open_location(args.output)
    endings = _WARC_ENDINGS if args.what == "warc" else _TABLE_ENDINGS
    ending = next((ending for ending in endings if path.lower().endswith(ending)), None)
    if ending is None:
        raise WrongUse(f"To export {args.what}, end --output with {' or '.join(endings)}.")

    def export(snapshot: Snapshot) -> None:
        with connect(snapshot) as connection:
            out = filesystem.open_output_stream(path, compression=None)
            try:
                with out:
                    _write(connection, snapshot, args.what, ending, out)
            except BaseException:
                filesystem.delete_file(path)  # half an export must not pass for a whole one
                raise

    try:
        on_latest(args.warehouse, export)
    except duckdb.Error as error:
        raise DatelineError(f"The export failed: {error}") from error
    print(f"Wrote {args.output} ({filesystem.get_file_info(path).size:,} bytes)")


def _write(
    connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, what: str, ending: str, out: BinaryIO
) -> None:
    query = partial(_not_excluded, snapshot)
    if snapshot.manifest.exclusions:
        connection.create_function(
            "is_excluded", lambda url: snapshot.is_excluded(url_key(url)), ["varchar"], "boolean"
        )
    if what == "warc":
        for record in _warc_records(connection, snapshot):
            out.write(gzip.compress(record, 6, mtime=0) if ending == ".warc.gz" else record)
        return
    rows = batches(connection.sql(query(what)))
    if ending == ".parquet":
        with pq.ParquetWriter(out, rows.schema, compression="zstd") as writer:
            for batch in rows:
                writer.write_batch(batch)
    else:
        with io.TextIOWrapper(out, encoding="utf-8", newline="") as text:
            TEXT_WRITERS[ending[1:]](rows, text)


def _not_excluded(snapshot: Snapshot, name: str) -> str:
    conditions = ["true"]
    if snapshot.manifest.exclusions:
        if name in ("payloads", "context"):
            key, owner = (
                ("digest", "captures") if name == "payloads" else ("article_id", "articles")
            )
            conditions = [f"{key} in (select {key} from ({_not_excluded(snapshot, owner)}))"]
        elif name != "runs":
            columns = _URL_COLUMNS.get(name, ("url",))
            conditions = [f"is_excluded({column}) is not true" for column in columns]
    return f"select * from {name} where {' and '.join(conditions)}"


def _warc_records(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> Iterator[bytes]:
    def rows(query: str) -> Iterator[dict]:
        return rows_of(batches(connection.sql(query)))

    captures, records = (f"({_not_excluded(snapshot, name)})" for name in ("captures", "records"))
    files = snapshot.files(PAYLOADS)
    found = (
        b for file in files for part in places_in(snapshot.store, file) for b in part.to_batches()
    )
    connection.register("places", pa.RecordBatchReader.from_batches(PLACES, found))

    for row in rows(f"from {records} where record_type = 'warcinfo'"):
        yield other_record(row["record_id"], row["raw"])
    # In the order in which the bodies lie, and each revisit after its original.
    by_place = "order by file, row_group, record_type = 'revisit', fetched_at, capture_id"
    with_body = rows(f"from {captures} join places using (digest) {by_place}")
    for capture, body in with_bodies(snapshot.store, with_body):
        yield capture_record(capture, body)
    for capture in rows(f"from {captures} where digest is null order by capture_id"):
        yield capture_record(capture, None)
    for row in rows(f"from {records} where record_type not in ('warcinfo', 'rejected')"):
        yield other_record(row["record_id"], row["raw"])
