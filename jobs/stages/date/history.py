"""What a run has changed in `articles`, as rows of `changes`."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import fingerprint

COMPARED = (
    *("article_id", "story_id", "url_key", "digest"),
    *("title", "text", "published_date", "gone_by"),
)


def changes(before: DataFrame, after: DataFrame, pages: DataFrame) -> DataFrame:
    """`article_id`, `story_id`, `change` and `previous_date`."""

    def described(articles: DataFrame, name: str, *more: str) -> DataFrame:
        facts = ("story_id", "digest", "published_date", "gone_by", fingerprint("title", "text"))
        return articles.select("article_id", F.struct(*facts).alias(name), *more)

    # A truncated page, or a text with no HTML, leaves `pages` when the real page comes.
    read = pages.select("url_key", "digest").distinct().withColumn("is_still_read", F.lit(True))
    before = described(before.join(read, ["url_key", "digest"], "left"), "was", "is_still_read")
    both = described(after, "now").join(before, "article_id", "left")
    now, was = F.col("now"), F.col("was")

    def differs(name: str) -> Column:
        return was.isNotNull() & ~now[name].eqNullSafe(was[name])

    kinds = {
        "added": was.isNull(),
        # With the same body, only its site's template or the method has changed.
        "edited": differs("digest") & differs("fingerprint") & F.col("is_still_read"),
        "redated": differs("published_date"),
        "gone": now["gone_by"].isNotNull() & was["gone_by"].isNull(),
    }
    found = F.array_compact(F.array(*(F.when(holds, kind) for kind, holds in kinds.items())))
    of_articles = both.select("article_id", "now.story_id", "was", F.explode(found).alias("change"))
    merged = (
        both.where(was.isNotNull())
        .groupBy("now.story_id")
        .agg(F.collect_set("was.story_id").alias("earlier"))
        .where(F.size("earlier") > 1)
        .select(
            "story_id", F.explode("earlier").alias("article_id"), F.lit("merged").alias("change")
        )
        .where("article_id != story_id")
    )
    previous = F.when(F.col("change") == "redated", was["published_date"])
    return (
        of_articles.withColumn("previous_date", previous)
        .drop("was")
        .unionByName(merged, allowMissingColumns=True)
    )
