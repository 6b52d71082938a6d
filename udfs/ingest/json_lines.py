"""The rows of a JSON Lines file.

Arrow's reader is not used. It gives up on a whole block for one bad line, or for a key whose type
varies, and it turns text that looks like a time into a timestamp without its zone.
"""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

import pyarrow as pa

from udfs.ingest.dump_layout import LayoutError, dump_layout
from udfs.ingest.dump_rows import row_entry, text_values
from udfs.ingest.entries import MAX_RECORD_BYTES, Entry, reject_entry
from udfs.ingest.kept import Kept

Object = dict[str, Any]


def json_sample(lines: Iterable[bytes]) -> pa.Table:
    """The columns of some lines. One whose values have no common type is text."""
    rows = []
    for line in lines:
        with suppress(ValueError, RecursionError):
            rows.append(_object(line))
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: _column([row.get(name) for row in rows]) for name in names})


def json_entries(
    file: IO[bytes],
    schema: pa.Schema,
    layout: Mapping[str, str],
    chosen: Mapping[str, str],
    kept: Kept,
    folders: Mapping[str, str | None],
) -> Iterator[Entry]:
    """`schema` and `layout` are those of the first lines. A later key may fill a vacant role."""

    @lru_cache(256)
    def layout_with(later: tuple[str, ...]) -> Mapping[str, str]:
        fields = [*schema, *(pa.field(name, pa.string()) for name in later)]
        with suppress(LayoutError):
            wider = dump_layout(pa.schema(fields), {**chosen, **layout})
            return {**wider, **layout}
        return layout

    known = set(schema.names)
    for offset, line in enumerate(_lines(file)):
        if not line.removeprefix(BOM_UTF8).strip(b" \t\r\n\0\x1a"):
            continue
        try:
            row = {**folders, **_object(line)}
        except UnicodeDecodeError:
            yield reject_entry("bad_encoding", "The line is not UTF-8.", None, line, offset)
        except (ValueError, RecursionError) as error:
            detail = f"The line is no JSON object: {error}"
            yield reject_entry("bad_row", detail, None, line, offset)
        else:
            roles = layout_with(tuple(name for name in row if name not in known))
            values = text_values({role: _text(row.get(name)) for role, name in roles.items()})
            yield row_entry(values, offset, kept, row)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.readline(MAX_RECORD_BYTES), b"")


def _object(line: bytes) -> Object:
    """With the keys of the objects inside it too, as in `metadata.url`."""
    row = json.loads(line.decode("utf-8-sig"), strict=False)
    if not isinstance(row, dict):
        raise ValueError(f"it is {row!r:.40}")
    inner = ((name, value) for name, value in row.items() if isinstance(value, dict))
    return {f"{name}.{key}": item for name, value in inner for key, item in value.items()} | row


def _column(values: list[Any]) -> pa.Array:
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        return pa.array(values)
    return pa.array(map(_text, values), pa.string())


def _text(value: object) -> bytes | None:
    """Crawlers in JavaScript cut texts in the middle of an emoji, which leaves half of one."""
    return None if value is None else str(value).encode(errors="replace")
