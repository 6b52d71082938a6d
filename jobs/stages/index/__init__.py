"""The index stage: make new and changed stories searchable, and captures quick to find."""

from collections import Counter

from pyspark.sql import DataFrame

from jobs.engine.changes import Changes
from jobs.engine.joins import matching, not_matching
from jobs.engine.scope import Scope
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.index import captures
from jobs.stages.index.shards import Tally, shard_count, shard_writer, shards_to_redo
from jobs.stages.index.stories import fingerprints, with_contents
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from schemas.search import INDEX_DELETIONS, INDEX_FILES, INDEX_SHARDS, INDEXED
from udfs.index.terms import analyser_version

_SAME = ["story_id", "fingerprint"]
_OF_SHARDS = (INDEXED, INDEX_FILES, INDEX_SHARDS, INDEX_DELETIONS)


def index(work: Work) -> None:
    index_stories(work)
    captures.index_captures(work)


def index_stories(work: Work) -> None:
    scope = work.scope(*map(work.changed, (STORIES, ARTICLES, CONTEXT)))
    changes = Changes(
        live_entries(work, scope, "story_id"), work.checkpoint(fingerprints(work, scope)), _SAME
    )
    if work.snapshot.count(INDEXED):
        work.append(INDEX_DELETIONS, changes.gone)
    wanted = work.checkpoint(changes.new)
    work.counts["in"] = new = wanted.count()

    shards = tallies(work)
    if redone := shards_to_redo(shards, new, purge=has_new_exclusions(work)):
        names = work.spark.createDataFrame([(name,) for name in redone], "shard string")
        staying = matching(live_entries(work, work.scope(names), "shard"), names)
        wanted = work.checkpoint(wanted.unionByName(staying.select(_SAME)))
        for table in _OF_SHARDS:
            work.remove(table, names)
    work.counts["folded"] = folded = sum(shards[name].live for name in redone)
    if total := new + folded:
        tasks = shard_count(total, work.spark.sparkContext.defaultParallelism, folding=folded > 0)
        # Stories of like date share a shard, so that a search bounded by date reads few.
        stories = with_contents(work, wanted).repartitionByRange(
            tasks, "published_date", "story_id"
        )
        work.produce(stories, shard_writer(), total, "stories")


def live_entries(work: Work, scope: Scope, by: str) -> DataFrame:
    entries, deleted = (scope.of(work.read(table), by) for table in (INDEXED, INDEX_DELETIONS))
    return not_matching(entries, deleted)


def tallies(work: Work) -> dict[str, Tally]:
    if not work.snapshot.count(INDEXED):
        return {}
    every, deleted = (
        Counter(
            {
                row[0]: row[1]
                for row in work.read(table, ["shard"]).groupBy("shard").count().collect()
            }
        )
        for table in (INDEXED, INDEX_DELETIONS)
    )
    return {shard: Tally(count - deleted[shard], deleted[shard]) for shard, count in every.items()}


def has_new_exclusions(work: Work) -> bool:
    """Their words must leave the shards, not merely stop matching."""
    manifest = work.snapshot.manifest
    before = manifest.stages.get("index")
    return before is not None and before.exclusions != manifest.exclusions


STAGE = Stage(
    "index",
    version=3,
    reads=(STORIES, ARTICLES, CONTEXT, *captures.READS),
    writes=(*_OF_SHARDS, *captures.WRITES),
    run=index,
    mixes_methods=False,
    analyser=analyser_version(),
)
