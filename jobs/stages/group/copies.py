"""Finding the pairs of texts that are worth comparing."""

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.stages.group.workspace import Workspace
from schemas.table import spark_schema
from udfs.group.buckets import (
    CANDIDATES,
    PAIRS,
    PARCELS,
    Focus,
    bucket_members,
    likely_pairs,
    proposals,
)

# Some seconds of work each.
TEXTS_PER_TASK = 20_000
PAIRS_PER_TASK = 10_000
# A worker sorts one part of the buckets at a time: a few megabytes.
TEXTS_PER_PART = 1000
# A bucket that holds every text reaches its worker in slices of about so many.
TEXTS_PER_SLICE = 100_000
PAIR = PAIRS.names


def candidates_of(work: Workspace, signatures: DataFrame, texts: int) -> DataFrame:
    """The rows of CANDIDATES."""
    step = partial(bucket_members, parts_for(texts), texts // TEXTS_PER_SLICE + 1)
    members = signatures.mapInArrow(step, spark_schema(PARCELS))
    return candidates_among(work, members, texts, Focus.RIGHT)


def parts_for(texts: int) -> int:
    return texts // TEXTS_PER_PART + 1


def candidates_among(work: Workspace, members: DataFrame, texts: int, focus: Focus) -> DataFrame:
    steps = ((partial(proposals, parts_for(texts)), PARCELS), (likely_pairs, CANDIDATES))
    rows = members
    for step, schema in steps:
        rows = rows.repartition(work.tasks(texts, TEXTS_PER_TASK), "part")
        rows = rows.sortWithinPartitions("part", "slice")
        rows = rows.mapInArrow(partial(step, focus=focus), spark_schema(schema))
    return rows


def pairs_among(candidates: DataFrame) -> DataFrame:
    return candidates.select(PAIR).dropna()


def to_compare(work: Workspace, pairs: DataFrame, count: int, articles: DataFrame) -> DataFrame:
    """The input of `compare`: the pairs with their texts."""
    texts = articles.select("text_id", "text").dropDuplicates(["text_id"])
    for side in PAIR:
        named = texts.select(F.col("text_id").alias(side), F.col("text").alias(f"{side}_text"))
        pairs = pairs.join(named, side, "inner")
    # By the greater text, since a giant bucket pairs all its texts with the least one.
    return pairs.repartition(work.tasks(count, PAIRS_PER_TASK), "right").sortWithinPartitions(PAIR)
