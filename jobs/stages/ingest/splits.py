"""Checking the input files before any work, and cutting them into tasks."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.stages.ingest.inputs import InputFile, first_few
from jobs.stages.ingest.storage import StorageFailed, open_input
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import REQUESTS_AT_ONCE
from udfs.ingest.dump_layout import LayoutError, dump_layout
from udfs.ingest.dump_rows import dump_entries
from udfs.ingest.entries import Entry
from udfs.ingest.warc_files import archive_entries, is_archive, unpacked_head

# Before compression. A task then takes a few seconds.
SPLIT_BYTES = 256 << 20
_CRAWL_NAME = re.compile(r".*\.(parquet|parq|pq|w?arc)(\.\w+)?", re.IGNORECASE)
_ROWS_AT_A_TIME = 64
# Each read is a request to an object store.
_READ_BYTES = 8 << 20
_HEAD_BYTES = 64 << 10


@dataclass(frozen=True)
class Split:
    """A whole WARC or ARC file, or some row groups of a dump."""

    file: InputFile
    layout: Mapping[str, str] | None = None  # a dump's
    row_groups: tuple[int, ...] = ()
    first_row: int = 0

    def entries(self) -> Iterator[Entry]:
        if self.layout is None:
            with open_input(self.file, _READ_BYTES) as source:
                yield from archive_entries(source)
            return
        with open_input(self.file, _HEAD_BYTES) as source:
            parquet = _open_dump(source)
            stored = sorted(set(self.layout.values()) & set(parquet.schema_arrow.names))
            row = self.first_row
            for group in self.row_groups:
                for batch in parquet.iter_batches(_ROWS_AT_A_TIME, [group], stored, False):
                    for name, value in self.file.partitions:
                        if name not in stored:
                            column = pa.repeat(pa.scalar(value, pa.string()), len(batch))
                            batch = batch.append_column(name, column)
                    yield from dump_entries(batch, self.layout, row)
                    row += len(batch)


@dataclass
class Plan:
    files: list[InputFile] = field(default_factory=list)
    splits: list[Split] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # what is wrong, by file name
    passed_over: list[str] = field(default_factory=list)  # other files in an input folder


def stamp(file: InputFile, columns: Mapping[str, str]) -> str:
    """While this is unchanged, a file is not read again."""
    return json.dumps([file.size, file.modified_ns, sorted(columns.items())])


def plan_splits(files: Sequence[InputFile], columns: Mapping[str, str]) -> Plan:
    """Raises one error that names every dump with a column missing."""
    plan, problems = Plan(), []
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        futures = [pool.submit(_splits_of, file, columns) for file in files]
    for file, future in zip(files, futures, strict=True):
        try:
            splits = future.result()
        except LayoutError as error:
            problems.append(f"{file.name} {error}")
        except (StorageFailed, OSError, pa.ArrowException, ValueError) as error:
            plan.unreadable[file.name] = str(error)
        else:
            if splits is None:
                plan.passed_over.append(file.name)
            else:
                plan.files.append(file)
                plan.splits += splits
    if problems:
        raise DatelineError(first_few(problems))
    return plan


def refuse_unreadable(unreadable: Mapping[str, str]) -> None:
    if unreadable:
        lines = [f"Cannot read {name}: {cause}" for name, cause in unreadable.items()]
        raise DatelineError(
            f"{first_few(lines)}\nNothing was ingested. Repair it, or add --skip-unreadable."
        )


def _splits_of(file: InputFile, columns: Mapping[str, str]) -> list[Split] | None:
    with open_input(file, _HEAD_BYTES) as source:
        head = unpacked_head(source, 4096)
        if head.startswith(b"PAR1"):
            return _dump_splits(file, _open_dump(source), columns)
    if is_archive(head):
        return [Split(file)]
    if file.named or _CRAWL_NAME.fullmatch(file.path):
        raise ValueError("it is not a Parquet, WARC or ARC file." if head else "it is empty.")
    return None


def _open_dump(source: IO[bytes]) -> pq.ParquetFile:
    return pq.ParquetFile(
        source, buffer_size=_READ_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
    )


def _dump_splits(
    file: InputFile, parquet: pq.ParquetFile, columns: Mapping[str, str]
) -> list[Split]:
    schema = parquet.schema_arrow
    for name, _ in file.partitions:
        if name not in schema.names:
            schema = schema.append(pa.field(name, pa.string()))
    layout = dump_layout(schema, columns)
    splits: list[Split] = []
    groups: list[int] = []
    size = first_row = next_row = 0
    for index in range(parquet.num_row_groups):
        group = parquet.metadata.row_group(index)
        groups.append(index)
        size += group.total_byte_size
        next_row += group.num_rows
        if size >= SPLIT_BYTES or index == parquet.num_row_groups - 1:
            splits.append(Split(file, layout, tuple(groups), first_row))
            groups, size, first_row = [], 0, next_row
    return splits
