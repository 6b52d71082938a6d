"""Bringing rows with the same key to one task, as Arrow tables that the JVM never takes apart."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jobs.engine.frames import Batches, schema_of
from jobs.engine.keys import each_key
from jobs.engine.picks import Pick, only_rows
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.work import Work
from jobs.engine.writing import Output, write_all
from jobs.warehouse.datafile import DataFile
from schemas.table import BYTES, INT
from udfs.batches import collecting_seldom, rows_of

# A step holds one group in memory, at a few kilobytes for each key.
KEYS_PER_GROUP = 20_000
# Spark spreads groups by hash, so a task has several and the tasks come out about even.
_GROUPS_PER_TASK = 4
# Up to so many rows in each input, the driver takes less time than the jobs would.
DRIVER_ROWS = 25_000
# The parcels that a task makes at once, before compression.
_BYTES_AT_ONCE = 32 << 20
_PARCELS = scratch_table(pa.schema([("group", INT), ("input", INT), ("rows", BYTES)]))


class Input(NamedTuple):
    slices: Sequence[Slice]
    columns: Sequence[str]
    by: str  # a column of strings; with a list of them, a row goes to the group of each
    prepare: Callable[[pa.Table], pa.Table] = lambda rows: rows

    @property
    def empty(self) -> pa.Table:
        return self.prepare(schema_of(self.slices[0].table, self.columns).empty_table())

    def whole(self) -> pa.Table:
        parts = (self.prepare(rows) for some in self.slices for rows in some.read(*self.columns))
        return pa.concat_tables([self.empty, *parts])


def by_key(
    work: Work,
    step: Callable[..., pa.Table],
    *inputs: Input,
    keys_per_row: int = 1,
    cost: int = 1,
) -> Slice:
    """The rows that `step` returns. It gets a table for each input, with all the rows of some keys.

    Its result must not depend on the order of the rows, nor on which keys come together.
    `cost` compares its time for a row with that of the usual step.
    """
    empties = [each.empty for each in inputs]
    result = scratch_table(step(*empties).schema)
    rows = max(sum(some.count for some in each.slices) for each in inputs)
    if rows * cost <= DRIVER_ROWS:
        with collecting_seldom():
            done = step(*(each.whole() for each in inputs))
        return work.table(result, write_all(work.store, [(result, done)])[result])

    def run_groups(batches: Batches) -> Iterator[Output]:
        for _, parcels in groupby(rows_of(batches), lambda parcel: parcel["group"]):
            parts = [[empty] for empty in empties]
            for parcel in parcels:
                parts[parcel["input"]].append(pa.ipc.open_stream(parcel["rows"]).read_all())
            with collecting_seldom():
                yield result, step(*map(pa.concat_tables, parts))

    tasks = work.tasks(rows * keys_per_row, KEYS_PER_GROUP * _GROUPS_PER_TASK)
    files = [
        file
        for number, each in enumerate(inputs)
        for some in each.slices
        for file in _packed(work, some, each, number, tasks * _GROUPS_PER_TASK)
    ]
    parcels = work.table(_PARCELS, files).frame().repartition(tasks, "group")
    [done] = work.compute(parcels.sortWithinPartitions("group"), run_groups, result)
    return done


def _packed(work: Work, rows: Slice, given: Input, number: int, groups: int) -> list[DataFile]:
    store, table, (_, columns, by, prepare) = work.store, rows.table, given

    def pack(picks: Sequence[Pick]) -> Iterator[Output]:
        parts = (prepare(part) for pick in picks for part in only_rows(store, table, pick, columns))
        for some in _gathered(parts):
            for group, part in _split(some, by, groups):
                yield _PARCELS, [{"group": group, "input": number, "rows": _serialised(part)}]

    return rows.each(pack, len(columns) / len(table.names))[_PARCELS]


def _gathered(parts: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Small tables joined, since each makes a parcel for every group."""
    held, size = [], 0
    for part in parts:
        held.append(part)
        if (size := size + part.nbytes) > _BYTES_AT_ONCE:
            yield pa.concat_tables(held).combine_chunks()
            held, size = [], 0
    if held:
        yield pa.concat_tables(held).combine_chunks()


def _split(rows: pa.Table, by: str, groups: int) -> Iterator[tuple[int, pa.Table]]:
    """Each group's rows. A list of keys is cut down to that group's."""
    keys, owners = each_key(rows[by].combine_chunks())
    owners = np.arange(len(rows))[owners]
    numbers = np.array([crc32(key) % groups for key in keys.cast(BYTES).to_pylist()], np.int64)
    order = numbers.argsort(kind="stable")
    found, starts = np.unique(numbers[order], return_index=True)
    for group, at in zip(found.tolist(), np.split(order, starts)[1:], strict=True):
        wanted, firsts = np.unique(owners[at], return_index=True)
        part = rows.take(wanted)
        if pa.types.is_list(rows[by].type):
            lists = pa.ListArray.from_arrays(np.append(firsts, len(at)), pc.take(keys, at))
            part = part.set_column(rows.schema.get_field_index(by), by, lists)
        yield group, part


def _serialised(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write_table(rows)
    return bytes(sink.getvalue())
