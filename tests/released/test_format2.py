"""A warehouse that the second release wrote. `crawl2.py` has its pages."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from jobs.pipeline.new_input import known_stamps
from jobs.warehouse import manifest as manifests
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import source_id
from schemas.catalog import PUBLIC_TABLES, TABLES
from tests.jobs.warehouse.stories import killed_at
from tests.released.crawl import FERRY, FERRY_TEXT, page
from tests.released.crawl2 import EDIT, EXCLUDED, LATE, NOTES
from tests.released.test_format1 import answer, migrate
from tests.warehouses import file_stamps, iceberg_table, rows, write_dump

FORMAT_2 = Path(__file__).parent / "format2"
COSTLY = {"heirs", "stories_read", "term_counts"}
COUNTS = {
    **{"captures": 16, "payloads": 15, "records": 2, "rejects": 1, "pages": 12, "links": 11},
    **{"articles": 11, "versions": 12, "stories": 10, "reprints": 1, "context": 10, "changes": 13},
}


@pytest.fixture
def warehouse(tmp_path):
    return shutil.copytree(FORMAT_2, tmp_path / "warehouse")


def test_it_has_every_private_table_and_history():
    manifest = json.loads(max(FORMAT_2.glob("_manifests/*.json")).read_text())
    assert (manifest["format_version"], manifest["history_days"]) == (2, 36500)
    assert sum(any(folder.glob("*.parquet")) for folder in FORMAT_2.glob("_state/*")) == 29


def test_it_opens_whole(warehouse, capsys):
    before = file_stamps(warehouse)
    assert answer(capsys, warehouse, "verify", "--json")["ok"]
    status = answer(capsys, warehouse, "status", "--json")
    assert {name: status["tables"][name]["rows"] for name in COUNTS} == COUNTS
    assert (status["batches"], status["lost"]) == ({"first": 12, "second": 4}, [])
    query = f"select text from articles where url = '{FERRY}'"
    assert EDIT in answer(capsys, warehouse, "sql", query, "--format", "jsonl")["text"]
    assert file_stamps(warehouse) == before


def test_a_migration_keeps_only_the_private_tables_that_are_costly_to_remake(
    warehouse, monkeypatch
):
    monkeypatch.delitem(TABLES, "signatures", raising=False)  # as if no schema declared it
    before = {name: rows(warehouse, name) for name in (*PUBLIC_TABLES, *COSTLY)}
    migrate(warehouse)
    assert {name: rows(warehouse, name) for name in before} == before
    left = {path.parent.name for path in warehouse.glob("_state/*/*.parquet")}
    assert left >= COSTLY and left.isdisjoint({"signatures", "journal", "index_files"})
    assert not (warehouse / "_state/signatures").exists()
    manifest = Snapshot.open(str(warehouse)).manifest
    assert (manifest.format_version, manifest.history_days) == (3, 36500)
    assert set(manifest.rebuilds) == {"links", "group", "date", "index"}


@pytest.mark.parametrize("released", [FORMAT_2.with_name("format1"), FORMAT_2])
def test_ingested_files_stay_known_and_their_paths_are_gone(released, tmp_path):
    warehouse = shutil.copytree(released, tmp_path / "warehouse")
    before = rows(warehouse, "sources")
    files = [SimpleNamespace(name=row["source"]) for row in before]
    known = {(row["source"], row["stamp"]) for row in before}
    assert known and known_stamps(Snapshot.open(str(warehouse)), files) == known
    migrate(warehouse)
    assert known_stamps(Snapshot.open(str(warehouse)), files) == known
    stored = pq.read_table(warehouse / "_state/sources")["source"].to_pylist()
    assert sorted(stored) == sorted(source_id(file.name) for file in files)


def test_a_migration_that_was_cut_short_changes_nothing(warehouse, capsys):
    before = file_stamps(warehouse)
    with killed_at(manifests, "write_manifest"):
        migrate(warehouse)
    assert before.items() <= file_stamps(warehouse).items()
    assert answer(capsys, warehouse, "verify", "--json")["ok"]
    migrate(warehouse)
    assert answer(capsys, warehouse, "status", "--json")["format_version"] == 3
    assert iceberg_table(warehouse, "captures").properties["gc.enabled"] == "false"


def test_a_repair_before_the_migration_knows_how_many_rows_there_were(warehouse):
    for path in warehouse.glob("captures/_iceberg/*.avro"):
        path.unlink()
    shutil.rmtree(warehouse / "payloads")
    with writing(str(warehouse), repairing=True) as publisher:
        had = {name: publisher.draft.table(name).rows for name in ("captures", "payloads")}
    assert had == {"captures": {"*": COUNTS["captures"]}, "payloads": None}


def test_it_takes_a_new_batch(dateline, warehouse, tmp_path, capsys):
    copy = page("Ferry runs", "2024-03-08", FERRY_TEXT)
    third = [("https://third.example/1", copy, "2024-03-20"), (f"{EXCLUDED}2", copy, "2024-03-20")]
    dateline("run", write_dump(tmp_path / "third.parquet", third), "--warehouse", warehouse)
    [story] = answer(capsys, warehouse, "trace", "ferry", "--json")
    assert (story["origin_url"], story["copies"]) == (FERRY, 3)
    articles = {row["url"]: row for row in rows(warehouse, "articles")}
    assert len(articles) == COUNTS["articles"] + 2 and LATE in articles
    assert str(articles[NOTES[2]]["published_date"]) == "2024-03-06"
    assert len(rows(warehouse, "heirs")) == 1
    in_events = sorted(row["story_id"] for row in rows(warehouse, "event_stories"))
    assert in_events == sorted(row["story_id"] for row in rows(warehouse, "stories"))
    added = [row["article_id"] for row in rows(warehouse, "changes") if row["change"] == "added"]
    assert len(added) == len(set(added))
    runs = [row for row in rows(warehouse, "runs") if row["stage"] == "context"]
    assert max(runs, key=lambda row: row["started_at"])["rows_in"] < COUNTS["context"]
    assert answer(capsys, warehouse, "verify", "--json")["unlisted"] == []
