"""The `url_key` that a redirect leads to."""

from collections.abc import Iterator

import pyarrow as pa

from schemas.dating import MOVES
from udfs.hrefs import web_address
from udfs.urls import url_key


def moves(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """From rows of `url_key`, `url` and `location`, those that end at another key."""
    for batch in batches:
        rows = [
            {"target_key": row["url_key"], "moved_to": url_key(address)}
            for row in batch.to_pylist()
            if (address := web_address(row["url"], row["location"]))
            and url_key(address) != row["url_key"]
        ]
        yield pa.RecordBatch.from_pylist(rows, MOVES.arrow)
