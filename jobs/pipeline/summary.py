"""The few lines that close a run."""

import shlex
from collections import Counter
from collections.abc import Mapping

import pyarrow.compute as pc

from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, STORIES
from schemas.ledger import REJECTS
from schemas.pages import PAGES
from schemas.table import Table

_FIRST_QUERY = "select published_date, copies, title from stories order by copies desc limit 5"


def summary(snapshot: Snapshot, counts: Mapping[str, Counter[str]], location: str) -> str:
    lines = {}
    if not counts:
        lines["Nothing new"] = "the warehouse is up to date"
    if ingest := counts.get("ingest"):
        lines["Records in"] = (
            f"{ingest['in']:,} = {ingest['captures']:,} captures + {ingest['repeats']:,} repeats"
            f" + {ingest['other_records']:,} other records + {ingest['rejects']:,} rejects"
            + (f" + {ingest['purged']:,} under a purged prefix" if ingest["purged"] else "")
        )
    tables = (CAPTURES, PAGES, ARTICLES, STORIES)
    lines["Warehouse"] = ", ".join(f"{snapshot.count(table):,} {table.name}" for table in tables)
    if snapshot.count(ARTICLES):
        lines["Dated by"] = listed(value_counts(snapshot, ARTICLES, "published_method"))
    lines["Rejects"] = listed(value_counts(snapshot, REJECTS, "reason")) or "none"
    if snapshot.count(STORIES):
        lines["Try next"] = f'dateline sql "{_FIRST_QUERY}" --warehouse {shlex.quote(location)}'
    return "\n".join(f"{label:12}{text}" for label, text in lines.items())


def value_counts(snapshot: Snapshot, table: Table, column: str) -> dict[str, int]:
    """For a column with few distinct values; the most frequent first."""
    counts: Counter[str] = Counter()
    for batch in snapshot.dataset(table).to_batches(columns=[column]):
        counts.update({row["values"]: row["counts"] for row in pc.value_counts(batch[0]).tolist()})
    return dict(sorted(counts.items(), key=lambda item: (-item[1], str(item[0]))))


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
