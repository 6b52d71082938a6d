"""The pieces of input that tasks read: a class for each kind of file."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.stages.ingest.inputs import InputFile
from jobs.stages.ingest.storage import open_input
from udfs.ingest.csv_rows import Header, csv_entries
from udfs.ingest.dump_layout import with_inner_columns
from udfs.ingest.dump_rows import dump_entries
from udfs.ingest.entries import MAX_RECORD_BYTES, Entry
from udfs.ingest.file_kinds import unpacked
from udfs.ingest.json_lines import json_entries
from udfs.ingest.kept import Kept
from udfs.ingest.saved_pages import page_entry
from udfs.ingest.wacz import open_member
from udfs.ingest.warc_files import archive_entries

# Each read is a request to an object store.
READ_BYTES = 8 << 20
HEAD_BYTES = 64 << 10
_ROWS_AT_A_TIME = 64


@dataclass(frozen=True)
class Split:
    file: InputFile

    @property
    def source(self) -> str:
        return self.file.name

    def entries(self) -> Iterator[Entry]:
        """Bad bytes raise OSError or one of Arrow's errors."""
        raise NotImplementedError


@dataclass(frozen=True)
class Archive(Split):
    def entries(self) -> Iterator[Entry]:
        with open_input(self.file, READ_BYTES) as source:
            yield from archive_entries(source)


@dataclass(frozen=True)
class ZippedArchive(Split):
    """One WARC file of a WACZ."""

    names: tuple[str, ...]  # of any WACZ files that it is nested in, and its own

    @property
    def source(self) -> str:
        return "#".join((self.file.name, *self.names))

    def entries(self) -> Iterator[Entry]:
        try:
            with open_input(self.file, READ_BYTES) as source:
                yield from archive_entries(reduce(open_member, self.names, source))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise OSError(str(error)) from error


@dataclass(frozen=True)
class SavedPage(Split):
    base_url: str | None

    def entries(self) -> Iterator[Entry]:
        with open_input(self.file, READ_BYTES) as source, unpacked(source) as content:
            body = content.read(MAX_RECORD_BYTES + 1)
        folder = self.file.path.removesuffix(self.file.below).rstrip("/").rpartition("/")[2]
        yield page_entry(body, folder, self.file.below, self.base_url)


@dataclass(frozen=True)
class Dump(Split):
    schema: pa.Schema
    layout: Mapping[str, str]
    kept: Kept = field(default_factory=dict, kw_only=True)

    @property
    def folders(self) -> dict[str, str | None]:
        return dict(self.file.partitions)


@dataclass(frozen=True)
class RowGroups(Dump):
    numbers: tuple[int, ...]
    first_row: int

    def entries(self) -> Iterator[Entry]:
        wanted = {*self.layout.values(), *(column for column, _ in self.kept.values())}
        wanted |= {name.partition(".")[0] for name in wanted}
        with open_input(self.file, HEAD_BYTES) as source:
            parquet, row = open_parquet(source), self.first_row
            stored = sorted(wanted & set(parquet.schema_arrow.names))
            for group in self.numbers:
                for batch in parquet.iter_batches(_ROWS_AT_A_TIME, [group], stored, False):
                    rows = with_inner_columns(pa.table(batch), self.folders)
                    yield from dump_entries(rows, self.layout, row, self.kept)
                    row += len(batch)


@dataclass(frozen=True)
class JsonLines(Dump):
    chosen: Mapping[str, str]

    def entries(self) -> Iterator[Entry]:
        with open_input(self.file, READ_BYTES) as source, unpacked(source) as lines:
            roles = self.schema, self.layout, self.chosen
            yield from json_entries(lines, *roles, self.kept, self.folders)


@dataclass(frozen=True)
class Csv(Dump):
    header: Header

    def entries(self) -> Iterator[Entry]:
        with open_input(self.file, READ_BYTES) as source, unpacked(source) as text:
            yield from csv_entries(text, self.header, self.layout, self.kept, self.folders)


def open_parquet(source: IO[bytes]) -> pq.ParquetFile:
    return pq.ParquetFile(
        source, buffer_size=READ_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
    )
