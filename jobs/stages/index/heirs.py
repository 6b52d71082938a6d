"""Keeping the links to a story alive when the copy that they name is excluded."""

from pyspark.sql import functions as F

from jobs.engine.columns import under_any
from jobs.engine.work import Work
from schemas.articles import ARTICLES
from schemas.search import HEIRS


def name_heirs(work: Work, prefix: str) -> None:
    """Call it before the stories are regrouped, while they still have the copies under `prefix`."""
    if work.snapshot.count(ARTICLES):
        articles = work.read(ARTICLES, ["story_id", "article_id", "url_key"])
        is_leaving = under_any(F.col("url_key"), [prefix])
        staying = articles.where(~is_leaving).select("story_id", F.col("article_id").alias("heir"))
        pairs = articles.where(is_leaving).join(staying, "story_id", "inner")
        work.append(HEIRS, pairs.groupBy("article_id").agg(F.min("heir").alias("heir_id")))
