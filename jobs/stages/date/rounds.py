"""Running the rounds of `udfs.date.rounds`, in one task or across the cluster."""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from schemas.dating import CASES, JUDGEMENTS
from udfs.date.batches import all_rounds, one_round
from udfs.date.rounds import MAX_ROUNDS

# This many cases take a task some seconds and some hundreds of megabytes. Each round in Spark
# takes about a second however few there are.
MAX_CASES_IN_ONE_TASK = 50_000
_PASSED_ON = ("url_key", "day", "earliest", "latest", "method", "floor", "ceiling")

Checkpoint = Callable[[DataFrame], DataFrame]


def judge_cases(work: Work) -> None:
    """A verdict rests on the cases within as many links as there are later rounds."""
    links = _links(work.read(CASES, ["url_key", "clues"]))
    listeners = _spread(work, work.scope(work.changed(CASES)), links, "url_key")
    heard = _spread(work, listeners, links, "listener")
    cases = work.read_in(CASES, heard, "url_key")
    work.counts["judged"] = count = work.count(CASES) if work.is_whole else cases.count()
    if count <= MAX_CASES_IN_ONE_TASK:
        judged = cases.repartition(1).mapInArrow(all_rounds, JUDGEMENTS.spark)
    else:
        judged = verdicts_by_rounds(work.checkpoint(cases), work.checkpoint)
    refresh(work, JUDGEMENTS, listeners.of(judged, "url_key"), listeners, "url_key")


def _links(cases: DataFrame) -> DataFrame:
    """Each `listener`, and the `url_key` of an unsettled article that one of its clues names."""
    links = cases.select(
        F.col("url_key").alias("listener"), F.explode("clues.key").alias("url_key")
    )
    return links.where(F.col("url_key").isNotNull())


def _spread(work: Work, keys: Scope, links: DataFrame, near_end: str) -> Scope:
    for _ in range(MAX_ROUNDS - 1 if keys.count else 0):
        before, keys = keys, work.scope(keys, keys.of(links, near_end))
        if keys.count == before.count:
            break
    return keys


def verdicts_by_rounds(cases: DataFrame, checkpoint: Checkpoint) -> DataFrame:
    """After the first round, judges only the cases whose neighbours' verdicts have changed."""
    schema, links = JUDGEMENTS.spark, checkpoint(_links(cases).distinct())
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
        before = known.select("url_key", F.struct(*JUDGEMENTS.names).alias("before"))
        changed = checkpoint(
            fresh.join(before, "url_key", "inner")
            .where(F.struct(*JUDGEMENTS.names) != F.col("before"))
            .select(*JUDGEMENTS.names)
        )
        if changed.isEmpty():
            break
        known = checkpoint(known.join(changed, "url_key", "left_anti").unionByName(changed))
    return known
