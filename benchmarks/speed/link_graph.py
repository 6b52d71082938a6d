"""The compressed graph's size, exactness and speed.

python -m benchmarks.speed.link_graph EVAL_DIR [--generated PAGES]
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dateline.cli import main as dateline
from dateline.neighbours import neighbours
from jobs.engine.session import Spark
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.ledger import RUNS
from schemas.links import LINK_BLOCKS, LINK_NODES, LINKS
from schemas.pages import PAGES
from udfs.links.decode import Block, Shard

SPAN = ["source", "target", "first_seen", "last_seen", "gone_by"]
MENU_LINKS, OWN_LINKS = 120, 30
PAGES_PER_FILE = 2000


def report_size(snapshot: Snapshot) -> None:
    links, blocks = snapshot.count(LINKS), snapshot.dataset(LINK_BLOCKS).to_table()
    bits = {
        part: 8 * pc.sum(pc.binary_length(blocks[part])).as_py() / links
        for part in ("links_out", "links_in", "times", "urls")
    }
    on_disk = {
        table: 8 * sum(file.bytes for file in snapshot.files(table)) / links
        for table in (LINKS, LINK_BLOCKS, LINK_NODES)
    }
    # Each direction is charged all the timelines, and all of Parquet's overhead.
    shared = bits["times"] + max(0, on_disk[LINK_BLOCKS] - sum(bits.values()))
    print(f"{links:,} links, {snapshot.count(LINK_NODES):,} nodes. Bits a link:")
    print(f"  out, with time labels   {bits['links_out'] + shared:6.2f}")
    print(f"  in, with time labels    {bits['links_in'] + shared:6.2f}")
    print(f"  URL dictionary          {bits['urls']:6.2f}")
    print(f"  its index by hash       {on_disk[LINK_NODES]:6.2f}")
    plain = pa.BufferOutputStream()
    pq.write_table(snapshot.dataset(LINKS).to_table(SPAN), plain, compression="zstd")
    print(f"  the same five columns as Parquet, one direction {8 * plain.tell() / links:6.2f}")


def check_decoding(snapshot: Snapshot) -> None:
    links = snapshot.dataset(LINKS).to_table(SPAN).to_pylist()
    expected = Counter(tuple(row.values()) for row in links)
    blocks = {r["block"]: Block(r) for r in snapshot.dataset(LINK_BLOCKS).to_table().to_pylist()}
    nodes = snapshot.dataset(LINK_NODES).to_table().to_pylist()
    for direction in (Shard.links_out, Shard.links_in):
        found = (direction(Shard(row["shard"], blocks), row["node"]) for row in nodes)
        if Counter(astuple(link) for links in found for link in links) != expected:
            raise SystemExit(f"{direction.__name__} does not decode to `links`")
    print("Both directions decode to exactly `links`.")


def report_speed(snapshot: Snapshot) -> None:
    runs = snapshot.dataset(RUNS).to_table().to_pylist()
    print(f"links stage: {sum(run['seconds'] for run in runs if run['stage'] == 'links'):.1f} s")
    urls = sorted(snapshot.dataset(PAGES).to_table(["url"])["url"].to_pylist())
    seconds = []
    for url in random.Random(0).choices(urls, k=200):
        started = time.perf_counter()
        neighbours(snapshot, url)
        seconds.append(time.perf_counter() - started)
    median, p95 = 1000 * np.percentile(seconds, [50, 95])
    print(f"neighbours: median {median:.0f} ms, p95 {p95:.0f} ms")


def generate(warehouse: str, pages: int) -> None:
    """Parsed pages of skewed sites, each with its site's menu and links to other pages."""
    chance = random.Random(0)
    sites = [int(chance.paretovariate(0.5)) % 200 for _ in range(pages)]

    def link(site: int, path: str) -> dict[str, object]:
        url, key = f"https://site{site}.example/{path}", f"example,site{site})/{path}"
        return {"target": url, "target_key": key, "anchor": path, "in_body": False}

    def post(number: int) -> dict[str, object]:
        return link(sites[number], f"news/the-story-with-the-number-{number}")

    def page(number: int) -> dict[str, object]:
        same_as = number - 1 if number % 10 == 9 else number  # a tenth are second fetches
        site, own = sites[same_as], post(same_as)
        menu = [link(site, f"topics/subject-{item}") for item in range(MENU_LINKS)]
        return {
            **{"url": own["target"], "url_key": own["target_key"], "site": f"site{site}.example"},
            **{"capture_id": str(number), "digest": str(number), "status": 200, "batch": "one"},
            "fetched_at": datetime(2024, 1, 1, tzinfo=UTC) + timedelta(seconds=7 * number),
            "links": menu + [post(other) for other in chance.sample(range(pages), OWN_LINKS)],
        }

    with writing(warehouse) as publisher:
        for first in range(0, pages, PAGES_PER_FILE):
            rows = [page(number) for number in range(first, min(pages, first + PAGES_PER_FILE))]
            publisher.write(CAPTURES, rows)
            publisher.write(PAGES, rows)
        publisher.publish()


def run(*words: str) -> None:
    if status := dateline(list(words)):
        raise SystemExit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--generated", type=int, default=20_000, help="pages; 0 for none")
    arguments = parser.parse_args()
    spark = Spark()
    _ = spark.session  # one session for both, warm by the second as in a full run
    with tempfile.TemporaryDirectory() as folder:
        sites, generated = f"{folder}/sites", f"{folder}/generated"
        dump = str(arguments.eval_dir / "sites" / "pages.parquet")
        run("run", dump, "--warehouse", sites, "--until", "links")
        print("sites")
        for report in (report_size, check_decoding, report_speed):
            report(Snapshot.open(sites))
        if arguments.generated:
            generate(generated, arguments.generated)
            run("links", "--warehouse", generated)
            print(f"\n{arguments.generated:,} generated pages")
            for report in (report_size, report_speed):
                report(Snapshot.open(generated))
    spark.stop()


if __name__ == "__main__":
    main()
