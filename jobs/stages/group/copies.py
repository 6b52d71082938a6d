"""Finding the pairs of texts that are worth comparing."""

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.joins import broadcast_if_few
from jobs.stages.group.workspace import Workspace
from schemas.table import spark_schema
from udfs.group.buckets import CANDIDATES, PAIRS, PARCELS, bucket_members, likely_pairs, proposals

# Some seconds of work each.
TEXTS_PER_TASK = 20_000
PAIRS_PER_TASK = 10_000
# A worker sorts one part of the buckets at a time: a few megabytes.
TEXTS_PER_PART = 1000
# A bucket that holds every text reaches its worker in slices of about so many.
TEXTS_PER_SLICE = 100_000
PAIR = PAIRS.names


def to_sign(work: Workspace, articles: DataFrame, count: int) -> DataFrame:
    """The input of `sign`."""
    spread = articles.repartition(work.tasks(count, TEXTS_PER_TASK), "text_id")
    return spread.select("text_id", "text").sortWithinPartitions("text_id")


def candidates_of(work: Workspace, signatures: DataFrame, texts: int) -> DataFrame:
    """The rows of CANDIDATES, computed."""
    parts, tasks = texts // TEXTS_PER_PART + 1, work.tasks(texts, TEXTS_PER_TASK)
    slices = texts // TEXTS_PER_SLICE + 1
    parcels = signatures
    for step in (partial(bucket_members, parts, slices), partial(proposals, parts)):
        parcels = parcels.mapInArrow(step, spark_schema(PARCELS))
        parcels = parcels.repartition(tasks, "part").sortWithinPartitions("part", "slice")
    return work.checkpoint(parcels.mapInArrow(likely_pairs, spark_schema(CANDIDATES)))


def pairs_among(candidates: DataFrame) -> DataFrame:
    return candidates.select(PAIR).dropna()


def to_compare(work: Workspace, pairs: DataFrame, count: int, articles: DataFrame) -> DataFrame:
    """The input of `compare`: the pairs with their texts."""
    wanted = pairs.select(F.explode(F.array(*PAIR)).alias("text_id"))
    texts = (
        articles.select("text_id", "text")
        .join(broadcast_if_few(wanted, 2 * count), "text_id", "left_semi")
        .dropDuplicates(["text_id"])
    )
    for side in PAIR:
        named = texts.select(F.col("text_id").alias(side), F.col("text").alias(f"{side}_text"))
        pairs = pairs.join(named, side, "inner")
    # By the greater text, since a giant bucket pairs all its texts with the least one.
    return pairs.repartition(work.tasks(count, PAIRS_PER_TASK), "right").sortWithinPartitions(PAIR)
