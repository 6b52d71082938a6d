"""Whatever stops a run is told in a few lines."""

import errno
import gc
import io
import signal
import subprocess
import sys

import psutil
import pytest

from jobs.engine.failures import explained
from jobs.engine.session import Spark
from jobs.pipeline.arguments import exit_status
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import Store
from jobs.warehouse.writer import TableWriter
from schemas.archive import PAYLOADS
from tests.conftest import EXAMPLE_CRAWL
from udfs.batches import naming


def test_a_workers_failure_has_its_cause_and_its_row_and_no_frames(spark):
    def fail(batches):
        with naming("https://a.example/odd"):
            yield 1 / 0

    with pytest.raises(DatelineError) as raised, explained(Spark()):
        spark.range(1, numPartitions=1).mapInArrow(fail, "id long").collect()
    cause, row, _ = str(raised.value).splitlines()
    assert cause.endswith("division by zero") and row.endswith("https://a.example/odd")


def test_a_killed_jvm_is_named_as_the_cause(tmp_path):
    command = [sys.executable, "-m", "dateline", "run", EXAMPLE_CRAWL, "--warehouse", tmp_path]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr.readline().startswith("Spark's log is")
        next(child for child in run.children() if child.name() == "java").kill()
        said = run.stderr.read()
    assert run.wait() == 1
    assert "Java process was killed" in said and "memory" in said
    assert "Traceback" not in said and "Errno" not in said


def test_ctrl_c_stays_a_plain_interrupt_while_spark_runs(spark):
    assert not getattr(signal.getsignal(signal.SIGINT), "__module__", "").startswith("pyspark")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_is_one_line(tmp_path, monkeypatch, capsys):
    class Full(io.BytesIO):
        def write(self, data):
            if super().write(data) and self.tell() > 10:
                raise OSError(errno.ENOSPC, "No space left on device")

    def write():
        writer = TableWriter(Store.at(str(tmp_path)), PAYLOADS)
        writer.write([{"body": b"page", "batch": "1"}])
        writer.close()

    monkeypatch.setattr(Store, "create", lambda *_: Full())
    assert exit_status(write) == 1
    gc.collect()
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("The disk is full")
