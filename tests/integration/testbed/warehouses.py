"""The installed Dateline, and comparing the warehouses that it writes."""

import hashlib
import subprocess
import sys
import sysconfig
from pathlib import Path

from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES
from schemas.ledger import CHANGES, RUNS

DATELINE = [str(Path(sys.executable).with_name("dateline"))]
LIBRARIES = Path(sysconfig.get_path("purelib"))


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
    different = [name for name in wanted if wanted[name] != got[name]]
    assert not different, f"{found} differs from {expected} in: {', '.join(different)}"
