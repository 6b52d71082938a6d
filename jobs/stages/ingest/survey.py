"""Ingest's one pass over the input. Bodies never enter Spark, so none is shuffled.

A task writes each body and record as it reads. It also writes the "survey", a scratch table with a
row for each input record. From that table Spark then decides which records are new.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from jobs.stages.ingest.splits import Split
from jobs.warehouse.writer import Rows
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.kept import KEPT_TYPES
from schemas.table import BATCH, STRING, Column, Table, struct
from udfs.batches import Row, naming
from udfs.covered_records import covers_record
from udfs.ingest.entries import Entry, reject_entry

SURVEY = Table(
    "scratch/survey",
    "input record",
    (
        *(column for column in CAPTURES.columns if column != BATCH),
        *(Column(name, STRING, "") for name in ("kind", "record_id", "reason", "detail")),
    ),
    public=False,
)
_ROWS_AT_A_TIME = 2000
_BYTES_AT_A_TIME = 1 << 20


def survey_table(kept: Mapping[str, str]) -> Table:
    """The user's columns are in a struct, where their names can clash with none of these."""
    fields = struct(**{name: KEPT_TYPES[kind] for name, kind in kept.items()})
    return replace(SURVEY, kept=(Column("kept", fields, ""),)) if kept else SURVEY


def survey(
    splits: Iterable[Split], batch: str, purged: Sequence[str], survey_rows: Table = SURVEY
) -> Iterator[tuple[Table, Rows]]:
    rows: dict[Table, list[Row]] = defaultdict(list)
    size, written = 0, set()
    for split in splits:
        for entry in _entries_until_unreadable(split):
            unread = entry.data if entry.kind == "reject" else None
            if purged and covers_record(purged, entry.row["url_key"], unread):
                entry = Entry("purged", {}, None)
            row = {"source": split.source, **entry.row, "kind": entry.kind, "batch": batch}
            rows[survey_rows].append(row)
            name = row.get("record_id") or row.get("digest")
            if name and name not in written:
                written.add(name)
                table, column = (PAYLOADS, "body") if entry.kind == "capture" else (RECORDS, "raw")
                rows[table].append({**row, column: entry.data})
                size += len(entry.data or b"")
            if size >= _BYTES_AT_A_TIME or len(rows[survey_rows]) == _ROWS_AT_A_TIME:
                yield from rows.items()
                rows, size = defaultdict(list), 0
    yield from rows.items()


def unreadable_entry(name: str, cause: str) -> Entry:
    return reject_entry("unreadable_file", f"Cannot read {name}: {cause}", None, None, 0)


def _entries_until_unreadable(split: Split) -> Iterator[Entry]:
    """A fault of the machine or the storage fails the task, so that Spark tries it again."""
    entries, place = split.entries(), f"{split.source} that comes first"
    while True:
        try:
            with naming(place):
                entry = next(entries, None)
        except MemoryError:
            raise
        except (OSError, pa.ArrowException) as error:  # what Arrow raises for bad bytes
            yield Entry(
                "unreadable",
                {"url_key": None, "source": split.file.name, "detail": str(error)},
                None,
            )
            return
        if entry is None:
            return
        place = f"{split.source} after offset {entry.row['offset']} ({entry.row['url']})"
        yield entry
