"""Comparing what should exist with what does, among the keys that a change has reached."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW
from jobs.engine.joins import matching, not_matching
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.engine.writing import conformed
from schemas.table import Table

_MICROSECONDS = "yyyy-MM-dd HH:mm:ss.SSSSSS"
_ROW_HASH = "_hash_of_row"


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

    @property
    def either(self) -> DataFrame:
        """The columns `on`, of the new rows and the gone."""
        stored, wanted = (side.select(*self.on) for side in (self.stored, self.wanted))
        both = stored.withColumn("side", F.lit(0)).union(wanted.withColumn("side", F.lit(1)))
        sides = both.groupBy(*self.on).agg((F.min("side") == F.max("side")).alias("is_alone"))
        return sides.where("is_alone").drop("is_alone")


def fingerprint(*columns: str | Column) -> Column:
    """Stands for wide columns in `on`, so that only a hash is shuffled."""
    # Through JSON, because Spark's hashes skip nulls and would miss a value that changed column.
    exact = {"timestampFormat": _MICROSECONDS, "timestampNTZFormat": _MICROSECONDS}
    return F.xxhash64(F.to_json(F.struct(*columns), exact)).alias("fingerprint")


def reconcile(
    work: Work, table: Table, wanted: DataFrame, on: Sequence[str], scope: Scope, by: str = ""
) -> DataFrame:
    """Remove a table's rows that are no longer wanted. Returns the wanted rows that it lacks.

    `wanted` speaks for the rows whose `by`, or else first column of `on`, is in `scope`.
    """
    if scope.is_empty or not work.own_files(table):
        return wanted
    stored = work.read_in(table, scope, by or on[0], [*on, FILE, ROW])
    changes = Changes(work.checkpoint(stored), wanted, on)
    work.remove(table, changes.gone.select(FILE, ROW))
    return changes.new


def refresh(work: Work, table: Table, rows: DataFrame, scope: Scope, by: str | Column) -> None:
    """Make `rows` a table's only rows whose `by` is in `scope`. Touches only files that change."""
    if scope.is_empty:
        return
    if table.is_for_following and not work.will_follow:
        work.hold(table, conformed(table, rows))
        return
    if work.own_files(table):
        key, hashed = table.names[0], fingerprint(*table.names).alias(_ROW_HASH)
        stored = work.read_in(table, scope, by, [*table.names, FILE, ROW])
        changes = Changes(
            work.checkpoint(stored.select(key, FILE, ROW, hashed)),
            work.checkpoint(conformed(table, rows).select("*", hashed)),
            [key, _ROW_HASH],
        )
        work.remove(table, changes.gone.select(FILE, ROW))
        rows = changes.new
    work.append(table, rows)
