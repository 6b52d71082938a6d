"""The tables as other Iceberg readers see them."""

import random
import shutil
import time
from dataclasses import replace
from datetime import date

import pytest
from pyiceberg.catalog import load_catalog

import jobs.warehouse.catalog
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES, PAYLOADS
from schemas.articles import ARTICLES, STORIES
from schemas.catalog import PUBLIC_TABLES, TABLES
from schemas.table import STRING, Column
from tests.jobs.warehouse.stories import by_folder, publish_story, titles
from tests.warehouses import file_stamps, iceberg_table


@pytest.fixture
def catalog(tmp_path, monkeypatch):
    found = load_catalog("lake", type="sql", uri=f"sqlite:///{tmp_path}/catalog.db")
    monkeypatch.setattr(jobs.warehouse.catalog, "load_catalog", {"lake": found}.__getitem__)
    return found


def scanned(table, **how):
    return table.scan(**how).to_arrow()["title"].to_pylist()


def test_a_catalog_follows_each_stage_and_catches_up_after_a_crash(catalog, tmp_path, monkeypatch):
    def registered():
        return scanned(catalog.load_table("dateline.stories"))

    with writing(str(tmp_path / "w")) as publisher:
        publisher.use_catalog("lake")
        publish_story(publisher, "first")
        assert registered() == ["first"]
        publish_story(publisher, "second")
        assert registered() == ["second"]
    assert {name for _, name in catalog.list_tables("dateline")} == PUBLIC_TABLES.keys()

    with monkeypatch.context() as patch:
        patch.setattr(catalog, "commit_table", None)
        with pytest.raises(DatelineError, match="lake failed"), writing(str(tmp_path / "w")) as p:
            publish_story(p, "third")
    assert registered() == ["second"]
    with writing(str(tmp_path / "w")):
        pass
    assert registered() == ["third"]


def test_a_catalog_is_not_taken_from_another_warehouse(catalog, tmp_path):
    with writing(str(tmp_path / "w")) as publisher:
        publisher.use_catalog("lake")
        publish_story(publisher, "first")
    with writing(str(shutil.copytree(tmp_path / "w", tmp_path / "copy"))) as publisher:
        publish_story(publisher, "of the copy")
        with pytest.raises(DatelineError, match="not in this warehouse"):
            publisher.use_catalog("lake")
    assert scanned(catalog.load_table("dateline.stories")) == ["first"]


def test_a_purge_keeps_the_table_and_no_trace_of_its_rows(catalog, tmp_path):
    def captures(*names):
        return [{"url_key": name, "batch": "b"} for name in names]

    with writing(str(tmp_path / "w")) as publisher:
        publisher.use_catalog("lake")
        publisher.draft.history_days = 7
        for names in (("kept", "secret"), ("kept",)):
            publisher.drop(CAPTURES, publisher.snapshot.files(CAPTURES))
            publisher.write(CAPTURES, captures(*names))
            publisher.publish()
        before = catalog.load_table("dateline.captures").metadata.table_uuid
        publisher.publish(without_history=True)
    table = catalog.load_table("dateline.captures")
    assert (table.metadata.table_uuid, len(table.snapshots())) == (before, 1)
    assert table.scan().to_arrow()["url_key"].to_pylist() == ["kept"]
    [manifest] = table.current_snapshot().manifests(table.io)
    assert len(manifest.fetch_manifest_entry(table.io, discard_deleted=False)) == 1
    assert len(list(tmp_path.glob("w/captures/_iceberg/*.avro"))) == 2


def test_a_catalogs_tables_get_garbage_collection_turned_off(catalog, tmp_path, monkeypatch):
    def only_where_metadata_goes(table, home):
        return {"write.metadata.path": f"{home}/{table.metadata_folder}"}

    with monkeypatch.context() as patch, writing(str(tmp_path / "w")) as publisher:
        patch.setattr("jobs.warehouse.iceberg._properties", only_where_metadata_goes)
        publisher.use_catalog("lake")
        publisher.draft.history_days = 7
        for title in ("first", "second", "third"):
            publish_story(publisher, title)
    sent, commit = [], catalog.commit_table
    monkeypatch.setattr(
        catalog, "commit_table", lambda *args: sent.extend(args[2]) or commit(*args)
    )
    with writing(str(tmp_path / "w")) as publisher:
        publisher.draft.history_days = 0
        publisher.publish_if_changed()
    for name in PUBLIC_TABLES:
        assert catalog.load_table(f"dateline.{name}").properties["gc.enabled"] == "false"
    assert [len(u.snapshot_ids) for u in sent if u.action == "remove-snapshots"] == [1, 1]


