"""Running Dateline as its users do, and comparing the warehouses that come out."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES
from schemas.ledger import CHANGES, RUNS

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "crawl"
BIN = Path(sys.executable).parent
DATELINE = [str(BIN / "dateline")]
LIBRARIES = Path(sysconfig.get_path("purelib"))


@dataclass
class Measured:
    seconds: float
    cpu_seconds: int  # of all its processes, which a busy machine changes less
    peak_mb: dict[str, int]  # the largest resident size of one driver, JVM and Python worker


def measure(command: Sequence[object], **options: object) -> Measured:
    started = time.monotonic()
    process = psutil.Popen([str(word) for word in command], stdout=sys.stderr, **options)
    peaks: Counter[str] = Counter()
    cpu: dict[int, float] = {}
    while True:
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                role = (
                    "driver"
                    if member == process
                    else "jvm"
                    if member.name() == "java"
                    else "worker"
                )
                peaks[role] = max(peaks[role], member.memory_info().rss >> 20)
                cpu[member.pid] = sum(member.cpu_times()[:2])
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.5):
                raise subprocess.CalledProcessError(status, process.args)
            seconds = round(time.monotonic() - started, 1)
            return Measured(seconds, round(sum(cpu.values())), dict(peaks))


def unpack_commit(commit: str, work: Path) -> Path:
    """Its source, compiled in place. A folder that already has it is left as it is."""
    if (code := work / commit).exists():
        return code
    code.mkdir()
    packed = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "x"], input=packed, cwd=code, check=True)
    build = [
        sys.executable,
        "-c",
        "import setuptools; setuptools.setup()",
        "build_ext",
        "--inplace",
    ]
    subprocess.run(build, cwd=code, check=True, stdout=sys.stderr)
    return code


def measure_code(code: Path, inputs: Sequence[object], warehouse: Path) -> Measured:
    """A run by the source in that folder, whichever is installed."""
    command = [sys.executable, "-m", "dateline", "run", *inputs, "--warehouse", warehouse]
    return measure(command, cwd=code, env=os.environ | {"PYTHONPATH": str(code)})


def script(command: str) -> Path:
    """What `spark-submit` takes, where pip puts it."""
    return LIBRARIES / "jobs" / f"{command}.py"


def stage_seconds(warehouse: object) -> list[tuple[str, float]]:
    runs = Snapshot.open(str(warehouse)).dataset(RUNS).to_table().sort_by("started_at")
    return [(row["stage"], round(row["seconds"], 1)) for row in runs.to_pylist()]


def fingerprints(warehouse: object) -> dict[str, str]:
    """A hash of each table's rows in any order, without the history of the runs."""
    snapshot = Snapshot.open(str(warehouse))
    found = {}
    for name, table in PUBLIC_TABLES.items():
        if table not in (RUNS, CHANGES):
            provenance = {"batch", "source"} if "batch" in table.names else set()
            columns = [column for column in table.names if column not in provenance]
            batches = snapshot.dataset(table).to_batches(columns=columns)
            rows = (repr(row).encode() for batch in batches for row in batch.to_pylist())
            hashes = sorted(hashlib.sha256(row).digest() for row in rows)
            found[name] = hashlib.sha256(b"".join(hashes)).hexdigest()
    return found


def require_same_tables(expected: object, found: object) -> None:
    subprocess.run([*DATELINE, "verify", "--warehouse", str(found)], check=True, stdout=sys.stderr)
    wanted, got = fingerprints(expected), fingerprints(found)
    if different := [name for name in wanted if wanted[name] != got[name]]:
        raise SystemExit(f"{found} differs from {expected} in: {', '.join(different)}")


def kill_tree(process: psutil.Process) -> None:
    """As a power cut would: no process gets to clean up."""
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
