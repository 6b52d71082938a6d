"""Spark SQL, PyIceberg and Trino must read what `dateline sql` reads, also during a run.

The warehouse is on S3, and the catalog on PostgreSQL, whose `initdb` must be on PATH.
Then Iceberg's own maintenance is tried on the tables, and they are read by folder during a run.
"""

import base64
import io
import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stdout
from datetime import UTC, datetime
from functools import partial
from itertools import product
from pathlib import Path

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyspark.sql import SparkSession

from benchmarks.runs import EXAMPLE, measure
from benchmarks.servers import server, wait_for_line
from dateline import cli
from jobs.warehouse.errors import WarehouseBusy
from schemas.catalog import PUBLIC_TABLES
from tests.integration.testbed import catalog
from tests.integration.testbed.catalog import CATALOG, Engine
from tests.integration.testbed.environments import (
    emptied,
    install_dateline,
    run_isolated,
)
from tests.integration.testbed.folders import folder_reader
from tests.integration.testbed.s3 import BUCKET, s3_server, upload
from tests.integration.testbed.warehouses import DATELINE, fingerprints, require_same_tables
from tests.released.crawl import write_first

WAREHOUSE = f"s3://{BUCKET}/warehouse"
OPTIONS = ("--warehouse", WAREHOUSE, "--catalog", CATALOG, "--keep-history", "7")
# The first is appended to, and the files of the others are replaced.
WATCHED = ("pages", "articles", "stories")
SECONDS_BETWEEN_READS = 5
# Publishing copies files and commits to the catalog.
MOMENT_SECONDS = 10
# Two of the archive's, and one that a run can make again.
MAINTAINED = ("captures", "payloads", "articles")

Rows = Counter[str]


def test_other_engines_read_the_same_rows(work):
    assert "TRINO_HOME" in os.environ, "Set TRINO_HOME to the folder of an unpacked Trino server."
    python = install_dateline(work, "3.5", "pyiceberg[sql-postgres]", "trino")
    catalog.fetch_connectors(work)
    run_isolated(python, check, emptied(work / "engines"), Path(os.environ["TRINO_HOME"]).resolve())


def check(work: Path, trino_home: Path) -> None:
    with s3_server(work), catalog.postgresql(work) as properties:
        crawl = upload(EXAMPLE.iterdir(), "input")
        measure([*DATELINE, "run", f"{crawl}/*.parquet", "--batch", "2024-05-01", *OPTIONS])
        with catalog.spark_sql(work) as spark, catalog.trino(work, trino_home) as trino:
            engines = {"Spark": spark, "PyIceberg": catalog.pyiceberg(properties), "Trino": trino}
            before = require_agreement(engines, "after the first batch")
            tables = load_catalog(CATALOG, **properties)
            old = {t: tables.load_table(f"dateline.{t}").current_snapshot() for t in WATCHED}

            seen = read_during([*DATELINE, "run", crawl, *OPTIONS], engines, work / "run.log")
            after = require_agreement(engines, "after the second batch")
            for (name, table), reads in seen.items():
                states = (before[name, table], after[name, table])
                if states[0] == states[1] or not all(state in reads for state in states):
                    raise SystemExit(f"{name} did not see {table} change during the run")
                if any(rows not in states for rows in reads):
                    raise SystemExit(f"{name} read {table} half changed")
            print(f"{sum(map(len, seen.values()))} reads during the run each gave a whole state")

            measure([*DATELINE, "compact", "--warehouse", WAREHOUSE])
            require_agreement(engines, "after compaction")
            for name, table in product(engines, WATCHED):
                if (
                    rows_of(engines[name](table, old[table].snapshot_id), table)
                    != before[name, table]
                ):
                    raise SystemExit(f"{name} reads other rows in the old snapshot of {table}")
            check_maintenance(engines)
        third = write_first(work / "third.warc.gz")
        with folder_reader(WAREHOUSE, MOMENT_SECONDS) as reader:
            again = (upload([third], "third"), "--warehouse", WAREHOUSE, "--keep-history", "0")
            measure([*DATELINE, "run", *again])
        print(f"By folder, during a run: {dict(reader.counts)}", flush=True)
        measure([*DATELINE, "trace", "apple", "--warehouse", WAREHOUSE])
        for inputs in (EXAMPLE.glob("*.parquet"), [EXAMPLE], [third]):
            measure([*DATELINE, "run", *inputs, "--warehouse", work / "local"])
        require_same_tables(work / "local", WAREHOUSE)
    print("Spark SQL, PyIceberg and Trino read the rows of `dateline sql`, and its old snapshots")


