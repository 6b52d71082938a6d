"""DuckDB for an export: streaming, and without the excluded pages.

It reads the Parquet files itself. Arrow's scanner would run ahead of a slow writer without limit.
"""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from fsspec.implementations.arrow import ArrowFSWrapper
from pyarrow import fs

from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES
from schemas.table import Table, sql_type
from udfs.covered_records import covers_record
from udfs.urls import url_key

_URL_COLUMNS = {"links": ("source", "target"), "stories": ("origin_url",)}
_OWNERS = {"payloads": ("digest", "captures"), "context": ("article_id", "articles")}
ROOT = "warehouse://"


class _Warehouse(ArrowFSWrapper):
    """So that DuckDB needs no credentials, and takes no folder's name for a pattern."""

    protocol = ROOT.removesuffix("://")
    cachable = False

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path.removeprefix(ROOT)


@contextmanager
def exporting(snapshot: Snapshot, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """Has a view of each table that `sql` names."""
    with duckdb.connect() as connection, tempfile.TemporaryDirectory() as spill:
        connection.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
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
        for name, table in PUBLIC_TABLES.items():
            # Copied in, since DuckDB 1.5 pushes filters into Arrow's tables that they cannot take.
            connection.from_arrow(snapshot.widened(table).arrow.empty_table()).create(f"_no_{name}")
        for name in PUBLIC_TABLES.keys() & set(re.findall(r"\w+", sql.lower())):
            connection.execute(f"create view {name} as {rows_sql(snapshot, PUBLIC_TABLES[name])}")
        yield connection


def rows_sql(snapshot: Snapshot, table: Table, *, placed: bool = False) -> str:
    """A query for a table's rows. If `placed`, they also have `_file` and `file_row_number`."""
    paths = ", ".join(f"'{ROOT}{file.path}'" for file in snapshot.files(table))
    # Matching columns by name holds every file's footer in memory, so it is done only at need.
    options = f"union_by_name = {not snapshot.is_even(table)}"
    if placed:
        options += ", filename = '_file', file_row_number = true"
    if name := table.partition:
        options += f", hive_types = {{{name}: {sql_type(table.arrow.field(name).type)}}}"
    # The empty table sets the order of the columns, and has those that older files lack.
    rows = f"select *{', null _file, null file_row_number' * placed} from _no_{table.name}"
    if paths:
        rows += f" union all by name from read_parquet([{paths}], {options})"
    if not snapshot.manifest.exclusions:
        return rows
    urls = _URL_COLUMNS.get(table.name, ("url",) if "url" in table.names else ())
    conditions = ["true", *(f"is_excluded({column}) is not true" for column in urls)]
    if table.name == "records":  # a rejected one may have its address only in its bytes
        rejected = "case when record_type = 'rejected' then raw end"
        conditions += [f"is_excluded_reject(coalesce(url_key, ''), {rejected}) is not true"]
    if table.name in _OWNERS:
        key, owner = _OWNERS[table.name]
        conditions += [f"{key} in (select {key} from ({rows_sql(snapshot, PUBLIC_TABLES[owner])}))"]
    return f"from ({rows}) where {' and '.join(conditions)}"
