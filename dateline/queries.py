"""DuckDB over the files that a manifest lists."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import duckdb
import pyarrow as pa

from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.catalog import PUBLIC_TABLES
from schemas.table import LOCAL_TIME, SQL_NAMES, TIME, Table

Result = TypeVar("Result")

# Rows can hold whole pages.
_ROWS_AT_A_TIME = 512
_TYPES = SQL_NAMES | {TIME: "timestamptz", LOCAL_TIME: "timestamp"}
# DuckDB would take a folder with one of these in its name for a pattern or a partition.
_SPECIAL_IN_PATH = re.compile(r"[*?\[\]{}='\\]")
_CALLS_SEARCH = re.compile(r'\bsearch"?\s*\(', re.IGNORECASE)
_LISTS_TABLES = re.compile(
    r"\b(?:show|pragma|information_schema|duckdb_|pg_|sqlite_)", re.IGNORECASE
)


def connect(warehouse: str | os.PathLike[str]) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with a view of each public table, and the table function `search`.

    It reads the last finished state. A later run replaces files, so connect again after one.
    """
    return connection_to(Snapshot.open(os.fspath(warehouse)))


def connection_to(snapshot: Snapshot, sql: str | None = None) -> duckdb.DuckDBPyConnection:
    """Given the `sql` that it will run, it opens only the tables that this needs."""
    connection, root = new_connection(), local_root(snapshot.store)
    for table in tables_needed(sql):
        if root:
            connection.execute(f"create view {table.name} as {rows_sql(snapshot, table, root)}")
        else:  # Arrow has the store's credentials, and makes its requests in parallel
            connection.register(table.name, snapshot.dataset(table))
    add_search_if_needed(connection, snapshot, sql)
    return connection


def new_connection() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("set TimeZone = 'UTC'")
    # In Jupyter without ipywidgets it is off already, and setting it raises an error.
    if connection.sql("select current_setting('enable_progress_bar')").fetchall() == [(True,)]:
        connection.execute("set enable_progress_bar = false")
    return connection


def tables_needed(sql: str | None) -> Iterable[Table]:
    if sql is None or _LISTS_TABLES.search(sql) or sql.strip(" ;").lower() == "describe":
        return PUBLIC_TABLES.values()
    words = set(re.findall(r"\w+", _CALLS_SEARCH.sub(" articles ", sql).lower()))
    return [table for name, table in PUBLIC_TABLES.items() if name in words]


def add_search_if_needed(
    connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, sql: str | None
) -> None:
    if sql is None or _CALLS_SEARCH.search(sql):
        from dateline.search.function import add_search  # it loads the search engine

        add_search(connection, snapshot)


def add_story_ids(connection: duckdb.DuckDBPyConnection, table: str, ids: Sequence[str]) -> None:
    """Copied in, since DuckDB 1.5 pushes filters into Arrow's tables that they cannot take."""
    connection.from_arrow(pa.table({"story_id": pa.array(ids, pa.string())})).create(table)


def local_root(store: Store) -> str | None:
    """How the paths begin by which DuckDB can read the files itself, which is quickest."""
    return f"{store.root}/" if store.is_local and not _SPECIAL_IN_PATH.search(store.root) else None


def rows_sql(snapshot: Snapshot, table: Table, root: str, *, with_places: bool = False) -> str:
    """A query for a table's rows. `with_places` adds each one's `_file` and `file_row_number`."""
    # The empty first part sets the order of the columns, and has those that older files lack.
    columns = [f'null::{_type(f.type)} as "{f.name}"' for f in snapshot.widened(table).arrow]
    # Matching columns by name holds every file's footer in memory, so it is done only if needed.
    options = f"union_by_name = {not snapshot.files_have_current_schema(table)}"
    if with_places:
        columns += ["null as _file", "null as file_row_number"]
        options += ", filename = '_file', file_row_number = true"
    if name := table.partition:
        options += f", hive_types = {{{name}: {_type(table.arrow.field(name).type)}}}"
    rows = f"select {', '.join(columns)} where false"
    if paths := ", ".join(f"'{root}{file.path}'" for file in snapshot.files(table)):
        rows += f" union all by name from read_parquet([{paths}], {options})"
    return rows


def batches(relation: duckdb.DuckDBPyRelation) -> pa.RecordBatchReader:
    return relation.to_arrow_reader(_ROWS_AT_A_TIME)


def _type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"{_type(kind.value_type)}[]"
    if pa.types.is_struct(kind):
        fields = (f'"{field.name}" {_type(field.type)}' for field in kind)
        return f"struct({', '.join(fields)})"
    return _TYPES[kind]


def on_latest(location: str, read: Callable[[Snapshot], Result]) -> Result:
    """Read the last finished state; start again if a run replaces its files meanwhile."""
    snapshot = Snapshot.open(location)
    while True:
        try:
            return read(snapshot)
        except (OSError, duckdb.Error):
            stale, snapshot = snapshot, snapshot.latest()
            if snapshot is stale:
                raise
