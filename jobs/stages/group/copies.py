"""Finding the pairs of texts that are copies. No text is signed, and no pair compared, twice."""

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import reconcile
from jobs.engine.joins import broadcast_if_few
from jobs.engine.work import Work
from schemas.grouping import SIGNATURES, VERDICTS
from schemas.table import spark_schema
from udfs.group.batches import compare, sign
from udfs.group.buckets import PAIRS, PARCELS, bucket_members, likely_pairs, proposals

# Some seconds of work each.
TEXTS_PER_TASK = 20_000
PAIRS_PER_TASK = 10_000
# A worker sorts one part of the buckets at a time: a few megabytes.
TEXTS_PER_PART = 1000
PAIR = PAIRS.names


def signatures_of(work: Work, articles: DataFrame) -> DataFrame:
    """`text_id` and `bands` of each distinct text."""
    new = reconcile(work, SIGNATURES, articles.select("text_id", "text"), ["text_id"])
    spread = new.repartition(work.tasks(work.counts["in"], TEXTS_PER_TASK), "text_id")
    added = work.produce(spread.sortWithinPartitions("text_id"), sign)
    work.counts["signed"] = added[SIGNATURES.name]
    return work.read(SIGNATURES)


def pairs_sharing_bands(work: Work, signatures: DataFrame) -> DataFrame:
    texts = work.snapshot.count(SIGNATURES)
    parts, tasks = texts // TEXTS_PER_PART + 1, work.tasks(texts, TEXTS_PER_TASK)
    parcels = signatures
    for step in (bucket_members, proposals):
        parcels = parcels.mapInArrow(partial(step, parts), spark_schema(PARCELS))
        parcels = parcels.repartition(tasks, "part").sortWithinPartitions("part")
    return parcels.mapInArrow(likely_pairs, spark_schema(PAIRS))


def confirmed_copies(work: Work, pairs: DataFrame, articles: DataFrame) -> DataFrame:
    """The verdicts on those of `pairs` that are copies."""
    new = reconcile(work, VERDICTS, work.checkpoint(pairs), PAIR)
    work.counts["compared"] = total = new.count()
    if total:
        # By the greater text, since a giant bucket pairs all its texts with the least one.
        spread = _with_texts(new, total, articles).repartition(
            work.tasks(total, PAIRS_PER_TASK), "right"
        )
        work.produce(spread.sortWithinPartitions(PAIR), compare, total, unit="pairs")
    return work.read(VERDICTS).where("is_copy").drop("is_copy")


def _with_texts(pairs: DataFrame, count: int, articles: DataFrame) -> DataFrame:
    wanted = pairs.select(F.explode(F.array(*PAIR)).alias("text_id"))
    texts = (
        articles.select("text_id", "text")
        .join(broadcast_if_few(wanted, 2 * count), "text_id", "left_semi")
        .dropDuplicates(["text_id"])
    )
    for side in PAIR:
        named = texts.select(F.col("text_id").alias(side), F.col("text").alias(f"{side}_text"))
        pairs = pairs.join(named, side, "inner")
    return pairs
