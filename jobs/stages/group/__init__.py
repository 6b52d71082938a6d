"""The group stage: take site templates out of articles, and gather copies into stories.

The steps in `copies`, `components` and `stories` need no warehouse. Here their signatures and
verdicts are kept, so that no text is signed, and no pair compared, twice.
"""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import reconcile, refresh
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.engine.writing import Producer
from jobs.stages.group.articles import article_versions, as_articles, as_history, as_rejects
from jobs.stages.group.copies import PAIR, candidates_of, pairs_among, to_compare, to_sign
from jobs.stages.group.stories import named_by_least_article, stories_of_texts
from schemas.archive import CAPTURES
from schemas.grouping import MEMBERS, SIGNATURES, VERDICTS, VERSIONS
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.batches import Batches
from udfs.group.batches import compare, sign
from udfs.group.buckets import DROPS
from udfs.group.stories import Strictness


def group(work: Work) -> None:
    versions = work.checkpoint(article_versions(work))
    [(count, notices)] = versions.agg(F.count_if("is_current"), F.count_if("is_notice")).collect()
    work.counts["in"] = count
    refresh(work, VERSIONS, as_history(versions), "article_id", "capture_id")
    refused = reconcile(work, REJECTS, as_rejects(versions), ["record_id"])
    if notices:
        work.append(REJECTS, refused)

    articles = as_articles(versions)
    signatures = signatures_of(work, articles)
    verdicts = verdicts_on(work, signatures, articles)
    strictness = Strictness(work.settings.min_overlap, work.settings.rewrites)
    stories = stories_of_texts(
        work, verdicts, work.snapshot.count(VERDICTS), signatures, articles, strictness
    )
    work.publisher.drop(MEMBERS, work.own_files(MEMBERS))
    work.append_as_divided(MEMBERS, named_by_least_article(articles, count, stories))


def signatures_of(work: Work, articles: DataFrame) -> DataFrame:
    """`text_id` and `bands` of each distinct text."""
    new = reconcile(work, SIGNATURES, articles.select("text_id", "text"), ["text_id"])
    added = work.produce(to_sign(work, new, work.counts["in"]), _into(SIGNATURES, sign))
    work.counts["signed"] = added[SIGNATURES.name]
    return work.read(SIGNATURES)


def verdicts_on(work: Work, signatures: DataFrame, articles: DataFrame) -> DataFrame:
    candidates = candidates_of(work, signatures, work.snapshot.count(SIGNATURES))
    new = reconcile(work, VERDICTS, pairs_among(candidates), PAIR)
    counts = candidates.select(*DROPS).unionByName(
        new.select(F.lit(1).alias("compared")), allowMissingColumns=True
    )
    [sums] = counts.agg(*(F.sum(name).alias(name) for name in counts.columns)).collect()
    work.counts.update({name: count or 0 for name, count in sums.asDict().items()})
    if total := work.counts["compared"]:
        texts = to_compare(work, new, total, articles)
        work.produce(texts, _into(VERDICTS, compare), total, unit="pairs")
    return work.read(VERDICTS)


def _into(table: Table, step: Callable[[Batches], Batches]) -> Producer:
    return lambda batches: ((table, batch) for batch in step(batches))


STAGE = Stage(
    "group",
    version=3,
    reads=(PAGES, CAPTURES),
    writes=(MEMBERS, VERSIONS, SIGNATURES, VERDICTS),
    run=group,
    settings=("min_overlap", "rewrites"),
    mixes_methods=False,
)
