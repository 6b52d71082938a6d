"""Making dumps for tests, and reading their warehouses."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.table import StaticTable

from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES, TABLES


def write_dump(path, pages):
    """`pages` are (url, html, fetched_at) tuples."""
    urls, bodies, times = zip(*pages, strict=True)
    pq.write_table(pa.table({"url": urls, "html": bodies, "fetched_at": times}), path)
    return path


def rows(warehouse, table, without=()):
    """A table's rows as dicts, in an order that depends on their values alone."""
    data = Snapshot.open(str(warehouse)).dataset(TABLES[table]).to_table()
    kept = [name for name in data.column_names if name not in without]
    return sorted(data.select(kept).to_pylist(), key=repr)


def results(warehouse, keywords=True):
    """Every public table that must not depend on how the input was cut into batches."""
    found = {}
    for name, table in PUBLIC_TABLES.items():
        history = ["batch", "source"] if "batch" in table.names else []
        if name not in ("runs", "changes", "rejects", "synsets"):
            found[name] = rows(warehouse, name, history + ([] if keywords else ["keywords"]))
    return found


def file_stamps(warehouse):
    return {path: path.stat().st_mtime_ns for path in warehouse.rglob("*") if path.is_file()}


def iceberg_table(warehouse, name):
    """As PyIceberg opens it, with nothing of ours."""
    marker = max(warehouse.glob("_manifests/*.done"))
    manifest = json.loads(marker.with_suffix(".json").read_text())
    return StaticTable.from_metadata(str(warehouse / manifest["tables"][name]["metadata"]))
