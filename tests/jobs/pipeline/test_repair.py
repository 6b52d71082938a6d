import json
import shutil

import pyarrow.parquet as pq
import pytest

from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import TABLES
from tests.released.crawl import PRIVATE, write_first, write_second
from tests.warehouses import rows

ARCHIVE = ("captures", "payloads", "records")


def restore(backup, warehouse, folders):
    for name in folders:
        shutil.copytree(backup / name, warehouse / name, dirs_exist_ok=True)
    return warehouse


def tables(warehouse, names=(*ARCHIVE, "rejects", "pages")):
    return {name: rows(warehouse, name) for name in names}


@pytest.fixture(scope="module")
def days(dateline, tmp_path_factory):
    """A warehouse as it was after its first batch, and after a second one and a purge."""
    folder = tmp_path_factory.mktemp("days")
    at = ("--warehouse", folder / "today")
    dateline("run", write_first(folder / "first.warc.gz"), "--until", "extract", *at)
    shutil.copytree(folder / "today", folder / "yesterday")
    dateline("ingest", write_second(folder / "second.parquet"), "--batch", "second", *at)
    dateline("exclude", PRIVATE, "--purge", "--yes", "--keep-history", 7, *at)
    return folder / "yesterday", folder / "today"


def test_a_purge_leaves_nothing_in_the_history(days):
    yesterday, today = days
    held = list(yesterday.glob("[cp]*/batch=*/*.parquet"))
    assert len(held) >= 3
    assert [path for path in held if (today / path.relative_to(yesterday)).exists()] == []


def test_a_run_goes_on_from_the_archive_and_its_manifests(dateline, days, tmp_path, capsys):
    warehouse = restore(days[1], tmp_path, (*ARCHIVE, "_manifests"))
    dateline("status", "--json", "--warehouse", warehouse)
    assert "rejects" in json.loads(capsys.readouterr().out)["lost"]
    dateline("run", "--rebuild", "extract", "--until", "extract", "--warehouse", warehouse)
    assert tables(warehouse) == tables(days[1])
    dateline("verify", "--warehouse", warehouse)


def test_an_older_backup_loses_no_later_capture_and_undoes_no_purge(
    dateline, days, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("jobs.pipeline.repair.DERIVED_STAGES", ["extract"])
    yesterday, today = days
    warehouse = shutil.copytree(today, tmp_path / "w")
    shutil.rmtree(warehouse / "_manifests")
    restore(yesterday, warehouse, (*ARCHIVE, "_manifests"))
    dateline("verify", "--warehouse", warehouse, status=1)
    assert "batch=second" in capsys.readouterr().out
    dateline("extract", "--warehouse", warehouse)
    assert "`dateline repair` takes them in" in capsys.readouterr().err

    max(warehouse.glob("_manifests/*.json")).write_text("{")
    dateline("repair", "--warehouse", warehouse)
    assert tables(warehouse) == tables(today)
    dateline("verify", "--warehouse", warehouse)


def test_the_archives_folders_alone_are_enough(dateline, days, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("jobs.pipeline.repair.DERIVED_STAGES", ["extract"])
    warehouse = restore(days[0], tmp_path, ARCHIVE)
    dateline("run", "--warehouse", warehouse, status=1)
    assert "dateline repair" in capsys.readouterr().err
    dateline("repair", "--warehouse", warehouse)
    assert tables(warehouse) == tables(days[0])
    dateline("verify", "--warehouse", warehouse)


def test_rejects_are_not_doubled_by_a_backup_that_has_records_twice(
    dateline, days, tmp_path, monkeypatch
):
    monkeypatch.setattr("jobs.pipeline.repair.DERIVED_STAGES", ["extract"])
    warehouse = restore(days[0], tmp_path, (*ARCHIVE, "_manifests"))
    for path in list(warehouse.glob("records/*/*.parquet")):
        shutil.copy(path, path.with_name(f"part-{'0' * 32}.parquet"))
    dateline("repair", "--warehouse", warehouse)
    assert rows(warehouse, "rejects") and tables(warehouse) == tables(days[0])


def test_another_engines_files_are_taken_in_and_a_loss_needs_consent(
    dateline, days, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("jobs.pipeline.repair.DERIVED_STAGES", [])
    warehouse = shutil.copytree(days[1], tmp_path / "w")
    rewritten = {}
    for name in ("captures", "payloads"):  # as Iceberg's rewrite and expiry leave them
        rewritten[name] = Snapshot.open(str(warehouse)).dataset(TABLES[name]).to_table()
        shutil.rmtree(warehouse / name)
    dateline("repair", "--warehouse", warehouse, status=1)
    assert "captures has 0 of 2 in batch second" in capsys.readouterr().err
    emptied = shutil.copytree(warehouse, tmp_path / "emptied")

    for name, folder in {"captures": "captures/data", "payloads": "_external/payloads"}.items():
        (warehouse / folder).mkdir(parents=True)
        pq.write_table(rewritten[name], warehouse / folder / "00000-0-a1.parquet")
    dateline("repair", "--warehouse", warehouse)
    assert tables(warehouse, ARCHIVE) == tables(days[1], ARCHIVE)
    assert list(warehouse.rglob("00000-0-a1.parquet")) == []
    dateline("verify", "--warehouse", warehouse)

    dateline("repair", "--accept-loss", "--warehouse", emptied)
    assert rows(emptied, "captures") == []
