"""Some rows of some files: a table, the part of it that a batch reaches, or a step's result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine import keys as key_sets
from jobs.engine import tasks as limits
from jobs.engine.frames import FILE, ROW, Batches, map_items, schema_of
from jobs.engine.joins import broadcast_if_few
from jobs.engine.keys import EVERYTHING, KEY_FILES, NOTHING, By, Keys, each_key, keys_of
from jobs.engine.picks import Condition, Pick, keys_at, keys_in, matching, only_rows
from jobs.engine.tasks import Tasks
from jobs.engine.writing import Output, Written, copy_to, write_all
from jobs.warehouse.datafile import DataFile
from schemas.table import LONG, SCRATCH, STRING, Column, Table, nullable

_USUAL_COMPRESSION = 4
_KEYED_PLACES = pa.schema([("key", STRING), (FILE, STRING), (ROW, LONG)])


@dataclass(frozen=True, eq=False)
class Slice:
    """Narrowing a slice reads nothing. It keeps its list of files even if the table changes."""

    tasks: Tasks
    is_whole_run: bool
    table: Table
    files: tuple[DataFile, ...]
    conditions: tuple[Condition, ...] = ()

    def having(self, by: By, keys: Keys) -> "Slice":
        if keys.is_everything:
            return self
        return self._narrowed(Condition(by, keys, True)) if keys else self._none

    def lacking(self, by: By, keys: Keys) -> "Slice":
        if keys.is_everything:
            return self._none
        return self._narrowed(Condition(by, keys, False)) if keys else self

    def where(self, **values: object) -> "Slice":
        """The rows that have all these values. None is a value like any other."""
        return self.having(tuple(values), _key_of(values))

    def where_not(self, **values: object) -> "Slice":
        return self.lacking(tuple(values), _key_of(values))

    def without(self, other: "Slice", on: By) -> "Slice":
        return self.lacking(on, other.values(on)) if self.files else self

    def keys(self, *columns: By) -> Keys:
        """The values of these columns. A whole run redoes every key, so it reads nothing here."""
        return EVERYTHING if self.is_whole_run else reduce(or_, map(self.values, columns))

    def values(self, by: By) -> Keys:
        store, table = self.tasks.store, self.table

        def distinct(picks: Sequence[Pick]) -> Keys:
            return Keys.union(each_key(keys)[0] for keys in keys_in(store, table, picks, by))

        if self._picks is not None and self.count <= key_sets.MAX_KEYS_ON_DRIVER:
            return distinct(self._picks)
        written = self.each(lambda picks: [(KEY_FILES, pa.table({"key": distinct(picks).values}))])
        found = self._over(KEY_FILES, written[KEY_FILES])
        # Several tasks may have found the same keys, so the distinct ones may still be few.
        if found.count > key_sets.MAX_KEYS_ON_DRIVER:
            written = self.tasks.write(found.frame().distinct(), copy_to(KEY_FILES))
            found = self._over(KEY_FILES, written[KEY_FILES])
        keys = replace(NOTHING, files=found.files)
        return keys if found.count > key_sets.MAX_KEYS_ON_DRIVER else keys.loaded(store)

    @cached_property
    def count(self) -> int:
        if not self.conditions:
            return sum(file.rows for file in self.files)
        if self._picks is not None:
            return sum(len(pick.numbers) for pick in self._picks)
        return self.saved(ROW).count

    @property
    def is_few(self) -> bool:
        """Whether the driver can hold all of these rows."""
        if self._picks is None or self.count > limits.DRIVER_SORTED_ROWS:
            return False
        return sum(f.bytes * len(rows) // f.rows for f, rows in self._picks) <= limits.DRIVER_BYTES

    def frame(self, *columns: str, is_shuffled: bool = True) -> DataFrame:
        """Name the columns that you need: Spark cannot prune what Arrow reads for it.

        Pass `is_shuffled=False` if a broadcast join drops most of the rows before any shuffle.
        """
        columns = columns or tuple(self.table.names)
        rows = self.saved(*columns) if self.conditions else self
        return self.tasks.frame(rows.table, rows.files, columns, is_shuffled)

    def broadcast(self, *columns: str) -> DataFrame:
        """A frame of narrow rows, ready to be joined with a large one."""
        return broadcast_if_few(self.frame(*columns), self.count)

    def read(self, *columns: str) -> Iterator[pa.Table]:
        """On the driver, a few rows at a time."""
        rows = self.saved(*columns) if self._picks is None and self.conditions else self
        for pick in rows._picks if rows._picks is not None else map(Pick.whole, rows.files):
            yield from only_rows(self.tasks.store, rows.table, pick, columns or rows.table.names)

    def saved(self, *columns: str) -> "Slice":
        """In scratch files of their own."""
        return self.map(lambda rows: rows, *columns)

    def map(self, change: Callable[[pa.Table], pa.Table], *columns: str) -> "Slice":
        """`change` of these columns, some rows at a time, in scratch files."""
        store, table, read = self.tasks.store, self.table, columns or self.table.names
        result = scratch_table(change(schema_of(table, read).empty_table()).schema)

        def changed(picks: Sequence[Pick]) -> Iterator[Output]:
            parts = (rows for pick in picks for rows in only_rows(store, table, pick, read))
            return ((result, change(rows)) for rows in parts)

        return self._over(result, self.each(changed, len(read) / len(table.names))[result])

    def tallied(self, *columns: str) -> "Slice":
        """Each combination of values with its number of `rows`, in parts yet to be summed."""

        def tally(rows: pa.Table) -> pa.Table:
            counts = rows.group_by(list(columns), use_threads=False).aggregate([([], "count_all")])
            return counts.select([*columns, "count_all"]).rename_columns([*columns, "rows"])

        return self.map(tally, *columns)

    def plus(self, other: "Slice") -> "Slice":
        """The union with another slice. Columns that the other lacks are null in its rows."""
        assert not self.conditions, "they would apply to the other's rows too"
        more = other.saved() if other.conditions else other
        return replace(self, files=self.files + more.files)

    def each(
        self, step: Callable[[Sequence[Pick]], Iterable[Output]], cost: float | None = 0.0
    ) -> Written:
        """Write what `step` yields for all its rows.

        `cost` compares the step with copying these rows: 0.5 if it copies half of their columns.
        None means that it copies their whole files.
        """
        store, table, conditions = self.tasks.store, self.table, self.conditions
        if (picks := self._picks) is not None:
            return self.tasks.run(picks, step, [_bytes_read(table, pick, cost) for pick in picks])
        if not all(condition.keys.fits_a_task for condition in conditions):
            return self._each_by_joins(step)

        def scan(files: list[DataFile]) -> Iterator[Output]:
            loaded = [each._replace(keys=each.keys.loaded(store)) for each in conditions]
            for some in _in_runs(files):
                yield from step(matching(store, table, some, loaded))

        sizes = [file.bytes for file in self.files]
        return self.tasks.run(self.files, scan, sizes, on_driver=False)

    @cached_property
    def _picks(self) -> list[Pick] | None:
        """The matching rows of each file, or None if the table is too large for the driver."""
        is_few = (
            sum(file.rows for file in self.files) <= limits.DRIVER_ROWS
            and sum(file.bytes for file in self.files) <= limits.DRIVER_TABLE_BYTES
        )
        if not self.files or (is_few and all(c.keys.is_on_driver for c in self.conditions)):
            return matching(self.tasks.store, self.table, self.files, self.conditions)
        return None

    def _each_by_joins(self, step: Callable[[Sequence[Pick]], Iterable[Output]]) -> Written:
        """Spark matches the keys alone, and Arrow moves the rows."""
        hits = self._keyed_places(ROW).drop("key")
        for by, keys, is_wanted in self.conditions:
            values = write_all(self.tasks.store, [(KEY_FILES, pa.table({"key": keys.values}))])
            wanted = self._over(KEY_FILES, [*keys.files, *values[KEY_FILES]]).frame()
            found = self._keyed_places(by).join(wanted, "key", "left_semi").drop("key")
            hits = hits.join(found, [FILE, ROW], "left_semi" if is_wanted else "left_anti")
        by_name = {file.name: file for file in self.files}

        def picked(batches: Batches) -> Iterator[Output]:
            for batch in batches:
                for name, rows in zip(batch[FILE].to_pylist(), batch["rows"], strict=True):
                    yield from step([Pick(by_name[name], np.sort(rows.values.to_numpy()))])

        # By the file's name, so that a task which is redone sends each file to the same place.
        by_file = hits.repartition(self.tasks.count_for(len(self.files), 16), FILE).groupBy(FILE)
        return self.tasks.write(by_file.agg(F.collect_list(ROW).alias("rows")), picked)

    def _keyed_places(self, by: By) -> DataFrame:
        store, table = self.tasks.store, self.table

        def keyed_places(file: DataFile) -> Iterator[pa.Table]:
            keys, rows = each_key(keys_at(store, table, pick := Pick.whole(file), by))
            places = [keys, pa.repeat(file.name, len(keys)), pick.numbers[rows]]
            yield pa.table(places, schema=_KEYED_PLACES)

        return map_items(self.tasks.spark, self.files, keyed_places, _KEYED_PLACES)

    def _narrowed(self, condition: Condition) -> "Slice":
        return replace(self, conditions=(*self.conditions, condition))

    @property
    def _none(self) -> "Slice":
        return self._over(self.table, ())

    def _over(self, table: Table, files: Iterable[DataFile]) -> "Slice":
        return Slice(self.tasks, self.is_whole_run, table, tuple(f for f in files if f.rows))


def scratch_table(schema: pa.Schema) -> Table:
    """For a step's result. The run's last sweep deletes its files."""
    columns = tuple(Column(field.name, nullable(field.type), "") for field in schema)
    return Table(SCRATCH, "row of a step's result", columns, public=False)


def _bytes_read(table: Table, pick: Pick, cost: float | None) -> int:
    """A row is read with its whole row group."""
    groups = len(pick.numbers) * table.row_group_bytes // _USUAL_COMPRESSION
    return pick.file.bytes if cost is None else int(cost * min(pick.file.bytes, groups))


def _key_of(values: dict[str, object]) -> Keys:
    return Keys(keys_of(pa.Table.from_pylist([values]), tuple(values)))


def _in_runs(files: Sequence[DataFile]) -> Iterator[list[DataFile]]:
    """As many files at a time as have a key column that fits in memory."""
    run: list[DataFile] = []
    for file in files:
        if run and sum(held.rows for held in run) + file.rows > limits.DRIVER_ROWS:
            yield run
            run = []
        run.append(file)
    yield run
