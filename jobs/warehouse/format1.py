"""Format 1, whose manifest listed every file. Its data files serve format 2 as they are."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile, file_bounds
from jobs.warehouse.store import REQUESTS_AT_ONCE, Store
from schemas.table import Table

# The column whose `low` and `high` it recorded.
_SORT_KEYS = {
    **dict.fromkeys(("articles", "stories", "context"), "story_id"),
    **dict.fromkeys(("captures", "capture_index"), "url_key"),
    "links": "source_key",
    "link_blocks": "block",
    "link_nodes": "key_hash",
    "body_places": "digest",
    "index_files": "shard",
}


def listed_files(table: str, entries: list[dict[str, Any]]) -> tuple[DataFile, ...]:
    def listed(entry: dict[str, Any]) -> DataFile:
        low, high, stage = (entry.pop(key) for key in ("low", "high", "stage"))
        bounds = {} if low is None else {_SORT_KEYS[table]: (low, high)}
        return DataFile(**entry, bounds={"stage": (stage, stage)} if table == "rejects" else bounds)

    return tuple(map(listed, entries))


def with_all_bounds(store: Store, table: Table, files: list[DataFile]) -> list[DataFile]:
    """Reads only their footers."""

    def bounded(file: DataFile) -> DataFile:
        try:
            with store.open(file.path) as source:
                return replace(file, bounds=file_bounds(table, pq.read_metadata(source)))
        except (OSError, pa.ArrowInvalid):  # damage is for `verify` to name, and stops no upgrade
            return file

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        return list(pool.map(bounded, files))
