"""Running the rounds of `udfs.date.rounds`, in one task or across the cluster."""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from schemas.table import spark_schema
from udfs.date.batches import VERDICTS, all_rounds, one_round
from udfs.date.rounds import MAX_ROUNDS

# This many cases take a task some seconds and some hundreds of megabytes. Each round in Spark
# takes about a second however few there are.
MAX_CASES_IN_ONE_TASK = 50_000
_PASSED_ON = ("url_key", "day", "earliest", "latest", "method", "floor", "ceiling")

Checkpoint = Callable[[DataFrame], DataFrame]


def verdicts(cases: DataFrame, count: int, checkpoint: Checkpoint) -> DataFrame:
    """Each of the `count` cases' `url_key` and `verdict`."""
    if count <= MAX_CASES_IN_ONE_TASK:
        judged = cases.repartition(1).mapInArrow(all_rounds, spark_schema(VERDICTS))
    else:
        judged = verdicts_by_rounds(cases, checkpoint)
    return judged.select("url_key", F.struct(*VERDICTS.names).alias("verdict"))


def _links(cases: DataFrame) -> DataFrame:
    """Each `listener`, and the `url_key` of an unsettled article that one of its clues names."""
    return cases.select(F.col("url_key").alias("listener"), F.explode("waits_on").alias("url_key"))


def verdicts_by_rounds(cases: DataFrame, checkpoint: Checkpoint) -> DataFrame:
    """After the first round, judges only the cases whose neighbours' verdicts have changed."""
    schema, links = spark_schema(VERDICTS), checkpoint(_links(cases).distinct())
    known = changed = checkpoint(cases.mapInArrow(one_round, schema))
    for _ in range(MAX_ROUNDS - 1):
        listeners = links.join(changed, "url_key", "left_semi").select("listener")
        heard = (
            links.join(listeners, "listener", "left_semi")
            .join(known.select(*_PASSED_ON), "url_key", "inner")
            .select("listener", F.struct(*_PASSED_ON).alias("v"))
            .groupBy(F.col("listener").alias("url_key"))
            .agg(F.collect_list("v").alias("heard"))
        )
        fresh = cases.join(heard, "url_key", "inner").mapInArrow(one_round, schema)
        before = known.select("url_key", F.struct(*VERDICTS.names).alias("before"))
        changed = checkpoint(
            fresh.join(before, "url_key", "inner")
            .where(F.struct(*VERDICTS.names) != F.col("before"))
            .select(*VERDICTS.names)
        )
        if changed.isEmpty():
            break
        known = checkpoint(known.join(changed, "url_key", "left_anti").unionByName(changed))
    return known
