"""Running Dateline as its users do, and measuring its time and memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import duckdb
import psutil
from pyspark.sql import SparkSession

from dateline import cli
from jobs.engine.session import Spark

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "crawl"
_CSV_SINK = "org.apache.spark.metrics.sink.CsvSink"


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float  # of all its processes, which a busy machine changes less
    peak_mb: dict[str, int]  # the largest resident size of one driver, JVM and Python worker


def measure(command: Sequence[object], **options: object) -> Measured:
    started = time.monotonic()
    process = psutil.Popen([str(word) for word in command], stdout=sys.stderr, **options)
    peaks: Counter[str] = Counter()
    cpu: dict[int, float] = {}
    while True:
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                role = (
                    "driver"
                    if member == process
                    else "jvm"
                    if member.name() == "java"
                    else "worker"
                )
                peaks[role] = max(peaks[role], member.memory_info().rss >> 20)
                cpu[member.pid] = sum(member.cpu_times()[:2])
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.5):
                raise subprocess.CalledProcessError(status, process.args)
            seconds = round(time.monotonic() - started, 1)
            return Measured(seconds, round(sum(cpu.values()), 1), dict(peaks))


@contextmanager
def one_spark_session() -> Iterator[SparkSession]:
    """Inside it, every `run_in_process` shares one session instead of starting its own."""
    spark = Spark()
    try:
        yield spark.session
    finally:
        spark.stop()


def run_in_process(*words: object) -> None:
    """Run a `dateline` command. It prints to stderr, so that stdout has only the figures."""
    with redirect_stdout(sys.stderr):
        if cli.main([str(word) for word in words]):
            raise SystemExit(f"dateline {words[0]} failed")


def unpack_commit(commit: str, work: Path) -> Path:
    """The folder with that commit's source, compiled in place. It is made once for each commit."""
    revision = ["git", "rev-parse", "--short", "--verify", f"{commit}^{{commit}}"]
    found = subprocess.run(revision, cwd=ROOT, capture_output=True, text=True, check=False)
    if found.returncode:
        raise SystemExit(f"{commit} is not a commit of this repository.")
    code = work / found.stdout.strip()
    if not code.exists():
        building = code.with_suffix(".building")
        building.mkdir(exist_ok=True)
        packed = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=packed, cwd=building, check=True)
        setup = [sys.executable, "-c", "import setuptools; setuptools.setup()"]
        subprocess.run([*setup, "build_ext", "--inplace"], cwd=building, check=True, stdout=2)
        building.rename(code)
    return code


def measure_run(code: Path, words: Sequence[object], warehouse: Path) -> dict[str, Any]:
    """The figures of a `dateline run` by the source in `code`, whichever version is installed."""
    with tempfile.TemporaryDirectory() as metrics:
        # Spark writes its metrics once more when it stops, whatever the period.
        sink = {"class": _CSV_SINK, "directory": metrics, "period": 9999}
        conf = [f"--conf=spark.metrics.conf.*.sink.csv.{k}={v}" for k, v in sink.items()]
        command = [sys.executable, "-m", "dateline", "run", *words, "--warehouse", warehouse, *conf]
        measured = measure(command, cwd=code, env=os.environ | {"PYTHONPATH": str(code)})
        counters = Path(metrics).glob("*.shuffleBytesWritten.csv")
        shuffled = sum(int(file.read_text().rpartition(",")[2]) for file in counters)
    files = list(warehouse.rglob("*.parquet"))
    return asdict(measured) | {
        "shuffled_mb": round(shuffled / 1e6, 1),
        "files": len(files),
        "stored_mb": round(sum(file.stat().st_size for file in files) / 1e6, 1),
        "stages": last_run_stages(warehouse),
    }


def last_run_stages(warehouse: Path) -> dict[str, dict[str, Any]]:
    """Read by folder, which works for any commit's warehouse."""
    runs = duckdb.read_parquet(f"{warehouse}/runs/*.parquet", union_by_name=True)
    rows = runs.order("started_at").to_arrow_table().to_pylist()
    return {
        row["stage"]: {"seconds": round(row["seconds"], 2), "spark_jobs": row.get("spark_jobs")}
        for row in rows
        if row["run_id"] == rows[-1]["run_id"]
    }


def kill_tree(process: psutil.Process) -> None:
    """As a power cut would: no process gets to clean up."""
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
