"""The rows of a CSV file, as spreadsheets, pandas and Spark write them."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import pyarrow as pa
import pyarrow.csv as arrow_csv

from udfs.ingest.dump_layout import names_a_url
from udfs.ingest.dump_rows import row_entry, text_values
from udfs.ingest.entries import Entry, reject_entry
from udfs.ingest.kept import Kept

_DELIMITERS = ",;\t|"
# A title or a note may stand above the header.
_LINES_ABOVE = 20
_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r|$)")
# Each in a place where it cannot be the other kind, nor the end of a cell, nor an empty one.
_ESCAPED_QUOTE, _DOUBLED_QUOTE = re.compile(rb'\\"[^",;\t|\r\n]'), re.compile(rb'[^,\\]""')
# Has a character for each byte, so a cell that is not UTF-8 spoils only its own row.
_BYTES = "latin-1"


@dataclass(frozen=True)
class Dialect:
    names: tuple[str, ...]
    delimiter: str
    start: int  # of the first row, in bytes
    backslashes: bool  # Spark writes \" where the standard has ""


def csv_dialect(head: bytes, chosen: Mapping[str, str]) -> Dialect:
    """The header is the first line that names a column of URLs, or else the first with cells."""
    backslashes = len(_ESCAPED_QUOTE.findall(head)) > len(_DOUBLED_QUOTE.findall(head))
    found = []
    for line in list(_LINE.finditer(head[: 1 << 16]))[:_LINES_ABOVE]:
        text = line[0].decode("utf-8-sig", "replace").strip("\r\n")
        names, delimiter = max(((_cells(text, d), d) for d in _DELIMITERS), key=lambda c: len(c[0]))
        found.append(Dialect(names, delimiter, line.end(), backslashes))
    tables = [dialect for dialect in found if len(dialect.names) > 1] or found
    return next((each for each in tables if names_a_url(each.names, chosen)), tables[0])


def csv_entries(
    file: IO[bytes],
    dialect: Dialect,
    layout: Mapping[str, str],
    kept: Kept,
    folders: Mapping[str, str | None],
    block_bytes: int,
) -> Iterator[Entry]:
    """Raises ArrowInvalid at a row that is longer than a block."""
    for offset, cells in enumerate(_rows(file, dialect, block_bytes)):
        if isinstance(cells, bytes):
            detail = f"The row does not have the header's {len(dialect.names)} cells."
            yield reject_entry("bad_row", detail, None, cells, offset)
        elif any(map(bytes.strip, cells)):
            # Backwards, so that of two columns with one name the first counts.
            row = dict(zip(dialect.names[::-1], (c or None for c in cells[::-1]), strict=True))
            row = {name: value.encode() for name, value in folders.items() if value} | row
            values = text_values({role: row.get(name) for role, name in layout.items()})
            yield row_entry(values, offset, kept, row)


def _rows(file: IO[bytes], dialect: Dialect, block_bytes: int) -> Iterator[list[bytes] | bytes]:
    """The cells of each row, or the whole of one that has too many or too few."""
    uneven: dict[int, bytes] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number] = row.text.encode(_BYTES)
        return "skip"

    file.read(dialect.start)
    if not file.peek(1):  # type: ignore[attr-defined]
        return
    names = [str(place) for place in range(len(dialect.names))]
    reader = arrow_csv.open_csv(
        file,
        arrow_csv.ReadOptions(
            use_threads=False, block_size=block_bytes, column_names=names, encoding=_BYTES
        ),
        arrow_csv.ParseOptions(
            delimiter=dialect.delimiter,
            escape_char=dialect.backslashes and "\\",
            newlines_in_values=True,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    number = 1
    for batch in reader:
        for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            while number in uneven:
                yield _blank_or(uneven.pop(number))
                number += 1
            yield [cell.encode(_BYTES) for cell in cells]
            number += 1
    yield from map(_blank_or, uneven.values())


def _blank_or(row: bytes) -> list[bytes] | bytes:
    return row if row.strip(f'{_DELIMITERS} "\0\x1a'.encode()) else []


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return tuple(cell.strip() for cell in cells)
    return ()
