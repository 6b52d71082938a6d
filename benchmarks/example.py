"""Time the example crawl in turns with an earlier commit's code, and count its files.

python -m benchmarks.example WORK_DIR --against COMMIT [--runs 3]
"""

import argparse
import shutil
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.runs import EXAMPLE, ROOT, measure_code, unpack_commit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--against", required=True)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    earlier = unpack_commit(args.against, args.work)

    seconds: dict[str, list[float]] = {"earlier": [], "now": []}
    for run in range(args.runs):
        for name, code in (("earlier", earlier), ("now", ROOT)):
            warehouse = args.work / f"{name}-{run}"
            shutil.rmtree(warehouse, ignore_errors=True)
            seconds[name].append(measure_code(code, [EXAMPLE], warehouse).seconds)
    ratio = median(seconds["now"]) / median(seconds["earlier"])
    most = max(Counter(path.parent for path in warehouse.rglob("*.parquet")).values())
    print(f"{seconds}: {ratio:.2f} times as long, and at most {most} file(s) in a partition")
    sys.exit(ratio > 1 or most > 1)


if __name__ == "__main__":
    main()
