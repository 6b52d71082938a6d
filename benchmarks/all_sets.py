"""One run over the pages of every evaluation set, with a heap of 2 GB. Fails if a worker swells.

python -m benchmarks.all_sets EVAL_DIR WAREHOUSE
"""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

from benchmarks.runs import DATELINE, measure, stage_seconds

MAX_WORKER_MB = 1300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("warehouse", type=Path, help="a new folder, which is left for reading")
    args = parser.parse_args()
    if args.warehouse.exists():
        parser.error(f"{args.warehouse} exists. Name a new folder.")
    dumps = sorted(args.eval_dir.glob("*/pages.parquet"))
    command = [*DATELINE, "run", *dumps, "--warehouse", args.warehouse]
    measured = measure(command, env=os.environ | {"SPARK_DRIVER_MEMORY": "2g"})
    stages = dict(stage_seconds(args.warehouse))
    print(json.dumps({"sets": len(dumps), **asdict(measured), "stages": stages}))
    if measured.peak_mb["worker"] > MAX_WORKER_MB:
        raise SystemExit(f"A Python worker took more than {MAX_WORKER_MB:,} MB.")


if __name__ == "__main__":
    main()
