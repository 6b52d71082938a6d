"""The group stage: take site templates out of articles, and gather copies into stories.

The method, in `articles`, `copies` and `stories`, needs no warehouse. This module stores its
signatures and comparisons, so that no text is signed and no pair compared twice. `reach` finds what
a batch affects: windows of articles, then their texts' buckets, then the components of those.
"""

from collections.abc import Callable, Iterator

from jobs.engine.keys import NOTHING, Keys
from jobs.engine.repeats import first_of_each
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.stage import Stage
from jobs.engine.work import Changes, Work
from jobs.engine.writing import Output, Producer
from jobs.stages.group import reach
from jobs.stages.group.articles import OF_CAPTURES, OF_PAGES, by_window, pages_with_windows
from jobs.stages.group.copies import PAIR, to_compare
from jobs.stages.group.stories import stories_of_texts, with_story_ids
from schemas.archive import CAPTURES
from schemas.grouping import ARRIVALS, COMPARISONS, MEMBERS, SIGNATURES, VERSIONS
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table
from udfs.batches import Batches
from udfs.group.batches import clean, compare, sign
from udfs.group.buckets import DROPS
from udfs.group.cleaned import UNGROUPED, as_articles, as_rejects, as_versions
from udfs.group.stories import Strictness

_SAME_ARTICLE = ("article_id", "fingerprint")
_CLEANED = {
    scratch_table(UNGROUPED): as_articles,
    scratch_table(VERSIONS.arrow): as_versions,
    scratch_table(REJECTS.arrow): as_rejects,
}


def group(work: Work) -> None:
    edits = clean_articles(work)
    if not (edited := edits.keys("text_id")):
        return
    members = work.table(MEMBERS).plus(edits.new).without(edits.gone, _SAME_ARTICLE)
    signed = sign_new_texts(work, members, edited)
    compared = compare_new_pairs(work, members, reach.texts_to_pair(work, signed))
    regroup(work, members, reach.connected_texts(work, edited, compared))


def clean_articles(work: Work) -> Changes:
    """Returns the members that are out of date, and the articles that take their place."""
    changed, keys = reach.windows_to_clean(work)
    pages = pages_with_windows(
        work.table(PAGES).having("url_key", keys).frame(*OF_PAGES),
        work.table(CAPTURES).having("url_key", keys).frame(*OF_CAPTURES),
        changed.frame("url_key", "site", "window"),
        changed.count,
    )

    def cleaned(batches: Batches) -> Iterator[Output]:
        for batch in clean(batches):
            yield from ((table, rows_for(batch)) for table, rows_for in _CLEANED.items())

    articles, versions, rejects = work.compute(
        by_window(work, pages, changed.count), cleaned, *_CLEANED
    )
    work.counts["in"] = articles.count
    work.replace(REJECTS, rejects, "record_id", keys)
    # Most articles of a window come out as they did before.
    stored = work.table(MEMBERS).having("url_key", keys)
    edits = Changes(
        stored.without(articles, _SAME_ARTICLE), articles.without(stored, _SAME_ARTICLE)
    )
    edited = edits.keys("article_id")
    work.replace(VERSIONS, versions.having("article_id", edited), "article_id", edited)
    return edits


def sign_new_texts(work: Work, members: Slice, texts: Keys) -> Changes:
    stored, wanted = (rows.having("text_id", texts) for rows in (work.table(SIGNATURES), members))
    changes = work.outstanding(stored, wanted, "text_id")
    unsigned = first_of_each(work, changes.new, "text_id")
    written = work.produce_from(unsigned, _into(SIGNATURES, sign), "text_id", "text")
    added = work.table(SIGNATURES, written[SIGNATURES])
    work.counts["signed"] = added.count
    return Changes(changes.gone, added)


def compare_new_pairs(work: Work, members: Slice, texts: Keys) -> Changes:
    """Bring up to date the comparisons in which one of `texts` is the `right` text."""
    stored = work.table(COMPARISONS).having("right", texts)
    candidates = reach.candidates(work, texts)
    for drops in candidates.where(right=None).read(*DROPS):
        work.counts.update({name: sum(drops[name].to_pylist()) for name in DROPS})
    pairs = candidates.where_not(right=None).having("right", texts)
    changes = work.outstanding(stored, pairs, tuple(PAIR))
    work.counts["compared"] = total = changes.new.count
    if not total:
        return Changes(changes.gone, stored.having("right", NOTHING))
    sides = members.having("text_id", changes.new.values("left") | changes.new.values("right"))
    both = to_compare(work, changes.new.frame(*PAIR), total, sides.frame("text_id", "text"))
    added = work.produce(both, _into(COMPARISONS, compare), total, unit="pairs")
    return Changes(changes.gone, work.table(COMPARISONS, added[COMPARISONS]))


def regroup(work: Work, members: Slice, texts: Keys) -> None:
    """`texts` are whole components."""
    articles = members.having("text_id", texts)
    copies = work.table(COMPARISONS).having("right", texts).where(is_copy=True).saved()
    copied = copies.values("left") | copies.values("right")
    stories = stories_of_texts(
        work,
        copies.frame(),
        copies.count,
        work.table(SIGNATURES).having("text_id", copied).frame(),
        articles.having("text_id", copied).frame("text_id", "site", "title", "text"),
        Strictness(work.settings.min_overlap, work.settings.rewrites),
    )
    names = work.save(with_story_ids(articles.frame(*_SAME_ARTICLE, "text_id"), stories))
    work.counts["regrouped"] = names.count
    stored = work.table(MEMBERS).having("text_id", texts)
    new = work.outstanding(stored, names, (*_SAME_ARTICLE, "story_id", "component")).new
    rows = articles.having("article_id", new.keys("article_id")).frame(*UNGROUPED.names)
    named = new.broadcast("article_id", "story_id", "component")
    work.append(MEMBERS, rows.join(named, "article_id", "inner"))


def _into(table: Table, step: Callable[[Batches], Batches]) -> Producer:
    return lambda batches: ((table, batch) for batch in step(batches))


STAGE = Stage(
    "group",
    version=5,
    reads=(PAGES, CAPTURES),
    writes=(MEMBERS, VERSIONS, ARRIVALS, SIGNATURES, COMPARISONS),
    run=group,
    settings=("min_overlap", "rewrites"),
    mixes_methods=False,
)
