"""Time and memory of a run into a new warehouse, stage by stage. Prints JSON lines.

python -m benchmarks.speed.first_run WORK_DIR INPUT...                    this checkout alone
python -m benchmarks.speed.first_run WORK_DIR INPUT... --against COMMIT   beside that commit
python -m benchmarks.speed.first_run WORK_DIR INPUT... --peer             beside peer_job.py

An INPUT is whatever `dateline run` takes: examples/crawl, EVAL_DIR/*/pages.parquet, or a crawl from
benchmarks.generated.crawl. The peer reads only Parquet dumps, and is compared with a run that stops
at `articles`. A machine's speed drifts, so this checkout runs both before and after the other.
"""

import argparse
import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.runs import ROOT, measure, measure_run, unpack_commit

Figures = dict[str, Any]

MAX_WORKER_MB = 1300


def first_run(name: str, code: Path, words: list[object], work: Path) -> Figures:
    shutil.rmtree(work / name, ignore_errors=True)
    figures = measure_run(code, words, work / name)
    print(json.dumps({"run": name} | figures), flush=True)
    return figures


def peer_run(inputs: list[Path], work: Path) -> Figures:
    command = [sys.executable, "-m", "benchmarks.speed.peer_job", work / "peer", *inputs]
    figures = asdict(measure(command, cwd=ROOT))
    print(json.dumps({"run": "peer"} | figures), flush=True)
    return figures


def times_faster(ours: list[Figures], other: Figures) -> dict[str, float]:
    """For the whole run, and for each stage that both have."""
    ratios = {
        key: other[key] / mean(run[key] for run in ours) for key in ("seconds", "cpu_seconds")
    }
    for name, stage in other.get("stages", {}).items():
        if name in ours[0]["stages"]:
            ratios[name] = stage["seconds"] / mean(run["stages"][name]["seconds"] for run in ours)
    return {name: round(ratio, 2) for name, ratio in ratios.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--until", metavar="STAGE")
    others = parser.add_mutually_exclusive_group()
    others.add_argument("--against", metavar="COMMIT")
    others.add_argument("--peer", action="store_true")
    args = parser.parse_args()
    work, inputs = args.work.resolve(), [path.resolve() for path in args.inputs]
    work.mkdir(parents=True, exist_ok=True)
    until = args.until or ("date" if args.peer else None)
    words = [*inputs, *(["--until", until] if until else [])]

    earlier = unpack_commit(args.against, work) if args.against else None
    ours = [first_run("now", ROOT, words, work)]
    if earlier or args.peer:
        other = first_run("earlier", earlier, words, work) if earlier else peer_run(inputs, work)
        ours.append(first_run("now", ROOT, words, work))
        print(json.dumps({"times_faster": times_faster(ours, other)}))
    if any(run["peak_mb"].get("worker", 0) > MAX_WORKER_MB for run in ours):
        raise SystemExit(f"A Python worker took more than {MAX_WORKER_MB:,} MB.")


if __name__ == "__main__":
    main()
