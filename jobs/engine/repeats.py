"""Keeping one row for each key."""

from pyspark.sql import Window
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW
from jobs.engine.keys import By, columns_of
from jobs.engine.slices import Slice
from jobs.engine.work import Work

PLACE = (FILE, ROW)


def first_of_each(work: Work, rows: Slice, key: By, *order: str) -> Slice:
    """Nulls come last in `order`."""
    if rows.values(key).count == rows.count:
        return rows
    by_key = Window.partitionBy(*columns_of(key)).orderBy(*map(F.asc_nulls_last, order), *PLACE)
    ranked = rows.frame(*columns_of(key), *order, *PLACE).withColumn(
        "rank", F.row_number().over(by_key)
    )
    return rows.without(work.save(ranked.where("rank > 1").select(*PLACE)), PLACE)
