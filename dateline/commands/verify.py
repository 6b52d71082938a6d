"""`dateline verify`."""

import os
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dateline.formats import to_json
from dateline.queries import connect
from jobs.warehouse.damage import damage_to
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import DataFile
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES, TABLES
from schemas.table import Table

# Each query counts rows that should not exist.
_COUNTS = {
    ("captures", "captures have a digest that is not in payloads"): (
        "select count(*) from captures anti join payloads using (digest) where digest is not null"
    ),
    ("captures", "captures are stored twice"): (
        "select count(*) - count(distinct capture_id) from captures"
    ),
    (
        "payloads",
        "bodies are stored twice",
    ): "select count(*) - count(distinct digest) from payloads",
    ("stories", "stories count other copies than articles has"): (
        "select count(*) from stories full join "
        "(select story_id, count(*) as found from articles group by all) using (story_id) "
        "where copies is distinct from found"
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--batch", metavar="NAME", help="read only this batch's files; check the others by size"
    )


def run(args: Namespace) -> None:
    snapshot = Snapshot.open(args.warehouse)
    report = verify(snapshot, args.batch)
    while not report["ok"] and (newer := snapshot.latest()) is not snapshot:
        snapshot = newer  # a run has replaced files meanwhile
        report = verify(snapshot, args.batch)

    if args.json:
        print(to_json(report, indent=2))
    else:
        for found in report["damage"]:
            print(f"{found['path']} {found['problem']}")
        for path in report["unlisted"]:
            print(f"{path} is in no manifest: reading by folder is unsafe until a run has finished")
        verdict = "no damage" if report["ok"] else f"{len(report['damage']):,} damaged"
        print(f"Checked {report['files']:,} files: {verdict}")
    if not report["ok"]:
        raise DatelineError(
            "Restore files of captures, payloads and records from a backup. "
            "`dateline run --rebuild extract` makes the derived tables again."
        )


def verify(snapshot: Snapshot, batch: str | None = None) -> dict[str, Any]:
    def check(table: Table, file: DataFile) -> dict[str, str] | None:
        read = batch is None or file.partition == batch
        problem = damage_to(snapshot.store, table, file, read=read)
        return {"table": table.name, "path": file.path, "problem": problem} if problem else None

    manifest = snapshot.manifest
    files = [(t, file) for t in TABLES.values() for file in manifest.table(t.name).files]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        damage = [found for found in pool.map(lambda pair: check(*pair), files) if found]
    if not damage and batch is None:
        with connect(snapshot) as connection:
            for (name, what), query in _COUNTS.items():
                if count := connection.sql(query).fetchall()[0][0]:
                    damage.append({"table": name, "path": name, "problem": f"{count:,} {what}"})
    present = {path for name in PUBLIC_TABLES for path in snapshot.store.files(name)}
    unlisted = sorted(present - {file.path for _, file in files})
    return {"ok": not damage, "files": len(files), "damage": damage, "unlisted": unlisted}
