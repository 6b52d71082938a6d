"""Ingest's two passes over a split. Bodies never enter Spark, so none is shuffled.

The survey describes every record. Spark decides which are new, and the second pass copies the
bytes of those.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from jobs.stages.ingest.splits import Split
from jobs.warehouse.writer import Rows
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.table import INT, LONG, STRING, Table
from schemas.url_keys import is_under
from udfs.ingest.entries import Entry, reject_entry

SURVEY = pa.schema(
    [
        *(field for field in CAPTURES.arrow if field.name != "batch"),
        *((name, STRING) for name in ("kind", "record_id", "reason", "detail")),
        ("split", INT),
        ("ordinal", LONG),
    ]
)
UNREADABLE = "unreadable_file"
_ROWS_AT_A_TIME = 2000
_BYTES_AT_A_TIME = 1 << 20


def survey(numbered: tuple[int, Split], purged: Sequence[str]) -> Iterator[pa.Table]:
    number, split = numbered
    rows: list[dict[str, Any]] = []
    for ordinal, entry in enumerate(_entries_until_unreadable(split)):
        key = entry.row["url_key"]
        if key and any(is_under(key, prefix) for prefix in purged):
            rows.append({"kind": "purged"})
        else:
            place = {"source": split.file.name, "split": number, "ordinal": ordinal}
            rows.append({**entry.row, "kind": entry.kind, **place})
        if len(rows) == _ROWS_AT_A_TIME:
            yield pa.Table.from_pylist(rows, SURVEY)
            rows = []
    yield pa.Table.from_pylist(rows, SURVEY)


def copy_bytes(split: Split, wanted: dict[int, str], batch: str) -> Iterator[tuple[Table, Rows]]:
    """`wanted` has the digest or record id that the survey found at each ordinal."""
    rows: dict[Table, list[dict[str, Any]]] = {PAYLOADS: [], RECORDS: []}
    size = 0
    for ordinal, entry in enumerate(split.entries()):
        if ordinal not in wanted:
            continue
        if wanted[ordinal] != (entry.row.get("record_id") or entry.row["digest"]):
            break
        del wanted[ordinal]
        if entry.kind == "capture":
            rows[PAYLOADS].append(
                {"digest": entry.row["digest"], "body": entry.data, "batch": batch}
            )
        else:
            place = {"source": split.file.name, "batch": batch}
            rows[RECORDS].append({**entry.row, "raw": entry.data, **place})
        size += len(entry.data or b"")
        if size >= _BYTES_AT_A_TIME or not wanted:
            yield from rows.items()
            rows, size = {PAYLOADS: [], RECORDS: []}, 0
        if not wanted:
            return
    raise RuntimeError(f"{split.file.name} changed while it was being read. Run this again.")


def unreadable_entry(name: str, cause: str) -> Entry:
    return reject_entry(UNREADABLE, f"Cannot read {name}: {cause}", None, None, 0)


def _entries_until_unreadable(split: Split) -> Iterator[Entry]:
    try:
        yield from split.entries()
    except (OSError, pa.ArrowException) as error:
        yield Entry("unreadable", {"url_key": None, "detail": str(error)}, None)
