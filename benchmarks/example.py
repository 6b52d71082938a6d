"""Time the example crawl in turns with an earlier commit's code, and count its files.

python -m benchmarks.example WORK_DIR [--against COMMIT] [--runs 3]
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.runs import EXAMPLE, ROOT, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--against", default="26133fb")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    (earlier := args.work / "code").mkdir(parents=True)
    packed = subprocess.check_output(["git", "archive", args.against], cwd=ROOT)
    subprocess.run(["tar", "x"], input=packed, cwd=earlier, check=True)

    seconds: dict[str, list[float]] = {"earlier": [], "now": []}
    for run in range(args.runs):
        for name, code in (("earlier", earlier), ("now", ROOT)):
            warehouse = args.work / f"{name}-{run}"
            command = [sys.executable, "-m", "dateline", "run", EXAMPLE, "--warehouse", warehouse]
            environment = os.environ | {"PYTHONPATH": str(code)}
            seconds[name].append(measure(command, cwd=code, env=environment).seconds)
    ratio = median(seconds["now"]) / median(seconds["earlier"])
    most = max(Counter(path.parent for path in warehouse.rglob("*.parquet")).values())
    print(f"{seconds}: {ratio:.2f} times as long, and at most {most} file(s) in a partition")
    sys.exit(ratio > 1 or most > 1)


if __name__ == "__main__":
    main()
