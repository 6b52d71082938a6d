"""Joins with a few rows, which spare the other side its shuffle."""

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

# Some tens of megabytes of ids, which is all that the driver is ever asked to hold.
MAX_BROADCAST_ROWS = 200_000


def broadcast_if_few(ids: DataFrame, count: int) -> DataFrame:
    """Spark's own estimates of size are not trusted."""
    return F.broadcast(ids) if count <= MAX_BROADCAST_ROWS else ids


def with_site_values(rows: DataFrame, name: str, values: Mapping[str, str]) -> DataFrame:
    """Add a column with the value for each row's `site`, or null. They are a user's, so few."""
    if not values:
        return rows.withColumn(name, F.lit(None).cast("string"))
    given = rows.sparkSession.createDataFrame(sorted(values.items()), f"site string, {name} string")
    return rows.join(broadcast_if_few(given, len(values)), "site", "left")
