"""What a day's crawl costs as the warehouse grows. Each command prints JSON lines.

python -m benchmarks.growth EVAL_DIR WORK_DIR batch    one day added to N/10 pages, and to N
python -m benchmarks.growth EVAL_DIR WORK_DIR million  N/10 pages to `articles`, then N
python -m benchmarks.growth EVAL_DIR WORK_DIR days     30 daily batches
"""

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.crawl import PAGES_PER_FILE, generate
from benchmarks.runs import DATELINE, measure, stage_seconds

DAY_FILES = 5
DAYS = 30


def run(name: str, files: list[Path], warehouse: Path, *options: str) -> dict[str, Any]:
    metrics = warehouse.with_suffix(".metrics")
    shutil.rmtree(metrics, ignore_errors=True)
    metrics.mkdir()
    sink = {"class": "org.apache.spark.metrics.sink.CsvSink", "directory": metrics, "period": 9999}
    conf = (f"--conf=spark.metrics.conf.*.sink.csv.{key}={value}" for key, value in sink.items())
    measured = measure([*DATELINE, "run", *files, "--warehouse", warehouse, *conf, *options])
    [written] = metrics.glob("*.shuffleBytesWritten.csv")
    figures = asdict(measured) | {
        "shuffled_mb": round(int(written.read_text().rpartition(",")[2]) / 1e6, 1),
        "files": len(list(warehouse.rglob("*.parquet"))),
        "stages": dict(stage_seconds(warehouse)),
    }
    print(json.dumps({"run": name, "pages": len(files) * PAGES_PER_FILE} | figures), flush=True)
    return figures


def batch(files: list[Path], work: Path) -> dict[str, float]:
    """The smaller warehouse has the latest tenth of the larger one's pages."""
    earlier, day = files[:-DAY_FILES], files[-DAY_FILES:]
    run("tenth", earlier[-len(earlier) // 10 :], work / "tenth")
    small = run("a day more", day, work / "tenth")
    whole = run("whole", earlier, work / "whole")
    large = run("a day more", day, work / "whole")
    return {
        "time_over_tenth": large["seconds"] / small["seconds"],
        "shuffled_over_tenth": large["shuffled_mb"] / small["shuffled_mb"],
        "share_of_whole_run": large["seconds"] / whole["seconds"],
    }


def million(files: list[Path], work: Path) -> dict[str, float]:
    earlier = files[:-DAY_FILES]
    tenth = run("tenth", earlier[: len(earlier) // 10], work / "tenth", "--until=date")
    whole = run("whole", earlier, work / "whole", "--until=date")
    return {"time_over_tenth": whole["seconds"] / tenth["seconds"]}


def days(files: list[Path], work: Path) -> dict[str, float]:
    size = (len(files) - DAY_FILES) // DAYS
    runs = [
        run(f"day {day + 1}", files[day * size : (day + 1) * size], work / "days")["seconds"]
        for day in range(DAYS)
    ]
    return {
        "last_over_third": runs[-1] / runs[2],
        "last_five_over_third_to_seventh": median(runs[-5:]) / median(runs[2:7]),
    }


def main() -> None:
    usual = {batch: 500_000, million: 1_000_000, days: DAYS * DAY_FILES * PAGES_PER_FILE}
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
