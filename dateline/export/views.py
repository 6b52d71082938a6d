"""DuckDB for an export: streaming, and without the excluded pages.

It reads the Parquet files itself. Arrow's scanner would run ahead of a slow writer without limit.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from fsspec.implementations.arrow import ArrowFSWrapper
from pyarrow import fs

from dateline.queries import (
    add_search_if_needed,
    local_root,
    new_connection,
    rows_sql,
    tables_needed,
)
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES
from schemas.table import Table
from udfs.covered_records import covers_record
from udfs.urls import url_key

_URL_COLUMNS = {"links": ("source", "target"), "stories": ("origin_url",)}
_OWNERS = {
    "payloads": ("digest", "captures"),
    "context": ("article_id", "articles"),
    "event_stories": ("story_id", "stories"),
}
_WRAPPED_ROOT = "warehouse://"


class _Warehouse(ArrowFSWrapper):
    """So that DuckDB needs no credentials, and takes no folder's name for a pattern."""

    protocol = _WRAPPED_ROOT.removesuffix("://")
    cachable = False

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path.removeprefix(_WRAPPED_ROOT)


def root_of(snapshot: Snapshot) -> str:
    """How the paths of an export's files begin."""
    return local_root(snapshot.store) or _WRAPPED_ROOT


@contextmanager
def exporting(snapshot: Snapshot, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """Has a view of each table that `sql` names."""
    with new_connection() as connection, tempfile.TemporaryDirectory() as spill:
        connection.execute("set temp_directory = ?", [spill])
        connection.execute("set threads = 1; set enable_external_file_cache = false")
        # These threads would share one Python file, and move its position under each other.
        if connection.sql("from duckdb_settings() where name = 'async_threads'").fetchall():
            connection.execute("set async_threads = 0; set read_ahead_depth = 0")
        store = snapshot.store
        connection.register_filesystem(
            _Warehouse(fs.SubTreeFileSystem(store.root, store.filesystem))
        )
        connection.create_function(
            "is_excluded", lambda url: snapshot.is_excluded(url_key(url)), ["varchar"], "boolean"
        )
        connection.create_function(
            "is_excluded_reject",
            lambda key, raw: covers_record(snapshot.manifest.exclusions, key, raw),
            ["varchar", "blob"],
            "boolean",
        )
        for table in tables_needed(sql):
            connection.execute(f"create view {table.name} as {allowed_rows(snapshot, table)}")
        add_search_if_needed(connection, snapshot, sql)
        yield connection


def allowed_rows(snapshot: Snapshot, table: Table, *, with_places: bool = False) -> str:
    """As `rows_sql`, without the excluded pages."""
    rows = rows_sql(snapshot, table, root_of(snapshot), with_places=with_places)
    if not snapshot.manifest.exclusions:
        return rows
    urls = _URL_COLUMNS.get(table.name, ("url",) if "url" in table.names else ())
    conditions = ["true", *(f"is_excluded({column}) is not true" for column in urls)]
    if table.name == "records":  # a rejected one may have its address only in its bytes
        rejected = "case when record_type = 'rejected' then raw end"
        conditions += [f"is_excluded_reject(coalesce(url_key, ''), {rejected}) is not true"]
    if table.name == "events":  # its headline and names may be those of any of its stories
        stories = allowed_rows(snapshot, PUBLIC_TABLES["stories"])
        members = f"select event_id, unnest(story_ids) as story_id from ({rows})"
        barred = f"select event_id from ({members}) anti join ({stories}) using (story_id)"
        conditions += [f"event_id not in ({barred})"]
    if table.name in _OWNERS:
        key, owner = _OWNERS[table.name]
        owners = allowed_rows(snapshot, PUBLIC_TABLES[owner])
        conditions += [f"{key} in (select {key} from ({owners}))"]
    return f"from ({rows}) where {' and '.join(conditions)}"
