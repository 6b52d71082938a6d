"""Kill runs at random moments, restore from a backup, and compare with a clean run's tables.

Each round adds the example crawl to a warehouse of format 1 or 2. It is killed while it migrates
that, and then run again and killed again, some stages further each time. Then it may finish. All
the while, the tables are read by folder.
"""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.runs import EXAMPLE, ROOT, kill_tree, run_in_process
from jobs.stages import STAGE_NAMES
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import ARCHIVE_TABLES
from tests.integration.testbed.folders import folder_reader
from tests.integration.testbed.warehouses import DATELINE, require_same_tables, stage_seconds
from tests.released.crawl import write_first

RELEASED = [ROOT / "tests" / "released" / name for name in ("format1", "format2")]
RUN = ("run", str(EXAMPLE), "--keep-history", "0", "--warehouse")
STEPS = ("migration", *STAGE_NAMES)
# Publishing on a disk takes far less, even on a busy machine, and a stage takes more.
MOMENT_SECONDS = 1
KILLS = 20


def test_killed_runs_end_in_a_clean_runs_tables(spark, tmp_path):
    rounds = min(KILLS, max(len(RELEASED), -(-KILLS // len(STEPS))))
    chance, killed = random.Random(1), Counter()
    for number, released in zip(range(rounds), cycle(RELEASED)):
        if not (clean := tmp_path / f"clean-{released.name}").exists():
            run_in_process(*RUN, shutil.copytree(released, clean))
        # From a warm session, so a moment within these falls within a cold run's stage too.
        seconds = dict(stage_seconds(clean))
        stages = chance.sample(STAGE_NAMES, len(range(number, KILLS, rounds)) - 1)
        warehouse = shutil.copytree(released, tmp_path / f"killed-{number}")
        with folder_reader(warehouse, MOMENT_SECONDS) as reader:
            for step in ("migration", *sorted(stages, key=STEPS.index)):
                to_do = _to_do(warehouse, released)
                if step == "migration":
                    at = _kill_migration(warehouse, tables=chance.randint(1, 12))
                elif step in to_do:
                    earlier = [name for name in to_do if name != "migration"].index(step)
                    at = _kill_stage(warehouse, earlier, seconds[step] * chance.random())
                else:  # the last kill came late
                    continue
                killed.update(_to_do(warehouse, released)[:1])
                reader.read_after_kill(at)
                run_in_process(
                    "verify", "--warehouse", warehouse
                )  # readers see a whole state meanwhile
            run_in_process(*RUN, warehouse)
        require_same_tables(clean, warehouse)
        assert _stages_run(warehouse) == _stages_run(clean), "A run repeated a finished stage"
        print(f"{released.name}: same tables. Kills so far: {dict(killed)}")
        print(f"By folder: {dict(reader.counts)}", flush=True)


def test_the_archives_folders_alone_restore_every_table(spark, tmp_path):
    original, restored = tmp_path / "original", tmp_path / "restored"
    run_in_process("run", EXAMPLE, write_first(tmp_path / "first.warc.gz"), "--warehouse", original)
    for table in ARCHIVE_TABLES:
        shutil.copytree(original / table.folder, restored / table.folder)
    run_in_process("repair", "--warehouse", restored)
    require_same_tables(original, restored)


def _stages_run(warehouse: Path) -> list[str]:
    return [stage for stage, _ in stage_seconds(warehouse)]


def _to_do(warehouse: Path, released: Path) -> tuple[str, ...]:
    if not Snapshot.open(str(warehouse)).manifest.is_migrated:
        return STEPS
    return STAGE_NAMES[len(_stages_run(warehouse)) - len(_stages_run(released)) :]


def _start(warehouse: Path) -> psutil.Popen:
    command = [*DATELINE, *RUN, str(warehouse)]
    return psutil.Popen(command, stdout=sys.stderr, stderr=subprocess.PIPE, text=True)


def _kill_migration(warehouse: Path, tables: int) -> float:
    """Once so many tables have new metadata. Returns when."""

    def metadata_files() -> set[Path]:
        return set(warehouse.glob("*/_iceberg/*.metadata.json"))

    before = metadata_files()
    with _start(warehouse) as process:
        while process.poll() is None and len(metadata_files() - before) < tables:
            time.sleep(0.005)
        return _kill(process)


def _kill_stage(warehouse: Path, earlier_stages: int, moment: float) -> float:
    with _start(warehouse) as process:
        stage_starts = (line for line in process.stderr if "log is" in line or "done in" in line)
        for _ in range(earlier_stages + 1):
            next(stage_starts)
        with suppress(psutil.TimeoutExpired):
            psutil.Process(process.pid).wait(moment)
        return _kill(process)


def _kill(process: psutil.Popen) -> float:
    now = time.time()
    kill_tree(process)
    return now
