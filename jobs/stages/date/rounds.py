"""Running the rounds of `udfs.date.rounds`, in one task or across the cluster."""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from schemas.table import spark_schema
from udfs.date.batches import INFERRED_DATES, all_rounds, one_round
from udfs.date.rounds import MAX_ROUNDS

# This many cases take a task some seconds and some hundreds of megabytes. Each round in Spark
# takes about a second however few there are.
MAX_CASES_IN_ONE_TASK = 50_000
_PASSED_ON = ("url_key", "day", "earliest", "latest", "method", "lower_bound", "upper_bound")

Checkpoint = Callable[[DataFrame], DataFrame]


def inferred_dates(cases: DataFrame, count: int, checkpoint: Checkpoint) -> DataFrame:
    """Each of the `count` cases' `url_key` and `inferred`."""
    if count <= MAX_CASES_IN_ONE_TASK:
        results = cases.repartition(1).mapInArrow(all_rounds, spark_schema(INFERRED_DATES))
    else:
        results = infer_by_rounds(cases, checkpoint)
    return results.select("url_key", F.struct(*INFERRED_DATES.names).alias("inferred"))


def _links(cases: DataFrame) -> DataFrame:
    """Each case, as `dependent`, with the `url_key` of another case that one of its clues names."""
    return cases.select(F.col("url_key").alias("dependent"), F.explode("waits_on").alias("url_key"))


def infer_by_rounds(cases: DataFrame, checkpoint: Checkpoint) -> DataFrame:
    """After the first round, redo only the cases whose neighbours' results have changed."""
    schema, links = spark_schema(INFERRED_DATES), checkpoint(_links(cases).distinct())
    known = changed = checkpoint(cases.mapInArrow(one_round, schema))
    for _ in range(MAX_ROUNDS - 1):
        dependents = links.join(changed, "url_key", "left_semi").select("dependent")
        neighbours = (
            links.join(dependents, "dependent", "left_semi")
            .join(known.select(*_PASSED_ON), "url_key", "inner")
            .select("dependent", F.struct(*_PASSED_ON).alias("v"))
            .groupBy(F.col("dependent").alias("url_key"))
            .agg(F.collect_list("v").alias("neighbours"))
        )
        fresh = cases.join(neighbours, "url_key", "inner").mapInArrow(one_round, schema)
        before = known.select("url_key", F.struct(*INFERRED_DATES.names).alias("before"))
        changed = checkpoint(
            fresh.join(before, "url_key", "inner")
            .where(F.struct(*INFERRED_DATES.names) != F.col("before"))
            .select(*INFERRED_DATES.names)
        )
        if changed.isEmpty():
            break
        known = checkpoint(known.join(changed, "url_key", "left_anti").unionByName(changed))
    return known
