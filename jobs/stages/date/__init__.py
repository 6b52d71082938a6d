"""The date stage: each article's publish time from all the evidence, and each story's origin.

Each step gives the rows that `reach` has found to a function of the method, and replaces their
part of one table with the result.
"""

from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.keys import NOTHING, Keys
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.stage import Stage
from jobs.engine.work import Changes, Work
from jobs.engine.writing import Output
from jobs.stages.date import clues, feeds, history, own, reach, redirects, rounds, stories, zones
from jobs.stages.date.cases import cases_with_clues
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, FEED_ENTRIES, REPRINTS, STORIES
from schemas.dating import CASE, DATINGS, HOSTS, MOVES
from schemas.grouping import MEMBERS
from schemas.kept import names_in
from schemas.ledger import CHANGES
from schemas.links import LINKS
from schemas.pages import PAGES
from udfs.batches import Batches
from udfs.date.batches import articles_and_stories
from udfs.extract.rules import changed_hosts

ARTICLES_PER_TASK = 50_000
_OWN = [column.name for column in DATINGS.columns if column not in CASE]
_WITH_CLUES = [name for name in DATINGS.names if name != "inferred"]
_REPRINT = ("origin_outlet", "outlet", "origin_month")
_PLACED = scratch_table(ARTICLES.arrow), scratch_table(STORIES.arrow)


def date(work: Work) -> None:
    fetched = reach.fetched(work)
    entries = feeds.read_new_feeds(work, fetched)
    moved = follow_moves(work, fetched)
    dated = date_alone(work, reach.articles_to_redate(work, fetched, entries, moved))
    hosts = learn_hosts(work, dated.keys("site"))
    gathered = gather_cases(work, reach.cases_to_gather(work, dated, hosts, moved))
    inferred = infer_dates(work, *reach.cases_to_infer(work, gathered))
    changed = reach.stories_to_place(work, fetched | inferred.keys("url_key"), dated, hosts)
    if changed:
        count_reprints(work, place_in_stories(work, changed))


def follow_moves(work: Work, fetched: Keys) -> Changes:
    captures = work.table(CAPTURES).having("url_key", fetched).frame(*redirects.OF_CAPTURES)
    pages = work.table(PAGES).having("url_key", fetched).frame(*redirects.OF_PAGES)
    found = redirects.moved_keys(captures.where(~work.is_excluded(F.col("url_key"))), pages)
    steps = work.replace(MOVES, found, "target_key", fetched, on=("target_key", "moved_to"))
    affected = reach.near_by_moves(work, fetched | steps.keys("moved_to"))
    if not work.table(MOVES).having("target_key", affected).count:
        return steps
    around = reach.near_by_moves(work, affected)
    moves = work.table(MOVES).having("target_key", around).frame()
    articles = work.table(MEMBERS).having("url_key", around).frame("url_key")
    rows = work.save(redirects.followed(moves, articles)).having("target_key", affected)
    ends = work.replace(MOVES, rows, "target_key", affected)
    return Changes(steps.gone.saved().plus(ends.gone), ends.new)


def date_alone(work: Work, articles: Keys) -> Changes:
    """Date articles from their own pages, feeds and listings, and note which way "next" leads."""
    links = work.table(LINKS)
    paging = reach.paging(links.having("source_key", articles)).saved(*clues.LINK_COLUMNS)
    keys = articles | reach.with_articles(work, paging.keys("target_key"))
    lists = reach.links_into(work, links, keys).where_not(shown_date=None).saved(*own.OF_LISTS)
    rows = own.own_dates(
        work.table(MEMBERS).having("url_key", keys).frame(*own.OF_MEMBERS),
        work.table(PAGES).having("url_key", keys).frame(*own.OF_PAGES),
        work.table(CAPTURES).having("url_key", keys).frame(*own.OF_CAPTURES),
        redirected(
            work, reach.links_into(work, work.table(FEED_ENTRIES), keys), FEED_ENTRIES.names
        ),
        redirected(work, lists, own.OF_LISTS),
    )
    if paging.count:
        dated = work.save(rows)
        ends = clues.with_both_ends(dated.frame(), redirected(work, paging, clues.LINK_COLUMNS))
        directions = clues.directions(ends)
        rows = dated.having("url_key", articles).frame().join(directions, "url_key", "left")
    else:
        rows = rows.withColumn("direction", F.lit(None))
    rows = rows.withColumns({column.name: F.lit(None) for column in CASE})
    return work.replace(DATINGS, rows, "url_key", articles, on=_OWN)


def learn_hosts(work: Work, sites: Keys) -> Changes:
    manifest = work.snapshot.manifest
    rules = manifest.rules_with(["zone"])
    sites |= Keys.of(changed_hosts(manifest.rules_followed(work.stage), rules))
    tallies = work.table(DATINGS).having("site", sites).tallied(*zones.TALLIED)
    given = {site: rule["zone"] for site, rule in rules.items()}
    return work.replace(HOSTS, zones.learnt_hosts(tallies.frame(), given), "site", sites)