def check_maintenance(engines: dict[str, Engine]) -> None:
    """Iceberg must refuse to delete files. If it is made to, `repair` must find every row."""
    spark, before = SparkSession.active(), fingerprints(WAREHOUSE)

    def call(procedure: str, table: str, *arguments: str) -> tuple[object, ...]:
        given = ", ".join((f"table => 'dateline.{table}'", *arguments))
        return tuple(spark.sql(f"call system.{procedure}({given})").first() or ())

    all_that_are_old = "older_than => timestamp '2999-01-01'"
    for table in MAINTAINED:
        if not call("rewrite_data_files", table, "options => map('rewrite-all', 'true')")[0]:
            raise SystemExit(f"Iceberg rewrote no file of {table}")
        for procedure, *arguments in (
            ["expire_snapshots", all_that_are_old],
            ["remove_orphan_files"],
        ):
            try:
                call(procedure, table, *arguments)
            except Exception as error:  # as Py4J or Spark wraps it
                if "GC is disabled" not in str(error):
                    raise
            else:
                raise SystemExit(f"Iceberg ran {procedure} on {table}")
    if fingerprints(WAREHOUSE) != before:
        raise SystemExit("Iceberg's maintenance changed the tables")
    require_agreement(engines, "after Iceberg rewrote files, and refused to delete any")

    for table in MAINTAINED[:2]:
        spark.sql(f"alter table dateline.{table} set tblproperties ('gc.enabled' = 'true')")
        if not call("expire_snapshots", table, all_that_are_old)[0]:
            raise SystemExit(f"Iceberg deleted no file of {table}")
    refused = subprocess.run([*DATELINE, "run", *OPTIONS], capture_output=True, check=False)
    if b"dateline repair" not in refused.stderr:
        raise SystemExit("A run went on without the archive's files")
    measure([*DATELINE, "repair", "--warehouse", WAREHOUSE])
    measure([*DATELINE, "verify", "--warehouse", WAREHOUSE])
    if fingerprints(WAREHOUSE) != before:
        raise SystemExit("`repair` did not find the rows that Iceberg had moved")
    require_agreement(engines, "after Iceberg was made to delete files, and a repair")


def require_agreement(engines: dict[str, Engine], when: str) -> dict[tuple[str, str], Rows]:
    """What each engine reads in each table."""
    reads, count, faults = {}, 0, []
    for table in PUBLIC_TABLES:
        values = dateline_sql(table)
        count += len(values)
        for name, engine in engines.items():
            wanted = rows_of(values, table, nulls_as_empty=name == "PyIceberg")
            reads[name, table] = found = rows_of(engine(table, None), table)
            if found != wanted:
                faults.append(
                    f"{name} differs in {table} {when}. It lacks {list(wanted - found)[:1]}, "
                    f"and adds {list(found - wanted)[:1]}"
                )
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"{count:,} rows of {len(PUBLIC_TABLES)} tables agree {when}", flush=True)
    return reads


def read_during(
    command: list[object], engines: dict[str, Engine], log: Path
) -> dict[tuple[str, str], list[Rows]]:
    """Every read of the watched tables that ended while `command` was still running."""
    seen: dict[tuple[str, str], list[Rows]] = {pair: [] for pair in product(engines, WATCHED)}
    with server(command, log) as run:
        has_met_the_lock = False
        while run.poll() is None:
            for name, table in seen:
                rows = rows_of(engines[name](table, None), table)
                if run.poll() is None:
                    seen[name, table].append(rows)
            if not has_met_the_lock:
                wait_for_line(log, run, "ingest +done")
                second = subprocess.run([*DATELINE, "run", *OPTIONS], check=False)
                if second.returncode != WarehouseBusy.exit_status:
                    raise SystemExit("A second writer was not refused")
                has_met_the_lock = True
            time.sleep(SECONDS_BETWEEN_READS)
        if run.returncode:
            raise SystemExit(f"The run failed: see {log}")
    return seen


def dateline_sql(table: str) -> list[Iterable[object]]:
    with redirect_stdout(io.StringIO()) as out:
        words = ["sql", f'select * from "{table}"', "--format", "jsonl", "--warehouse", WAREHOUSE]
        if status := cli.main(words):
            raise SystemExit(status)
    return [json.loads(line).values() for line in out.getvalue().split("\n")[:-1]]


def rows_of(values: Iterable[Iterable[object]], table: str, nulls_as_empty: bool = False) -> Rows:
    """PyIceberg reads a null list of structs as an empty one, as docs/reference/format.md warns."""
    row = pa.struct(PUBLIC_TABLES[table].arrow)
    return Counter(repr(plain(found, row, nulls_as_empty)) for found in values)


def plain(value: object, kind: pa.DataType, nulls_as_empty: bool) -> object:
    """One form for a value, whichever client or format it came through."""
    inner = partial(plain, nulls_as_empty=nulls_as_empty)
    if value is None:
        is_lost = nulls_as_empty and pa.types.is_list(kind) and pa.types.is_struct(kind.value_type)
        return [] if is_lost else None
    if pa.types.is_struct(kind):
        values = value.values() if isinstance(value, dict) else value
        return [inner(item, field.type) for item, field in zip(values, kind, strict=True)]
    if pa.types.is_map(kind):
        return sorted((key, inner(item, kind.item_type)) for key, item in dict(value).items())
    if pa.types.is_list(kind):
        return [inner(item, kind.value_type) for item in value]
    if pa.types.is_timestamp(kind):
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
        return (moment.astimezone(UTC) if kind.tz else moment).isoformat()
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return value if isinstance(value, str) else base64.b64encode(value).decode()
    return pa.scalar(value, kind).as_py() if pa.types.is_floating(kind) else str(value)
