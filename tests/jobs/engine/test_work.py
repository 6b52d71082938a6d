"""The paths that only large files, a cluster or an object store take."""

from dataclasses import replace
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from jobs.engine.frames import FILE, ROW, frame_of_files
from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.work import Work
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.publisher import writing
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES

CAPTURE = {
    "url": "https://a.example/",
    "fetched_at": datetime(2024, 3, 1, 10, tzinfo=UTC),
    "headers": [{"name": "Server", "value": "x"}],
    "batch": "007",
}
IN_SMALL_GROUPS = replace(CAPTURES, row_group_bytes=400)


def test_a_checkpoint_in_files_keeps_the_rows_and_is_swept(spark, tmp_path):
    with writing(str(tmp_path)) as publisher:
        publisher.write(CAPTURES, [CAPTURE])
        work = Work(spark, publisher, "ingest", Settings(), Progress())
        rows = work.read(CAPTURES, [*CAPTURES.names, FILE])
        assert work.through_files(rows).collect() == rows.collect()
        inside_null = rows.selectExpr("if(url is null, struct(url is null as never), null) as s")
        assert work.through_files(inside_null).collect() == [(None,)]
        assert work.through_files(rows.where("url is null")).collect() == []
    assert not list(tmp_path.rglob("*.parquet"))


def test_arrow_reads_a_remote_store_as_spark_reads_a_local_one(spark, tmp_path):
    remote = Store(fs.SubTreeFileSystem(str(tmp_path.parent), fs.LocalFileSystem()), tmp_path.name)
    with writing(str(tmp_path)) as publisher:
        publisher.write(IN_SMALL_GROUPS, [CAPTURE] * 5)
        files = publisher.snapshot.files(CAPTURES)
        by_arrow, by_spark = (
            frame_of_files(spark, store, CAPTURES, files, [*CAPTURE, FILE, ROW]).collect()
            for store in (remote, publisher.store)
        )
    assert by_arrow == by_spark
    assert (by_arrow[0].batch, by_arrow[0][FILE]) == ("007", files[0].name)


def test_rows_are_picked_and_removed_across_row_groups_and_files_stay_sorted(spark, tmp_path):
    keys = [f"{number:02}" for number in range(60)]
    chosen = {"00", "01", "30", "57", "58", *keys[2::3]}  # the third file goes whole
    with writing(str(tmp_path)) as publisher:
        for first in range(3):
            publisher.write(IN_SMALL_GROUPS, [CAPTURE | {"url_key": k} for k in keys[first::3]])
        assert all(pq.read_metadata(f).num_row_groups > 2 for f in tmp_path.rglob("*.parquet"))
        work = Work(spark, publisher, "ingest", Settings(), Progress())
        wanted = spark.createDataFrame([(key,) for key in [*chosen, "none"]], "url_key string")

        picked = work.pick(CAPTURES, wanted, ["url_key", "batch"]).collect()
        assert sorted(map(tuple, picked)) == [(key, "007") for key in sorted(chosen)]
        assert work.remove(CAPTURES, wanted) == len(chosen)
        files = publisher.snapshot.files(CAPTURES)
        left = [pq.ParquetFile(tmp_path / f.path).read()["url_key"].to_pylist() for f in files]
    assert sorted(left) == [[k for k in keys[first::3] if k not in chosen] for first in range(2)]


def test_files_are_not_swapped_when_rows_went_missing(spark, tmp_path, monkeypatch):
    with writing(str(tmp_path)) as publisher:
        publisher.write(CAPTURES, [CAPTURE | {"url_key": key} for key in "abc"])
        files = publisher.snapshot.files(CAPTURES)
        work = Work(spark, publisher, "ingest", Settings(), Progress())
        with pytest.raises(DatelineError, match="gave 2 rows, not 3"):
            work.rewrite(CAPTURES, files, lambda rows: rows.where("url_key != 'a'"))
        # As when a lost executor's task is redone, and its rows go elsewhere.
        monkeypatch.setattr("jobs.engine.work.each_file", lambda picks, files: [])
        with pytest.raises(DatelineError, match="gave 0 rows, not 2"):
            work.remove(CAPTURES, spark.sql("select 'a' as url_key"))
        assert publisher.snapshot.files(CAPTURES) == files
