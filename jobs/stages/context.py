"""The context stage: keywords, senses, times, places and names, from each story's origin."""

from collections import defaultdict
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine import tasks
from jobs.engine.keys import Keys
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.engine.writing import copy_to
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.context import CONTEXT, STORIES_READ, SYNSETS, TERM_COUNTS
from schemas.ledger import REJECTS
from udfs.context.keywords import Frequencies
from udfs.context.rows import ANALYSED, finish_stories, read_stories
from udfs.context.senses.encoder import EncoderUnavailable
from udfs.context.senses.english import load_scorer
from udfs.context.senses.synsets import synset_rows

# A few seconds of work.
STORIES_PER_TASK = 1500
# Only the commonest terms are counted. Any other is taken to occur in one story.
MAX_VOCABULARY = 200_000
# A made-up term that every story has, so that its count is the number of stories.
EVERY_STORY = ""
_READ_FROM = ("text", "language", "published_date", "published_at", "published_offset")
_SAME_TEXT = ("article_id", "fingerprint")
_ANALYSED = scratch_table(ANALYSED)


def context(work: Work) -> None:
    if not work.snapshot.files(SYNSETS):
        work.publisher.write(SYNSETS, synset_rows())
    stories = work.changed(ARTICLES, "story_id")
    articles = work.table(ARTICLES).having("story_id", stories)
    if (read := work.table(STORIES_READ).having("story_id", stories)).count:
        articles = articles.having("article_id", forget_changed(work, read, articles))
    work.counts["in"] = total = articles.where(is_origin=True).count
    if not total:
        return
    method, model = work.settings.senses, work.settings.senses_model
    try:
        load_scorer(method, model)
    except (ValueError, EncoderUnavailable) as error:
        raise DatelineError(str(error)) from error
    # Each task writes one range of the table's sort order.
    ranges = origins(articles).repartitionByRange(
        work.tasks(total, STORIES_PER_TASK), *CONTEXT.sort_key
    )
    [analysed] = work.compute(
        ranges.sortWithinPartitions(*CONTEXT.sort_key),
        lambda task: ((_ANALYSED, batch) for batch in read_stories(method, model, task)),
        _ANALYSED,
        total=total,
        unit="stories",
    )
    count_terms(work, analysed)
    finish = partial(finish_stories, document_frequencies(work.snapshot))
    work.produce_from(analysed, finish, *ANALYSED.names)


def origins(articles: Slice) -> DataFrame:
    columns = ["article_id", "story_id", "url", "published_year", "title", *_READ_FROM]
    return (
        articles.frame(*columns, "is_origin")
        .where("is_origin")
        .select(*columns, F.xxhash64(*_READ_FROM, "title").alias("fingerprint"))
    )


def forget_changed(work: Work, read: Slice, articles: Slice) -> Keys:
    """Forget the stories that changed or are gone. Returns the `article_id`s that need reading.

    A story that only has a new id, because a copy joined it, keeps its context.
    """
    wanted = work.save(origins(articles).select(STORIES_READ.names))
    changes = work.outstanding(read, wanted, tuple(STORIES_READ.names))
    renamed = changes.new.having(_SAME_TEXT, changes.gone.values(_SAME_TEXT))
    stale = work.table(CONTEXT).having("article_id", changes.gone.values("article_id"))
    work.delete(stale)
    for names in work.append(STORIES_READ, renamed).read():
        kept = stale.having("article_id", Keys.union(names["article_id"].chunks))
        work.append(CONTEXT, kept.map(partial(with_story_ids, names)))
    forgotten = changes.gone.without(renamed, "article_id").values("article_id")
    work.delete(work.table(REJECTS).having("record_id", forgotten))
    return changes.new.without(renamed, "article_id").values("article_id")


def with_story_ids(names: pa.Table, rows: pa.Table) -> pa.Table:
    ids = names["story_id"].take(pc.index_in(rows["article_id"], names["article_id"]))
    return rows.drop_columns("story_id").append_column("story_id", ids)


def count_terms(work: Work, stories: Slice) -> None:
    """Add each story's distinct `terms` to the counts, and keep the commonest."""
    counts = stories.map(_term_counts, "language", "terms").plus(work.table(TERM_COUNTS))
    work.publisher.drop(TERM_COUNTS, work.own_files(TERM_COUNTS))
    if counts.count <= tasks.DRIVER_ROWS:
        # Arrow sums so many in a tenth of the time that the Spark job takes.
        if parts := list(counts.read()):
            work.publisher.write(TERM_COUNTS, _commonest(pa.concat_tables(parts)))
        return
    commonest = (
        counts.frame()
        .groupBy("language", "term")
        .agg(F.sum("stories").alias("stories"))
        .orderBy(F.col("term") != EVERY_STORY, F.desc("stories"), "language", "term")
        .limit(MAX_VOCABULARY)
    )
    work.produce(commonest, copy_to(TERM_COUNTS))


def _commonest(counts: pa.Table) -> pa.Table:
    sums = counts.group_by(["language", "term"]).aggregate([("stories", "sum")])
    sums = sums.rename_columns({"stories_sum": "stories"})
    sums = sums.append_column("is_total", pc.equal(sums["term"], EVERY_STORY))
    order = dict.fromkeys(("is_total", "stories"), "descending")
    order |= dict.fromkeys(("language", "term"), "ascending")
    return sums.sort_by(list(order.items())).slice(0, MAX_VOCABULARY)


def _term_counts(stories: pa.Table) -> pa.Table:
    stories = stories.filter(stories["terms"].is_valid())  # the others could not be read
    terms, languages = stories["terms"].combine_chunks(), stories["language"]
    each = {"language": languages.take(pc.list_parent_indices(terms)), "term": terms.flatten()}
    every = {"language": languages, "term": pa.repeat(EVERY_STORY, len(stories))}
    both = pa.concat_tables([pa.table(each), pa.table(every)])
    counts = both.group_by(["language", "term"], use_threads=False).aggregate([([], "count_all")])
    return counts.rename_columns({"count_all": "stories"})


def document_frequencies(snapshot: Snapshot) -> dict[str, Frequencies]:
    """By language."""
    is_shared = (pc.field("stories") > 1) | (pc.field("term") == EVERY_STORY)
    counted = snapshot.dataset(TERM_COUNTS).to_table(filter=is_shared)
    having: dict[str, dict[str, int]] = defaultdict(dict)
    for language, term, count in zip(*counted.to_pydict().values(), strict=True):
        having[language][term] = count
    return {
        language: Frequencies(counts.pop(EVERY_STORY), counts)
        for language, counts in having.items()
    }


STAGE = Stage(
    "context",
    version=4,
    reads=(ARTICLES,),
    writes=(CONTEXT, STORIES_READ, SYNSETS, TERM_COUNTS),
    run=context,
    settings=("senses", "senses_model"),
)
