"""The index stage: make new and changed stories searchable, and captures quick to find."""

from collections import defaultdict
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import Changes
from jobs.engine.joins import not_matching
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.index import captures
from jobs.stages.index.shards import Tally, shard_count, shard_rows, shards_to_redo
from jobs.stages.index.stories import fingerprints, with_contents
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from schemas.search import INDEX_DELETIONS, INDEX_FILES, INDEX_SHARDS, INDEXED
from udfs.batches import rows_of

_VERSION = 2
_OF_SHARDS = (INDEXED, INDEX_FILES, INDEX_SHARDS, INDEX_DELETIONS)


def index(work: Work) -> None:
    index_stories(work)
    captures.index_captures(work)


def index_stories(work: Work) -> None:
    drop_first_layout(work)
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
        for table in _OF_SHARDS:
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
        # Stories of like date share a shard, so that a search bounded by date reads few.
        stories = with_contents(work, wanted).repartitionByRange(
            tasks, "published_date", "story_id"
        )
        work.produce(stories, lambda batches: shard_rows(rows_of(batches)), total, "stories")


def drop_first_layout(work: Work) -> None:
    """Its shards cannot be searched together with today's, so every story is indexed anew."""
    if not work.snapshot.count(INDEX_SHARDS):
        for table in _OF_SHARDS:
            work.publisher.drop(table, work.own_files(table))
        if done := work.publisher.draft.stages.get(work.stage):
            done.version = _VERSION


def compared_with_index(work: Work, stories: DataFrame) -> DataFrame:
    """Each story and each entry of the index, as `new`, `current`, `outdated` or `deleted`."""
    deleted = work.read(INDEX_DELETIONS)
    live = not_matching(work.read(INDEXED), deleted)
    changes = Changes(live, work.checkpoint(stories), ["story_id", "fingerprint"])
    by_state = {"new": changes.new, "current": changes.kept, "outdated": changes.gone}
    by_state["deleted"] = deleted
    parts = (rows.withColumn("state", F.lit(state)) for state, rows in by_state.items())
    return reduce(lambda some, more: some.unionByName(more, allowMissingColumns=True), parts)


def has_new_exclusions(work: Work) -> bool:
    """Their words must leave the shards, not merely stop matching."""
    manifest = work.snapshot.manifest
    before = manifest.stages.get("index")
    return before is not None and before.exclusions != manifest.exclusions


STAGE = Stage(
    "index",
    version=_VERSION,
    reads=(STORIES, ARTICLES, CONTEXT, *captures.READS),
    writes=(*_OF_SHARDS, *captures.WRITES),
    run=index,
)
