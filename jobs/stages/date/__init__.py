"""The date stage: each article's publish time from all the evidence, and each story's origin.

Each step keeps a table of `schemas.dating` up to date, starting from what the steps before it have
changed.
"""

from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.date import cases, feeds, own, redirects, rounds, stories, zones
from schemas import dating
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, FEED_ENTRIES, REPRINTS, STORIES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES


def date(work: Work) -> None:
    fetched = work.scope(*(work.changed(table, "url_key") for table in (CAPTURES, PAGES, MEMBERS)))
    feeds.read_new_feeds(work, fetched)
    redirects.follow_moves(work, fetched)
    own.gather_own_dates(work, fetched)
    zones.learn_zones(work)
    cases.gather_cases(work)
    rounds.judge_cases(work)
    stories.place_in_stories(work, fetched)


STAGE = Stage(
    "date",
    version=5,
    reads=(MEMBERS, PAGES, CAPTURES, LINKS),
    writes=(
        *(ARTICLES, STORIES, REPRINTS, FEED_ENTRIES, dating.MOVES, dating.OLD_ADDRESSES),
        *(dating.OWN_DATES, dating.SITE_CLOCKS, dating.DIRECTIONS, dating.CASES),
        *(dating.JUDGEMENTS, dating.LAGS),
    ),
    run=date,
    rules=("zone",),
)
