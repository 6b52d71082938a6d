"""What a day's batch of 5,000 pages costs, beside an earlier commit's code. Prints JSON lines.

python -m benchmarks.later_runs EVAL_DIR WORK_DIR day --against COMMIT     onto 50,000 pages
python -m benchmarks.later_runs EVAL_DIR WORK_DIR first --against COMMIT   those 50,000, to articles
python -m benchmarks.later_runs EVAL_DIR WORK_DIR growth     onto 300,000, against onto 30,000
python -m benchmarks.later_runs EVAL_DIR WORK_DIR switch     following, against a whole run

Each warehouse is built once and kept in WORK_DIR, and a run works on a copy.
"""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import duckdb

import dateline.spark
from benchmarks.crawl import PAGES_PER_FILE, generate
from benchmarks.growth import DAY_FILES, copy_of
from benchmarks.runs import ROOT, measure_code, unpack_commit
from jobs.engine.session import Spark

LARGEST = 300_000
TO_ARTICLES = ("links", "group", "date")


@dataclass
class Bench:
    files: list[Path]
    work: Path
    against: str | None

    @property
    def day(self) -> list[Path]:
        return self.files[-DAY_FILES:]

    def before_the_day(self, pages: int) -> list[Path]:
        return self.files[-DAY_FILES - pages // PAGES_PER_FILE : -DAY_FILES]

    def both_versions(self) -> tuple[Path, Path]:
        if not self.against:
            raise SystemExit("Name the commit to compare with, with --against.")
        return unpack_commit(self.against, self.work), ROOT

    def warehouse(self, code: Path, pages: int, until: str = "index") -> Path:
        """A copy of the one that has so many of the pages before the day."""
        kept = self.work / f"{'now' if code == ROOT else code.name}-{pages}-{until}"
        if not kept.exists():
            building = kept.with_suffix(".building")
            measure_code(code, [*self.before_the_day(pages), f"--until={until}"], building)
            building.rename(kept)
        return copy_of(kept)

    def timed(self, code: Path, warehouse: Path, words: Sequence[object]) -> dict[str, Any]:
        figures = asdict(measure_code(code, words, warehouse)) | {"stages": last_run(warehouse)}
        print(json.dumps({"run": warehouse.name} | figures), flush=True)
        return figures


def last_run(warehouse: Path) -> dict[str, dict[str, Any]]:
    """By folder, which serves for any release's warehouse."""
    runs = duckdb.read_parquet(f"{warehouse}/runs/*.parquet", union_by_name=True)
    rows = runs.order("started_at").to_arrow_table().to_pylist()
    return {
        row["stage"]: {"seconds": round(row["seconds"], 1), "jobs": row.get("spark_jobs")}
        for row in rows
        if row["run_id"] == rows[-1]["run_id"]
    }


def to_articles(stages: dict[str, dict[str, Any]]) -> float:
    return sum(stages[name]["seconds"] for name in TO_ARTICLES)


def day(bench: Bench) -> dict[str, float]:
    copies = [(code, bench.warehouse(code, 50_000)) for code in bench.both_versions()]
    was, now = (bench.timed(code, copy, bench.day) for code, copy in copies)
    jobs = sum(stage["jobs"] for stage in now["stages"].values())
    return {"times_faster": was["seconds"] / now["seconds"], "spark_jobs": jobs}


def first(bench: Bench) -> dict[str, float]:
    copies = [(code, bench.warehouse(code, 50_000, "extract")) for code in bench.both_versions()]
    was, now = (bench.timed(code, copy, ["--until=date"])["stages"] for code, copy in copies)
    return {"times_faster": to_articles(was) / to_articles(now)}


def growth(bench: Bench) -> dict[str, float]:
    copies = [bench.warehouse(ROOT, pages) for pages in (LARGEST // 10, LARGEST)]
    small, large = (bench.timed(ROOT, copy, bench.day)["seconds"] for copy in copies)
    return {"large_over_small": large / small}


def switch(bench: Bench) -> dict[str, float]:
    """The time of following over that of a whole run, by the batch's share of all the pages."""
    session, ratios = Spark().session, {}

    def seconds(pages: int, followed_share: float) -> float:
        warehouse = bench.warehouse(ROOT, pages, "date")
        with (
            patch("jobs.pipeline.runner.MAX_FOLLOWED_SHARE", followed_share),
            redirect_stdout(sys.stderr),
        ):
            dateline.spark.run(bench.day, warehouse, until="date", spark=session)
        return to_articles(last_run(warehouse))

    seconds(1000, math.inf)  # the JVM warms up
    for pages in (1000, 5000, 15_000):
        share = DAY_FILES / (DAY_FILES + pages / PAGES_PER_FILE)
        ratios[f"{share:.0%} new"] = seconds(pages, math.inf) / seconds(pages, -1)
    return ratios


def main() -> None:
    measures = {measure.__name__: measure for measure in (day, first, growth, switch)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--against", metavar="COMMIT")
    args = parser.parse_args()
    count = LARGEST + DAY_FILES * PAGES_PER_FILE
    files = generate(args.eval_dir, args.work / "light", count, light=True)
    ratios = measures[args.measure](Bench(files, args.work, args.against))
    print(json.dumps({name: round(ratio, 2) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
