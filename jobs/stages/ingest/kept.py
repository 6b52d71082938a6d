"""Giving kept columns to captures that the warehouse had before they were asked for."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.frames import FILE
from jobs.engine.slices import Slice
from jobs.engine.work import Work
from schemas.archive import CAPTURES


def fill_kept_columns(work: Work, surveyed: Slice, names: list[str]) -> None:
    """Only nulls are filled: a value that is stored stays."""
    if not (files := work.snapshot.files(CAPTURES)):
        return
    first = F.min_by("kept", F.struct("source", "offset")).alias("_kept")
    given = (
        surveyed.frame("capture_id", "kept", "source", "offset").groupBy("capture_id").agg(first)
    )
    known = work.table(CAPTURES).having("capture_id", surveyed.keys("capture_id"))
    stored = known.frame("capture_id", FILE, *names)
    gains = F.array(*(F.col(name).isNull() & F.col("_kept")[name].isNotNull() for name in names))
    matched = stored.join(given, "capture_id", "inner").where(F.array_contains(gains, True))
    changes = work.checkpoint(matched.select("capture_id", FILE, "_kept"))
    touched = {row[FILE] for row in changes.select(FILE).distinct().collect()}

    def filled_in(rows: DataFrame) -> DataFrame:
        filled = {name: F.coalesce(name, F.col("_kept")[name]) for name in names}
        return rows.join(changes.drop(FILE), "capture_id", "left").withColumns(filled)

    if touched:
        work.rewrite(CAPTURES, [file for file in files if file.name in touched], filled_in)
