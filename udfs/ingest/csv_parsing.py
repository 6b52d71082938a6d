"""The cells of a CSV file, as DuckDB parses them.

DuckDB holds 2,048 rows at a time, which may be gigabytes of pages, so it is given the file in
pieces. We add a last cell to every line of a piece, and end the line with a line feed. That cell
records:

- how the line really ended, since DuckDB refuses a file with two kinds of line ending;
- the line's number, to show which lines were skipped. DuckDB's own list of bad rows won't do, since
it repeats a row for each extra comma.
"""

import io
import re
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import duckdb

MAX_ROW_BYTES = 64 << 20
PIECE_BYTES = 16 << 20
DELIMITERS = ",;\t|"
# Quote and escape. DuckDB's own guess is not used: it takes apostrophes for quotes, and gives up
# quoting for a whole file whose last cell is cut.
_STANDARD, _SPARK, _UNQUOTED = ('"', '"'), ('"', "\\"), ("", "")
# The parallel reader guesses where rows start, and can give one twice.
_READ = """from read_csv(
    $path, auto_detect = false, header = false, columns = $columns, delim = $delimiter,
    quote = $quote, escape = $escape, max_line_size = $size, buffer_size = $size,
    parallel = false, ignore_errors = true
)"""
# With no quoting, `"Stop," he said.` is a text. Any other cell that opens a quote is damaged.
_OPEN_QUOTE = re.compile(r' *"[^"]*(?:$|"$|""|\\")')
# Latin-1 has a character for each byte, so a cell that is not UTF-8 spoils only its own row.
_BYTES = "latin-1"
_MARKS = {"\r\n": "①", "\r": "②", "\n": "③", "": "④"}  # none is in Latin-1
_ENDINGS = {mark: ending for ending, mark in _MARKS.items()}
_ADDED_CELL = re.compile(f"[{DELIMITERS}]([①-④])\\d+\n")
_ADDRESS = re.compile('[ "]*https?://', re.IGNORECASE)
_BLANK = f'{DELIMITERS} "\r\n\0\x1a'


class Shape(NamedTuple):
    delimiter: str
    width: int
    url_index: int


class _Row(NamedTuple):
    start: int  # among the lines of its piece
    end: int
    cells: list[str] | None  # None for a bad row


def csv_cells(file: IO[bytes], shape: Shape) -> Iterator[list[bytes] | bytes]:
    """The cells of each row. A row with a stray quote or the wrong width comes as plain bytes."""
    text, quotings = io.TextIOWrapper(file, _BYTES, newline=""), [_STANDARD, _SPARK]
    lines: list[str] = []
    with duckdb.connect(config={"threads": 1}) as database:
        while lines := lines + text.readlines(PIECE_BYTES):
            if more := text.readline():
                lines.append(more)
            parses = {}
            for quoting in (*quotings, _UNQUOTED):
                parses[quoting] = rows = _parsed(database, lines, shape, quoting)
                if all(row.cells for row in (rows[:-1] if more else rows)) and quoting != _UNQUOTED:
                    break
            else:
                quoting = max(parses, key=lambda quoting: _addresses(parses[quoting], shape))
            if quoting == quotings[1]:  # from now on, try this one first
                quotings.reverse()
            rows, rest = parses[quoting], []
            if more and rows and not rows[-1].cells:  # it may go on in the next piece
                start = next((row.end for row in reversed(rows) if row.cells), 0)
                if sum(map(len, lines[start:])) < MAX_ROW_BYTES:
                    rows, rest = [row for row in rows if row.start < start], lines[start:]
            for start, end, cells in rows:
                bad = "" if cells else "".join(lines[start:end])
                yield [cell.encode(_BYTES) for cell in cells] if cells else bad.encode(_BYTES)
            lines = rest


def _parsed(
    database: duckdb.DuckDBPyConnection, lines: list[str], shape: Shape, quoting: tuple[str, str]
) -> list[_Row]:
    # An unnamed temporary file leaves no text behind if the run is killed.
    with TemporaryFile() as copy:
        for number, line in enumerate(lines):
            text = line.rstrip("\r\n")
            copy.write(f"{text}{shape.delimiter}{_MARKS[line[len(text) :]]}{number}\n".encode())
        options = {
            "path": f"/dev/fd/{copy.fileno()}",
            "columns": {f"c{place}": "varchar" for place in range(shape.width + 1)},
            "size": copy.tell() + 1024,
            **{"delimiter": shape.delimiter, "quote": quoting[0], "escape": quoting[1]},
        }
        copy.seek(0)
        copy.flush()
        found = database.execute(_READ, options).fetchall()
    rows, done = [], 0
    for *given, added in found:
        cells = [cell or "" for cell in given]
        is_open = quoting == _UNQUOTED and any(map(_OPEN_QUOTE.match, cells))
        if added and added[0] in _ENDINGS and not is_open:
            end = int(added[1:]) + 1
            start = end - 1 - sum(cell.count("\n") for cell in cells)
            cells = [_ADDED_CELL.sub(lambda mark: _ENDINGS[mark[1]], cell) for cell in cells]
            rows += [*_bad_rows(lines, done, start, shape), _Row(start, end, cells)]
            done = end
    return [*rows, *_bad_rows(lines, done, len(lines), shape)]


def _bad_rows(lines: list[str], start: int, end: int, shape: Shape) -> list[_Row]:
    """Divide skipped lines into rows. A line with a URL in the URL's column begins a new one."""
    filled = [number for number in range(start, end) if lines[number].strip(_BLANK)]
    cells = {number: lines[number].split(shape.delimiter, shape.url_index) for number in filled}
    starts = [*filled[:1], *(number for number in filled[1:] if _ADDRESS.match(cells[number][-1]))]
    return [_Row(*span, None) for span in zip(starts, [*starts[1:], end], strict=False)]


def _addresses(rows: list[_Row], shape: Shape) -> int:
    return sum(bool(row.cells and _ADDRESS.match(row.cells[shape.url_index])) for row in rows)
