import json

import pytest
from pyspark.sql import functions as F

from dateline import spark as dl
from tests.udfs.extract.pages import STORY, URL, article, paragraphs
from tests.udfs.group.prose import page, reworded, story
from tests.warehouses import rows


def test_plain_texts_are_grouped_whatever_their_ids(spark):
    texts = [story(1), story(1), story(2), story(2, count=3), reworded(story(2), 0.02), " "]
    rows = [*zip([7, 7, 7, None, 8, 9], map(str.encode, texts), strict=True), (10, b"caf\xe9")]
    frame = spark.createDataFrame(rows, "n int, body binary").coalesce(1)
    frame = frame.withColumn("body", F.col("body").cast("string"))
    grouped = dl.group_copies(frame, "body", "n", min_overlap=0.8, prefix="x_")
    kinds = grouped.groupBy("x_story_id").agg(F.count("*"), F.count("x_copy_kind")).collect()
    assert sorted(tuple(row[1:]) for row in kinds if row[0]) == [(1, 0), (1, 0), (2, 1), (2, 1)]
    fullest = grouped.where("x_is_fullest").select("x_story_id").collect()
    assert sorted(row[0] for row in fullest) == sorted(row[0] for row in kinds if row[0])
    assert [row.n for row in grouped.where("x_error is not null").select("n").collect()] == [9]


def test_pages_come_with_markdown_if_asked(spark):
    frame = spark.createDataFrame(
        [(URL, article(f"<h2>Fares</h2>{paragraphs(STORY)}"))], "url string, html string"
    )
    assert dl.read_pages(frame, markdown=True).first().markdown.startswith("## Fares\n\n")


def test_a_run_on_a_dataframe_leaves_the_session_as_it_was(spark, tmp_path):
    own, warehouse = spark.newSession(), tmp_path / "warehouse"
    own.conf.set("spark.sql.session.timeZone", "Asia/Shanghai")
    pages = [(f"https://site{n}.example/", page("Ferry", story(1, count=3 + n))) for n in range(2)]
    frame = own.createDataFrame(pages, "link string, page string").coalesce(1)
    own.sparkContext.setJobDescription("mine")
    before = [session.sql("set").collect() for session in (own, spark)]

    columns = {"url": "link", "html": "page"}
    options = {"keep_column": ["desk"], "rewrites": False, "skip_unreadable": False}
    frame = frame.withColumn("desk", F.lit("harbour"))
    dl.run(frame, warehouse, column=columns, until="group", **options)

    assert own.getActiveSession().conf.get("spark.sql.session.timeZone") == "Asia/Shanghai"
    assert [session.sql("set").collect() for session in (own, spark)] == before
    assert own.sparkContext.getLocalProperty("spark.job.description") == "mine"
    assert not list(warehouse.glob("_dataframe*"))
    assert len({row["story_id"] for row in rows(warehouse, "members")}) == 1
    [grouped] = dl.table(own, warehouse, "runs").where("stage = 'group'").collect()
    assert json.loads(grouped.settings)["rewrites"] is False
    assert [row.desk for row in dl.table(own, warehouse, "captures").collect()] == ["harbour"] * 2
    assert dl.table(own, warehouse, "articles").collect() == []


def test_a_table_has_its_rows_and_its_partition_column(spark, example_warehouse):
    articles = dl.table(spark, example_warehouse, "articles").select("url", "published_year")
    expected = [(row["url"], row["published_year"]) for row in rows(example_warehouse, "articles")]
    assert sorted(map(tuple, articles.collect())) == sorted(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_overlap": 80}, "no share"),
        ({"help": True}, "no such option"),
        ({"master": "yarn"}, "your own Spark"),
        ({}, "Found no file"),
    ],
)
def test_a_wrong_run_raises_and_never_exits(spark, tmp_path, options, message):
    with pytest.raises(dl.DatelineError, match=message):
        dl.run(tmp_path / "none.parquet", tmp_path / "warehouse", spark=spark, **options)


def test_a_wrong_table_names_the_right_ones(spark, tmp_path):
    with pytest.raises(dl.DatelineError, match="There are articles, "):
        dl.table(spark, tmp_path, "members")
