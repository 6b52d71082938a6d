"""The rows of a CSV file, as spreadsheets, pandas and Spark write them."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from udfs.ingest.csv_parsing import DELIMITERS, Shape, csv_cells
from udfs.ingest.dump_layout import names_a_url
from udfs.ingest.dump_rows import row_entry, text_values
from udfs.ingest.entries import Entry, reject_entry
from udfs.ingest.kept import Kept

# A title or a note may stand above the header.
_LINES_ABOVE = 20
_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r|$)")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    delimiter: str
    end: int  # in bytes


def csv_header(head: bytes, chosen: Mapping[str, str]) -> Header:
    """The first line that names a column of URLs, or else the first with cells."""
    found = []
    for line in list(_LINE.finditer(head[: 1 << 16]))[:_LINES_ABOVE]:
        text = line[0].decode("utf-8-sig", "replace").strip("\r\n")
        names, delimiter = max(((_cells(text, d), d) for d in DELIMITERS), key=lambda c: len(c[0]))
        found.append(Header(names, delimiter, line.end()))
    tables = [header for header in found if len(header.names) > 1] or found
    return next((each for each in tables if names_a_url(each.names, chosen)), tables[0])


def csv_entries(
    file: IO[bytes],
    header: Header,
    layout: Mapping[str, str],
    kept: Kept,
    folders: Mapping[str, str | None],
) -> Iterator[Entry]:
    names = header.names
    file.read(header.end)
    url_index = names.index(layout["url"]) if layout["url"] in names else 0
    for offset, cells in enumerate(csv_cells(file, Shape(header.delimiter, len(names), url_index))):
        if isinstance(cells, bytes):
            detail = f"The row has a quote that is not closed, or not {len(names)} cells."
            yield reject_entry("bad_row", detail, None, cells, offset)
        elif any(map(bytes.strip, cells)):
            # Reversed, so that the first of two columns with the same name wins.
            row = dict(zip(names[::-1], (c or None for c in cells[::-1]), strict=True))
            row = {name: value.encode() for name, value in folders.items() if value} | row
            values = text_values({role: row.get(name) for role, name in layout.items()})
            yield row_entry(values, offset, kept, row)


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return tuple(cell.strip() for cell in cells)
    return ()
