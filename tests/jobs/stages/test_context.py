"""The context stage on an `articles` table written by hand."""

from datetime import date

import pytest

from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.work import Work
from jobs.stages.context import context
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.publisher import writing
from schemas.articles import ARTICLES
from tests.warehouses import rows


def article(name, text, day="2024-03-01", **changes):
    published = date.fromisoformat(day)
    ids = {"article_id": name, "story_id": name, "url": f"https://a.example/{name}"}
    dated = {"published_date": published, "published_year": published.year}
    return ids | dated | {"text": text, "language": "en", "is_origin": True} | changes


def run(spark, warehouse, articles, **settings):
    """Returns how many stories were read."""
    with writing(str(warehouse)) as publisher:
        publisher.drop(ARTICLES, publisher.snapshot.files(ARTICLES))
        publisher.write(ARTICLES, articles)
        work = Work(spark, publisher, "context", Settings(**settings), Progress())
        context(work)
        publisher.publish()
    return work.counts["in"]


def test_only_what_changed_is_read_again_and_the_table_equals_a_full_runs(spark, tmp_path):
    kept = article("kept", "她在四川吃了一个苹果。", language="zh")
    # No clock is a hundred hours from UTC, so reading this story fails.
    broken = {"published_at": 0, "published_offset": 6000}
    before = [
        kept,
        article("failing", "Rain.", **broken),
        article("mended", "Snow.", **broken),
        article("joined", "The harbour froze."),
        article("edited", "The ferry sank."),
        article("redated", "It rained yesterday."),
        article("gone", "The mill closed."),
    ]
    after = [
        kept,
        article("failing", "Rain.", **broken),
        article("mended", "Snow."),
        article("joined", "The harbour froze.", story_id="copy"),
        article("copy", "The harbour froze over.", is_origin=False),
        article("edited", "The ferry sailed."),
        article("redated", "It rained yesterday.", "2020-05-05"),
        article("new", "Das Erdbeben traf die Stadt.", language="de"),
    ]
    assert run(spark, tmp_path / "steps", before) == 7
    assert run(spark, tmp_path / "steps", after) == 4
    assert run(spark, tmp_path / "full", after) == 7
    for table in ("context", "stories_read", "rejects"):
        stepwise, full = (rows(tmp_path / name, table, ["keywords"]) for name in ("steps", "full"))
        assert stepwise == full
    stories = {row["story_id"]: row for row in rows(tmp_path / "steps", "context")}
    assert stories.keys() == {"kept", "mended", "copy", "edited", "redated", "new"}
    assert stories["redated"]["times"][0]["value"] == "2020-05-04"
    assert [row["record_id"] for row in rows(tmp_path / "steps", "rejects")] == ["failing"]


def test_keywords_are_weighted_by_the_stories_of_earlier_runs_too(spark, tmp_path):
    crawl = [article(f"old{number}", "The harbour is calm.") for number in range(20)]
    story = article("new", "The harbour has a lighthouse. The harbour is old. A harbour is safe.")
    run(spark, tmp_path, crawl)
    run(spark, tmp_path, [*crawl, story])
    (keywords,) = [row["keywords"] for row in rows(tmp_path, "context") if row["story_id"] == "new"]
    assert keywords[0]["word"] == "lighthouse"


def test_spark_and_the_driver_keep_the_same_commonest_terms(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("jobs.stages.context.MAX_VOCABULARY", 4)
    crawl = [article("a", "A harbour, a mill, a ferry."), article("b", "A mill, a lighthouse.")]
    run(spark, tmp_path / "driver", crawl)
    monkeypatch.setattr("jobs.engine.tasks.DRIVER_ROWS", 0)
    run(spark, tmp_path / "spark", crawl)
    for name in ("driver", "spark"):
        counts = {row["term"]: row["stories"] for row in rows(tmp_path / name, "term_counts")}
        assert counts == {"": 2, "mill": 2, "ferry": 1, "harbour": 1}


def test_an_encoder_that_cannot_load_stops_the_run(spark, tmp_path):
    with pytest.raises(DatelineError, match=r"must hold tokenizer\.json|dateline\[neural\]"):
        run(
            spark,
            tmp_path / "w",
            [article("a", "Hi.")],
            senses="neural",
            senses_model=str(tmp_path),
        )
