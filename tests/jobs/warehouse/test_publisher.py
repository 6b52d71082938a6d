import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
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


def test_a_reader_keeps_its_state_while_a_run_publishes(warehouse):
    reader = Snapshot.open(str(warehouse))
    with writing(str(warehouse)) as publisher:
        publish_story(publisher, "second")
        assert (titles(reader), titles(reader.latest())) == (["first"], ["second"])
    assert by_folder(warehouse, "stories").select("title").fetchall() == [("second",)]


def test_what_a_crash_left_is_unseen_and_then_cleared(warehouse):
    (warehouse / "stories" / "notes.txt").write_text("not ours")
    with pytest.raises(KeyboardInterrupt), writing(str(warehouse)) as publisher:
        publisher.write(STORIES, [{"title": "unpublished", "published_year": 1999}])
        (warehouse / "_manifests" / "0000000002.json").write_text('{"half": ')
        raise KeyboardInterrupt
    assert titles(Snapshot.open(str(warehouse))) == ["first"]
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
    with writing(str(tmp_path)) as publisher:
        for values in stored:
            publisher.write(numbers, [{"n": n} for n in values])
        snapshot = publisher.snapshot
    everything = sorted(stored[0] + stored[1])

    @given(st.sets(st.integers(-5, 160)), st.integers(-5, 160), st.integers(-5, 160))
    def check(keys, low, high):
        found = snapshot.lookup(numbers, keys)["n"].to_pylist()
        assert sorted(found) == [n for n in everything if n in keys]
        found = snapshot.between(numbers, low, high)["n"].to_pylist()
        assert sorted(found) == [n for n in everything if low <= n <= high]

    check()
