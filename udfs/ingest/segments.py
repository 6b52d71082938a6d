"""Joining a WARC record that was written in segments."""

from collections.abc import Iterator
from dataclasses import replace

from udfs.ingest.entries import MAX_RECORD_BYTES
from udfs.ingest.warc_records import CAPTURE_TYPES, Record

_OF_ONE_SEGMENT = ("warc-segment-number", "warc-block-digest", "content-length")


class Segments:
    """The first segments of one file, each waiting for its `continuation` records."""

    def __init__(self) -> None:
        self._waiting: dict[str | None, list[Record]] = {}

    def joined(self, record: Record) -> Iterator[Record]:
        """The records that are ready, now that this one has come."""
        number = record.field("warc-segment-number")
        if number is None:
            yield record
            return
        if record.type in CAPTURE_TYPES:
            origin = record.field("warc-record-id")
            yield from self._waiting.pop(origin, [])[:1]
            self._waiting[origin] = [record]
        else:
            yield record
            origin = record.field("warc-segment-origin-id")
            if number != str(len(self._waiting.get(origin, ())) + 1) or number == "1":
                return
            self._waiting[origin].append(record)

        parts = self._waiting[origin]
        if record.field("warc-segment-total-length") == str(_size(parts)):
            yield _whole(self._waiting.pop(origin))
        elif sum(map(_size, self._waiting.values())) > MAX_RECORD_BYTES:
            yield from self.unfinished()

    def unfinished(self) -> Iterator[Record]:
        waiting, self._waiting = self._waiting, {}
        return (parts[0] for parts in waiting.values())


def _size(parts: list[Record]) -> int:
    return sum(len(part.block) for part in parts)


def _whole(parts: list[Record]) -> Record:
    kept = [pair for pair in parts[0].headers if pair[0].lower() not in _OF_ONE_SEGMENT]
    block = b"".join(part.block for part in parts)
    return replace(parts[0], headers=[*kept, ("Content-Length", str(len(block)))], block=block)
