"""The group stage: take site templates out of articles, and gather copies into stories.

The steps in `copies`, `components` and `stories` need no warehouse. Here their signatures and
verdicts are kept, so that no text is signed, and no pair compared, twice. A change is followed from
its shares to its texts, to their buckets, and to the components that those touch.
"""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import Changes, reconcile, refresh
from jobs.engine.scope import Scope
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.engine.writing import Producer
from jobs.stages.group.articles import article_versions, as_articles, as_history, as_rejects
from jobs.stages.group.copies import PAIR, pairs_among, to_compare, to_sign
from jobs.stages.group.members import UNGROUPED, Members
from jobs.stages.group.nearby import candidates_for, unsettled_by
from jobs.stages.group.shares import shares_to_clean
from jobs.stages.group.stories import named_by_least_article, stories_of_texts
from schemas.archive import CAPTURES
from schemas.grouping import ARRIVALS, MEMBERS, SIGNATURES, VERDICTS, VERSIONS
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.batches import Batches
from udfs.group.batches import compare, sign
from udfs.group.buckets import DROPS
from udfs.group.stories import Strictness


def group(work: Work) -> None:
    members = cleaned_articles(work)
    if members.edited.is_empty:
        return
    earlier = work.snapshot.files(SIGNATURES)
    sign_new_texts(work, members)
    unsettled = unsettled_by(work, work.scope(work.changed(SIGNATURES)), earlier)
    before = _copies(work, unsettled)
    compare_new_pairs(work, members, unsettled)
    matched = Changes(before, _copies(work, unsettled), PAIR).either
    regroup(work, members, members.connected_with(work.scope(members.edited, matched)))


def cleaned_articles(work: Work) -> Members:
    shares, scope = shares_to_clean(work)
    versions = work.checkpoint(article_versions(work, shares, scope))
    [(count, notices)] = versions.agg(F.count_if("is_current"), F.count_if("is_notice")).collect()
    work.counts["in"] = count
    refused = reconcile(work, REJECTS, as_rejects(versions), ["record_id"], scope)
    if notices:
        work.append(REJECTS, refused)
    members = Members(work, as_articles(versions), scope)
    history = members.edited.of(as_history(versions), "article_id")
    refresh(work, VERSIONS, history, members.edited, "article_id")
    return members


def sign_new_texts(work: Work, members: Members) -> None:
    texts = members.having(members.edited, ["text_id", "text"])
    new = reconcile(work, SIGNATURES, texts, ["text_id"], members.edited)
    count = members.edited.count or work.counts["in"]
    added = work.produce(to_sign(work, new, count), _into(SIGNATURES, sign))
    work.counts["signed"] = added[SIGNATURES.name]


def compare_new_pairs(work: Work, members: Members, texts: Scope) -> None:
    if texts.is_empty:
        return
    candidates = candidates_for(work, texts)
    pairs = texts.of(pairs_among(candidates), "right")
    new = reconcile(work, VERDICTS, pairs, PAIR, texts, "right")
    counts = candidates.select(*DROPS).unionByName(
        new.select(F.lit(1).alias("compared")), allowMissingColumns=True
    )
    [sums] = counts.agg(*(F.sum(name).alias(name) for name in counts.columns)).collect()
    work.counts.update({name: count or 0 for name, count in sums.asDict().items()})
    if total := work.counts["compared"]:
        both = to_compare(work, new, total, members.having(work.scope(new), ["text_id", "text"]))
        work.produce(both, _into(VERDICTS, compare), total, unit="pairs")


def regroup(work: Work, members: Members, texts: Scope) -> None:
    """`texts` are whole components."""
    articles, count = members.having(texts, UNGROUPED), work.counts["in"]
    verdicts, pairs = work.read_in(VERDICTS, texts, "right"), work.snapshot.count(VERDICTS)
    if not work.is_whole:
        articles, verdicts = work.checkpoint(articles), work.checkpoint(verdicts.where("is_copy"))
        count, pairs = articles.count(), verdicts.count()
    work.counts["regrouped"] = count
    signatures = work.read_in(SIGNATURES, texts, "text_id")
    strictness = Strictness(work.settings.min_overlap, work.settings.rewrites)
    stories = stories_of_texts(work, verdicts, pairs, signatures, articles, strictness)
    members.store(named_by_least_article(work, articles, count, stories), texts)


def _copies(work: Work, texts: Scope) -> DataFrame:
    return texts.of(work.read(VERDICTS, [*PAIR, "is_copy"]), "right").where("is_copy")


def _into(table: Table, step: Callable[[Batches], Batches]) -> Producer:
    return lambda batches: ((table, batch) for batch in step(batches))


STAGE = Stage(
    "group",
    version=4,
    reads=(PAGES, CAPTURES),
    writes=(MEMBERS, VERSIONS, ARRIVALS, SIGNATURES, VERDICTS),
    run=group,
    settings=("min_overlap", "rewrites"),
    mixes_methods=False,
)
