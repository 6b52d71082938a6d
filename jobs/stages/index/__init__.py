"""The index stage: make new and changed stories searchable, and captures quick to find."""

from collections import defaultdict

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.index import captures
from jobs.stages.index.shards import Tally, shard_count, shard_rows, shards_to_redo
from jobs.stages.index.stories import fingerprints, with_contents
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from schemas.search import INDEX_DELETIONS, INDEX_FILES, INDEXED
from udfs.batches import rows_of


def index(work: Work) -> None:
    index_stories(work)
    captures.index_captures(work)


def index_stories(work: Work) -> None:
    entries = work.checkpoint(compared_with_index(work, fingerprints(work)))
    shards: dict[str, Tally] = defaultdict(Tally)
    new, outdated = 0, set()
    for shard, state, count in entries.groupBy("shard", "state").count().collect():
        if state == "new":
            new += count
        elif state == "current":
            shards[shard].live += count
        else:
            shards[shard].deleted += count
            outdated |= {shard} if state == "outdated" else set()

    redone = shards_to_redo(shards, new, purge=has_new_exclusions(work))
    in_redone = F.col("shard").isin(sorted(redone))
    if redone:
        for table in (INDEXED, INDEX_FILES, INDEX_DELETIONS):
            work.remove(table, entries.where(in_redone).select("shard").distinct())
    if outdated - redone:
        work.append(INDEX_DELETIONS, entries.where((F.col("state") == "outdated") & ~in_redone))

    work.counts["in"] = new
    work.counts["folded"] = folded = sum(shards[name].live for name in redone)
    if total := new + folded:
        wanted = entries.where(
            (F.col("state") == "new") | ((F.col("state") == "current") & in_redone)
        ).select("story_id", "fingerprint")
        tasks = shard_count(total, work.spark.sparkContext.defaultParallelism, folding=folded > 0)
        stories = with_contents(work, wanted).repartition(tasks, "story_id")
        work.produce(stories, lambda batches: shard_rows(rows_of(batches)), total, "stories")


def compared_with_index(work: Work, stories: DataFrame) -> DataFrame:
    """Each story and each entry of the index, as `new`, `current`, `outdated` or `deleted`."""
    indexed, deleted = work.read(INDEXED), work.read(INDEX_DELETIONS)
    state = F.when(F.col("shard").isNull(), "new").when(F.col("wanted"), "current")
    return (
        indexed.join(deleted, ["shard", "story_id"], "left_anti")
        .join(stories.withColumn("wanted", F.lit(True)), ["story_id", "fingerprint"], "full")
        .select("shard", "story_id", "fingerprint", state.otherwise("outdated").alias("state"))
        .unionByName(deleted.withColumn("state", F.lit("deleted")), allowMissingColumns=True)
    )


def has_new_exclusions(work: Work) -> bool:
    """Their words must leave the shards, not merely stop matching."""
    manifest = work.snapshot.manifest
    before = manifest.stages.get("index")
    return before is not None and before.exclusions != manifest.exclusions


STAGE = Stage(
    "index",
    version=1,
    reads=(STORIES, ARTICLES, CONTEXT, *captures.READS),
    writes=(INDEXED, INDEX_FILES, INDEX_DELETIONS, *captures.WRITES),
    run=index,
)
