"""What a day's batch costs in a warehouse that already has pages. Prints JSON lines.

python -m benchmarks.speed.later_runs WORK_DIR CRAWL MEASURE [--day-files 5]

CRAWL is a folder from `benchmarks.generated.crawl --light`. Its last files are the day's batch,
and the others are the pages that came before. MEASURE is one of:

day      the batch, beside the code of --against COMMIT
growth   the batch onto all the earlier pages, against onto the last tenth of them
days     every file in daily batches: the last day against the third
switch   redoing only what the batch affects, against redoing everything, for large batches

The warehouses are built once and kept in WORK_DIR, and each run works on a copy.
"""

import argparse
import json
import math
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.runs import (
    ROOT,
    last_run_stages,
    measure_run,
    one_spark_session,
    run_in_process,
    unpack_commit,
)

DAYS_BETWEEN_COMPACTIONS = 7
# The stages before these read only the new pages either way.
SWITCHED_STAGES = ("links", "group", "date")


@dataclass
class Setup:
    earlier: list[Path]
    day: list[Path]
    work: Path
    against: str | None

    def warehouse(self, code: Path, files: int) -> Path:
        """A copy of the warehouse that `code` makes of the last so many earlier files."""
        kept = self.work / f"{'now' if code == ROOT else code.name}-{files}"
        if not kept.exists():
            building = kept.with_suffix(".building")
            measure_run(code, self.earlier[-files:], building)
            building.rename(kept)
        return copy_of(kept)


def copy_of(warehouse: Path) -> Path:
    """Made of hard links, which is safe because a warehouse's files never change."""
    copy = warehouse.with_name(f"{warehouse.name}-copy")
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(warehouse, copy, copy_function=os.link)


def timed(code: Path, batch: list[Path], warehouse: Path) -> dict[str, Any]:
    figures = measure_run(code, batch, warehouse)
    print(json.dumps({"run": warehouse.name} | figures), flush=True)
    return figures


def day(setup: Setup) -> dict[str, float]:
    if not setup.against:
        raise SystemExit("Name the commit to compare with, with --against.")
    versions = (unpack_commit(setup.against, setup.work), ROOT)
    copies = [(code, setup.warehouse(code, len(setup.earlier))) for code in versions]
    was, now = (timed(code, setup.day, copy) for code, copy in copies)
    jobs = sum(stage["spark_jobs"] for stage in now["stages"].values())
    return {"times_faster": was["seconds"] / now["seconds"], "spark_jobs": jobs}


def growth(setup: Setup) -> dict[str, float]:
    sizes = (math.ceil(len(setup.earlier) / 10), len(setup.earlier))
    copies = [setup.warehouse(ROOT, files) for files in sizes]
    small, large = (timed(ROOT, setup.day, copy)["seconds"] for copy in copies)
    return {"large_over_small": large / small}


def days(setup: Setup) -> dict[str, float]:
    """The third day is timed right after the last, on a copy of the warehouse as it was then."""
    size, warehouse = len(setup.day), setup.work / "days"
    batches = [setup.earlier[at : at + size] for at in range(0, len(setup.earlier), size)]
    if len(batches) < 3:
        raise SystemExit("The crawl must have at least four days of files.")
    shutil.rmtree(warehouse, ignore_errors=True)
    with one_spark_session():  # these days are not timed
        for number, batch in enumerate(batches, 1):
            if number == 3:
                before_third = copy_of(warehouse)
            run_in_process("run", *batch, "--warehouse", warehouse)
            if number % DAYS_BETWEEN_COMPACTIONS == 0:  # as the DAG does
                run_in_process("compact", "--warehouse", warehouse)
            print(json.dumps({"day": number, "files": len(list(warehouse.rglob("*.parquet")))}))
    last, third = timed(ROOT, setup.day, warehouse), timed(ROOT, batches[2], before_third)
    return {"last_over_third": last["seconds"] / third["seconds"]}


def switch(setup: Setup) -> dict[str, float]:
    """The time of an incremental run over that of a whole one, by the fraction of new pages."""

    def seconds(files: int, threshold: float) -> float:
        warehouse = setup.warehouse(ROOT, files)
        with patch("jobs.pipeline.runner.MAX_FOLLOWED_SHARE", threshold):
            run_in_process("run", *setup.day, "--until", "date", "--warehouse", warehouse)
        stages = last_run_stages(warehouse)
        return sum(stages[name]["seconds"] for name in SWITCHED_STAGES)

    batch = len(setup.day)
    with one_spark_session():
        seconds(1, math.inf)  # the JVM warms up
        return {
            f"{batch / (batch + files):.0%} new": seconds(files, math.inf) / seconds(files, -1)
            for files in sorted({1, batch, 3 * batch})
            if files <= len(setup.earlier)
        }


def main() -> None:
    measures = {measure.__name__: measure for measure in (day, growth, days, switch)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("crawl", type=Path)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--day-files", type=int, default=5, help="each has 1,000 pages")
    parser.add_argument("--against", metavar="COMMIT")
    args = parser.parse_args()
    files = sorted(args.crawl.resolve().glob("*.parquet"))
    if len(files) <= args.day_files:
        parser.error(f"{args.crawl} must have more than {args.day_files} Parquet files.")
    args.work.mkdir(parents=True, exist_ok=True)
    earlier, last = files[: -args.day_files], files[-args.day_files :]
    ratios = measures[args.measure](Setup(earlier, last, args.work.resolve(), args.against))
    print(json.dumps({name: round(ratio, 2) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
