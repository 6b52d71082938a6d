"""`dateline status`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from typing import Any

from rich.filesize import decimal

from dateline.formats import aligned, to_json
from dateline.queries import on_latest
from jobs.pipeline.pending import DERIVED_STAGES, derived_stage, is_pending, outdated
from jobs.pipeline.summary import listed, value_counts
from jobs.warehouse.inventory import Inventory
from jobs.warehouse.manifest import FORMAT_VERSION
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES
from schemas.catalog import PUBLIC_TABLES
from schemas.ledger import REJECTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    status = on_latest(args.warehouse, status_of)
    print(to_json(status, indent=2) if args.json else _for_people(status))


def status_of(snapshot: Snapshot) -> dict[str, Any]:
    found = replace(Inventory.of(snapshot), is_thorough=False)
    lost = found.lost()
    if lost and (newer := snapshot.latest()) is not snapshot:
        return status_of(newer)  # a run has replaced files meanwhile
    snapshot = found.surviving_snapshot()
    manifest = snapshot.manifest
    stages = [derived_stage(name) for name in DERIVED_STAGES]
    waiting = [stage for stage in stages if is_pending(stage, manifest)]
    batches: Counter[str] = Counter()
    for file in snapshot.files(CAPTURES):
        batches[str(file.partition)] += file.rows
    return {
        "format_version": manifest.format_version,
        "tables": {
            name: {
                "rows": snapshot.count(table),
                "files": len(snapshot.files(table)),
                "bytes": sum(file.bytes for file in snapshot.files(table)),
            }
            for name, table in sorted(PUBLIC_TABLES.items())
        },
        "batches": dict(sorted(batches.items())),
        "dated_by": value_counts(snapshot, ARTICLES, "published_method"),
        "rejects": value_counts(snapshot, REJECTS, "reason"),
        "pending": [stage.name for stage in waiting],
        "outdated": {s.name: note for s in stages if (note := outdated(s, manifest))},
        "exclusions": manifest.exclusions,
        "catalog": manifest.catalog,
        "history_days": manifest.history_days,
        "lost": sorted(table.name for table in lost),
    }


def _for_people(status: dict[str, Any]) -> str:
    tables = [
        (name, f"{table['rows']:,}", table["files"], decimal(table["bytes"]))
        for name, table in status["tables"].items()
    ]
    pending = ", ".join(status["pending"])
    facts = {
        "Batches": f"{len(status['batches']):,}",
        "Dated by": listed(status["dated_by"]) or "nothing yet",
        "Rejects": listed(status["rejects"]) or "none",
        "Excluded": "  ".join(status["exclusions"]) or "nothing",
        "Pending": f"{pending}; `dateline run` does it" if pending else "nothing",
    }
    if status["format_version"] < FORMAT_VERSION:
        facts["Format"] = f"{status['format_version']}; the next run makes it {FORMAT_VERSION}"
    if status["catalog"]:
        facts["Catalog"] = status["catalog"]
    if status["history_days"]:
        facts["History"] = f"{status['history_days']:g} days, so do not read the tables by folder"
    if status["lost"]:
        facts["Lost"] = f"files of {', '.join(status['lost'])}; `dateline repair` mends them"
    lines = [f"{label:10}{text}" for label, text in facts.items()]
    return "\n".join(
        [
            aligned(("table", "rows", "files", "size"), tables),
            "",
            *lines,
            *status["outdated"].values(),
        ]
    )
