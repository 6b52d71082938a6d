"""The cookbook's commands in their order, and the README's examples."""

import gzip
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pyiceberg.catalog
import pytest
from pyiceberg.utils.config import Config

from examples.build import CRAWL_TIME
from tests.warehouses import rows

ROOT = Path(__file__).parents[1]
CRAWL = ROOT / "examples/crawl"
RECIPES = dict(
    part.split("\n", 1)
    for part in (ROOT / "docs/guides/cookbook.md").read_text("utf-8").split("\n## ")[1:]
)
README = (ROOT / "README.md").read_text("utf-8")
LENS = "https://www.harbour-herald.example/news/lighthouse-lens-found"


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def follow(dateline, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(recipe):
        capsys.readouterr()
        script = "".join(blocks("sh", RECIPES[recipe])).replace("\\\n", "")
        for command in re.split(r"^dateline ", script, flags=re.MULTILINE)[1:]:
            dateline(*shlex.split(os.path.expandvars(command)))
        return capsys.readouterr().out

    return run


def test_from_news_files_to_a_takedown(follow):
    month = Path("crawl-data/CC-NEWS/2024/05")
    shutil.copytree(CRAWL, month)
    listed = "".join(f"{file}\n" for file in sorted(month.iterdir()))
    (month / "warc.paths.gz").write_bytes(gzip.compress(listed.encode()))
    follow("From Common Crawl's news files to tables")
    assert len(rows(Path("news"), "articles")) == 26

    assert LENS in follow("Who ran a story first")
    assert re.search(r"Harbour Herald +Coast Wire +2 ", follow("Who copies whom"))
    assert re.search(r"2024-\d\d-\d\d,Coast Wire,1,", follow("Coverage by day and outlet"))

    assert "pandas" in follow("The most reported events")

    by_search, by_sql = follow("A place in a period").split("published_date")
    assert by_search.count("shuchuan-ribao.example/") >= 2
    assert "果农" in by_sql
    assert LENS not in by_search

    follow("A training corpus")
    corpus = gzip.decompress(Path("corpus.jsonl.gz").read_bytes()).splitlines()
    stories = [json.loads(line)["metadata"]["story_id"] for line in corpus]
    english = {a["story_id"] for a in rows(Path("news"), "articles") if a["language"] == "en"}
    assert sorted(stories) == sorted(english)

    def lens_text():
        return next(row["text"] for row in rows(Path("news"), "pages") if row["url"] == LENS)

    *kept, last = lens_text().split("\n")
    story = "".join(f"<p>{line}</p>" for line in [*kept, last])
    Path("lens.html").write_text(f"<article><h1>Lens found</h1>{story}</article>", "utf-8")
    Path("dateline.toml").write_text(*blocks("toml", RECIPES["A site that reads badly"]))
    assert f"- {last[:40]}" in follow("A site that reads badly")
    assert lens_text().split("\n") == kept

    follow("A takedown")
    for table in ("captures", "articles"):
        urls = [row["url"] for row in rows(Path("news"), table)]
        assert LENS in urls
        assert not any("field-notes" in url for url in urls)


def test_a_first_day_with_a_catalog(follow, monkeypatch, tmp_path):
    shutil.copytree(CRAWL, "crawls/2024-05-01")
    monkeypatch.setenv("CRAWLS", "crawls")
    monkeypatch.setenv("LAKE", "lake")
    monkeypatch.setenv("PYICEBERG_CATALOG__LAKE__URI", f"sqlite:///{tmp_path}/catalog.db")
    monkeypatch.setattr(pyiceberg.catalog, "_ENV_CONFIG", Config())
    follow("A daily DAG on S3 with a catalog")
    captures = pyiceberg.catalog.load_catalog("lake").load_table("dateline.captures")
    assert CRAWL_TIME in captures.scan().to_arrow()["fetched_at"].to_pylist()


def test_an_upgrade(follow):
    old = shutil.copytree(ROOT / "tests/released/format1", Path("old"))
    assert "--rebuild" in follow("Upgrading a warehouse")
    assert (old / "articles/_iceberg").is_dir()
    assert len(rows(old, "articles")) == 3


def test_the_readmes_output_is_real(dateline, example_warehouse, capsys):
    trace, table = blocks("text", README)
    dateline("trace", "lighthouse lens", "--warehouse", example_warehouse)
    dateline("sql", *blocks("sql", README), "--warehouse", example_warehouse)
    printed = capsys.readouterr().out
    assert [line for line in (trace + table).splitlines() if line not in printed] == []


def test_the_readmes_dataframe_example_runs(spark, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {"spark": spark}
    exec(*blocks("python", README), names)
    assert 0 < names["corpus"].count() < pq.read_metadata(CRAWL / "pages.parquet").num_rows
