"""From pairs of copies to stories."""

from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.stages.group.components import connected_components
from jobs.stages.group.workspace import Workspace
from schemas.table import spark_schema
from udfs.group.batches import STORY_OF_TEXT, split_into_stories
from udfs.group.series import MAX_POSTS, MAX_TITLE_CHARACTERS
from udfs.group.stories import Match, Strictness
from udfs.overlap.likeness import MIN_CONTAINED

TEXTS_PER_TASK = 50_000
# The largest component that one task divides into stories: about 50 MB.
MAX_COMPONENT_TEXTS = 10_000


def stories_of_texts(
    work: Workspace,
    comparisons: DataFrame,
    count: int,
    signatures: DataFrame,
    articles: DataFrame,
    strictness: Strictness,
) -> DataFrame:
    """`text_id`, `component` and `story` of each text with a copy. `count` counts `comparisons`."""

    def divided(components: DataFrame, copies: DataFrame) -> DataFrame:
        return (
            components.join(signatures, "text_id", "inner")
            .join(_matches_and_posts(copies, articles), "text_id", "inner")
            .repartition(work.tasks(count, TEXTS_PER_TASK), "component")
            .sortWithinPartitions("component")
            .mapInArrow(partial(split_into_stories, strictness), spark_schema(STORY_OF_TEXT))
        )

    copies = comparisons.where("is_copy").drop("is_copy")
    components = connected_components(work, copies, count)
    if count < MAX_COMPONENT_TEXTS:
        return divided(components, copies)
    components = work.checkpoint(components)
    giant = _in_giants(components)
    work.counts["texts_in_giants"] = giant.count()
    if not work.counts["texts_in_giants"]:
        return divided(components, copies)

    # Without its loose matches a giant falls apart, unless it is one story with so many copies.
    members = giant.select(F.col("text_id").alias("right"))
    copies = work.checkpoint(
        copies.join(members, "right", "left_anti").unionByName(
            _close_matches(copies.join(members, "right", "left_semi"), strictness)
        )
    )
    parts = work.checkpoint(connected_components(work, copies, count))
    giant = _in_giants(parts)
    stories = divided(parts.join(giant, "text_id", "left_anti"), copies).drop("component")
    stories = stories.unionByName(giant.select("text_id", F.col("component").alias("story")))
    return components.join(stories, "text_id", "left")


def with_story_ids(articles: DataFrame, stories: DataFrame) -> DataFrame:
    """Adds `component`, and the `story_id`, which is that of the story's least article."""
    story = Window.partitionBy(F.coalesce("story", "text_id"))
    return articles.join(stories, "text_id", "left").select(
        *articles.columns,
        F.min("article_id").over(story).alias("story_id"),
        F.coalesce("component", "text_id").alias("component"),
    )


def _matches_and_posts(copies: DataFrame, articles: DataFrame) -> DataFrame:
    """For each text. A union gathers both in one shuffle."""
    matches = copies.select(
        F.col("right").alias("text_id"), F.struct(*Match._fields).alias("match")
    )
    post = F.struct(
        "site",
        F.substring("title", 1, MAX_TITLE_CHARACTERS).alias("title"),
        F.substring("text", 1, MAX_TITLE_CHARACTERS).alias("opening"),
    )
    return (
        matches.unionByName(
            articles.select("text_id", post.alias("post")), allowMissingColumns=True
        )
        .groupBy("text_id")
        .agg(
            F.collect_list("match").alias("matches"),
            F.slice(F.sort_array(F.collect_set("post")), 1, MAX_POSTS).alias("posts"),
        )
    )


def _in_giants(components: DataFrame) -> DataFrame:
    giants = components.groupBy("component").count().where(F.col("count") > MAX_COMPONENT_TEXTS)
    return components.join(giants, "component", "left_semi")


def _close_matches(copies: DataFrame, strictness: Strictness) -> DataFrame:
    """Texts that are mostly each other, and for a cut copy the one text that it is most of."""
    shares = F.col("left_share"), F.col("right_share")
    shorter = F.when(shares[0] >= shares[1], F.col("left")).otherwise(F.col("right"))
    closest = Window.partitionBy(shorter).orderBy(F.least(*shares).desc(), "left", "right")
    is_cut = F.col("is_on_topic") & (F.greatest(*shares) >= MIN_CONTAINED)
    return (
        copies.withColumn("rank", F.row_number().over(closest))
        .where((F.least(*shares) >= MIN_CONTAINED) | (is_cut & (F.col("rank") == 1)))
        .where(F.least(*shares) >= strictness.min_overlap)
        .drop("rank")
    )
