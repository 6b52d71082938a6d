"""A user's own table of texts, from the command line to `articles`."""

import json
import shutil
from datetime import date

import pyarrow.dataset as ds
import pytest

from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from tests.archives import article, http, record
from tests.udfs.group.prose import story
from tests.warehouses import rows

TEXT = story(1)
TEXTS = [
    {"url": "https://a.example/1", "text": TEXT, "title": "One", "date": "2024-03-01", "rank": 1},
    {"url": "https://b.example/2", "text": TEXT, "title": "Two", "source": "feed", "rank": 2},
    {"url": "https://c.example/pier", "text": story(2), "rank": 3},
]


@pytest.fixture(scope="module")
def warehouse(dateline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    texts, crawl, path = folder / "texts.jsonl", folder / "a.warc", folder / "w"
    texts.write_text("\n".join(map(json.dumps, TEXTS)))
    crawl.write_bytes(record("response", TEXTS[2]["url"], http(article("pier"))))
    dateline("ingest", texts, crawl, "--warehouse", path, "--keep-column", "rank")
    dateline("run", texts, "--warehouse", path, "--keep-column", "outlet=source", "--until", "date")
    return path


def test_texts_are_grouped_and_dated_and_keep_their_columns(warehouse):
    columns = [
        "url",
        "title",
        "story_id",
        "published_date",
        "rank",
        "kept_outlet",
        "outlet",
        "host",
    ]
    by_folder = ds.dataset(warehouse / "articles").to_table(columns).sort_by("url")
    one, two, pier = by_folder.to_pylist()
    assert one["story_id"] == two["story_id"] != pier["story_id"]
    assert (one["title"], two["published_date"]) == ("One", date(2024, 3, 1))
    assert [(row["rank"], row["kept_outlet"]) for row in (one, two)] == [(1, None), (2, "feed")]
    assert (one["outlet"], one["host"]) == ("a.example", "a.example")
    assert pier["title"] == "The pier reopens after repairs"  # its HTML wins
    assert Snapshot.open(str(warehouse)).iceberg(ARTICLES).metadata.schema().find_field("rank")


def test_kept_columns_outlive_a_purge_and_the_loss_of_the_manifests(
    dateline, warehouse, tmp_path, monkeypatch
):
    monkeypatch.setattr("jobs.pipeline.runner.Pipeline.run_pending", lambda *_: None)
    shutil.copytree(warehouse, tmp_path / "w")
    dateline("exclude", "https://a.example/", "--purge", "--yes", "--warehouse", tmp_path / "w")
    shutil.rmtree(tmp_path / "w/_manifests")
    dateline("repair", "--warehouse", tmp_path / "w")
    kept = {(row["rank"], row["outlet"]) for row in rows(tmp_path / "w", "captures")}
    assert kept == {(2, "feed"), (3, None), (None, None)}


def test_a_kept_column_cannot_take_the_name_of_one_of_ours(dateline, capsys):
    dateline("ingest", "a.csv", "--warehouse", "w", "--keep-column", "Source", status=2)
    assert "my_column=Source" in capsys.readouterr().err
