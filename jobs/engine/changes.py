"""What changed: the one way in which a stage compares what should exist with what does."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.joins import matching, not_matching
from jobs.engine.work import Work
from jobs.engine.writing import conformed
from schemas.table import Table

_MICROSECONDS = "yyyy-MM-dd HH:mm:ss.SSSSSS"


@dataclass(frozen=True)
class Changes:
    """Two rows are the same when they agree `on` some columns. A changed row is gone and new."""

    stored: DataFrame
    wanted: DataFrame
    on: Sequence[str]

    @property
    def new(self) -> DataFrame:
        """Rows of `wanted`."""
        return not_matching(self.wanted, self.stored.select(*self.on))

    @property
    def gone(self) -> DataFrame:
        """Rows of `stored`."""
        return not_matching(self.stored, self.wanted.select(*self.on))

    @property
    def kept(self) -> DataFrame:
        """Rows of `stored`."""
        return matching(self.stored, self.wanted.select(*self.on))


def fingerprint(*columns: str | Column) -> Column:
    """Stands for wide columns in `on`, so that only a hash is shuffled."""
    # Through JSON, because Spark's hashes skip nulls and would miss a value that changed column.
    exact = {"timestampFormat": _MICROSECONDS, "timestampNTZFormat": _MICROSECONDS}
    return F.xxhash64(F.to_json(F.struct(*columns), exact)).alias("fingerprint")


def reconcile(work: Work, table: Table, wanted: DataFrame, on: Sequence[str]) -> DataFrame:
    """Remove a table's rows that are no longer wanted. Returns the wanted rows that it lacks."""
    changes = Changes(work.read(table, on, work.own_files(table)), wanted, on)
    work.remove(table, changes.gone)
    return changes.new


def refresh(work: Work, table: Table, rows: DataFrame, *key: str) -> None:
    """Make a table hold exactly `rows`, and touch only the files in which a `key` has changed."""
    if work.own_files(table):
        rows = conformed(table, rows)
        stored, wanted = (
            work.checkpoint(side.select(*key, fingerprint(*table.names)))
            for side in (work.read(table), rows)
        )
        changes = Changes(stored, wanted, [*key, "fingerprint"])
        work.remove(table, changes.gone.select(*key))
        rows = matching(rows, changes.new.select(*key))
    work.append(table, rows)
