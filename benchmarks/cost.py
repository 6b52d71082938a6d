"""Wall time from dumps to `articles`, beside trafilatura and datasketch on the same cores.

python -m benchmarks.cost EVAL_DIR WORK_DIR [--pages 20000]
"""

import argparse
import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import mean

from benchmarks.crawl import generate, mean_page_bytes
from benchmarks.runs import DATELINE, EXAMPLE, ROOT, measure, stage_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    args = parser.parse_args()
    work = args.work.resolve()
    files = generate(args.eval_dir, work / "real", args.pages)
    for name in ("example", "before", "peer", "after"):
        shutil.rmtree(work / name, ignore_errors=True)

    example = measure([*DATELINE, "run", EXAMPLE, "--warehouse", work / "example"])
    # Before and after the peer, since a shared machine's speed drifts.
    to_articles = [*DATELINE, "run", *files, "--until", "date", "--warehouse"]
    ours = {"before": measure([*to_articles, work / "before"])}
    peer = measure([sys.executable, "-m", "benchmarks.peer_job", work / "peer", *files], cwd=ROOT)
    ours["after"] = measure([*to_articles, work / "after"])
    report = {
        "example_seconds": example.seconds,
        "page_kb": round(mean_page_bytes(files) / 1000),
        "dateline": [
            asdict(run) | {"stages": dict(stage_seconds(work / name))} for name, run in ours.items()
        ],
        "peer": asdict(peer),
        "times_faster": round(peer.seconds / mean(run.seconds for run in ours.values()), 2),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
