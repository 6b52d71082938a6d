"""Joining a few keys to a large table without shuffling that table."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

# Some tens of megabytes of ids, which is all that the driver is ever asked to hold.
MAX_BROADCAST_ROWS = 200_000


def broadcast_if_few(ids: DataFrame, count: int) -> DataFrame:
    """Spark cannot tell the size of what comes from a checkpoint until it has shuffled it."""
    return F.broadcast(ids) if count <= MAX_BROADCAST_ROWS else ids
