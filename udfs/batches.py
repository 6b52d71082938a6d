"""Between the Arrow batches of a task and plain rows."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa

Batches = Iterable[pa.RecordBatch]
Row = dict[str, Any]

# Rows may hold whole articles.
_ROWS_AT_ONCE = 500
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def rows_of(batches: Batches) -> Iterator[Row]:
    for batch in batches:
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            yield from batch.slice(start, _ROWS_AT_ONCE).to_pylist()


def batches_of(
    rows: Iterable[Row], schema: pa.Schema, size: int = _ROWS_AT_ONCE
) -> Iterator[pa.RecordBatch]:
    rows = iter(rows)
    while some := list(islice(rows, size)):
        yield pa.RecordBatch.from_pylist(some, schema)


@contextmanager
def naming(row: object) -> Iterator[None]:
    """A failure inside names the row that was being worked on, by its URL or id."""
    try:
        yield
    except Exception as error:
        error.add_note(f"This was at the row of {row}")
        raise


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Reading a page or a story makes thousands of objects, and next to no cycles among them."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
