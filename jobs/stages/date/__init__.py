"""The date stage: each article's publish time from all the evidence, and each story's origin."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.joins import broadcast_if_few
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.date import clues, feeds, own, redirects
from jobs.stages.date.rounds import Checkpoint, verdicts
from jobs.stages.date.stories import OF_THE_PAGE, placed_in_stories, reprints, stories
from jobs.stages.date.zones import with_zones
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, FEED_ENTRIES, REPRINTS, STORIES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES

LIGHT_COLUMNS = ("url_key", "url", "site", "story_id", "language")
_KEPT = (
    *("modified_at", "first_fetched_at", "fetched"),
    *("zone", "is_clock_wrong", "feed", "feed_offset", "sitemap"),
)


def date(work: Work) -> None:
    work.counts["in"] = work.snapshot.count(MEMBERS)
    rules = work.snapshot.manifest.rules_with(STAGE.rules)
    dates = date_articles(
        members=work.read(MEMBERS, LIGHT_COLUMNS),
        pages=work.read(PAGES, [*own.PAGE_COLUMNS, "canonical_url"]),
        captures=work.read(CAPTURES, own.CAPTURE_COLUMNS).where(
            ~work.is_excluded(F.col("url_key"))
        ),
        links=work.read(LINKS, clues.LINK_COLUMNS),
        entries=feeds.feed_entries(work),
        checkpoint=work.checkpoint,
        zones={site: rule["zone"] for site, rule in rules.items()},
    )
    articles = work.checkpoint(
        placed_in_stories(work.read(MEMBERS), work.read(PAGES, OF_THE_PAGE), dates)
    )
    refresh(work, work.snapshot.widened(ARTICLES), with_kept(work, articles), "article_id")
    refresh(work, STORIES, stories(articles), "story_id")
    refresh(work, REPRINTS, reprints(articles), *REPRINTS.order)


def with_kept(work: Work, articles: DataFrame) -> DataFrame:
    """The user's own columns come from the capture that has the article's text."""
    if not (kept := list(work.snapshot.manifest.kept)):
        return articles
    captures = work.read(work.snapshot.widened(CAPTURES), ["capture_id", *kept])
    return articles.select(*ARTICLES.names).join(captures, "capture_id", "left")


def date_articles(
    members: DataFrame,
    pages: DataFrame,
    captures: DataFrame,
    links: DataFrame,
    entries: DataFrame,
    checkpoint: Checkpoint,
    zones: dict[str, str] | None = None,
) -> DataFrame:
    """Each member's `url_key`, with its date and what is known of its clock."""
    old = redirects.old_addresses(captures, pages, members, checkpoint)
    links, entries = redirects.redirected(links, old), redirects.redirected(entries, old)
    articles = own.with_own_dates(members, pages, captures, feeds.own_entries(entries))
    articles = with_zones(articles, zones or {})
    lists = links.unionByName(feeds.as_links(entries), allowMissingColumns=True)
    articles = checkpoint(clues.with_listings(articles, lists))

    unsettled = articles.where(F.col("day").isNull()).select("url_key", "first_fetched_at")
    count = unsettled.count()
    seen = clues.sightings(broadcast_if_few(unsettled, count), links)
    found = clues.link_clues(articles, links).union(seen)
    judged = verdicts(clues.cases(articles, found), count, checkpoint)
    verdict = judged.select("url_key", F.struct(*judged.columns).alias("verdict"))
    return articles.join(verdict, "url_key", "left").select("url_key", *_date_columns(), *_KEPT)


def _date_columns() -> list[Column]:
    verdict, day = F.col("verdict"), F.col("day")
    stated = F.struct(F.col("published_method").alias("kind"), "url", day.alias("date"))
    method = F.coalesce(verdict["method"], "published_method")
    is_own = method == F.col("published_method")
    published = F.coalesce(day, verdict["day"])
    columns = {
        "published_date": published,
        "published_at": F.when(is_own, F.col("published_at")),
        "published_offset": F.when(is_own, F.col("published_offset")),
        "published_local": F.when(is_own, F.col("published_local")),
        "published_precision": F.when(day.isNull(), verdict["precision"]).otherwise(
            F.col("published_precision")
        ),
        "published_earliest": F.coalesce(day, verdict["earliest"]),
        "published_latest": F.coalesce(day, verdict["latest"]),
        "published_method": method,
        "date_evidence": F.coalesce(verdict["evidence"], F.array(stated)),
        "date_chains": F.coalesce(verdict["chains"], F.array(F.array())),
        "published_year": F.coalesce(F.year(published), F.lit(0)),
    }
    return [value.alias(name) for name, value in columns.items()]


STAGE = Stage(
    "date",
    version=3,
    reads=(MEMBERS, PAGES, CAPTURES, LINKS),
    writes=(ARTICLES, STORIES, REPRINTS, FEED_ENTRIES),
    run=date,
    rules=("zone",),
)
