"""Bringing a table up to date without touching the files that already are."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.frames import FILE
from jobs.engine.work import Work
from schemas.table import Table


def refresh(work: Work, table: Table, rows: DataFrame, key: str) -> None:
    """Make `table` hold exactly `rows`, in which `key` is unique."""
    files = work.snapshot.files(table)
    if not files:
        work.append(table, rows)
        return
    # Through JSON, because Spark's hashes skip nulls and would miss a value that changed column.
    fingerprint = F.xxhash64(F.to_json(F.struct(*table.names)))
    stored = work.read(table, [*table.names, FILE]).select(
        key, F.col(FILE).alias("file"), fingerprint.alias("before")
    )
    wanted = rows.select(key, fingerprint.alias("now"))
    differs = ~F.col("now").eqNullSafe(F.col("before"))
    compared = work.checkpoint(
        stored.join(wanted, key, "full").select(key, "file", differs.alias("differs"))
    )
    # A new row is in no file, and shows here as None.
    outdated = {row.file for row in compared.where("differs").select("file").distinct().collect()}
    if outdated:
        displaced = F.col("differs") | F.col("file").isin([name for name in outdated if name])
        work.publisher.drop(table, [file for file in files if file.name in outdated])
        work.append(table, rows.join(compared.where(displaced), key, "left_semi"))
