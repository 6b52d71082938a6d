"""Time and memory of a whole run, stage by stage, beside those of an earlier commit's code.

python -m benchmarks.scale EVAL_DIR WORK_DIR --against COMMIT [--pages 100000]
"""

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from benchmarks.crawl import generate, mean_page_bytes
from benchmarks.runs import ROOT, measure_code, stage_seconds, unpack_commit

# The lighter real pages, so that the whole benchmark takes well under an hour.
MAX_TEMPLATE_BYTES = 80_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--against", required=True)
    parser.add_argument("--pages", type=int, default=100_000)
    args = parser.parse_args()
    files = generate(args.eval_dir, args.work / "lighter", args.pages, MAX_TEMPLATE_BYTES)

    seconds = {}
    for name, code in (("now", ROOT), ("earlier", unpack_commit(args.against, args.work))):
        shutil.rmtree(warehouse := args.work / name, ignore_errors=True)
        run = measure_code(code, files, warehouse)
        stages = dict(stage_seconds(warehouse))
        seconds[name] = stages | {"whole": run.seconds}
        print(json.dumps({"run": name, **asdict(run), "stages": stages}), flush=True)
    ratios = {
        name: round(was / seconds["now"][name], 2) for name, was in seconds["earlier"].items()
    }
    print(json.dumps({"page_kb": round(mean_page_bytes(files) / 1000), "times_faster": ratios}))


if __name__ == "__main__":
    main()
