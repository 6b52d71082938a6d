import json
import math
import re
import shutil
import time
from collections import Counter, defaultdict
from dataclasses import replace

import duckdb
import pyarrow.parquet as pq
import pytest

import jobs.engine.joins
import jobs.engine.tasks
import jobs.pipeline.runner
import jobs.stages.context
import jobs.stages.date
from jobs.stages import STAGE_NAMES
from jobs.warehouse.publisher import writing
from schemas.catalog import PUBLIC_TABLES
from tests.archives import article
from tests.conftest import EXAMPLE_CRAWL
from tests.warehouses import file_stamps, results, rows, write_dump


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


def test_a_second_run_changes_nothing(dateline, example_warehouse, capsys):
    before = file_stamps(example_warehouse)
    dateline("run", EXAMPLE_CRAWL, "--warehouse", example_warehouse)
    assert file_stamps(example_warehouse) == before
    assert "Nothing new" in capsys.readouterr().out


@pytest.fixture(scope="module")
def in_batches(spark, dateline, tmp_path_factory):
    """The example in two batches, planned as if all of it were large; and each stage's plans."""
    folder, dump = (
        tmp_path_factory.mktemp("batches"),
        pq.read_table(EXAMPLE_CRAWL / "pages.parquet"),
    )
    pq.write_table(dump.take(list(range(0, len(dump), 2))), folder / "half.parquet")
    at, measured = ("--warehouse", folder / "w"), "spark.sql.adaptive.autoBroadcastJoinThreshold"
    spark = spark.getActiveSession()  # which the commands use, and another test may have changed
    queries, limit = spark._jsparkSession.sharedState().statusStore(), spark.conf.get(measured)
    began = time.time() * 1000
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs.engine.tasks, "SMALL_QUERY_ROWS", -1)
        patch.setattr(jobs.pipeline.runner, "MAX_FOLLOWED_SHARE", math.inf)
        patch.setattr(jobs.engine.tasks, "DRIVER_BYTES", -1)
        patch.setattr(jobs.engine.joins, "MAX_BROADCAST_ROWS", -1)
        spark.conf.set(measured, -1)
        try:
            dateline("run", folder / "half.parquet", *EXAMPLE_CRAWL.glob("*.gz"), *at)
            dateline("run", EXAMPLE_CRAWL, "--batch", "rest", *at)
        finally:
            spark.conf.set(measured, limit)
    plans, every = defaultdict(str), queries.executionsList()
    for query in map(every.apply, range(every.size())):
        if query.submissionTime() >= began:
            plans[query.description()] += query.physicalPlanDescription()
    return folder / "w", plans


@pytest.mark.parametrize("stage", STAGE_NAMES)
def test_no_stage_broadcasts_what_may_be_large_or_shuffles_round_robin(in_batches, stage):
    plans = in_batches[1][f"dateline {stage}"]
    assert "Exchange" in plans
    assert re.findall(r".*(?:Broadcast|Cartesian|RoundRobin).*", plans) == []


def test_a_small_table_has_one_file_to_a_partition(example_warehouse, in_batches):
    for warehouse in (example_warehouse, in_batches[0]):
        folders = Counter(path.parent for path in warehouse.glob("[a-z]*/**/*.parquet"))
        assert [folder for folder, files in folders.items() if files > 1] == []


def test_batches_in_any_order_give_one_runs_tables(example_warehouse, in_batches):
    warehouse = in_batches[0]

    def without_offsets(tables):  # the halved dump numbers its rows anew
        captures = [{**row, "offset": None} for row in tables["captures"]]
        return tables | {"captures": sorted(captures, key=repr)}

    expected = without_offsets(results(example_warehouse, keywords=False))
    assert without_offsets(results(warehouse, keywords=False)) == expected
    extracts = [row["rows_in"] for row in rows(warehouse, "runs") if row["stage"] == "extract"]
    assert len(extracts) == 2 and sum(extracts) == len(expected["pages"])


def test_compacting_changes_no_value(dateline, tmp_path):
    at = ("--batch", "both", "--until", "extract", "--warehouse", tmp_path)
    for file in EXAMPLE_CRAWL.iterdir():
        dateline("run", file, *at)
    before, files = results(tmp_path), len(list(tmp_path.rglob("*.parquet")))
    dateline("compact", "--warehouse", tmp_path)
    assert results(tmp_path) == before
    assert len(list(tmp_path.rglob("*.parquet"))) == files - 2  # of captures and payloads
    dateline("verify", "--warehouse", tmp_path)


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
    assert stages_run(warehouse)[earlier:] == ["date", "context", "events", "index"]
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
    assert (list(status["outdated"]), status["pending"]) == (["date", "context"], [])


def test_senses_are_remembered_and_a_mix_is_announced(dateline, warehouse, tmp_path, capsys):
    at = ("--warehouse", warehouse)
    dateline("run", "--senses", "wca", "--until", "ingest", *at)
    dateline("run", "--senses", "neural", "--senses-model", tmp_path, *at, status=1)
    page = ("https://new.example/quarry", article("quarry"), None)
    dateline("run", write_dump(tmp_path / "new.parquet", [page]), "--until", "context", *at)
    last = max(rows(warehouse, "runs"), key=lambda row: row["started_at"])
    assert (last["rows_in"], json.loads(last["settings"])["senses"]) == (1, "wca")
    capsys.readouterr()
    dateline("context", "--senses", "default", *at)
    assert "some rows were made with other settings" in capsys.readouterr().err


def test_a_second_writer_exits_with_75(dateline, warehouse, capsys):
    with writing(str(warehouse)):
        dateline("run", "--warehouse", warehouse, status=75)
    assert "Another writer" in capsys.readouterr().err
