"""Sets of keys, and the key that a row has in some of its columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from jobs.warehouse.datafile import DataFile, read_file
from jobs.warehouse.store import Store
from schemas.table import SCRATCH, STRING, Column, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# One column, or several whose values together make the key.
By = str | tuple[str, ...]

# Some tens of megabytes. A larger set stays in files, which each task reads.
MAX_KEYS_ON_DRIVER = 500_000
# Some hundreds of megabytes. With a larger set, Spark joins.
MAX_KEYS_IN_TASK = 4_000_000
KEY_FILES = Table(SCRATCH, "key", (Column("key", STRING, ""),), public=False)
# A key of more columns than this stands for a whole row, and is a digest of them.
_MAX_JOINED_COLUMNS = 5


@dataclass(frozen=True, eq=False)
class Keys:
    """A set of strings. On the driver, a union or a test for emptiness costs no Spark job."""

    values: pa.Array
    files: tuple[DataFile, ...] = ()  # of KEY_FILES, with more of them
    is_everything: bool = False

    @classmethod
    def of(cls, values: Iterable[object]) -> "Keys":
        return cls(pc.unique(pa.array(map(str, values), STRING)))

    @classmethod
    def union(cls, arrays: Iterable[pa.Array]) -> "Keys":
        return cls(pc.unique(pa.chunked_array(list(arrays), STRING)).drop_null())

    def __or__(self, other: "Keys") -> "Keys":
        if self.is_everything or other.is_everything:
            return EVERYTHING
        files = tuple(dict.fromkeys(self.files + other.files))
        return Keys(Keys.union([self.values, other.values]).values, files)

    def __bool__(self) -> bool:
        return self.is_everything or self.count > 0

    @property
    def count(self) -> int:
        """At most so many: a key may be in several files."""
        return len(self.values) + sum(file.rows for file in self.files)

    @property
    def is_on_driver(self) -> bool:
        return not self.files and len(self.values) <= MAX_KEYS_ON_DRIVER

    @property
    def fits_a_task(self) -> bool:
        return self.count <= MAX_KEYS_IN_TASK

    def loaded(self, store: Store) -> "Keys":
        """With all its keys among its `values`."""
        parts = (rows["key"] for file in self.files for rows in read_file(store, KEY_FILES, file))
        return Keys.union([self.values, *(part.combine_chunks() for part in parts)])


NOTHING = Keys.of(())
EVERYTHING = Keys(NOTHING.values, is_everything=True)


def columns_of(by: By) -> list[str]:
    return [by] if isinstance(by, str) else list(by)


def keys_of(rows: pa.Table, by: By) -> pa.Array:
    """A string for each row. A single column's null is no key, and its list is several keys."""
    if isinstance(by, str):
        column = rows[by].combine_chunks()
        return column if pa.types.is_list(column.type) else column.cast(STRING)
    if len(by) > _MAX_JOINED_COLUMNS or any(pa.types.is_nested(rows[name].type) for name in by):
        return _digests(rows.select(by))
    parts = (rows[name].cast(STRING) for name in by)
    nulls = {"null_handling": "replace", "null_replacement": "\0"}
    return pc.binary_join_element_wise(*parts, "\x1f", **nulls).combine_chunks()


def each_key(keys: pa.Array) -> tuple[pa.Array, pa.Array | slice]:
    """The result of `keys_of` without its lists, and the row that each key is of."""
    if pa.types.is_list(keys.type):
        return keys.flatten(), pc.list_parent_indices(keys).to_numpy()
    return keys, slice(None)


def _digests(rows: pa.Table) -> pa.Array:
    """Arrow can neither hash nor compare nested values."""
    with _database().cursor() as database:
        database.register("given", rows)
        digests = database.sql("select md5(to_json(given)) from given").to_arrow_table()
    return digests[0].cast(STRING).combine_chunks()


@cache
def _database() -> "DuckDBPyConnection":
    """Not DuckDB's default one, which the caller's program may be using."""
    import duckdb  # most workers never need it

    return duckdb.connect(config={"threads": 1})
