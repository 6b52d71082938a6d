"""Replay's latency over a generated archive, through `dateline serve` on loopback.

python -m benchmarks.speed.replay [--captures 100000] [--requests 2000]
"""

import argparse
import http.client
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.runs import one_spark_session, run_in_process
from benchmarks.servers import serving

VERSIONS = 4  # captures of each URL
ROWS_PER_FILE = 5000
WARM_UP_REQUESTS = 200
START = datetime(2020, 1, 1, tzinfo=UTC)


def url_of(capture: int) -> str:
    page = capture // VERSIONS
    return f"https://site{page % 97}.example/news/{page}"


def time_of(capture: int) -> datetime:
    return START + timedelta(days=90 * (capture % VERSIONS), seconds=capture)


def write_crawl(folder: Path, captures: int) -> None:
    """Pages of about 30 KB, with 150 links and 10 images, in no order."""
    chance = random.Random(0)
    words = [f"{chance.getrandbits(24):x}" for _ in range(5000)]
    paragraphs = [f"<p>{' '.join(chance.choices(words, k=100))}.</p>" for _ in range(2000)]
    menu = "".join(f'<li class="item"><a href="/topics/{w}">{w}</a></li>' for w in words[:150])
    images = "".join(f'<img src="/images/{word}.jpg" alt="">' for word in words[:10])
    order = chance.sample(range(captures), captures)
    folder.mkdir()
    for first in range(0, captures, ROWS_PER_FILE):
        rows = [
            {
                "url": url_of(capture),
                "fetched_at": time_of(capture),
                "html": f"<!doctype html><ul>{menu}</ul><h1>Capture {capture}</h1>{images}"
                + "".join(chance.choices(paragraphs, k=30)),
            }
            for capture in order[first : first + ROWS_PER_FILE]
        ]
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{first}.parquet")


def replay(address: str, capture: int) -> tuple[float, bool]:
    """Seconds to fetch a capture by a time an hour off, and whether the right one came."""
    path = f"/web/{time_of(capture) + timedelta(hours=1):%Y%m%d%H%M%S}/{url_of(capture)}"
    connection = http.client.HTTPConnection(address)
    started = time.perf_counter()
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        right = f"<h1>Capture {capture}</h1>".encode() in response.read() and response.status == 200
    except (OSError, http.client.HTTPException):
        right = False
    connection.close()
    return time.perf_counter() - started, right


def measure(address: str, captures: int, requests: int, clients: int) -> int:
    wanted = random.Random(clients).choices(range(captures), k=requests)
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        seconds, right = zip(*pool.map(partial(replay, address), wanted), strict=True)
    rate, errors = requests / (time.perf_counter() - started), right.count(False)
    median, p95 = 1000 * np.percentile(seconds, [50, 95])
    print(f"{clients:2} at once: median {median:.0f} ms, p95 {p95:.0f} ms,", end=" ")
    print(f"{rate:.0f} a second, {errors} errors")
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--captures", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make or reuse the warehouse here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        crawl, warehouse = Path(folder, "crawl"), args.keep or Path(folder, "warehouse")
        if not warehouse.exists():
            write_crawl(crawl, args.captures)
            with one_spark_session():
                run_in_process("ingest", crawl, "--warehouse", warehouse)
                run_in_process("index", "--warehouse", warehouse)

        with serving(warehouse, args.workers) as address, ThreadPoolExecutor(20) as pool:
            list(pool.map(partial(replay, address), range(min(WARM_UP_REQUESTS, args.captures))))
            errors = [measure(address, args.captures, args.requests, n) for n in (1, 20)]
    sys.exit(any(errors))


if __name__ == "__main__":
    main()