def test_many_commits_keep_every_file_in_few_manifests(tmp_path, monkeypatch):
    monkeypatch.setattr("jobs.warehouse.iceberg_manifests._FILES_PER_MANIFEST", 6)
    chance = random.Random(1)
    with writing(str(tmp_path)) as publisher:
        for number in range(30):
            files = publisher.snapshot.files(STORIES)
            publisher.drop(STORIES, [file for file in files if chance.random() < 0.05])
            years = chance.sample(range(5), chance.randint(0, 2))
            publisher.write(STORIES, [{"title": str(number), "published_year": y} for y in years])
            publisher.publish()
        expected = publisher.snapshot.files(STORIES)
    table, ours = iceberg_table(tmp_path, "stories"), Snapshot.open(str(tmp_path))
    assert ours.files(STORIES) == expected and len(expected) > 8
    assert sorted(scanned(table)) == sorted(titles(ours))
    assert table.current_snapshot().summary["total-records"] == str(len(expected))
    assert len(table.current_snapshot().manifests(table.io)) <= 8 + len(expected) // 3


def test_history_is_kept_for_its_days(tmp_path, monkeypatch):
    with writing(str(tmp_path)) as publisher:
        publisher.draft.history_days = 2
        publish_story(publisher, "first")
        first = iceberg_table(tmp_path, "stories").current_snapshot().snapshot_id
        publish_story(publisher, "second")
    table = iceberg_table(tmp_path, "stories")
    assert (scanned(table, snapshot_id=first), scanned(table)) == (["first"], ["second"])

    later = time.time() + 3 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    with writing(str(tmp_path)) as publisher:
        publisher.publish_if_changed()
    assert len(iceberg_table(tmp_path, "stories").snapshots()) == 1
    assert by_folder(tmp_path, "stories").select("title").fetchall() == [("second",)]


def test_a_copy_opens_and_changes_without_touching_the_original(tmp_path):
    original, copy, moved = (tmp_path / name for name in ("original", "a copy", "moved"))
    with writing(str(original)) as publisher:
        publish_story(publisher, "first")
    before = file_stamps(original)
    with writing(str(shutil.copytree(original, copy))) as publisher:
        publish_story(publisher, "second")
    assert file_stamps(original) == before

    original.rename(moved)
    assert titles(Snapshot.open(str(moved))) == ["first"]
    with writing(str(moved)) as publisher:
        publisher.publish_if_changed()
    assert [scanned(iceberg_table(w, "stories")) for w in (moved, copy)] == [["first"], ["second"]]


def test_a_new_column_is_null_in_earlier_files(catalog, tmp_path, monkeypatch):
    with writing(str(tmp_path / "w")) as publisher:
        publisher.use_catalog("lake")
        publish_story(publisher, "first")
    wider = replace(STORIES, columns=(Column("mood", STRING, ""), *STORIES.columns))
    for tables in (TABLES, PUBLIC_TABLES):
        monkeypatch.setitem(tables, "stories", wider)
    with writing(str(tmp_path / "w")) as publisher:
        publisher.publish_if_changed()
        publisher.write(wider, [{"title": "second", "mood": "calm", "published_year": 0}])
        publisher.publish()
    found = catalog.load_table("dateline.stories").scan().to_arrow().sort_by("title")
    assert found.select(["title", "mood"]).to_pydict() == {
        "title": ["first", "second"],
        "mood": [None, "calm"],
    }


def test_a_day_or_a_story_opens_one_file(tmp_path, monkeypatch):
    days = [date(2024, month, 1) for month in range(1, 7)]
    with writing(str(tmp_path)) as publisher:
        for day in days:
            stories = ({"story_id": f"{first}{day.month}"} for first in "0af")
            dated = {"published_date": day, "published_year": 2024}
            publisher.write(ARTICLES, [story | dated for story in stories])
        publisher.publish()
    scan = iceberg_table(tmp_path, "articles").scan("published_date = '2024-03-01'")
    assert len(list(scan.plan_files())) == 1

    snapshot, opened, open_file = Snapshot.open(str(tmp_path)), set(), Store.open
    snapshot.files(ARTICLES)
    monkeypatch.setattr(Store, "open", lambda s, path: opened.add(path) or open_file(s, path))
    assert len(snapshot.lookup(ARTICLES, ["a3"], days=[days[2]])) == len(opened) == 1


@pytest.mark.parametrize(
    ("location", "uri"),
    [
        ("s3a://key:secret@lake/w/?region=eu-west-1", "s3a://lake/w"),
        ("abfss://lake@acme.dfs.core.windows.net/w", "abfss://lake@acme.dfs.core.windows.net/w"),
    ],
)
def test_the_recorded_address_has_the_account_and_no_secret(location, uri, monkeypatch):
    monkeypatch.setattr("jobs.warehouse.store.open_location", lambda _: (None, "lake/w"))
    assert Store.at(location).uri == uri


def test_spark_is_told_not_to_vectorise_just_the_tables_with_booleans(tmp_path):
    with writing(str(tmp_path)) as publisher:
        publisher.publish()
        settings = [publisher.snapshot.iceberg(t).metadata.properties for t in (ARTICLES, PAYLOADS)]
    assert [found.get("read.parquet.vectorization.enabled") for found in settings] == [
        "false",
        None,
    ]
