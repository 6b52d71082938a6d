"""Latency of the search page over generated stories: python -m benchmarks.search [--stories N]

The stories are indexed by the index stage's own code, without Spark. `dateline serve` runs as a
process of its own, and each request is for a whole page: results, timeline and facets.
"""

import argparse
import http.client
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import numpy as np

from benchmarks.generated_stories import generated_searches, generated_stories
from jobs.stages.index.shards import shard_count, shard_rows
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.publisher import writing
from jobs.warehouse.store import Store
from jobs.warehouse.writer import TableWriter
from schemas.search import INDEX_FILES

WARM_UP_REQUESTS = 50


def write_shard(store: Store, numbers: range) -> list[DataFile]:
    writer = TableWriter(store, INDEX_FILES)
    for table, rows in shard_rows(generated_stories(numbers)):
        if table == INDEX_FILES:
            writer.write(rows)
    return writer.close()


def build(warehouse: str, stories: int) -> None:
    started, cores = time.monotonic(), os.cpu_count() or 1
    shards = shard_count(stories, cores, folding=False)
    with writing(warehouse) as publisher, ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        shares = [range(first, stories, shards) for first in range(shards)]
        for files in pool.map(write_shard, [publisher.store] * shards, shares):
            publisher.add(INDEX_FILES, files)
        publisher.publish()
        size = sum(file.bytes for file in publisher.snapshot.files(INDEX_FILES))
    seconds = time.monotonic() - started
    print(f"{stories:,} stories in {shards} shards, {size / 1e6:,.0f} MB, made in {seconds:.0f} s")


def ask(address: str, searches: list[dict[str, str]]) -> list[tuple[float, bool, bool]]:
    """For each search: its seconds, whether it failed, and whether it found a story."""
    connection = http.client.HTTPConnection(address, timeout=60)
    answers = []
    for search in searches:
        started = time.perf_counter()
        try:
            connection.request("GET", f"/?{urlencode(search)}")
            response = connection.getresponse()
            page, failed = response.read(), response.status != 200
        except (OSError, http.client.HTTPException):
            connection.close()
            page, failed = b"", True
        answers.append((time.perf_counter() - started, failed, b'href="/story/' in page))
    connection.close()
    return answers


def measure(address: str, clients: int, requests: int) -> int:
    searches = generated_searches(requests, seed=clients)
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        shares = [searches[first::clients] for first in range(clients)]
        answers = [one for share in pool.map(ask, [address] * clients, shares) for one in share]
    rate = requests / (time.perf_counter() - started)
    seconds, failed, found = np.array(answers).T
    p50, p95, p99 = np.percentile(seconds * 1000, [50, 95, 99])
    print(
        f"{clients:2} at once: p50 {p50:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms, "
        f"{rate:.0f} pages a second, {failed.sum():.0f} errors in {requests:,} requests, "
        f"{found.mean():.0%} with results"
    )
    return int(failed.sum())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=1_000_000)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--requests", type=int, default=1000, help="in each of the two rounds")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make or reuse the warehouse here")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="dateline-search-") as scratch:
        warehouse = args.keep or Path(scratch) / "warehouse"
        if not warehouse.exists():
            build(str(warehouse), args.stories)
        command = [sys.executable, "-m", "dateline", "serve", "--port", "0", "--warehouse"]
        environment = os.environ | {"XDG_CACHE_HOME": scratch}
        started = time.monotonic()
        with subprocess.Popen(
            [*command, warehouse], stdout=subprocess.PIPE, env=environment, text=True
        ) as server:
            try:
                assert server.stdout
                address = urlsplit(server.stdout.readline().strip()).netloc
                if not address:
                    return 1
                print(f"The server unpacked the index in {time.monotonic() - started:.1f} s")
                ask(address, generated_searches(WARM_UP_REQUESTS, seed=0))
                errors = [measure(address, n, args.requests) for n in sorted({1, args.clients})]
            finally:
                server.terminate()
    return 1 if any(errors) else 0


if __name__ == "__main__":
    sys.exit(main())
