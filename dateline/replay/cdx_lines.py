"""The lines of a CDX answer, and the ways to thin them out."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, groupby, islice
from typing import NamedTuple
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from dateline.replay.history import content_type_of
from dateline.replay.listing import Row
from dateline.replay.timestamps import timestamp_of

FIELDS = ("urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length")
_PYWB_NAMES = {"url": "original", "mime": "mimetype", "status": "statuscode"}
_WHITE_SPACE = re.compile(r"\s")
_FILTER = re.compile(r"(!?)([=~]?)(?:(?!https?:)([a-z]+):)?(.*)", re.DOTALL)
_LINES_AT_ONCE = 1000


class Line(NamedTuple):
    position: tuple[str, ...]  # by which lines are sorted, and a listing is resumed
    values: tuple[str, ...]  # of the FIELDS

    @classmethod
    def of(cls, row: Row) -> "Line":
        media_type = (content_type_of(row["content_type"], row["is_html"]) or "").partition(";")[0]
        timestamp = timestamp_of(row["fetched_at"])
        values = (
            *(row["url_key"], timestamp, row["url"]),
            "warc/revisit" if row["record_type"] == "revisit" else media_type.strip().lower(),
            row["status"],
            (row["warc_digest"] or "").removeprefix("sha1:") or row["digest"],
            row["length"],
        )
        texts = (_WHITE_SPACE.sub(lambda space: quote(space[0]), str(v or "-")) for v in values)
        return cls((row["url_key"], timestamp, row["capture_id"]), tuple(texts))

    @property
    def timestamp(self) -> str:
        return self.position[1]


LineFilter = Callable[[Iterator[Line]], Iterator[Line]]


def field_number(name: str) -> int:
    name = _PYWB_NAMES.get(name, name)
    if name not in FIELDS:
        raise ValueError(f"There is no field {name!r}. The fields are: {', '.join(FIELDS)}")
    return FIELDS.index(name)


def filtering(condition: str) -> LineFilter:
    """`[!][=|~][field:]pattern`. Arrow's patterns take linear time, whoever wrote them."""
    parts = _FILTER.fullmatch(condition)
    assert parts  # the pattern matches anything
    negation, sign, name, pattern = parts.groups()
    field = field_number(name) if name else None

    def matches(texts: Iterable[str]) -> list[bool]:
        values = pa.array(list(texts), pa.string())
        if sign == "=":
            found = pc.equal(values, pattern)
        else:
            found = pc.match_substring_regex(values, pattern if sign else f"^(?:{pattern})$")
        return list((pc.invert(found) if negation else found).to_pylist())

    def line_filter(lines: Iterator[Line]) -> Iterator[Line]:
        while some := list(islice(lines, _LINES_AT_ONCE)):
            texts = (" ".join(one.values) if field is None else one.values[field] for one in some)
            yield from compress(some, matches(texts))

    matches([""])  # a bad pattern is refused before the answer begins
    return line_filter


def collapsing(collapse: str) -> LineFilter:
    """`field[:length]`: the first of each run of lines that agree in it."""
    name, _, length = collapse.partition(":")
    field, end = field_number(name), int(length) if length else None
    return lambda lines: (next(run) for _, run in groupby(lines, lambda x: x.values[field][:end]))
