import json
import shutil
from dataclasses import replace

import duckdb
import pyarrow.parquet as pq
import pytest

import jobs.engine.session
import jobs.stages.context
import jobs.stages.date
from jobs.warehouse.publisher import writing
from schemas.catalog import PUBLIC_TABLES
from tests.conftest import EXAMPLE_CRAWL
from tests.warehouses import file_stamps, results, rows


@pytest.fixture
def warehouse(example_warehouse, tmp_path):
    return shutil.copytree(example_warehouse, tmp_path / "warehouse")


def stages_run(warehouse):
    return [row["stage"] for row in sorted(rows(warehouse, "runs"), key=lambda r: r["started_at"])]


def test_other_tools_read_the_tables_by_folder(spark, example_warehouse):
    for name, table in PUBLIC_TABLES.items():
        folder, count = f"{example_warehouse}/{name}", len(rows(example_warehouse, name))
        assert duckdb.sql(f"from '{folder}/**/*.parquet'").shape == (count, len(table.columns))
        assert pq.read_table(folder).to_pandas().shape == (count, len(table.columns))
        assert len(spark.read.parquet(folder).collect()) == count


def test_a_second_run_changes_nothing(dateline, warehouse, capsys):
    before = file_stamps(warehouse)
    dateline("run", EXAMPLE_CRAWL, "--warehouse", warehouse)
    assert file_stamps(warehouse) == before
    assert "Nothing new" in capsys.readouterr().out


def test_batches_in_any_order_give_one_runs_tables_and_compact(
    dateline, example_warehouse, tmp_path, monkeypatch
):
    # The example ran in one partition. These batches get the plans of a large input.
    monkeypatch.setattr(jobs.engine.session, "SMALL_INPUT_BYTES", 0)
    dump = pq.read_table(EXAMPLE_CRAWL / "pages.parquet")
    pq.write_table(dump.take(list(range(0, len(dump), 2))), tmp_path / "half.parquet")
    warehouse = tmp_path / "warehouse"
    dateline(
        "run", tmp_path / "half.parquet", *EXAMPLE_CRAWL.glob("*.gz"), "--warehouse", warehouse
    )
    parsed = len(rows(warehouse, "pages"))
    dateline("run", EXAMPLE_CRAWL, "--warehouse", warehouse, "--batch", "rest")

    def without_offsets(tables):  # the halved dump numbers its rows anew
        captures = [{**row, "offset": None} for row in tables["captures"]]
        return tables | {"captures": sorted(captures, key=repr)}

    expected = without_offsets(results(example_warehouse, keywords=False))
    assert without_offsets(results(warehouse, keywords=False)) == expected
    extracts = [row["rows_in"] for row in rows(warehouse, "runs") if row["stage"] == "extract"]
    assert sorted(extracts) == sorted([parsed, len(expected["pages"]) - parsed])

    before, files = results(warehouse), len(list(warehouse.rglob("*.parquet")))
    dateline("compact", "--warehouse", warehouse)
    assert results(warehouse) == before
    assert len(list(warehouse.rglob("*.parquet"))) < files
    dateline("verify", "--warehouse", warehouse)


def test_a_crashed_rebuild_resumes_after_its_finished_stages(dateline, warehouse, monkeypatch):
    def crash(work):
        jobs.stages.context.context(work)
        raise KeyboardInterrupt

    before, earlier = results(warehouse), len(stages_run(warehouse))
    with monkeypatch.context() as patch:
        patch.setattr(jobs.stages.context, "STAGE", replace(jobs.stages.context.STAGE, run=crash))
        dateline("run", "--warehouse", warehouse, "--rebuild", "date", status=130)
    assert results(warehouse) == before
    dateline("run", "--warehouse", warehouse)
    assert stages_run(warehouse)[earlier:] == ["date", "context", "index"]
    assert results(warehouse) == before
    assert duckdb.read_parquet(f"{warehouse}/context/**/*.parquet").shape[0] == len(
        before["context"]
    )


def test_a_changed_version_or_setting_is_reported(dateline, warehouse, monkeypatch, capsys):
    monkeypatch.setattr(jobs.stages.date, "STAGE", replace(jobs.stages.date.STAGE, version=99))
    dateline("run", "--warehouse", warehouse, "--senses", "wca")
    said = capsys.readouterr().err
    assert "now 99" in said and "--rebuild date" in said
    assert "senses default, now wca" in said
    dateline("status", "--warehouse", warehouse, "--json")
    status = json.loads(capsys.readouterr().out)
    assert (list(status["outdated"]), status["pending"]) == (["date"], [])


def test_a_second_writer_exits_with_75(dateline, warehouse, capsys):
    with writing(str(warehouse)):
        dateline("run", "--warehouse", warehouse, status=75)
    assert "Another writer" in capsys.readouterr().err
