"""The example crawl in each form of input, and our files against their makers' own tools.

datatrove and wacz pin other versions of our dependencies, so they get an environment of their own.
"""

import csv
import gzip
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import pytest

from benchmarks.runs import run_in_process
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES, PAYLOADS
from schemas.articles import ARTICLES
from schemas.table import Table
from tests.integration.testbed.environments import install
from udfs.content import as_text, decompress

PEERS = ("datatrove[io]", "wacz", "setuptools<81")
LOAD = """
import json, sys
from datatrove.pipeline.readers import JsonlReader, ParquetReader
for reader, name in ((JsonlReader, "*.gz"), (JsonlReader, "*.zst"), (ParquetReader, "*.parquet")):
    documents = reader(sys.argv[1], glob_pattern=name)()
    print(json.dumps({d.id: [d.text, d.metadata["url"], d.metadata["copies"]] for d in documents}))
"""


def rows(warehouse: Path, table: Table) -> list[dict[str, Any]]:
    return Snapshot.open(str(warehouse)).dataset(table).to_table().to_pylist()


def write_forms(warehouse: Path, folder: Path, peers: Path) -> list[Path]:
    warc, wacz, lines, table, mirror = forms = [
        folder / name for name in ("a.warc.gz", "a.wacz", "a.jsonl.gz", "a.csv", "mirror")
    ]
    run_in_process("export", "warc", "--output", warc, "--warehouse", warehouse)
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


@pytest.fixture(scope="module")
def peers(work):
    return install(work / "peers", *PEERS).parent


def test_every_form_gives_the_same_titles_texts_and_stories(example_warehouse, peers, tmp_path):
    for form in write_forms(example_warehouse, tmp_path, peers):
        warehouse = tmp_path / f"{form.name}-warehouse"
        run_in_process("run", form, "--warehouse", warehouse, "--until", "date")
        assert stories(warehouse) == stories(example_warehouse), form.name


def test_datatrove_loads_each_form_of_the_corpus(example_warehouse, peers, tmp_path):
    for name in ("a.jsonl.gz", "a.jsonl.zst", "a.parquet"):
        run_in_process(
            "export", "corpus", "--output", tmp_path / name, "--warehouse", example_warehouse
        )
    sizes = {name: len(copies) for name, copies in stories(example_warehouse).items()}
    articles = {
        row["article_id"]: [row["text"], row["url"], sizes[row["story_id"]]]
        for row in rows(example_warehouse, ARTICLES)
    }
    output = subprocess.check_output([peers / "python", "-c", LOAD, tmp_path], text=True)
    loaded = list(map(json.loads, output.splitlines()))
    wrong = [name for found in loaded for name, values in found.items() if articles[name] != values]
    assert wrong == []
    assert list(map(len, loaded)) == [len(sizes)] * 3
