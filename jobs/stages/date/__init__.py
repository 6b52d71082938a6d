"""The date stage: each article's publish time from all the evidence, and each story's origin."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.joins import broadcast_if_few
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.date import clues, own, redirects
from jobs.stages.date.rounds import Checkpoint, verdicts
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, STORIES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES
from schemas.table import sql_type
from udfs.date.batches import story_rows

LIGHT_COLUMNS = ("url_key", "url", "site", "story_id")


def date(work: Work) -> None:
    work.counts["in"] = work.snapshot.count(MEMBERS)
    dates = date_articles(
        members=work.read(MEMBERS, LIGHT_COLUMNS),
        pages=work.read(PAGES, [*own.PAGE_COLUMNS, "canonical_url"]),
        captures=work.read(CAPTURES, own.CAPTURE_COLUMNS).where(
            ~work.is_excluded(F.col("url_key"))
        ),
        links=work.read(LINKS, clues.LINK_COLUMNS),
        checkpoint=work.checkpoint,
    )
    dates = work.checkpoint(dates.drop(*LIGHT_COLUMNS[1:]))
    articles = work.read(MEMBERS).join(dates, "url_key", "inner")
    refresh(work, STORIES, work.checkpoint(stories(articles)), "story_id")
    origins = work.read(STORIES, ["origin_id"]).withColumnRenamed("origin_id", "article_id")
    articles = articles.join(origins.withColumn("origin", F.lit(True)), "article_id", "left")
    articles = articles.withColumn("is_origin", F.col("origin").isNotNull())
    unfilled = [field for field in ARTICLES.arrow if field.name not in articles.columns]
    articles = articles.withColumns({f.name: F.lit(None).cast(sql_type(f.type)) for f in unfilled})
    refresh(work, ARTICLES, articles.select(*ARTICLES.names), "article_id")


def date_articles(
    members: DataFrame,
    pages: DataFrame,
    captures: DataFrame,
    links: DataFrame,
    checkpoint: Checkpoint,
) -> DataFrame:
    """The members, with the date columns of `articles`."""
    moved = checkpoint(redirects.moved_keys(captures, pages))
    if not moved.isEmpty():
        old = checkpoint(redirects.old_addresses(moved, members))
        links = redirects.redirected(links, broadcast_if_few(old, old.count()))
    dating_links = checkpoint(clues.dating_links(links))
    articles = checkpoint(
        clues.with_listings(own.with_own_dates(members, pages, captures), dating_links)
    )

    unsettled = articles.where(F.col("day").isNull()).select("url_key", "first_fetched_at")
    count = unsettled.count()
    seen = clues.sightings(broadcast_if_few(unsettled, count), links)
    found = clues.link_clues(articles, dating_links).union(seen)
    judged = verdicts(clues.cases(articles, found), count, checkpoint)
    return with_verdicts(articles, judged).select(*members.columns, *_date_columns())


def with_verdicts(articles: DataFrame, judged: DataFrame) -> DataFrame:
    verdict = judged.select("url_key", F.struct(*judged.columns).alias("verdict"))
    return articles.join(verdict, "url_key", "left")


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
        "published_precision": F.when(day.isNull(), verdict["precision"]).otherwise(
            F.col("published_precision")
        ),
        "published_earliest": F.coalesce(day, verdict["earliest"]),
        "published_latest": F.coalesce(day, verdict["latest"]),
        "published_method": method,
        "date_evidence": F.coalesce(verdict["evidence"], F.array(stated)),
        "published_year": F.coalesce(F.year(published), F.lit(0)),
    }
    kept = (F.col(name) for name in ("modified_at", "first_fetched_at", "fetched"))
    return [*(value.alias(name) for name, value in columns.items()), *kept]


def stories(articles: DataFrame) -> DataFrame:
    """The origin is the copy known to be out soonest, unless its date is not to be believed."""
    # Other bounds are days in UTC, and must lead by more than a change of zone.
    is_firm = F.col("published_earliest") == F.col("published_latest")
    order = (
        F.asc_nulls_last(F.date_add("published_latest", F.when(is_firm, 0).otherwise(1))),
        F.desc_nulls_last("published_earliest"),
        F.asc_nulls_last("published_at"),
        F.asc_nulls_last("first_fetched_at"),
        "article_id",
    )
    return (
        articles.repartition("story_id")
        .sortWithinPartitions("story_id", *order)
        .select(
            *("story_id", "article_id", "url", "site", "title", "language", "fetched"),
            *("published_date", "published_at", "published_precision", "published_method"),
        )
        .mapInArrow(story_rows, STORIES.spark)
    )


STAGE = Stage(
    "date",
    version=2,
    reads=(MEMBERS, PAGES, CAPTURES, LINKS),
    writes=(ARTICLES, STORIES),
    run=date,
)
