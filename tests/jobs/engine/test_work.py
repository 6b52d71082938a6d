"""The paths that only large files, a cluster or an object store take."""

from dataclasses import replace
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from jobs.engine.frames import FILE, ROW, frame_of_files
from jobs.engine.keys import Keys
from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.work import Work
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.publisher import writing
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES
from schemas.dating import DATINGS

CAPTURE = {
    "url": "https://a.example/",
    "fetched_at": datetime(2024, 3, 1, 10, tzinfo=UTC),
    "headers": [{"name": "Server", "value": "x"}],
    "batch": "007",
}
IN_SMALL_GROUPS = replace(CAPTURES, row_group_bytes=400)


@pytest.fixture(params=["on the driver", "in tasks", "by joins"])
def anywhere(request, monkeypatch):
    """Each way in which a slice finds its rows, by their number and that of the keys."""
    if request.param != "on the driver":
        monkeypatch.setattr("jobs.engine.tasks.DRIVER_ROWS", 0)
        monkeypatch.setattr("jobs.engine.tasks.DRIVER_BYTES", -1)
        monkeypatch.setattr("jobs.engine.keys.MAX_KEYS_ON_DRIVER", 1)
    if request.param == "by joins":
        monkeypatch.setattr("jobs.engine.keys.MAX_KEYS_IN_TASK", 1)


@pytest.fixture
def work(spark, tmp_path):
    with writing(str(tmp_path)) as publisher:
        yield Work(spark, publisher, "ingest", Settings(), Progress(), is_whole=False)


def column(rows, name):
    return sorted(value for some in rows.read(name) for value in some[name].to_pylist())


def test_a_checkpoint_keeps_the_rows_and_is_swept(spark, tmp_path):
    with writing(str(tmp_path)) as publisher:
        publisher.write(CAPTURES, [CAPTURE])
        work = Work(spark, publisher, "ingest", Settings(), Progress())
        rows = work.read(CAPTURES, [*CAPTURES.names, FILE])
        assert work.checkpoint(rows).collect() == rows.collect()
        inside_null = rows.selectExpr("if(url is null, struct(url is null as never), null) as s")
        assert work.checkpoint(inside_null).collect() == [(None,)]
        assert work.checkpoint(rows.where("url is null")).collect() == []
        ancient = rows.selectExpr("date'1066-10-14' as day")
        assert work.checkpoint(ancient).collect() == ancient.collect()
    assert not list(tmp_path.rglob("*.parquet"))


def test_arrow_reads_a_remote_store_as_spark_reads_a_local_one(spark, tmp_path):
    remote = Store(fs.SubTreeFileSystem(str(tmp_path.parent), fs.LocalFileSystem()), tmp_path.name)
    with writing(str(tmp_path)) as publisher:
        publisher.write(IN_SMALL_GROUPS, [CAPTURE] * 5)
        publisher.publish()
        publisher.write(CAPTURES, [CAPTURE | {"batch": "staged"}])
        remote = replace(remote, draft=publisher.store.draft)
        files = publisher.snapshot.files(CAPTURES)
        by_arrow, by_spark = (
            frame_of_files(spark, store, CAPTURES, files, [*CAPTURE, FILE, ROW]).collect()
            for store in (remote, publisher.store)
        )
    assert by_arrow == by_spark and len(by_arrow) == 6
    assert (by_arrow[0].batch, by_arrow[0][FILE]) == ("007", files[0].name)


def test_rows_are_picked_and_deleted_across_row_groups_and_files_stay_sorted(work, anywhere):
    keys = [f"{number:02}" for number in range(60)]
    chosen = {"00", "01", "30", "57", "58", *keys[2::3]}  # the third file goes whole
    for first in range(3):
        work.publisher.write(IN_SMALL_GROUPS, [CAPTURE | {"url_key": k} for k in keys[first::3]])
    assert all(pq.read_metadata(work.store.open(f.path)).num_row_groups > 2 for f in files(work))

    picked = work.table(CAPTURES).having("url_key", Keys.of([*chosen, "none"]))
    found = picked.frame("url_key", "batch").collect()
    assert sorted(map(tuple, found)) == [(key, "007") for key in sorted(chosen)]
    assert work.delete(picked) == len(chosen)
    left = [pq.read_table(work.store.open(f.path))["url_key"].to_pylist() for f in files(work)]
    assert sorted(left) == [[k for k in keys[first::3] if k not in chosen] for first in range(2)]


def files(work):
    return work.snapshot.files(CAPTURES)


def test_keys_lead_from_rows_to_rows_through_lists_and_nulls(work, anywhere):
    waits = {"a": ["b", "c"], "b": [], "c": ["d"], "d": None, "e": ["c", "c"]}
    rows = [{"url_key": key, "waits_on": keys, "url": keys and "u"} for key, keys in waits.items()]
    work.publisher.write(DATINGS, [row | {"url": row["url"] or None} for row in rows])
    cases = work.table(DATINGS)
    waited_on = cases.having("url_key", Keys.of("ab")).keys("waits_on")
    assert column(cases.having("waits_on", waited_on | Keys.of("d")), "url_key") == ["a", "c", "e"]
    assert column(cases.lacking("waits_on", waited_on).where(url=None), "url_key") == ["b", "d"]


def test_replace_writes_only_what_differs_and_returns_it(work, anywhere):
    def capture(key, server):
        return CAPTURE | {"url_key": key, "headers": [{"name": "Server", "value": server}]}

    def replace_abc(*rows):
        frame = work.spark.createDataFrame(list(rows), CAPTURES.spark)
        return work.replace(CAPTURES, frame, "url_key", Keys.of("abcn"))

    work.publisher.write(CAPTURES, [capture(key, "x") for key in "abcz"])
    wanted = capture("a", "x"), capture("b", None), capture("n", "x")
    changes = replace_abc(*wanted)
    assert [column(rows, "url_key") for rows in (changes.gone, changes.new)] == [[*"bc"], [*"bn"]]
    assert column(work.table(CAPTURES), "url_key") == [*"abnz"]
    before = files(work)
    assert not replace_abc(*wanted).keys("url_key")
    assert files(work) == before


def test_files_are_not_swapped_when_rows_went_missing(spark, tmp_path, monkeypatch):
    with writing(str(tmp_path)) as publisher:
        publisher.write(CAPTURES, [CAPTURE | {"url_key": key} for key in "abc"])
        files = publisher.snapshot.files(CAPTURES)
        work = Work(spark, publisher, "ingest", Settings(), Progress())
        with pytest.raises(DatelineError, match="gave 2 rows, not 3"):
            work.rewrite(CAPTURES, files, lambda rows: rows.where("url_key != 'a'"))
        monkeypatch.setattr("jobs.engine.work.without_rows", lambda *_: [])
        with pytest.raises(DatelineError, match="gave 0 rows, not 2"):
            work.remove(CAPTURES, spark.sql("select 'a' as url_key"))
        assert publisher.snapshot.files(CAPTURES) == files
