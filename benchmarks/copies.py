"""How well and how fast copies are grouped. Each command prints JSON lines.

python -m benchmarks.copies scores EVAL_DIR           pair F1 of `articles`, and dates by copies
python -m benchmarks.copies frames EVAL_DIR           the same by `dateline.spark`, and on Connect
python -m benchmarks.copies speed EVAL_DIR            CPU time beside datasketch's MinHashLSH
python -m benchmarks.copies scale [--articles N]      the stage on N/10, on N, and on 5% more
python -m benchmarks.copies giant [--articles N]      N identical, N nearly so, N on one site
"""

import argparse
import json
import random
import re
import runpy
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from dateline import spark as dl
from dateline.cli import main as dateline
from jobs.engine.session import Spark
from jobs.warehouse.snapshot import Snapshot
from schemas.grouping import MEMBERS
from schemas.ledger import RUNS
from tests.dateline.spark.connect import connect_server, connected
from tests.udfs.group import in_memory, prose
from tests.warehouses import write_dump
from udfs.extract.read import read_page
from udfs.group.components import least_connected
from udfs.group.signatures import signature
from udfs.group.templates import without_template
from udfs.urls import site_of

Row = dict[str, Any]

SETS = ("copies-en", "copies-zh", "copies-answers")
PEER_THRESHOLDS = (0.7, 0.4)
FOOTER = "Nothing on {} is advice, and none of it may be reprinted without leave in writing."


