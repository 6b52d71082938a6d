"""Bringing each story's copies together, to find its origin and compare the others with it."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.changes import refresh
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.stages.date import history
from jobs.stages.date.zones import with_zones
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, REPRINTS, STORIES
from schemas.dating import JUDGEMENTS, LAGS, OWN_DATES, SITE_CLOCKS
from schemas.grouping import MEMBERS
from schemas.ledger import CHANGES
from schemas.pages import PAGE_FACTS, PAGES
from schemas.table import spark_schema
from udfs.date.batches import PLACED, placed_rows

OF_THE_PAGE = ("url", "digest", "canonical_url", "site_name", *(fact.name for fact in PAGE_FACTS))
_KEPT = (
    *("modified_at", "first_fetched_at", "fetched"),
    *("zone", "is_clock_wrong", "feed", "feed_offset", "sitemap"),
)
_OF_MEMBERS = [name for name in MEMBERS.names if name in ARTICLES.names]


def place_in_stories(work: Work, fetched: Scope) -> None:
    stories = _stories_reached(work, fetched)
    if stories.is_empty:
        return
    own = work.read_in(OWN_DATES, stories, "story_id")
    keys = work.scope(own.select("url_key"))
    members = work.read_in(MEMBERS, stories, "story_id", _OF_MEMBERS)
    pages = work.read_in(PAGES, keys, "url_key", ("url_key", *OF_THE_PAGE))
    dates = _dates(with_zones(work, own), work.read_in(JUDGEMENTS, keys, "url_key"))
    articles = work.checkpoint(placed_in_stories(members, pages.drop("url_key"), dates))
    work.counts["in"] = work.snapshot.count(MEMBERS) if work.is_whole else keys.count or 0

    _record_changes(work, articles, pages, stories)
    table = work.snapshot.widened(ARTICLES)
    refresh(work, table, _with_kept(work, articles, keys), stories, "story_id")
    refresh(work, STORIES, articles.where("is_origin").select("story.*"), stories, "story_id")
    _count_reprints(work, articles, stories)


def _stories_reached(work: Work, fetched: Scope) -> Scope:
    if work.is_whole:
        return work.scope()
    keys = work.scope(fetched, work.changed(JUDGEMENTS))
    return work.scope(
        *(work.changed(table, "story_id") for table in (MEMBERS, OWN_DATES)),
        work.read_in(OWN_DATES, keys, "url_key", ["story_id"]),
        work.read_in(OWN_DATES, work.scope(work.changed(SITE_CLOCKS)), "site", ["story_id"]),
    )


def _dates(own: DataFrame, judged: DataFrame) -> DataFrame:
    """Each article's `url_key`, with its date and what is known of its clock."""
    verdict = judged.select("url_key", F.struct(*judged.columns).alias("verdict"))
    return own.join(verdict, "url_key", "left").select("url_key", *_date_columns(), *_KEPT)


def _date_columns() -> list[Column]:
    verdict, day = F.col("verdict"), F.col("day")
    stated = F.struct(
        *(F.col("published_method").alias("kind"), "url", day.alias("date")),
        F.lit("day").alias("precision"),
    )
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


def placed_in_stories(members: DataFrame, pages: DataFrame, dates: DataFrame) -> DataFrame:
    """The rows of `articles`, with `story` on each origin and `reprint` on some copies."""
    # The other bounds are days in UTC, and must lead by more than a change of zone.
    is_firm = F.col("published_earliest") == F.col("published_latest")
    order = (
        F.asc_nulls_last(F.date_add("published_latest", F.when(is_firm, 0).otherwise(1))),
        F.desc_nulls_last("published_earliest"),
        F.asc_nulls_last("published_at"),
        F.asc_nulls_last("published_local"),
        "article_id",
    )
    return (
        members.join(pages, ["url", "digest"], "left")
        .join(dates, "url_key", "inner")
        .repartition("story_id")
        .sortWithinPartitions("story_id", *order)
        .mapInArrow(placed_rows, spark_schema(PLACED))
    )


def _with_kept(work: Work, articles: DataFrame, keys: Scope) -> DataFrame:
    """The user's own columns come from the capture that has the article's text."""
    if not (kept := list(work.snapshot.manifest.kept)):
        return articles
    captures = work.read_in(work.snapshot.widened(CAPTURES), keys, "url_key", ["capture_id", *kept])
    return articles.select(*ARTICLES.names).join(captures, "capture_id", "left")


def _record_changes(work: Work, articles: DataFrame, pages: DataFrame, stories: Scope) -> None:
    """Against what was last published, which a rebuild has dropped from the draft."""
    files = work.publisher.earlier_files(ARTICLES)
    found = history.changes(
        work.read_in(ARTICLES, stories, "story_id", history.COMPARED, files), articles, pages
    )
    run = {"run_id": F.lit(work.run_id), "changed_at": F.lit(work.started_at)}
    work.counts["changes"] = work.append_as_divided(CHANGES, found.withColumns(run))


def _count_reprints(work: Work, articles: DataFrame, stories: Scope) -> None:
    pair = F.concat_ws(" ", *REPRINTS.order)
    lags = articles.where(F.col("reprint").isNotNull()).select("story_id", "site", "reprint.*")
    refresh(work, LAGS, lags.withColumn("pair", pair), stories, "story_id")
    pairs = work.scope(work.changed(LAGS))
    reprints = (
        work.read_in(LAGS, pairs, "pair")
        .groupBy(*REPRINTS.order)
        .agg(
            F.count("*").alias("stories"),
            F.round(F.median("lag_hours"), 2).alias("median_lag_hours"),
        )
    )
    refresh(work, REPRINTS, reprints, pairs, pair)
