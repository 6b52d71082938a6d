"""Rows as an aligned table, CSV or JSON Lines."""

from __future__ import annotations

import base64
import csv
import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import TYPE_CHECKING, TextIO

from rich.cells import cell_len, set_cell_size

from dateline.csv_text import safe_cell

if TYPE_CHECKING:
    import pyarrow as pa

_WIDEST_CELL = 90
# A page's text must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, default=_plain, indent=indent)


def write_json_array(rows: Iterable[object], out: TextIO) -> None:
    separator = "["
    for row in rows:
        out.write(f"{separator}\n  {to_json(row)}")
        separator = ","
    out.write("[]\n" if separator == "[" else "\n]\n")


def write_jsonl(reader: pa.RecordBatchReader, out: TextIO) -> None:
    for batch in reader:
        out.writelines(f"{to_json(row)}\n" for row in batch.to_pylist())


def write_csv(reader: pa.RecordBatchReader, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(safe_cell, reader.schema.names))
    for batch in reader:
        writer.writerows([safe_cell(_flat(value)) for value in row] for row in _tuples(batch))


def write_table(reader: pa.RecordBatchReader, out: TextIO) -> None:
    """Long values are cut, so that only what is shown is held in memory."""
    print(
        aligned(reader.schema.names, (row for batch in reader for row in _tuples(batch))), file=out
    )


def aligned(names: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[_shown(value) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(names, *cells, strict=True)]
    lines = (names, ["-" * width for width in widths], *cells)
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


def _tuples(batch: pa.RecordBatch) -> Iterable[tuple[object, ...]]:
    return zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return str(value)


def _flat(value: object) -> object:
    if isinstance(value, list | dict):
        return to_json(value)
    return value if value is None or isinstance(value, str | int | float) else _plain(value)


def _shown(value: object) -> str:
    text = "" if value is None else _CONTROL.sub(" ", str(_flat(value)))
    is_address = text.startswith(("http://", "https://")) and " " not in text
    return text if len(text) <= _WIDEST_CELL or is_address else f"{text[: _WIDEST_CELL - 1]}…"


TEXT_WRITERS = {"table": write_table, "csv": write_csv, "jsonl": write_jsonl}
