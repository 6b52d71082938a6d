"""Connected components of a graph that may be too large for one task.

The method is that of Kiveris et al., "Connected Components in MapReduce and Beyond" (2014).
"""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.stages.group.workspace import Workspace
from schemas.table import spark_schema
from udfs.group.batches import COMPONENTS, connect

# What one task may hold: about 100 MB.
EDGES_PER_TASK = 200_000


def connected_components(work: Workspace, edges: DataFrame, count: int) -> DataFrame:
    """`text_id` and `component`, the least id that it is connected with.

    `edges` are about `count` pairs with `left` < `right`.
    """
    edges = edges.select("left", "right")
    if count <= EDGES_PER_TASK:
        return edges.coalesce(1).mapInArrow(connect, spark_schema(COMPONENTS))
    stars = _as_stars(work, edges)
    members = stars.select(F.col("right").alias("text_id"), F.col("left").alias("component"))
    centres = stars.select(F.col("left").alias("text_id"), F.col("left").alias("component"))
    return members.unionByName(centres.distinct())


def _as_stars(work: Workspace, edges: DataFrame) -> DataFrame:
    """Large-star and small-star steps in turn, which take logarithmic rounds even on a path."""
    while True:
        edges = work.checkpoint(_small_star(work.checkpoint(_large_star(edges))))
        if _are_stars(edges):
            return edges


def _large_star(edges: DataFrame) -> DataFrame:
    """Tie each node's greater neighbours to the least of itself and its neighbours."""
    least = edges.groupBy("right").agg(F.min("left").alias("least"))
    return edges.join(least.withColumnRenamed("right", "left"), "left", "left").select(
        F.coalesce("least", "left").alias("left"), "right"
    )


def _small_star(edges: DataFrame) -> DataFrame:
    """Tie each node and its lesser neighbours to the least of them."""
    least = edges.groupBy("right").agg(F.min("left").alias("least"))
    moved = F.when(F.col("left") == F.col("least"), F.col("right")).otherwise(F.col("left"))
    return (
        edges.join(least, "right", "inner")
        .select(F.col("least").alias("left"), moved.alias("right"))
        .distinct()
    )


def _are_stars(edges: DataFrame) -> bool:
    """Whether each node either is a centre, or has one edge, to a centre."""
    as_leaf = edges.select(F.col("right").alias("node"), F.lit(1).alias("leaf"))
    as_centre = edges.select(F.col("left").alias("node"), F.lit(0).alias("leaf"))
    roles = as_leaf.unionByName(as_centre).groupBy("node")
    counted = roles.agg(F.max("leaf").alias("is_leaf"), F.count("*").alias("edges"))
    return counted.where("is_leaf = 1 and edges > 1").isEmpty()
