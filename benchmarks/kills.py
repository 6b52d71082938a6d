"""Kill a run at random moments, run it again, and compare the tables with a clean run's.

python -m benchmarks.kills WORK_DIR [--kills 20]

The run adds the example's WARC file to a warehouse that has its dump, so it replaces files as well
as adding them. The kills take the stages in turn, each at a random moment of its stage. Each
killed run is a process of its own; those that follow share one Spark session, to save time.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import redirect_stdout
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.runs import (
    DATELINE,
    EXAMPLE,
    kill_tree,
    require_same_tables,
    stage_seconds,
)
from dateline import cli
from jobs.engine.session import Spark
from jobs.stages import STAGE_NAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    before, clean, killed = (args.work / name for name in ("before", "clean", "killed"))
    for warehouse in (before, clean, killed):
        shutil.rmtree(warehouse, ignore_errors=True)
    Spark().session  # noqa: B018
    _here("run", *EXAMPLE.glob("*.parquet"), "--warehouse", before)
    shutil.copytree(before, clean)
    _here("run", EXAMPLE, "--warehouse", clean)
    stages_run = Counter(stage for stage, _ in stage_seconds(clean))
    # From a warm session, so a moment within these falls within a cold run's stage too.
    seconds = dict(stage_seconds(clean))

    chance = random.Random(1)
    for trial, stage in zip(range(args.kills), cycle(reversed(STAGE_NAMES))):
        moment = seconds[stage] * chance.random()
        while not _killed_in_time(before, killed, stage, moment):
            moment /= 2
        # Readers see a whole state before anything has been repaired.
        _here("verify", "--warehouse", killed)
        _here("run", EXAMPLE, "--warehouse", killed)
        require_same_tables(clean, killed)
        if Counter(stage for stage, _ in stage_seconds(killed)) != stages_run:
            raise SystemExit("The second run repeated a finished stage")
        print(f"kill {trial + 1}, {moment:.1f} s into {stage}: same tables", flush=True)


def _here(*words: object) -> None:
    with redirect_stdout(sys.stderr):
        if cli.main([str(word) for word in words]):
            raise SystemExit(f"dateline {words[0]} failed")


def _killed_in_time(before: Path, warehouse: Path, stage: str, moment: float) -> bool:
    shutil.rmtree(warehouse, ignore_errors=True)
    shutil.copytree(before, warehouse)
    command = [*DATELINE, "run", str(EXAMPLE), "--warehouse", str(warehouse)]
    with psutil.Popen(command, stdout=sys.stderr, stderr=subprocess.PIPE, text=True) as process:
        stage_starts = (line for line in process.stderr if re.search("log is|done in", line))
        for _ in range(STAGE_NAMES.index(stage) + 1):
            next(stage_starts)
        try:
            process.wait(moment)
        except psutil.TimeoutExpired:
            kill_tree(process)
        return process.wait() < 0


if __name__ == "__main__":
    main()
