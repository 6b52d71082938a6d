"""The journal: the keys of the rows that each stage has added or removed.

It is the one way in which a stage learns what has changed since it last ran.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from jobs.engine.writing import END_OF_FILE, Output
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.manifest import Manifest
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.writer import Rows
from schemas.catalog import TABLES
from schemas.ledger import JOURNAL
from schemas.table import Table

if TYPE_CHECKING:
    from jobs.warehouse.publisher import Publisher


def entries(table: Table, rows: Rows, revision: int) -> Iterator[tuple[Table, pa.Table]]:
    """For rows that come or go."""
    for column in table.tracked:
        if isinstance(rows, pa.Table | pa.RecordBatch):
            keys = pc.unique(rows[column]).drop_null()
        else:
            keys = pa.array({row[column] for row in rows} - {None}, pa.string())
        same = {"revision": revision, "table": table.name, "column": column}
        columns = {name: pa.repeat(value, len(keys)) for name, value in same.items()}
        yield JOURNAL, pa.table(columns | {"key": keys})


def with_entries(revision: int, outputs: Iterable[Output]) -> Iterator[Output]:
    for table, rows in outputs:
        yield table, rows
        if rows is not END_OF_FILE:
            yield from entries(table, rows, revision)


def can_follow(manifest: Manifest, stage: str) -> bool:
    """Whether the journal has all that has happened to a stage's input since it last ran.

    It lacks a repair or a rebuild, and an exclusion may reach any row.
    """
    done = manifest.stages.get(stage)
    if not done or stage in manifest.rebuilds:
        return False
    return done.exclusions == manifest.exclusions and all(
        table.revision == seen or (table.noted_from is not None and table.noted_from <= seen)
        for name, seen in done.inputs.items()
        if TABLES[name].tracked
        for table in [manifest.table(name)]
    )


def files_after(snapshot: Snapshot, revision: int) -> list[DataFile]:
    return [file for file in snapshot.files(JOURNAL) if file.bounds["revision"][1] > revision]


def forget_what_all_have_read(publisher: "Publisher") -> None:
    draft = publisher.draft
    unread = [
        seen
        for stage, done in draft.stages.items()
        for name, seen in done.inputs.items()
        if stage != "ingest" and TABLES[name].tracked and seen != draft.table(name).revision
    ]
    needed = files_after(publisher.snapshot, min(unread)) if unread else []
    publisher.drop(JOURNAL, set(publisher.snapshot.files(JOURNAL)).difference(needed))
