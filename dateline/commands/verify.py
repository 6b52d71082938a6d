"""`dateline verify`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from dateline.formats import to_json
from dateline.queries import connection_to
from jobs.warehouse.damage import damaged_files
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.inventory import Inventory, table_of
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import TABLES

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
        for path in sorted({*report["unlisted"]} - {found["path"] for found in report["damage"]}):
            print(f"{path} is in no manifest, and those who read by folder will meet it")
        verdict = "no damage" if report["ok"] else f"{len(report['damage']):,} damaged"
        print(f"Checked {report['files']:,} files: {verdict}")
    if not report["ok"]:
        raise DatelineError(
            "Restore files of captures, payloads and records from a backup. "
            "`dateline repair` takes in what no manifest lists, and remakes the other tables."
        )


def verify(snapshot: Snapshot, batch: str | None = None) -> dict[str, Any]:
    found = Inventory.of(snapshot)
    tables = [table for table in TABLES.values() if found.is_listed(table)]
    unlisted_tables = (table for table in TABLES.values() if table not in tables)
    strays = found.strays()
    problems = [
        *((t.name, t.metadata_folder, "is missing or damaged") for t in unlisted_tables),
        *((t.name, file.path, what) for t, file, what in damaged_files(snapshot, tables, batch)),
        *((table_of(path), path, "may hold rows that no manifest lists") for path in strays),
    ]
    damage = [dict(zip(("table", "path", "problem"), each, strict=True)) for each in problems]
    if not damage and batch is None:
        with connection_to(snapshot, " ".join(_COUNTS.values())) as connection:
            for (name, what), query in _COUNTS.items():
                if count := connection.sql(query).fetchall()[0][0]:
                    damage.append({"table": name, "path": name, "problem": f"{count:,} {what}"})
    files = sum(len(found.listed(table)) for table in tables)
    unlisted = sorted(found.unlisted_and_visible())
    return {"ok": not damage, "files": files, "damage": damage, "unlisted": unlisted}
