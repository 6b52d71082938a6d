"""The example crawl in each form of input, and our files against their makers' own tools.

python -m benchmarks.input_forms [PEERS_VENV]

datatrove and wacz pin other versions of our dependencies, so they get an environment of their own.
"""

import csv
import gzip
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from benchmarks.runs import EXAMPLE
from dateline.cli import main as dateline
from jobs.engine.session import Spark
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES, PAYLOADS
from schemas.articles import ARTICLES
from schemas.table import Table
from udfs.content import as_text, decompress

PEERS = ("datatrove[io]", "wacz", "setuptools<81")
LOAD = """
import json, sys
from datatrove.pipeline.readers import JsonlReader, ParquetReader
for reader, name in ((JsonlReader, "*.gz"), (JsonlReader, "*.zst"), (ParquetReader, "*.parquet")):
    documents = reader(sys.argv[1], glob_pattern=name)()
    print(json.dumps({d.id: [d.text, d.metadata["url"], d.metadata["copies"]] for d in documents}))
"""


def run(*words: object) -> None:
    if dateline([str(word) for word in words]):
        raise SystemExit(f"dateline {words[0]} failed")


def rows(warehouse: Path, table: Table) -> list[dict[str, Any]]:
    return Snapshot.open(str(warehouse)).dataset(table).to_table().to_pylist()


def write_forms(warehouse: Path, folder: Path, peers: Path) -> list[Path]:
    warc, wacz, lines, table, mirror = forms = [
        folder / name for name in ("a.warc.gz", "a.wacz", "a.jsonl.gz", "a.csv", "mirror")
    ]
    run("export", "warc", "--output", warc, "--warehouse", warehouse)
    subprocess.run([peers / "wacz", "create", warc, "-o", wacz], check=True, stdout=sys.stderr)

    bodies = {row["digest"]: row["body"] for row in rows(warehouse, PAYLOADS)}
    captures = [c for c in rows(warehouse, CAPTURES) if c["is_html"] and c["status"] == 200]
    pages = []
    for capture in sorted(captures, key=lambda capture: capture["fetched_at"]):
        body = decompress(bodies[capture["digest"]], capture["content_encoding"])
        html, time = as_text(body, capture["content_type"]), capture["fetched_at"].isoformat()
        pages.append({"url": capture["url"], "fetched_at": time, "html": html})
        url = urlsplit(capture["url"])  # saved as wget saves it
        name = unquote(url.path) + "index.html" * url.path.endswith("/")
        file = mirror / f"{url.netloc}{name}{'?' * bool(url.query)}{url.query}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(body)
    lines.write_bytes(gzip.compress("".join(f"{json.dumps(page)}\n" for page in pages).encode()))
    with table.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([list(pages[0]), *(page.values() for page in pages)])
    return forms


def stories(warehouse: Path) -> dict[str, set[tuple[str, str, str]]]:
    found = defaultdict(set)
    for row in rows(warehouse, ARTICLES):
        found[row["story_id"]].add((row["url_key"], row["title"], row["text"]))
    return found


def check_datatrove(warehouse: Path, folder: Path, peers: Path) -> None:
    folder.mkdir()
    for name in ("a.jsonl.gz", "a.jsonl.zst", "a.parquet"):
        run("export", "corpus", "--output", folder / name, "--warehouse", warehouse)
    sizes = {name: len(copies) for name, copies in stories(warehouse).items()}
    articles = {
        row["article_id"]: [row["text"], row["url"], sizes[row["story_id"]]]
        for row in rows(warehouse, ARTICLES)
    }
    output = subprocess.check_output([peers / "python", "-c", LOAD, folder], text=True)
    loaded = list(map(json.loads, output.splitlines()))
    wrong = [name for found in loaded for name, values in found.items() if articles[name] != values]
    if wrong or list(map(len, loaded)) != [len(sizes)] * 3:
        raise SystemExit(f"datatrove read something else: {loaded}")
    print(f"datatrove loads all {len(sizes)} stories from .jsonl.gz, .jsonl.zst and .parquet")


def main(scratch: Path, venv: Path) -> None:
    if not venv.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", *PEERS], check=True)
    original = scratch / "original"
    run("run", EXAMPLE, "--warehouse", original, "--until", "date")
    check_datatrove(original, scratch / "corpus", venv / "bin")
    expected, different = stories(original), []
    for form in write_forms(original, scratch, venv / "bin"):
        run("run", form, "--warehouse", warehouse := scratch / f"{form.name}-w", "--until", "date")
        found = stories(warehouse)
        print(f"{form.name}: {sum(map(len, found.values()))} articles in {len(found)} stories")
        different += [form.name] * (found != expected)
    if different:
        raise SystemExit(f"Other titles, texts or stories from: {', '.join(different)}")
    print("Every form gives the same titles, texts and stories")


if __name__ == "__main__":
    spark = Spark()
    spark.session.sparkContext.setJobDescription("input forms")  # one session for every run
    try:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(folder), Path(sys.argv[1] if sys.argv[1:] else f"{folder}/peers"))
    finally:
        spark.stop()
