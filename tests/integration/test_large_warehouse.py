"""A batch must go into a large warehouse on S3 with a small heap, and store no body twice.

The warehouse has as many captures as bodies. Half of the batch's bodies are among them.
"""

import hashlib
import os
import random
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.runs import measure
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.writer import TableWriter
from schemas.archive import CAPTURES, PAYLOADS
from schemas.pages import PAGES
from schemas.table import Table
from tests.integration.testbed.environments import (
    emptied,
    install_dateline,
    run_isolated,
)
from tests.integration.testbed.s3 import BUCKET, s3_server, upload
from tests.integration.testbed.warehouses import DATELINE

WAREHOUSE = f"s3://{BUCKET}/warehouse"
KNOWN_BODIES, HEAP = 20_000_000, "2g"
BATCH_PAGES = 1000
ROWS_AT_A_TIME = 100_000


def test_a_batch_goes_into_a_large_warehouse_with_a_small_heap(work):
    python = install_dateline(work, "newest")
    run_isolated(python, check, emptied(work / "large-warehouse"), KNOWN_BODIES, HEAP)


def check(work: Path, known: int, heap: str) -> None:
    numbers = range(BATCH_PAGES)
    bodies = [f"<html><title>Notice {n}</title><p>Pier {n} is shut.</p>".encode() for n in numbers]
    urls = [f"https://harbour.example/notices/{n}" for n in numbers]
    pq.write_table(pa.table({"url": urls, "html": bodies}), work / "batch.parquet")
    repeated = bodies[::2]
    with s3_server(work):
        fill(known, repeated)
        crawl = upload([work / "batch.parquet"], "input")
        env = os.environ | {"SPARK_DRIVER_MEMORY": heap}
        for words in (["ingest", crawl], ["extract"]):
            print(words[0], measure([*DATELINE, *words, "--warehouse", WAREHOUSE], env=env))
        snapshot = Snapshot.open(WAREHOUSE)
        wanted = {
            CAPTURES: known + BATCH_PAGES,
            PAYLOADS: known + BATCH_PAGES - len(repeated),
            PAGES: BATCH_PAGES,
        }
        for table, rows in wanted.items():
            if snapshot.count(table) != rows:
                raise SystemExit(f"{table.name} has {snapshot.count(table):,} rows, not {rows:,}")
    print(f"{BATCH_PAGES:,} pages went in beside {known:,} known bodies, with a heap of {heap}")


def fill(known: int, real_bodies: list[bytes]) -> None:
    """The other bodies are empty images under random digests, which only `verify` would notice."""
    real = pa.array(hashlib.sha256(body).hexdigest() for body in real_bodies)
    with writing(WAREHOUSE) as publisher:
        captures, payloads = (TableWriter(publisher.store, t) for t in (CAPTURES, PAYLOADS))
        for digests in chain(_random_digests(known - len(real)), [real]):
            ids = pc.utf8_slice_codeunits(digests, 0, 32)
            image = {"url": "https://old.example/i", "url_key": "example,old)/i", "is_html": False}
            captures.write(_rows(CAPTURES, digests, capture_id=ids, **image))
            body = pa.array(real_bodies) if digests is real else b""
            payloads.write(_rows(PAYLOADS, digests, body=body))
        publisher.add(CAPTURES, captures.close())
        publisher.add(PAYLOADS, payloads.close())
        publisher.publish()


def _random_digests(count: int) -> Iterator[pa.Array]:
    chance = random.Random(1)
    for start in range(0, count, ROWS_AT_A_TIME):
        rows = min(ROWS_AT_A_TIME, count - start)
        yield pa.array(chance.randbytes(32 * rows).hex(" ", 32).split())


def _rows(table: Table, digests: pa.Array, **values: object) -> pa.Table:
    values |= {"digest": digests, "batch": "old"}

    def column(field: pa.Field) -> pa.Array:
        if isinstance(value := values.get(field.name), pa.Array):
            return value
        return pa.repeat(pa.scalar(value, field.type), len(digests))

    return pa.table([column(field) for field in table.arrow], names=table.names)
