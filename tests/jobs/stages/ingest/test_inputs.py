import gzip
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jobs.stages.ingest.inputs import list_inputs, source_name
from jobs.stages.ingest.plan import ReadOptions, plan_splits
from jobs.warehouse.errors import DatelineError


@pytest.fixture
def folder(tmp_path):
    for name in (
        "a.parquet",
        "day=2024-03-01/b.parquet",
        "odd [1]/c.parquet",
        "_temporary/d.parquet",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        urls = [f"https://a.example/{n}" for n in range(3)]
        pq.write_table(pa.table({"url": urls, "html": ["<p>"] * 3}), tmp_path / name, 1)
    for name in ("_SUCCESS", ".a.parquet.crc"):
        (tmp_path / name).touch()
    return tmp_path


def names(*arguments):
    return [Path(file.name).name for file in list_inputs([str(each) for each in arguments])]


def test_a_saved_page_whose_path_begins_with_an_underscore_is_read(tmp_path):
    (tmp_path / "_posts").mkdir()
    for name in ("_posts/ferry.html", "_posts/._ferry.html", "_about.html", "_SUCCESS"):
        (tmp_path / name).write_text("<p>")
    assert names(tmp_path) == ["_about.html", "ferry.html"]


def test_folders_globs_and_uris(folder):
    assert (
        names(folder) == names(folder / "**/*.parquet") == ["a.parquet", "b.parquet", "c.parquet"]
    )
    assert names(folder / "day=*") == ["b.parquet"]
    assert names(folder / "odd [1]") == ["c.parquet"]
    assert names(folder / "*.parquet", (folder / "a.parquet").as_uri()) == ["a.parquet"]


def test_a_list_of_paths_as_people_save_it(folder):
    text = f"\ufeff# dumps\r\n\r\n a.parquet \r\n{folder / 'odd [1]'}\r\nday=2024-03-01\r\n"
    (folder / "all.paths.gz").write_bytes(gzip.compress(text.encode()))
    assert names(folder / "all.paths.gz") == ["a.parquet", "b.parquet", "c.parquet"]


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("a.parquet".encode("utf-16"), "UTF-16, and must be UTF-8"),
        ("a.parquet".encode("utf-16-le"), "UTF-16, and must be UTF-8"),
        (b"https://a.example/news", "Dateline fetches nothing"),
    ],
)
def test_a_list_of_another_kind_is_explained(folder, listed, message):
    (folder / "all.txt").write_bytes(listed)
    with pytest.raises(DatelineError, match=message):
        names(folder / "all.txt")


def test_common_crawl_lists_paths_from_the_root_of_its_bucket(tmp_path):
    crawl = tmp_path / "crawl-data/CC-MAIN-2024-10"
    (crawl / "segments").mkdir(parents=True)
    (crawl / "segments/0.warc.gz").touch()
    listed = b"crawl-data/CC-MAIN-2024-10/segments/0.warc.gz\n"
    (crawl / "warc.paths.gz").write_bytes(gzip.compress(listed))
    assert names(crawl / "warc.paths.gz") == ["0.warc.gz"]


@pytest.mark.parametrize(
    ("location", "path", "name"),
    [
        ("s3a://key:secret@box/in?region=x", "box/in/a", "s3a://box/in/a"),
        ("hdfs://me@node:8020/in", "/in/a", "hdfs://node:8020/in/a"),
        ("abfss://box@me.dfs.example/in?sig=secret", "box/in/a", "abfss://box@me.dfs.example/in/a"),
        ("abfs://me:secret@me.blob.example/box", "box/a", "abfs://me.blob.example/box/a"),
        ("abfs://box/in", "box/in/a", "abfs://box/in/a"),
    ],
)
def test_a_source_keeps_its_account_and_drops_its_credentials(location, path, name):
    assert source_name(location, path) == name


def test_everything_missing_is_named_at_once(folder):
    with pytest.raises(DatelineError, match=r"(?s)one\.warc.*two/\*"):
        names(folder / "one.warc", folder, folder / "two/*")


def test_a_partition_folder_is_a_column(folder):
    plan = plan_splits(list_inputs([str(folder / "day=*")]), ReadOptions({"fetched_at": "day"}))
    assert {str(e.row["fetched_at"].date()) for e in plan.splits[0].entries()} == {"2024-03-01"}


def test_row_numbers_run_on_across_splits(folder, monkeypatch):
    monkeypatch.setattr("jobs.stages.ingest.plan.SPLIT_BYTES", 1)
    plan = plan_splits(list_inputs([str(folder / "a.parquet")]), ReadOptions())
    assert [[e.row["offset"] for e in split.entries()] for split in plan.splits] == [[0], [1], [2]]


def test_a_broken_dump_is_unreadable_and_a_stray_file_is_skipped(folder):
    (folder / "cut.parquet").write_bytes((folder / "a.parquet").read_bytes()[:-20])
    (folder / "README.md").write_text("About this crawl")
    plan = plan_splits(list_inputs([str(folder)]), ReadOptions())
    assert list(plan.unreadable) == [str(folder / "cut.parquet")]
    assert plan.skipped == [f"{folder}/README.md is of an unknown kind."]
