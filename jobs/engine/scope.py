"""The keys that a change reaches, and keeping a frame to the rows that have one."""

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine import joins

_HASH = "_key_in_scope"
# A hash is a fraction of the size of an id.
_HASHES_PER_ID = 25


@dataclass(frozen=True, eq=False)
class Scope:
    """A set of strings, of any kinds at once. `Work.scope` makes one.

    It holds hashes, so once in a great while it takes in a stranger, who is worked on for nothing.
    """

    hashes: DataFrame | None
    count: int | None  # None for every key

    @property
    def is_everything(self) -> bool:
        return self.count is None

    @property
    def is_empty(self) -> bool:
        return self.count == 0

    def of(self, rows: DataFrame, key: str | Column) -> DataFrame:
        """`rows` are scanned, and not shuffled."""
        if self.hashes is None:
            return rows if self.is_everything else rows.limit(0)
        return self._joined(rows, key, "left_semi")

    def outside(self, rows: DataFrame, key: str | Column) -> DataFrame:
        if self.hashes is None:
            return rows.limit(0) if self.is_everything else rows
        return self._joined(rows, key, "left_anti")

    def beside(self, rows: DataFrame, per_key: int = 1) -> DataFrame:
        """A frame of about so many rows for each key, ready to be joined with a whole table."""
        return rows if self.count is None else joins.broadcast_if_few(rows, self.count * per_key)

    def _joined(self, rows: DataFrame, key: str | Column, how: str) -> DataFrame:
        assert self.hashes is not None and self.count is not None
        hashes = joins.broadcast_if_few(self.hashes, self.count // _HASHES_PER_ID)
        return rows.join(hashes, F.xxhash64(key) == F.col(_HASH), how)


EVERYTHING = Scope(None, None)
NOTHING = Scope(None, 0)


def hashes_in(keys: DataFrame) -> DataFrame:
    """Of the values in all its columns."""
    every = keys.select(F.explode(F.array(*keys.columns)).alias("key")).where("key is not null")
    return every.select(F.xxhash64("key").alias(_HASH))
