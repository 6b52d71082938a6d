"""Grouping a DataFrame's texts by the steps of the group stage."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from dateline.spark.columns import ERROR, Input
from jobs.engine.joins import broadcast_if_few
from jobs.stages.group.articles import by_window
from jobs.stages.group.copies import (
    PAIRS_PER_TASK,
    TEXTS_PER_TASK,
    candidates_of,
    pairs_among,
    to_compare,
)
from jobs.stages.group.stories import stories_of_texts, with_story_ids
from jobs.stages.group.windows import with_windows
from schemas.grouping import COMPARISONS, SIGNATURES
from schemas.table import DOUBLE, STRING, spark_schema
from udfs.batches import Batches, Row, batches_of, rows_of
from udfs.group.batches import CLEANED, clean, compare, sign
from udfs.group.stories import Strictness
from udfs.overlap.likeness import likeness
from udfs.urls import article_id, site_of, url_key

ADDED = ("story_id", "copy_kind", "similarity", "is_fullest")
# A `capture_id` here stands for the rows that are alike in all that grouping reads.
_PAGE = pa.schema(
    (name, STRING) for name in ("capture_id", "article_id", "site", "url", "title", "text")
)
_LIKENESS = pa.schema([("capture_id", STRING), ("copy_kind", STRING), ("similarity", DOUBLE)])
_UNKNOWN = {"first_seen": "timestamp", "last_seen": "timestamp", "digest": "string"}
_DATES = ("published_date", "published_at", "published_local")
# Spark Connect does not say how many cores there are.
_ASSUMED_CORES = 8
_MIN_ROWS_PER_TASK = 500


def group_copies(
    df: DataFrame,
    text: str = "text",
    id: str = "url",
    *,
    published_at: str | None = None,
    min_overlap: float = 0.0,
    rewrites: bool = True,
    prefix: str = "",
) -> DataFrame:
    """Add `story_id`, `copy_kind`, `similarity`, `is_fullest` and `error`. This runs jobs at once.

    `text`, `id` and `published_at` name columns. Columns `url` and `title`, and the dates that
    `read_pages` adds, are used where they exist. A story's origin is its earliest row, or else its
    longest, and has no `copy_kind`. One row of each story `is_fullest`: the copy that
    `dateline export corpus` would take.
    """
    if not 0 <= min_overlap <= 1:
        raise ValueError(f"min_overlap must be from 0 to 1, not {min_overlap!r}.")
    given = Input(df, ADDED, prefix)
    roles = {"text": given.need("text", text, "string"), "id": given.need("id", id)}
    roles |= {"url": roles["id"]} | given.found("url", "title")
    dates = given.found(*_DATES).values()
    order = [given.need("published_at", published_at)] if published_at else list(dates)
    read = {role: F.col(number).cast("string") for role, number in roles.items()}
    read.setdefault("title", F.lit(None).cast("string"))

    work = _Session(df.sparkSession)
    rows = work.checkpoint(given.rows.withColumn("capture_id", _key(read, order)))
    count = rows.count()
    texts = rows.where(read["text"].rlike(r"\S")).dropDuplicates(["capture_id"])
    texts = texts.select("capture_id", *(value.alias(role) for role, value in read.items()))
    cleaned = work.checkpoint(_cleaned(work, texts, count))
    articles = cleaned.where("is_current")
    stories = _stories(work, articles, count, Strictness(min_overlap, rewrites))
    names = work.checkpoint(with_story_ids(articles.select("article_id", "text_id"), stories))
    members = articles.join(broadcast_if_few(names, count), "article_id", "inner")
    members = work.checkpoint(members.select("capture_id", "story_id", "text"))
    dated = rows.select("capture_id", *order).dropDuplicates(["capture_id"])
    found = (
        cleaned.select("capture_id", "is_notice")
        .join(members.drop("text"), "capture_id", "left")
        .join(_likenesses(work, members, count, dated, order), "capture_id", "left")
        .join(_fullest(members, dated, order), "capture_id", "left")
    )
    return given.named(_with_results(rows, work.checkpoint(found)))


class _Session:
    """What the group stage's steps need from a `Work`, on a caller's session."""

    def __init__(self, spark: SparkSession) -> None:
        context = getattr(spark, "_sc", None)  # none over Spark Connect
        self.counts: Counter[str] = Counter()
        self._cores = context.defaultParallelism if context else _ASSUMED_CORES
        self._has_folder = bool(context and context.getCheckpointDir())

    def tasks(self, rows: int, per_task: int) -> int:
        return max(min(self._cores, rows // _MIN_ROWS_PER_TASK), rows // per_task + 1)

    def checkpoint(self, rows: DataFrame) -> DataFrame:
        saved = rows.checkpoint() if self._has_folder else rows.localCheckpoint()
        return saved.toDF(*saved.columns)  # fresh columns, so that any two can be joined


def _key(read: dict[str, Column], order: list[str]) -> Column:
    values = F.array(*read.values(), *(F.col(number).cast("string") for number in order))
    return F.substring(F.sha2(F.to_json(values), 256), 1, 32)


def _cleaned(work: _Session, texts: DataFrame, count: int) -> DataFrame:
    """Each row is an article of one version. Rows that share an id are each given their own."""
    is_alone = F.count("*").over(Window.partitionBy("article_id")) == 1
    as_bytes = (F.col(name).cast("binary").alias(name) for name in texts.columns)
    pages = (
        texts.select(*as_bytes)
        .mapInArrow(_as_pages, spark_schema(_PAGE))
        .withColumn(
            "article_id", F.when(is_alone, F.col("article_id")).otherwise(F.col("capture_id"))
        )
        .withColumns({name: F.lit(None).cast(kind) for name, kind in _UNKNOWN.items()})
        .transform(with_windows, "url", "capture_id")
    )
    return by_window(work, pages, count).mapInArrow(clean, spark_schema(CLEANED))


def _as_pages(batches: Batches) -> Iterator[pa.RecordBatch]:
    def page(raw: Row) -> Row:
        # Spark lets a string hold any bytes.
        row = {name: (value or b"").decode(errors="replace") for name, value in raw.items()}
        return row | {
            "article_id": article_id(url_key(row["id"])),
            "site": site_of(row["url"]) or row["capture_id"],
            "title": row["title"] or None,
        }

    return batches_of(map(page, rows_of(batches)), _PAGE)


def _stories(work: _Session, articles: DataFrame, count: int, strictness: Strictness) -> DataFrame:
    spread = articles.select("text_id", "text").repartition(
        work.tasks(count, TEXTS_PER_TASK), "text_id"
    )
    signatures = work.checkpoint(
        spread.dropDuplicates(["text_id"]).mapInArrow(sign, SIGNATURES.spark)
    )
    pairs = work.checkpoint(pairs_among(candidates_of(work, signatures, count)))
    compared = pairs.count()
    sides = pairs.select(F.explode(F.array(*pairs.columns)).alias("text_id"))
    texts = articles.join(broadcast_if_few(sides, 2 * compared), "text_id", "left_semi")
    comparisons = to_compare(work, pairs, compared, texts).mapInArrow(compare, COMPARISONS.spark)
    comparisons = work.checkpoint(comparisons)
    return stories_of_texts(work, comparisons, compared, signatures, articles, strictness)


def _earliest_first(order: list[str]) -> list[Column]:
    """An undated row comes last."""
    return [part for name in order for part in (F.col(name).isNull(), F.col(name))]


def _fullest(members: DataFrame, dated: DataFrame, order: list[str]) -> DataFrame:
    """Each story's longest text, without its site's template."""
    first = F.min(F.struct(-F.length("text"), *_earliest_first(order), "capture_id"))
    return (
        members.join(dated, "capture_id", "inner")
        .groupBy("story_id")
        .agg(first["capture_id"].alias("capture_id"))
        .select("capture_id", F.lit(True).alias("is_fullest"))
    )


def _likenesses(
    work: _Session, members: DataFrame, count: int, dated: DataFrame, order: list[str]
) -> DataFrame:
    """The `copy_kind` and `similarity` of each member but the origins."""
    first = F.min(F.struct(*_earliest_first(order), -F.length("text"), "capture_id", "text"))
    origins = (
        members.join(dated, "capture_id", "inner")
        .groupBy("story_id")
        .agg(first.alias("first"))
        .selectExpr("story_id", "first.capture_id as origin_id", "first.text as origin")
    )
    return (
        members.join(origins, "story_id", "inner")
        .where("capture_id != origin_id")
        .repartition(work.tasks(count, PAIRS_PER_TASK), "capture_id")
        .mapInArrow(_compared_with_origins, spark_schema(_LIKENESS))
    )


def _compared_with_origins(batches: Batches) -> Iterator[pa.RecordBatch]:
    rows = (row | likeness(row["origin"], row["text"])._asdict() for row in rows_of(batches))
    return batches_of(rows, _LIKENESS)


def _with_results(rows: DataFrame, found: DataFrame) -> DataFrame:
    """Of several rows that are alike, only one can be an origin."""
    place = F.row_number().over(Window.partitionBy("capture_id").orderBy("capture_id"))
    is_repeat = (place > 1) & F.col("story_id").isNotNull()
    error = F.when(F.col("is_notice").isNull(), "no_text: The row has no text.").when(
        F.col("is_notice"), "site_notice: The site has this short text under many addresses."
    )
    return rows.join(found, "capture_id", "left").withColumns(
        {
            "copy_kind": F.coalesce("copy_kind", F.when(is_repeat, "same")),
            "similarity": F.coalesce("similarity", F.when(is_repeat, 1.0)),
            "is_fullest": F.col("is_fullest").isNotNull() & ~is_repeat,
            ERROR: error,
        }
    )
