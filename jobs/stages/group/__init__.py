"""The group stage: take site templates out of articles, and gather copies into stories."""

from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.group.articles import latest_articles, without_templates
from jobs.stages.group.copies import confirmed_copies, pairs_sharing_bands, signatures_of
from jobs.stages.group.stories import named_by_least_article, stories_of_texts
from schemas.archive import CAPTURES
from schemas.grouping import MEMBERS, SIGNATURES, VERDICTS
from schemas.pages import PAGES


def group(work: Work) -> None:
    articles = work.checkpoint(without_templates(work, latest_articles(work)))
    work.counts["in"] = articles.count()
    signatures = signatures_of(work, articles)
    copies = confirmed_copies(work, pairs_sharing_bands(work, signatures), articles)
    stories = stories_of_texts(work, copies, signatures, articles)
    work.publisher.drop(MEMBERS, work.own_files(MEMBERS))
    work.append_as_divided(MEMBERS, named_by_least_article(articles, work.counts["in"], stories))


STAGE = Stage(
    "group",
    version=2,
    reads=(PAGES, CAPTURES),
    writes=(MEMBERS, SIGNATURES, VERDICTS),
    run=group,
)
