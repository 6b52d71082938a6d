"""A warehouse that the first release wrote. `crawl.py` has its pages."""

import json
import shutil
from pathlib import Path

import duckdb
import pytest
from fastapi.testclient import TestClient

from dateline.cli import main
from dateline.web.app import create_app
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.catalog import PUBLIC_TABLES
from tests.released.crawl import FERRY, FERRY_COPY, FERRY_TEXT, PRIVATE, page
from tests.warehouses import file_stamps, iceberg_table, rows, write_dump

FORMAT_1 = Path(__file__).parent / "format1"
COUNTS = {"captures": 5, "payloads": 4, "records": 2, "rejects": 1, "pages": 3, "articles": 3}


@pytest.fixture
def warehouse(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "warehouse")


@pytest.fixture(scope="module", params=["as it is", "migrated"])
def either(request, tmp_path_factory):
    warehouse = shutil.copytree(FORMAT_1, tmp_path_factory.mktemp("released") / "warehouse")
    if request.param == "migrated":
        migrate(warehouse)
    before = file_stamps(warehouse)
    yield warehouse
    assert file_stamps(warehouse) == before, "A reader has written"


def migrate(warehouse):
    with writing(str(warehouse)) as publisher:
        publisher.publish_if_changed()


def answer(capsys, warehouse, *words):
    capsys.readouterr()
    assert main([*words, "--warehouse", str(warehouse)]) == 0
    return json.loads(capsys.readouterr().out)


def test_it_opens_whole(either, capsys):
    assert answer(capsys, either, "verify", "--json")["ok"]
    status = answer(capsys, either, "status", "--json")
    assert {name: status["tables"][name]["rows"] for name in COUNTS} == COUNTS
    assert (status["batches"], status["lost"]) == ({"first": 3, "second": 2}, [])
    for folder in FORMAT_1.glob("[a-z]*"):
        stored = duckdb.read_parquet(f"{folder}/**/*.parquet").to_arrow_table()
        ours = Snapshot.open(str(either)).dataset(PUBLIC_TABLES[folder.name]).to_table()
        plain = [field.name for field in stored.schema if not field.type.num_fields]
        assert len(ours) == len(stored)
        assert all(set(ours[c].to_pylist()) == set(stored[c].to_pylist()) for c in plain)


def test_it_answers_sql(either, capsys):
    query = "select url, authors from articles where not is_origin"
    found = answer(capsys, either, "sql", query, "--format", "jsonl")
    assert found == {"url": FERRY_COPY, "authors": None}


@pytest.mark.parametrize("words", [("trace", "ferry"), ("neighbours", FERRY)])
def test_what_needs_a_new_index_says_what_to_run(either, words, capsys):
    assert main([*words, "--warehouse", str(either)]) == 1
    assert f"dateline run --warehouse {either}" in capsys.readouterr().err


def test_the_released_routes_answer(either):
    client = TestClient(create_app(str(either)))
    [story] = (story for story in rows(either, "stories") if story["copies"] == 2)
    searched = client.get("/?query=ferry")
    assert (searched.status_code, "dateline run" in searched.text) == (503, True)
    revisit = "20240309100000"
    for path, words in {
        f"/story/{story['origin_id']}": "wire.example",
        f"/url?url={FERRY}": revisit,
        "/overview": "<dd>5</dd>",
        f"/web/{revisit}/{FERRY}": "dry dock",
        f"/web/{revisit}if_/{FERRY}": "dry dock",
        f"/web/{revisit}id_/{FERRY}": "dry dock",
        f"/web/{FERRY}": "dry dock",
        f"/web/timemap/link/{FERRY}": revisit,
        f"/cdx?url={FERRY}": revisit,
        f"/cdx/search/cdx?url={FERRY}": revisit,
    }.items():
        response = client.get(path)
        assert (response.status_code, words in response.text) == (200, True), path
    assert "closed meeting" not in client.get(f"/web/{revisit}id_/{PRIVATE}vault").text


@pytest.mark.parametrize("last_write", ["stories/_iceberg", ".done"])
def test_a_migration_that_was_cut_short_is_done_again(warehouse, last_write, monkeypatch):
    def write(store, path, data):
        if last_write in path:
            raise KeyboardInterrupt
        whole_write(store, path, data)

    whole_write, before = Store.write, {name: rows(warehouse, name) for name in PUBLIC_TABLES}
    data_files = {path: path.stat().st_mtime_ns for path in warehouse.glob("[a-z]*/**/*.parquet")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "write", write)
        migrate(warehouse)
    assert Snapshot.open(str(warehouse)).manifest.format_version == 1

    migrate(warehouse)
    assert data_files.items() <= file_stamps(warehouse).items()
    for name, expected in before.items():
        by_iceberg = iceberg_table(warehouse, name).scan().to_arrow().to_pylist()
        assert rows(warehouse, name) == expected
        assert len(by_iceberg) == len(expected)
        assert all(filled(row) in map(filled, expected) for row in by_iceberg)


def test_a_writer_that_publishes_nothing_deletes_nothing(warehouse):
    before = file_stamps(warehouse)
    with writing(str(warehouse)):
        pass
    assert before.items() <= file_stamps(warehouse).items()


def filled(row):
    """PyIceberg reads a null list of structs as an empty one."""
    return {name: value for name, value in row.items() if value not in (None, [])}


def test_it_takes_a_new_batch(dateline, warehouse, tmp_path, capsys):
    bodies = file_stamps(warehouse / "payloads")
    late = [
        ("https://late.example/1", page("Ferry runs", "2024-03-08", FERRY_TEXT), "2024-03-09"),
        (f"{PRIVATE}again", page("Ferry runs", "2024-03-01", FERRY_TEXT), "2024-03-09"),
    ]
    dateline("date", "--warehouse", warehouse)  # it needs what `group` has yet to make again
    assert len(rows(warehouse, "articles")) == COUNTS["articles"]
    assert "added" not in {row["change"] for row in rows(warehouse, "changes")}
    dateline("run", write_dump(tmp_path / "third.parquet", late), "--warehouse", warehouse)
    [story] = answer(capsys, warehouse, "trace", "ferry", "--json")
    assert (story["origin_url"], story["copies"]) == (FERRY, 3)
    assert len(answer(capsys, warehouse, "trace", "大桥", "--json")) == 1
    assert answer(capsys, warehouse, "trace", "vault", "--json") == []
    assert bodies.items() <= file_stamps(warehouse / "payloads").items()
    assert "extract" in answer(capsys, warehouse, "status", "--json")["outdated"]
    assert answer(capsys, warehouse, "verify", "--json")["unlisted"] == []
    for name in PUBLIC_TABLES:
        by_folder = duckdb.sql(f"from '{warehouse}/{name}/**/*.parquet'").to_arrow_table()
        assert len(by_folder) == len(rows(warehouse, name))
