"""The cells of a CSV file, as DuckDB parses them."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import duckdb

MAX_ROW_BYTES = 64 << 20
DELIMITERS = ",;\t|"
# Quote and escape: the standard's, Spark's, and none. DuckDB's own guess is not used: it takes
# apostrophes for quotes, and gives up quoting for a whole file whose last cell is cut.
_QUOTINGS = (('"', '"'), ('"', "\\"), ("", ""))
_READ = """read_csv(
    $path, auto_detect = false, header = false, columns = $columns, delim = $delimiter,
    quote = $quote, escape = $escape, max_line_size = $size, buffer_size = $size,
    store_rejects = true
)"""
# Has a character for each byte, so a cell that is not UTF-8 spoils only its own row.
_BYTES = "latin-1"
# DuckDB refuses a file with two kinds of line ending. So every line ends in a line feed, after one
# more cell that tells how it really ended, in a character that Latin-1 lacks.
_ENDINGS = {"\r\n": "①", "\r": "②", "\n": "③"}
_BLANK = f'{DELIMITERS} "\r\n\0\x1a'.encode()
_ROWS_AT_A_TIME = 64


class _Reading(NamedTuple):
    options: dict[str, Any]
    addresses: int  # how many rows have one
    bad_rows: list[tuple[int, bytes]]  # by line


def csv_cells(
    file: IO[bytes], delimiter: str, width: int, url_place: int
) -> Iterator[list[bytes] | bytes]:
    """The cells of each row, or the start of one with a stray quote or another `width`."""
    # DuckDB needs a local file. One with no name leaves no text behind when a run is killed.
    with TemporaryFile() as copy:
        while lines := file.read(1 << 20) + file.readline():
            copy.write(_with_one_ending(lines, delimiter))
        copy.flush()
        options = {
            "path": f"/dev/fd/{copy.fileno()}",
            "columns": {f"c{place}": "varchar" for place in range(width + 1)},
            "delimiter": delimiter,
            "size": min(copy.tell() + 1024, MAX_ROW_BYTES),
        }
        try:
            yield from _rows(_best_reading(options, url_place))
        except duckdb.InvalidInputException as error:
            raise OSError(str(error).partition("\n")[0]) from error


def _best_reading(options: dict[str, Any], url_place: int) -> _Reading:
    """The first quoting that fits every row, or else the one that finds the most addresses."""
    readings = []
    for quote, escape in _QUOTINGS:
        tried = options | {"quote": quote, "escape": escape}
        is_address = f"regexp_matches(c{url_place}, '^ *https?://', 'i')"
        is_open = """coalesce(starts_with(ltrim(columns(*)), '"'), false)"""
        wanted = is_address if quote else f"{is_address} and not {is_open}"
        with _connect() as database:
            query = f"select count(columns(*)), count(*) from {_READ} where {wanted}"
            [(*_, addresses)] = database.execute(query, tried).fetchall()
            errors = database.sql("select distinct line, csv_line from reject_errors order by 1")
            bad_rows = [(line, _restored(text, tried)) for line, text in errors.fetchall()]
        readings.append(_Reading(tried, addresses, bad_rows))
        if quote and not any(text.strip(_BLANK) for _, text in bad_rows):
            return readings[-1]
    return max(readings, key=lambda reading: reading.addresses)


def _rows(reading: _Reading) -> Iterator[list[bytes] | bytes]:
    options, waiting = reading.options, deque(reading.bad_rows)
    with _connect() as database:
        result = database.execute(f"from {_READ}", options)
        rows = (row for some in iter(lambda: result.fetchmany(_ROWS_AT_A_TIME), []) for row in some)
        for line in count(1):
            if waiting and waiting[0][0] <= line:
                text = waiting.popleft()[1]
                yield text if text.strip(_BLANK) else []
            elif row := next(rows, None):
                cells = [_restored(cell or "", options) for cell in row[:-1]]
                is_open = not options["quote"] and any(c.lstrip().startswith(b'"') for c in cells)
                yield options["delimiter"].encode().join(cells) if is_open else cells
            elif not waiting:
                return


def _connect() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def _with_one_ending(lines: bytes, delimiter: str) -> bytes:
    text = lines.decode(_BYTES)
    text += "" if text.endswith(("\r", "\n")) else "\n"
    for ending, mark in _ENDINGS.items():
        text = text.replace(ending, mark)
    for mark in _ENDINGS.values():
        text = text.replace(mark, f"{delimiter}{mark}\n")
    return text.encode()


def _restored(text: str, options: dict[str, Any]) -> bytes:
    for ending, mark in _ENDINGS.items():
        text = text.replace(f"{options['delimiter']}{mark}\n", ending)
        text = text.removesuffix(f"{options['delimiter']}{mark}")
    return text.encode(_BYTES, "replace")
