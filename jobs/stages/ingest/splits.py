"""The pieces of input that tasks read: a class for each kind of file."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.stages.ingest.inputs import InputFile
from jobs.stages.ingest.storage import open_input
from udfs.ingest.csv_rows import Dialect, csv_entries
from udfs.ingest.dump_layout import with_inner_columns
from udfs.ingest.dump_rows import dump_entries
from udfs.ingest.entries import MAX_RECORD_BYTES, Entry
from udfs.ingest.file_kinds import unpacked
from udfs.ingest.json_lines import json_entries
from udfs.ingest.kept import Kept
from udfs.ingest.saved_pages import page_entry
from udfs.ingest.warc_files import archive_entries

# Each read is a request to an object store.
READ_BYTES = 8 << 20
HEAD_BYTES = 64 << 10
_ROWS_AT_A_TIME = 64
# A row must fit in a block, and Arrow reads many blocks ahead. Larger ones are tried only at need.
_CSV_BLOCK_BYTES = (4 << 20, 64 << 20, MAX_RECORD_BYTES)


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

    member: str

    @property
    def source(self) -> str:
        return f"{self.file.name}#{self.member}"

    def entries(self) -> Iterator[Entry]:
        try:
            with open_input(self.file, READ_BYTES) as source, zipfile.ZipFile(source) as package:
                member = package.getinfo(self.member)
                if self.member.endswith(".gz"):
                    # Each record has a checksum of its own, so damage need cost only that one.
                    member.CRC = None  # type: ignore[assignment]
                with package.open(member) as archive:
                    yield from archive_entries(archive)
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
    dialect: Dialect

    def entries(self) -> Iterator[Entry]:
        done = 0
        for block_bytes in _CSV_BLOCK_BYTES:
            with open_input(self.file, READ_BYTES) as source, unpacked(source) as text:
                how = self.dialect, self.layout, self.kept, self.folders
                try:
                    for entry in islice(csv_entries(text, *how, block_bytes), done, None):
                        done += 1
                        yield entry
                    return
                except pa.ArrowInvalid:
                    if block_bytes == _CSV_BLOCK_BYTES[-1]:
                        raise


def open_parquet(source: IO[bytes]) -> pq.ParquetFile:
    return pq.ParquetFile(
        source, buffer_size=READ_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
    )
