"""What links and copies add to the date that a page gives alone, beside htmldate.

    python -m benchmarks.accuracy.dating EVAL_DIR [SET...] [--keep DIR] [--no-peer]

Prints a JSON line for each set and kind of evidence. The last kind is the `articles` table itself.
"""

import argparse
import json
import runpy
import shutil
import tempfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dateline.cli import main as dateline
from jobs.engine.session import Spark
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES

Row = dict[str, Any]

SETS = ("sites-undated", "sites", "copies-en", "copies-zh")
COLUMNS = ["url", "story_id", "published_date", "published_earliest", "published_latest"]


def by_htmldate(folder: Path, urls: set[str]) -> list[Row]:
    from htmldate import find_date

    def day(page: Row) -> date | None:
        found = find_date(page["html"], url=page["url"], original_date=True)
        return date.fromisoformat(found) if found else None

    pages = pq.read_table(folder / "pages.parquet").to_pylist()
    return [{"url": p["url"], "published_date": day(p)} for p in pages if p["url"] in urls]


def by_evidence(warehouse: Path) -> Iterator[tuple[str, list[Row]]]:
    snapshot = Snapshot.open(str(warehouse))

    def without_copies(links: pa.Table) -> list[Row]:
        members = snapshot.dataset(MEMBERS).to_table()
        singles = members.drop_columns("story_id").append_column("story_id", members["article_id"])
        with tempfile.TemporaryDirectory() as scratch:
            altered = str(shutil.copytree(warehouse, Path(scratch, "warehouse")))
            with writing(altered) as publisher:
                for table, rows in ((MEMBERS, singles), (LINKS, links)):
                    publisher.drop(table, publisher.snapshot.files(table))
                    publisher.write(table, rows)
                publisher.publish()
            if dateline(["date", "--warehouse", altered]):
                raise SystemExit("The date stage failed.")
            return Snapshot.open(altered).dataset(ARTICLES).to_table(COLUMNS).to_pylist()

    yield "page alone", snapshot.dataset(PAGES).to_table(["url", "published_date"]).to_pylist()
    if len(links := snapshot.dataset(LINKS).to_table()):
        no_dates = pa.nulls(len(links), pa.date32())
        unlisted = links.drop_columns("shown_date").append_column("shown_date", no_dates)
        yield "with links, but no dates beside them", without_copies(unlisted)
        yield "with links", without_copies(links)
    yield "with links and copies", snapshot.dataset(ARTICLES).to_table(COLUMNS).to_pylist()


def share_inside_bounds(gold: list[Row], found: dict[str, Row]) -> float:
    """A page with no row in `articles` has no bounds, and counts as a miss."""

    def is_inside(truth: Row) -> bool:
        row = found.get(truth["url"])
        days = filter(None, (truth["published"], truth.get("published_alt")))
        return row is not None and any(
            (row["published_earliest"] or date.min)
            <= date.fromisoformat(day)
            <= (row["published_latest"] or date.max)
            for day in days
        )

    return round(sum(map(is_inside, gold)) / len(gold), 4)


def score(folder: Path, gold: list[Row], rows: list[Row]) -> Row:
    found = {row["url"]: row for row in rows}
    days = {url: row["published_date"] for url, row in found.items()}
    scores = runpy.run_path(str(folder.parent / "score_dates.py"))["score"](gold, days)
    del scores["by_lang"], scores["within_one_day"], scores["precision"]
    if "group" in gold[0]:
        scores |= runpy.run_path(str(folder.parent / "score_copies.py"))["score_dating"](
            gold, found
        )
    if "published_latest" in rows[0]:
        scores["inside_bounds"] = share_inside_bounds(gold, found)
    return scores


def report(folder: Path, warehouse: Path, with_peer: bool) -> None:
    words = ["run", folder / "pages.parquet", "--warehouse", warehouse, "--until", "date"]
    if dateline([str(word) for word in words]):
        raise SystemExit(f"The run on {folder.name} failed.")
    lines = (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()
    gold = [row for row in map(json.loads, lines) if row.get("published")]
    answers = list(by_evidence(warehouse))
    if with_peer:
        answers.insert(0, ("htmldate", by_htmldate(folder, {row["url"] for row in gold})))
    for evidence, rows in answers:
        names = {"set": folder.name, "evidence": evidence}
        print(json.dumps(names | score(folder, gold, rows)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--keep", type=Path, help="keep the warehouses here, and reuse them")
    parser.add_argument("--no-peer", action="store_true", help="leave out htmldate")
    args = parser.parse_args()
    Spark().session  # noqa: B018  (the runs share it)
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.sets:
            warehouse = (args.keep or Path(scratch)) / name
            report(args.eval_dir / name, warehouse, not args.no_peer)


if __name__ == "__main__":
    main()
