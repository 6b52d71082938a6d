"""Latency of the search page over generated stories.

python -m benchmarks.speed.search [--stories N]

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
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np

from benchmarks.generated.stories import generated_searches, generated_stories
from benchmarks.servers import serving
from jobs.engine.writing import write_all
from jobs.stages.index.shards import shard_count, shard_rows
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.publisher import writing
from jobs.warehouse.store import Store
from schemas.search import INDEX_FILES

Answer = tuple[float, bool, bool]  # its seconds, whether it failed, and whether it found a story


def write_shard(store: Store, total: int, numbers: range) -> list[DataFile]:
    rows = shard_rows(generated_stories(numbers, total))
    return write_all(store, (output for output in rows if output[0] == INDEX_FILES))[INDEX_FILES]


def build(warehouse: str, stories: int, cores: int) -> None:
    started, shards = time.monotonic(), shard_count(stories, cores, folding=False)
    shares = [range(n * stories // shards, (n + 1) * stories // shards) for n in range(shards)]
    with writing(warehouse) as publisher, ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        for files in pool.map(partial(write_shard, publisher.store, stories), shares):
            publisher.add(INDEX_FILES, files)
        publisher.publish()
        size = sum(file.bytes for file in publisher.snapshot.files(INDEX_FILES))
    seconds = time.monotonic() - started
    print(f"{stories:,} stories in {shards} shards, {size / 1e6:,.0f} MB, made in {seconds:.0f} s")


def ask(address: str, searches: list[dict[str, str]]) -> list[Answer]:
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


def ask_at_once(address: str, searches: list[dict[str, str]], clients: int) -> list[Answer]:
    with ThreadPoolExecutor(clients) as pool:
        shares = [searches[first::clients] for first in range(clients)]
        return [one for share in pool.map(partial(ask, address), shares) for one in share]


def measure(address: str, clients: int, requests: int) -> int:
    searches = generated_searches(requests, seed=clients)
    started = time.perf_counter()
    answers = ask_at_once(address, searches, clients)
    rate = requests / (time.perf_counter() - started)
    seconds, failed, found = np.array(answers).T
    p50, p95, p99 = np.percentile(seconds * 1000, [50, 95, 99])
    print(
        f"{clients:2} at once: p50 {p50:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms, "
        f"{rate:.0f} pages a second, {failed.sum():.0f} errors in {requests:,} requests, "
        f"{found.mean():.0%} with results"
    )
    if clients == 1:
        has_phrase = np.array(['"' in search["query"] for search in searches])
        print(f"   phrases alone: p95 {np.percentile(seconds[has_phrase] * 1000, 95):.0f} ms")
    return int(failed.sum())


def time_cold_readers(warehouse: Path, scratch: str) -> None:
    """Each is a new process with an empty cache, and its time includes starting Python."""
    for words in (["year"], ["year", "--from", "2020", "--to", "2020"], ['"last year"']):
        with TemporaryDirectory(dir=scratch) as cache:
            command = [sys.executable, "-m", "dateline", "trace", *words, "--warehouse", warehouse]
            started, environment = time.monotonic(), os.environ | {"XDG_CACHE_HOME": cache}
            subprocess.run(command, env=environment, check=True, capture_output=True)
            seconds = time.monotonic() - started
            fetched = sum(1 for _ in Path(cache).glob("**/fetched/*"))
        print(f"Cold `trace {' '.join(words)}`: {seconds:.1f} s, {fetched} pieces fetched")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=1_000_000)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="to build and to serve")
    parser.add_argument("--requests", type=int, default=1000, help="in each of the two rounds")
    parser.add_argument("--warm-up", type=int, default=200, help="requests that are not timed")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make or reuse the warehouse here")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="dateline-search-") as scratch:
        warehouse = args.keep or Path(scratch) / "warehouse"
        if not warehouse.exists():
            build(str(warehouse), args.stories, args.workers)
        time_cold_readers(warehouse, scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        with serving(warehouse, args.workers) as address:
            ask_at_once(address, generated_searches(args.warm_up, seed=0), args.clients)
            errors = [measure(address, n, args.requests) for n in sorted({1, args.clients})]
    return 1 if any(errors) else 0


if __name__ == "__main__":
    sys.exit(main())