def gather_cases(work: Work, articles: Keys) -> Keys:
    """The clues of those that are unsettled. Returns the cases that have changed."""
    dated, links = work.table(DATINGS), work.table(LINKS)
    unsettled = dated.having("url_key", articles).where(day=None).saved(*_OWN)
    if not (keys := unsettled.values("url_key")):
        return NOTHING
    into = reach.links_into(work, links, keys).saved(*clues.LINK_COLUMNS)
    outward = reach.body_or_paging(links.having("source_key", keys)).saved(*clues.LINK_COLUMNS)
    near = outward.plus(reach.body_or_paging(into).lacking("source_key", keys))
    ends = reach.with_articles(work, near.values("source_key") | near.values("target_key"))
    linked = dated.having("url_key", ends).saved(*_OWN)
    hosts = unsettled.keys("host") | linked.keys("host")
    rows = cases_with_clues(
        unsettled.frame(),
        work.table(HOSTS).having("host", hosts).broadcast(),
        redirected(work, near, clues.LINK_COLUMNS),
        redirected(work, into, clues.LINK_COLUMNS),
        linked.frame(),
        dated.having("story_id", unsettled.values("story_id")).frame(*_OWN),
    )
    return work.replace(DATINGS, rows, "url_key", keys, on=_WITH_CLUES).new.keys("url_key")


def infer_dates(work: Work, affected: Keys, evidence: Keys) -> Changes:
    cases = work.table(DATINGS).having("url_key", evidence).where(day=None).saved(*_WITH_CLUES)
    work.counts["judged"] = cases.count
    results = rounds.inferred_dates(cases.frame(), cases.count, work.checkpoint)
    inferred = cases.having("url_key", affected)
    rows = inferred.frame().join(results, "url_key", "inner")
    return work.replace(DATINGS, rows, "url_key", inferred.values("url_key"))


def place_in_stories(work: Work, changed: Keys) -> Changes:
    dated = work.table(DATINGS).having("story_id", changed)
    keys, work.counts["in"] = dated.keys("url_key"), dated.count
    pages = work.table(PAGES).having("url_key", keys).frame("url_key", *stories.OF_THE_PAGE)
    dates = stories.dates(
        dated.frame(),
        work.table(HOSTS).having("host", dated.keys("host")).broadcast(),
    )
    members = work.table(MEMBERS).having("story_id", changed).frame(*stories.OF_MEMBERS)
    tasks = work.tasks(dated.count, ARTICLES_PER_TASK)

    def placed(batches: Batches) -> Iterator[Output]:
        for both in articles_and_stories(batches):
            yield from zip(_PLACED, both, strict=True)

    articles, origins = work.compute(
        stories.by_story(members, pages.drop("url_key"), dates, tasks), placed, *_PLACED
    )
    record_changes(work, articles, pages, changed)
    work.replace(STORIES, origins, "story_id", changed)
    return work.replace(ARTICLES, with_kept(work, articles, keys), "story_id", changed)


def record_changes(work: Work, articles: Slice, pages: DataFrame, stories: Keys) -> None:
    """Against what was last published, which a rebuild has dropped from the draft."""
    before = work.table(ARTICLES, work.publisher.earlier_files(ARTICLES)).having(
        "story_id", stories
    )
    found = history.changes(
        before.frame(*history.COMPARED), articles.frame(*history.COMPARED), pages
    )
    run = {"run_id": F.lit(work.run_id), "changed_at": F.lit(work.started_at)}
    work.counts["changes"] = work.append(CHANGES, found.withColumns(run)).count


def with_kept(work: Work, articles: Slice, keys: Keys) -> DataFrame | Slice:
    """The user's own columns come from the capture that has the article's text."""
    if not (kept := names_in(ARTICLES, work.snapshot.manifest.kept)):
        return articles
    captures = work.table(CAPTURES).having("url_key", keys).frame("capture_id", *kept)
    renamed = captures.select("capture_id", *(F.col(a).alias(b) for a, b in kept.items()))
    return articles.frame().join(renamed, "capture_id", "left")


def count_reprints(work: Work, placed: Changes) -> None:
    def reprinted(articles: Slice) -> Slice:
        return articles.where_not(origin_outlet=None)

    pairs = placed.narrowed(reprinted).keys(_REPRINT)
    copies = reprinted(work.table(ARTICLES)).having(_REPRINT, pairs)
    rows = stories.reprints(copies.frame(*_REPRINT, *stories.OF_A_REPRINT))
    work.replace(REPRINTS, rows, REPRINTS.order, pairs)


def redirected(work: Work, links: Slice, columns: Sequence[str]) -> DataFrame:
    old = work.table(MOVES).where_not(article_key=None)
    old = old.having("target_key", links.keys("target_key")) if old.files else old
    return redirects.redirected(links.frame(*columns), old.broadcast("target_key", "article_key"))


STAGE = Stage(
    "date",
    version=6,
    reads=(MEMBERS, PAGES, CAPTURES, LINKS),
    writes=(ARTICLES, STORIES, REPRINTS, FEED_ENTRIES, MOVES, DATINGS, HOSTS),
    run=date,
    rules=("zone",),
)