def scores(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    scorer = runpy.run_path(str(args.eval_dir / "score_copies.py"))
    for name in SETS:
        run("run", args.eval_dir / name / "pages.parquet", "--until", "date", at=work / name)
        gold = scorer["read_jsonl"](args.eval_dir / name / "gold.jsonl")
        articles = scorer["read_predictions"](work / name / "articles")
        found = scorer["score"](gold, {url: row["story_id"] for url, row in articles.items()})
        yield {"set": name} | _figures(found) | scorer["score_dating"](gold, articles)


def frames(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    scorer = runpy.run_path(str(args.eval_dir / "score_copies.py"))
    folder = args.eval_dir.resolve() / "copies-en"
    gold = scorer["read_jsonl"](folder / "gold.jsonl")

    def measured(spark: SparkSession) -> Row:
        pages = spark.read.parquet(str(folder / "pages.parquet")).repartition(2, "url")
        articles = dl.read_pages(pages).where("is_article").drop("html", "links")
        stories = dl.group_copies(articles).select("url", "story_id").collect()
        return _figures(scorer["score"](gold, dict(stories)))

    yield {"spark": "classic"} | measured(SparkSession.active())
    with connect_server(work) as address, connected(address) as spark:
        yield {"spark": "Connect"} | measured(spark)


def speed(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    """In one process and on the same texts, which are free of templates for all."""
    scorer = runpy.run_path(str(args.eval_dir / "score_copies.py"))
    signature("Builds the tables of characters, before any clock starts.")
    for name in SETS:
        gold = scorer["read_jsonl"](args.eval_dir / name / "gold.jsonl")
        urls, pages, texts = zip(*cleaned(args.eval_dir / name), strict=True)
        methods: dict[str, Callable[[Sequence[str]], Sequence[object]]] = {
            "dateline": partial(in_memory.stories, pages=pages),
            "dateline, candidates alone": _by_candidates,
        }
        methods |= {f"MinHashLSH at {at}": _by_datasketch(at) for at in PEER_THRESHOLDS}
        for method, group in methods.items():
            started = time.process_time()
            stories = dict(zip(urls, group(texts), strict=True))
            rate = round(len(texts) / (time.process_time() - started))
            f1 = scorer["score"](gold, stories)["f1"]
            yield {"set": name, "method": method, "articles_a_cpu_second": rate, "f1": f1}


def scale(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    count = args.articles
    grouped(work / "warm-up", _crawl(range(200)))
    small = grouped(work / "small", _crawl(range(count // 10)))
    yield small
    large = grouped(work / "large", _crawl(range(count)))
    yield large | {"times_the_tenth": round(large["seconds"] / small["seconds"], 1)}
    more = grouped(work / "large", _crawl(range(count, count + count // 20)))
    yield more | {"share_of_full_run": round(more["seconds"] / large["seconds"], 2)}


def giant(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    same = prose.story("giant", count=4)
    kinds: dict[str, Callable[[int], tuple[int, str]]] = {
        "identical": lambda n: (n % 1000, same),
        "nearly identical": lambda n: (n % 1000, f"{same} Read {n} times."),
        "one site": lambda n: (0, f"{prose.story(n, count=4)}\n{FOOTER.format('this site')}"),
    }
    grouped(work / "warm-up", _crawl(range(200)))
    for kind, make in kinds.items():
        for count in (args.articles // 10, args.articles):
            articles = [(n, *make(n)) for n in range(count)]
            yield {"pages": kind} | grouped(work / f"{kind}-{count}", articles)


def grouped(warehouse: Path, articles: Sequence[tuple[int, int, str]]) -> Row:
    """Add (number, site, text) to a warehouse, and report on the group stage."""
    fetched = datetime(2024, 5, 1, tzinfo=UTC)
    pages = [
        (f"https://site{site}.example/{n}", prose.page(" ".join(text.split()[:5]), text), fetched)
        for n, site, text in articles
    ]
    dump = write_dump(warehouse.with_name(f"{warehouse.name}-{articles[0][0]}.parquet"), pages)
    run("run", dump, "--until", "group", at=warehouse)
    snapshot = Snapshot.open(str(warehouse))
    runs = snapshot.dataset(RUNS).to_table(filter=pc.field("stage") == "group")
    last = runs.sort_by("started_at").to_pylist()[-1]
    members = snapshot.dataset(MEMBERS).to_table(columns=["story_id"])
    return {
        "articles": len(members),
        "stories": pc.count_distinct(members["story_id"]).as_py(),
        "seconds": round(last["seconds"], 1),
        "counts": last["counts"],
    }


def run(*words: object, at: Path) -> None:
    with redirect_stdout(sys.stderr):
        if status := dateline([*map(str, words), "--warehouse", str(at)]):
            raise SystemExit(status)


def _crawl(numbers: range) -> list[tuple[int, int, str]]:
    """Articles of 600 words on sites of uneven size. A third are reprints, cut and reworded."""
    articles = []
    for n in numbers:
        chance = random.Random(n)
        site = int(chance.paretovariate(0.5)) % 2000
        if n % 3 == 2:
            source = prose.story(3 * chance.randrange(n // 3 + 1), count=12).split("\n")
            text = prose.reworded("\n".join(source[: chance.randint(6, 12)]), 0.03, n)
        else:
            text = prose.story(n, count=12)
        articles.append((n, site, f"{text}\n{FOOTER.format(f'site {site}')}"))
    return articles


def cleaned(folder: Path) -> Iterator[tuple[str, tuple[str, str | None], str]]:
    sites = defaultdict(dict)
    for row in pq.read_table(folder / "pages.parquet").to_pylist():
        page = read_page(row["html"], row["url"], content_type=row["content_type"])
        sites[site_of(row["url"])][row["url"]] = (page.title, page.text)
    for site, pages in sites.items():
        titled = [(site, title) for title, _ in pages.values()]
        yield from zip(pages, titled, without_template(list(pages.values())), strict=True)


def _by_candidates(texts: Sequence[str]) -> list[int]:
    signed = {f"{n:032x}": values for n, values in enumerate(map(signature, texts))}
    pairs = in_memory.candidate_pairs(signed)
    return _components(len(texts), [(int(left, 16), int(right, 16)) for left, right in pairs])


def _by_datasketch(threshold: float) -> Callable[[Sequence[str]], list[int]]:
    from datasketch import MinHash, MinHashLSH

    index, blank = MinHashLSH(threshold, num_perm=128), MinHash(num_perm=128)

    def group(texts: Sequence[str]) -> list[int]:
        pairs = []
        for number, text in enumerate(texts):
            words = re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", text.lower())
            sketch = blank.copy()
            starts = range(max(1, len(words) - 4))
            sketch.update_batch([" ".join(words[at : at + 5]).encode() for at in starts])
            pairs += [(other, number) for other in index.query(sketch)]
            index.insert(number, sketch)
        return _components(len(texts), pairs)

    return group


def _components(count: int, pairs: list[tuple[int, int]]) -> list[int]:
    edges = np.array([*pairs, *((n, n) for n in range(count))])
    return least_connected(edges[:, 0], edges[:, 1])[1].tolist()


def _figures(found: Row) -> Row:
    return {name: found[name] for name in ("missing", "precision", "recall", "f1")}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for measure in (scores, frames, speed, scale, giant):
        command = commands.add_parser(measure.__name__)
        command.set_defaults(measure=measure)
        if measure in (scores, frames, speed):
            command.add_argument("eval_dir", type=Path)
        else:
            command.add_argument("--articles", type=int, default=100_000)
    args = parser.parse_args()
    spark = Spark()
    with tempfile.TemporaryDirectory() as work:
        if args.measure is not speed:
            spark.session  # noqa: B018  One session serves every run.
        for row in args.measure(args, Path(work)):
            print(json.dumps(row), flush=True)
        spark.stop()


if __name__ == "__main__":
    main()
