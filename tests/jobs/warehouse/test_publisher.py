import json
import shutil
from dataclasses import replace

import fsspec
import pyarrow.dataset as ds
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import fs

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import Manifest, TableState
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from jobs.warehouse.writer import TableWriter
from schemas.articles import STORIES
from schemas.catalog import PUBLIC_TABLES
from schemas.table import LONG, Column, Table
from tests.jobs.warehouse.stories import by_folder, publish_story, titles


@pytest.fixture
def warehouse(tmp_path):
    with writing(str(tmp_path / "w")) as publisher:
        publish_story(publisher, "first")
    return tmp_path / "w"


def test_every_table_reads_by_folder_even_when_empty(warehouse):
    for name, table in PUBLIC_TABLES.items():
        assert sorted(by_folder(warehouse, name).columns) == sorted(table.names)


def in_folder(warehouse):
    """As DuckDB's glob and Arrow's listing have it."""
    found = by_folder(warehouse, "stories").to_arrow_table()["title"].to_pylist()
    assert ds.dataset(warehouse / "stories").to_table()["title"].to_pylist() == found
    return found


def test_a_folder_holds_one_state_during_a_stage_and_after_it(warehouse):
    reader = Snapshot.open(str(warehouse))
    with writing(str(warehouse)) as publisher:
        half_written = TableWriter(publisher.store, STORIES)
        half_written.write([{"title": "of a task that died", "published_year": 1999}])
        publisher.drop(STORIES, publisher.snapshot.files(STORIES))
        publisher.write(STORIES, [{"title": "second", "published_year": 2024}])
        assert titles(publisher.snapshot) == ["second"]
        assert in_folder(warehouse) == titles(reader) == ["first"]
        publisher.publish()
        assert in_folder(warehouse) == titles(reader.latest()) == ["second"]


def test_files_are_copied_into_place_on_a_store_that_cannot_rename(tmp_path, monkeypatch):
    class Bucket(fs.FSSpecHandler):
        move = None

    bucket = fs.PyFileSystem(Bucket(fsspec.filesystem("file", auto_mkdir=True)))
    monkeypatch.setattr("jobs.warehouse.store.open_location", lambda _: (bucket, str(tmp_path)))
    with writing("s3://bucket") as publisher:
        for title in ("first", "second"):
            publish_story(publisher, title)
            assert in_folder(tmp_path) == [title]


def test_a_worker_that_lacks_the_warehouses_folder_makes_none_of_its_own(tmp_path):
    unmounted = replace(Store.at(str(tmp_path / "w")), draft="0" * 16)
    with pytest.raises(DatelineError, match="every node has mounted"):
        TableWriter(unmounted, STORIES).write([{"published_year": 2024}])
    assert list(tmp_path.iterdir()) == []


def test_files_of_an_earlier_draft_are_refused(warehouse):
    with writing(str(warehouse)) as publisher:
        writer = TableWriter(publisher.store, STORIES)
        writer.write([{"title": "late", "published_year": 2024}])
        publisher.publish()
        with pytest.raises(ValueError, match="draft that has ended"):
            publisher.add(STORIES, writer.close())


def test_files_left_by_a_crash_are_invisible_and_later_deleted(warehouse):
    (warehouse / "stories" / "notes.txt").write_text("not ours")
    with pytest.raises(KeyboardInterrupt), writing(str(warehouse)) as publisher:
        publisher.write(STORIES, [{"title": "unpublished", "published_year": 1999}])
        (warehouse / "_manifests" / "0000000002.json").write_text('{"half": ')
        raise KeyboardInterrupt
    assert titles(Snapshot.open(str(warehouse))) == ["first"]
    assert by_folder(warehouse, "stories").select("title").fetchall() == [("first",)]
    with writing(str(warehouse)):
        pass
    assert {path.name for path in warehouse.glob("stories/*")} == {
        "_iceberg",
        "notes.txt",
        "published_year=2024",
    }


def test_a_damaged_manifest_stops_a_writer_before_it_deletes_anything(warehouse):
    (warehouse / "_manifests" / "0000000001.json").write_text("")
    with (
        pytest.raises(DatelineError, match=r"0000000001\.json is damaged"),
        writing(str(warehouse)),
    ):
        pass
    shutil.rmtree(warehouse / "_manifests")
    with pytest.raises(DatelineError, match="no _manifests"), writing(str(warehouse)):
        pass
    assert by_folder(warehouse, "stories").select("title").fetchall() == [("first",)]


def test_a_newer_format_is_refused_by_name(warehouse):
    (warehouse / "_manifests" / "0000000001.json").write_text(json.dumps({"format_version": 7}))
    with pytest.raises(DatelineError, match="format version 7"):
        Snapshot.open(str(warehouse))


def test_lookups_agree_with_a_scan(tmp_path):
    numbers = Table("numbers", "number", (Column("n", LONG, ""),), order=("n",), row_group_bytes=40)
    stored = [list(range(0, 100, 3)), list(range(50, 150, 2))]
    store, files = Store.at(str(tmp_path)), []
    for values in stored:
        (writer := TableWriter(store, numbers)).write([{"n": n} for n in values])
        files += writer.close()
    snapshot = Snapshot(store, Manifest(tables={"numbers": TableState(files=tuple(files))}))
    everything = sorted(stored[0] + stored[1])

    @given(st.sets(st.integers(-5, 160)), st.integers(-5, 160), st.integers(-5, 160))
    def check(keys, low, high):
        found = snapshot.lookup(numbers, keys)["n"].to_pylist()
        assert sorted(found) == [n for n in everything if n in keys]
        found = snapshot.between(numbers, low, high)["n"].to_pylist()
        assert sorted(found) == [n for n in everything if low <= n <= high]

    check()
