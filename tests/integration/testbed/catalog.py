"""An Iceberg catalog on PostgreSQL, and the three engines that share it.

Each engine is a function from a table's name to its rows, in the client's own Python types.
The settings are those of docs/guides/cluster.md.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pyiceberg.catalog import load_catalog
from pyspark.sql import SparkSession

from benchmarks.servers import LOOPBACK, free_port, server, wait_for_line
from tests.integration.testbed.environments import fetch_jars
from tests.integration.testbed.s3 import BUCKET, KEY, REGION, SECRET

CATALOG = "lake"
# For Spark 3.5. Iceberg's runtimes trail Spark's newest release.
_JARS = (
    "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.12.0",
    "org.apache.hadoop:hadoop-aws:3.3.4",
    "org.postgresql:postgresql:42.7.8",
)
_JDBC = f"jdbc:postgresql://{LOOPBACK}/postgres?user=postgres"

# It takes the id of a snapshot too, or None for the current one.
Engine = Callable[[str, int | None], Iterable[Iterable[object]]]


def fetch_connectors(work: Path) -> None:
    fetch_jars(work / "connector-jars", *_JARS)


@contextmanager
def postgresql(work: Path) -> Iterator[dict[str, str]]:
    """PyIceberg's properties of the catalog, which the processes started meanwhile inherit."""
    with tempfile.TemporaryDirectory() as data:
        shutil.chown(data, "nobody")
        unprivileged = {"user": "nobody", "cwd": data}
        initdb = ["initdb", "--username=postgres", "--auth=trust", "--no-sync", data]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **unprivileged)
        log = work / "postgresql.log"
        with server(["postgres", "-D", data, "-h", LOOPBACK, "-k", ""], log, **unprivileged) as it:
            wait_for_line(log, it, "ready to accept connections")
            properties = {
                "uri": f"postgresql+psycopg2://postgres@{LOOPBACK}/postgres",
                "s3.endpoint": os.environ["AWS_ENDPOINT_URL"],
                "s3.region": REGION,
            }
            for key, value in properties.items():
                os.environ[f"PYICEBERG_CATALOG__{CATALOG}__{key.replace('.', '__')}".upper()] = (
                    value
                )
            yield properties


def pyiceberg(properties: dict[str, str]) -> Engine:
    catalog = load_catalog(CATALOG, **properties)

    def read(table: str, snapshot: int | None) -> Iterable[Iterable[object]]:
        rows = catalog.load_table(f"dateline.{table}").scan(snapshot_id=snapshot).to_arrow()
        return [row.values() for row in rows.to_pylist()]

    return read


@contextmanager
def spark_sql(work: Path) -> Iterator[Engine]:
    """The jars are in the parent of `work`."""
    settings = {
        "spark.master": "local[1]",
        "spark.ui.enabled": "false",
        "spark.driver.extraClassPath": f"{work.parent / 'connector-jars'}/*",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.defaultCatalog": CATALOG,
        f"spark.sql.catalog.{CATALOG}": "org.apache.iceberg.spark.SparkCatalog",
        f"spark.sql.catalog.{CATALOG}.type": "jdbc",
        f"spark.sql.catalog.{CATALOG}.uri": _JDBC,
        f"spark.sql.catalog.{CATALOG}.warehouse": f"s3://{BUCKET}/unused",
        f"spark.sql.catalog.{CATALOG}.cache-enabled": "false",
        "spark.hadoop.fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "spark.hadoop.fs.s3a.endpoint": os.environ["AWS_ENDPOINT_URL"],
        "spark.hadoop.fs.s3a.endpoint.region": REGION,
        "spark.hadoop.fs.s3a.path.style.access": "true",
        "spark.hadoop.fs.s3a.access.key": KEY,
        "spark.hadoop.fs.s3a.secret.key": SECRET,
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as session:
        yield lambda table, snapshot: session.sql(_select(table, snapshot)).collect()


@contextmanager
def trino(work: Path, home: Path) -> Iterator[Engine]:
    from trino.dbapi import connect  # only the check's own environment has it

    port = free_port()
    files = {
        "config.properties": {
            "node.environment": "check",
            "node.bind-ip": LOOPBACK,
            "node.internal-address": LOOPBACK,
            "http-server.http.port": port,
            "discovery.uri": f"http://{LOOPBACK}:{port}",
        },
        f"etc/catalog/{CATALOG}.properties": {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "jdbc",
            "iceberg.jdbc-catalog.catalog-name": CATALOG,
            "iceberg.jdbc-catalog.driver-class": "org.postgresql.Driver",
            "iceberg.jdbc-catalog.connection-url": _JDBC,
            "iceberg.jdbc-catalog.default-warehouse-dir": f"s3://{BUCKET}/unused",
            "hive.s3.endpoint": os.environ["AWS_ENDPOINT_URL"],
            "hive.s3.region": REGION,
            "hive.s3.path-style-access": "true",
            "hive.s3.aws-access-key": KEY,
            "hive.s3.aws-secret-key": SECRET,
        },
    }
    folder = work / "trino"
    for name, properties in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"{k}={v}\n" for k, v in properties.items()))
    (folder / "plugin").mkdir()
    (folder / "plugin/iceberg").symlink_to(home / "plugin/iceberg")
    command = [
        *("java", "-Xmx2g", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=config.properties"),
        *("-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"),
    ]
    with server(command, work / "trino.log", cwd=folder) as process:
        wait_for_line(work / "trino.log", process, "SERVER STARTED")
        with closing(connect(LOOPBACK, port, user="check", catalog=CATALOG)) as client:
            yield (
                lambda table, snapshot: client.cursor().execute(_select(table, snapshot)).fetchall()
            )


def _select(table: str, snapshot: int | None) -> str:
    return f"select * from dateline.{table}" + (
        f" for version as of {snapshot}" if snapshot else ""
    )
