"""Time and memory of whole runs: N/10 pages, N pages, then 5% more.

python -m benchmarks.scale EVAL_DIR WORK_DIR [--pages 100000]
"""

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from benchmarks.crawl import generate, mean_page_bytes
from benchmarks.runs import DATELINE, measure, stage_seconds

# The lighter real pages, so that the whole benchmark takes well under an hour.
MAX_TEMPLATE_BYTES = 80_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pages", type=int, default=100_000, help="a multiple of 20,000")
    args = parser.parse_args()
    files = generate(args.eval_dir, args.work / "light", args.pages * 21 // 20, MAX_TEMPLATE_BYTES)
    whole = len(files) * 20 // 21
    small, large = args.work / "small", args.work / "large"
    for warehouse in (small, large):
        shutil.rmtree(warehouse, ignore_errors=True)

    seconds = {}
    for name, inputs, warehouse in (
        ("tenth", files[: whole // 10], small),
        ("whole", files[:whole], large),
        ("added", files[whole:], large),
    ):
        run = measure([*DATELINE, "run", *inputs, "--warehouse", warehouse])
        seconds[name] = run.seconds
        stages = dict(stage_seconds(warehouse))
        print(json.dumps({"run": name, **asdict(run), "stages": stages}), flush=True)
    ratios = {
        "page_kb": round(mean_page_bytes(files) / 1000),
        "whole_over_tenth": round(seconds["whole"] / seconds["tenth"], 2),
        "added_over_whole": round(seconds["added"] / seconds["whole"], 3),
    }
    print(json.dumps(ratios))


if __name__ == "__main__":
    main()
