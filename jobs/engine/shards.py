"""Indexes made of shards that never change: the link graph, and the search index.

A table of entries lists what each shard holds: `shard`, a key, a `fingerprint` of what was written
for that key, and `is_deleted`. An entry that is out of date is only marked, until its shard is
dropped and its live entries are written again.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from jobs.engine.keys import Keys
from jobs.engine.slices import Slice
from jobs.engine.work import Changes, Work
from schemas.table import Table


@dataclass
class Tally:
    live: int = 0
    deleted: int = 0

    def has_more_deleted_than(self, fraction: float) -> bool:
        return self.deleted > fraction * (self.live + self.deleted)


def mark_outdated(work: Work, entries: Table, wanted: Slice, key: str, keys: Keys) -> Changes:
    """`wanted` are all the entries that `keys` should have.

    Returns the entries that were marked as deleted, and those that must be written.
    """

    def marked(rows: pa.Table) -> pa.Table:
        return rows.drop_columns("is_deleted").append_column(
            "is_deleted", pa.repeat(True, len(rows))
        )

    live = work.table(entries).having(key, keys).where(is_deleted=False)
    changes = work.outstanding(live, wanted, (key, "fingerprint"))
    marks = work.append(entries, changes.gone.map(marked))
    work.written[entries.name] -= marks.count  # they are no new rows
    return changes


def tallies(entries: Slice) -> dict[str, Tally]:
    found: dict[str, Tally] = defaultdict(Tally)
    for rows in entries.tallied("shard", "is_deleted").read():
        for row in rows.to_pylist():
            if row["is_deleted"]:
                found[row["shard"]].deleted += row["rows"]
            else:
                found[row["shard"]].live += row["rows"]
    return found


def drop_shards(work: Work, shards: Iterable[str], entries: Table, *contents: Table) -> Slice:
    """Delete these shards. Returns their live entries, which must be written again."""
    names = Keys.of(shards)
    live = work.table(entries).having("shard", names).where(is_deleted=False)
    for table in (entries, *contents):
        work.delete(work.table(table).having("shard", names))
    return live
