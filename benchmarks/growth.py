"""What runs cost as the warehouse grows. Each command prints JSON lines.

python -m benchmarks.growth EVAL_DIR WORK_DIR million  N/10 pages to `articles`, then N
python -m benchmarks.growth EVAL_DIR WORK_DIR days     30 daily batches

A machine's speed drifts, so the runs that are compared follow each other or surround each other.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import Any

import dateline.spark
from benchmarks.crawl import PAGES_PER_FILE, generate
from benchmarks.runs import DATELINE, measure, stage_seconds
from jobs.engine.session import Spark

DAY_FILES = 5
DAYS, DAYS_BETWEEN_COMPACTIONS = 30, 7


def run(name: str, files: list[Path], warehouse: Path, *options: str) -> dict[str, Any]:
    metrics = warehouse.with_suffix(".metrics")
    shutil.rmtree(metrics, ignore_errors=True)
    metrics.mkdir()
    sink = {"class": "org.apache.spark.metrics.sink.CsvSink", "directory": metrics, "period": 9999}
    conf = (f"--conf=spark.metrics.conf.*.sink.csv.{key}={value}" for key, value in sink.items())
    measured = measure([*DATELINE, "run", *files, "--warehouse", warehouse, *conf, *options])
    [written] = metrics.glob("*.shuffleBytesWritten.csv")
    files_now = list(warehouse.rglob("*.parquet"))
    figures = asdict(measured) | {
        "shuffled_mb": round(int(written.read_text().rpartition(",")[2]) / 1e6, 1),
        "files": len(files_now),
        "stored_mb": round(sum(file.stat().st_size for file in files_now) / 1e6),
        "stages": dict(stage_seconds(warehouse)),
    }
    print(json.dumps({"run": name, "pages": len(files) * PAGES_PER_FILE} | figures), flush=True)
    return figures


def copy_of(warehouse: Path) -> Path:
    """Its files never change, so they can be shared."""
    copy = warehouse.with_name(f"{warehouse.name}-copy")
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(warehouse, copy, copy_function=os.link)


def million(files: list[Path], work: Path) -> dict[str, float]:
    earlier = files[:-DAY_FILES]
    tenth = earlier[: len(earlier) // 10]
    before, whole, after = (
        run(name, inputs, work / name, "--until=date")["seconds"]
        for name, inputs in (("before", tenth), ("whole", earlier), ("after", tenth))
    )
    return {"time_over_tenth": whole / mean([before, after])}


def add_days(crawls: list[list[Path]], warehouse: Path) -> None:
    """Compacted each week, as the DAG does. These days are not timed, so they share one Spark."""
    session = Spark().session
    for day, inputs in enumerate(crawls, 1):
        if day == 3:
            copy_of(warehouse)
        with redirect_stdout(sys.stderr):
            dateline.spark.run(inputs, warehouse, spark=session)
        if day % DAYS_BETWEEN_COMPACTIONS == 0:
            subprocess.run([*DATELINE, "compact", "--warehouse", warehouse], check=True, stdout=2)
        print(json.dumps({"day": day, "files": len(list(warehouse.rglob("*.parquet")))}))


def days(files: list[Path], work: Path) -> dict[str, float]:
    """The third day is timed after the last, on a copy of the warehouse as it was then."""
    size, warehouse = (len(files) - DAY_FILES) // DAYS, work / "days"
    crawls = [files[day * size : (day + 1) * size] for day in range(DAYS)]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(add_days, crawls[:-1], warehouse).result()
    last = run(f"day {DAYS}", crawls[-1], warehouse)
    third = run("day 3", crawls[2], work / "days-copy")
    return {"last_over_third": last["seconds"] / third["seconds"]}


def main() -> None:
    usual = {million: 1_000_000, days: DAYS * DAY_FILES * PAGES_PER_FILE}
    measures = {measure.__name__: measure for measure in usual}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--pages", type=int, help="N, or those of all the days")
    args = parser.parse_args()
    chosen, work = measures[args.measure], args.work.resolve()
    count = (args.pages or usual[chosen]) + DAY_FILES * PAGES_PER_FILE
    files = generate(args.eval_dir, work / "light", count, light=True)
    shutil.rmtree(work / args.measure, ignore_errors=True)
    (work / args.measure).mkdir()
    ratios = chosen(files, work / args.measure)
    print(json.dumps({name: round(ratio, 3) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
