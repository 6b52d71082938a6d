"""The index stage: make new and changed stories searchable, and captures quick to find."""

from functools import reduce
from operator import or_

from jobs.engine.shards import drop_shards, mark_outdated, tallies
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.index import captures
from jobs.stages.index.shards import shard_count, shard_writer, shards_to_redo
from jobs.stages.index.stories import fingerprints, with_contents
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from schemas.search import INDEX_FILES, INDEXED
from udfs.index.terms import analyser_version


def index(work: Work) -> None:
    index_stories(work)
    captures.index_captures(work)


def index_stories(work: Work) -> None:
    changed = (work.changed(table, "story_id") for table in (STORIES, ARTICLES, CONTEXT))
    stories = reduce(or_, changed)
    wanted = work.save(fingerprints(work, stories))
    new = mark_outdated(work, INDEXED, wanted, "story_id", stories).new
    work.counts["in"] = new.count

    redone = shards_to_redo(tallies(work.table(INDEXED)), new.count, purge=has_new_exclusions(work))
    folded = drop_shards(work, redone, INDEXED, INDEX_FILES)
    work.counts["folded"] = folded.count
    if total := (pending := new.saved().plus(folded)).count:
        tasks = shard_count(total, work.runner.cores, folding=folded.count > 0)
        # Stories of like date share a shard, so that a search bounded by date reads few.
        rows = with_contents(work, pending).repartitionByRange(tasks, "published_date", "story_id")
        work.produce(rows, shard_writer(), total, "stories")


def has_new_exclusions(work: Work) -> bool:
    """Their words must leave the shards, not merely stop matching."""
    manifest = work.snapshot.manifest
    before = manifest.stages.get("index")
    return before is not None and before.exclusions != manifest.exclusions


STAGE = Stage(
    "index",
    version=3,
    reads=(STORIES, ARTICLES, CONTEXT, *captures.READS),
    writes=(INDEXED, INDEX_FILES, *captures.WRITES),
    run=index,
    mixes_methods=False,
    analyser=analyser_version(),
)
