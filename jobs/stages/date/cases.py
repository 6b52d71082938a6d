"""Finding the unsettled articles whose clues may have changed, and gathering those again."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import Changes, refresh
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.stages.date import clues, redirects
from jobs.stages.date.zones import with_zones
from schemas.dating import CASES, DIRECTIONS, OLD_ADDRESSES, OWN_DATES, SITE_CLOCKS
from schemas.links import LINKS

_ENDS = ("source_key", "target_key")


def gather_cases(work: Work) -> None:
    stirred = _stirred(work)
    if stirred.is_empty:
        return
    articles, unsettled, ends = _surroundings(work, stirred)
    if not (turned := _learn_directions(work, stirred, ends)).is_empty and not work.is_whole:
        posts = work.scope(work.read_in(DIRECTIONS, turned, "host", ["source_key"]))
        stirred = work.scope(stirred, _neighbours(work, posts))
        articles, unsettled, ends = _surroundings(work, stirred)

    backwards = _backwards(work.read_in(DIRECTIONS, work.scope(ends.select("host")), "host"))
    links = redirects.links_into(work, LINKS, unsettled, clues.LINK_COLUMNS)
    found = clues.link_clues(ends, backwards).union(clues.sightings(articles, links))
    stories = work.scope(articles.select("story_id"))
    copies = clues.earliest_copies(work.read_in(OWN_DATES, stories, "story_id"))
    cases = clues.cases(with_zones(work, articles), found, copies)
    refresh(work, CASES, cases, stirred, "url_key")


def _stirred(work: Work) -> Scope:
    """The articles that have changed, or have a neighbour, link, copy or zone that has."""
    if work.is_whole:
        return work.scope()
    changed = work.scope(work.changed(OWN_DATES, "url_key"), work.changed(OLD_ADDRESSES))
    stories, sites = (
        work.scope(work.changed(table, column))
        for table, column in ((OWN_DATES, "story_id"), (SITE_CLOCKS, "site"))
    )
    return work.scope(
        changed,
        _neighbours(work, changed),
        redirects.with_new_addresses(work, work.scope(work.changed(LINKS))),
        work.read_in(OWN_DATES, stories, "story_id", ["url_key"]),
        work.read_in(OWN_DATES, sites, "site", ["url_key"]),
    )


def _neighbours(work: Work, articles: Scope) -> DataFrame:
    return _telling_links(work, articles, articles).select(*_ENDS)


def _surroundings(work: Work, stirred: Scope) -> tuple[DataFrame, Scope, DataFrame]:
    """The unsettled among them, as rows and as a scope; and the links that matter, with ends."""
    articles = work.read_in(OWN_DATES, stirred, "url_key").where(F.col("day").isNull())
    articles = articles if work.is_whole else work.checkpoint(articles)
    unsettled = work.scope(articles.select("url_key"))
    links = _telling_links(work, stirred, unsettled)
    linked = work.read_in(OWN_DATES, work.scope(links.select(*_ENDS)), "url_key")
    return articles, unsettled, work.checkpoint(clues.with_both_ends(linked, links))


def _telling_links(work: Work, out_of: Scope, into: Scope) -> DataFrame:
    # Menus and sidebars are most of all links, and are rewritten long after publication.
    is_telling = F.col("in_body") | F.col("rel").isNotNull()
    links = work.read_in(LINKS, out_of, "source_key", clues.LINK_COLUMNS).where(is_telling)
    if not work.is_whole:
        targets = redirects.with_old_addresses(work, into)
        inward = work.read_in(LINKS, targets, "target_key", clues.LINK_COLUMNS).where(is_telling)
        links = work.checkpoint(links.union(out_of.outside(inward, "source_key")))
    return redirects.redirected(work, links)


def _learn_directions(work: Work, stirred: Scope, ends: DataFrame) -> Scope:
    """Returns the hosts that now page the other way."""
    before = work.snapshot.files(DIRECTIONS)
    refresh(
        work, DIRECTIONS, stirred.of(clues.directions(ends), "source_key"), stirred, "source_key"
    )
    hosts = work.scope(work.changed(DIRECTIONS))
    if hosts.is_empty or hosts.is_everything:
        return hosts
    was, now = (
        _backwards(work.read_in(DIRECTIONS, hosts, "host", files=files)) for files in (before, None)
    )
    return work.scope(Changes(was, now, ["host"]).either)


def _backwards(directions: DataFrame) -> DataFrame:
    """Many themes call the newer post "previous". The host's dated posts show whether it does."""
    hosts = directions.groupBy("host").agg((F.sum("direction") < 0).alias("backwards"))
    return hosts.where("backwards")
