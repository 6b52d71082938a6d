"""The peak memory of `dateline export`, for some stories and for ten times as many.

python -m benchmarks.speed.export_memory [STORIES]
"""

import os
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa

from jobs.warehouse.publisher import writing
from jobs.warehouse.writer import TableWriter
from schemas.articles import ARTICLES, STORIES
from udfs.urls import article_id

EXPORTS = {
    "corpus.jsonl.zst": "corpus",
    "corpus.parquet": "corpus",
    "articles.parquet": "articles",
    "query.jsonl.zst": "select url, text from articles where is_origin",
}
# Allocators round up by this much from one run to the next.
LEEWAY = 1.1
AT_ONCE = 1000
# A smaller export ends before its memory has levelled off.
STORIES_TO_FILL_BUFFERS = 120_000


def build(warehouse: Path, count: int) -> None:
    """Every other story has a second copy. A text has 3,000 characters."""
    chance = random.Random(0)
    words = [chance.randbytes(3).hex() for _ in range(5000)]
    prose = " ".join(chance.choices(words, k=1_000_000))
    with writing(str(warehouse)) as publisher:
        writers = {table: TableWriter(publisher.store, table) for table in (ARTICLES, STORIES)}
        for start in range(0, count, AT_ONCE):
            articles, stories = [], []
            for n in range(start, min(start + AT_ONCE, count)):
                day = date(2024, 1, 1) + timedelta(days=n * 365 // count)
                story = {"story_id": article_id(str(n)), "copies": 1 + n % 2, "sites": 1}
                story |= {"published_date": day, "published_year": day.year}
                stories.append(story)
                for copy in range(1 + n % 2):
                    at, url = chance.randrange(len(prose) - 3000), f"https://{copy}.example/{n}"
                    own = {"url": url, "text": prose[at : at + 3000], "is_origin": not copy}
                    ids = dict.fromkeys(("article_id", "capture_id"), article_id(url))
                    articles.append(story | own | ids)
            for table, rows in ((ARTICLES, articles), (STORIES, stories)):
                writers[table].write(pa.Table.from_pylist(rows, table.arrow))
        for table, writer in writers.items():
            publisher.add(table, writer.close())
        publisher.publish()


def peak_mb(*words: object) -> int:
    command = [sys.executable, "-m", "dateline", *map(str, words)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=sys.stderr).pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_maxrss >> 10


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        warehouses = [Path(scratch, str(size)) for size in (count, 10 * count)]
        for warehouse in warehouses:
            # Apart, since a child's peak starts from that of its parent.
            if not (child := os.fork()):
                build(warehouse, int(warehouse.name))
                os._exit(0)
            os.waitpid(child, 0)
        grown = []
        for name, what in EXPORTS.items():
            output = Path(scratch, name)
            few, many = (
                peak_mb("export", what, "--output", output, "--warehouse", w) for w in warehouses
            )
            print(f"{name}: {few} MB for {count:,} stories, {many} MB for {10 * count:,}")
            grown += [name] * (many > few * LEEWAY)
    if grown:
        raise SystemExit(f"Memory grew with the stories: {', '.join(grown)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else STORIES_TO_FILL_BUFFERS)
