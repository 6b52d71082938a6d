"""Kill runs at random moments, restore from a backup, and compare with a clean run's tables.

python -m benchmarks.kills WORK_DIR [--kills 20]

Each round adds the example crawl to a warehouse of format 1. It is killed while it migrates that,
and then run again and killed again, a stage further each time, until it finishes.
"""

import argparse
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from pathlib import Path

import psutil

from benchmarks.runs import DATELINE, EXAMPLE, ROOT, kill_tree, require_same_tables, stage_seconds
from dateline import cli
from jobs.engine.session import Spark
from jobs.stages import STAGE_NAMES
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import ARCHIVE_TABLES
from tests.released.crawl import write_first

FORMAT_1 = ROOT / "tests" / "released" / "format1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    args.work.mkdir(parents=True)
    Spark().session  # noqa: B018  (the runs that are not killed share it)
    check_kills(args.work, args.kills)
    check_restore(args.work)


def check_kills(work: Path, wanted: int) -> None:
    clean = shutil.copytree(FORMAT_1, work / "clean")
    _here("run", EXAMPLE, "--warehouse", clean)
    # From a warm session, so a moment within these falls within a cold run's stage too.
    seconds, chance = dict(stage_seconds(clean)), random.Random(1)
    killed: Counter[str] = Counter()
    while killed.total() < wanted:
        warehouse = shutil.copytree(FORMAT_1, work / f"killed-{killed.total()}")
        for step in ("migration", *STAGE_NAMES):
            if step == "migration":
                _kill_migration(warehouse, tables=chance.randint(1, 12))
            elif step in _to_do(warehouse):
                _kill_stage(warehouse, step, seconds[step] * chance.random())
            else:
                continue
            if to_do := _to_do(warehouse):
                killed[to_do[0]] += 1
            _here("verify", "--warehouse", warehouse)  # readers see a whole state meanwhile
        _here("run", EXAMPLE, "--warehouse", warehouse)
        require_same_tables(clean, warehouse)
        if _stages_run(warehouse) != _stages_run(clean):
            raise SystemExit("A run repeated a finished stage")
        print(f"Same tables after {killed.total()} kills: {dict(killed)}", flush=True)


def check_restore(work: Path) -> None:
    original, restored = work / "original", work / "restored"
    _here("run", EXAMPLE, write_first(work / "first.warc.gz"), "--warehouse", original)
    for table in ARCHIVE_TABLES:
        shutil.copytree(original / table.folder, restored / table.folder)
    _here("repair", "--warehouse", restored)
    require_same_tables(original, restored)
    print("Same tables after a restore from the archive's folders alone")


def _here(*words: object) -> None:
    with redirect_stdout(sys.stderr):
        if cli.main([str(word) for word in words]):
            raise SystemExit(f"dateline {words[0]} failed")


def _stages_run(warehouse: Path) -> list[str]:
    return [stage for stage, _ in stage_seconds(warehouse)]


def _to_do(warehouse: Path) -> tuple[str, ...]:
    if Snapshot.open(str(warehouse)).manifest.format_version == 1:
        return ("migration", *STAGE_NAMES)
    return STAGE_NAMES[len(_stages_run(warehouse)) - len(_stages_run(FORMAT_1)) :]


def _start(warehouse: Path) -> psutil.Popen:
    command = [*DATELINE, "run", str(EXAMPLE), "--warehouse", str(warehouse)]
    return psutil.Popen(command, stdout=sys.stderr, stderr=subprocess.PIPE, text=True)


def _kill_migration(warehouse: Path, tables: int) -> None:
    with _start(warehouse) as process:
        while process.poll() is None and len(list(warehouse.rglob("_iceberg"))) < tables:
            time.sleep(0.005)
        kill_tree(process)


def _kill_stage(warehouse: Path, stage: str, moment: float) -> None:
    earlier = [name for name in _to_do(warehouse) if name != "migration"].index(stage)
    with _start(warehouse) as process:
        stage_starts = (line for line in process.stderr if "log is" in line or "done in" in line)
        for _ in range(earlier + 1):
            next(stage_starts)
        with suppress(psutil.TimeoutExpired):
            psutil.Process(process.pid).wait(moment)
        kill_tree(process)


if __name__ == "__main__":
    main()
