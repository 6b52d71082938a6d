"""How well and how fast copies are grouped. Each command prints JSON lines.

python -m benchmarks.accuracy.copies scores EVAL_DIR  pair F1 of `articles`, and dates by copies
python -m benchmarks.accuracy.copies frames EVAL_DIR  the same by `dateline.spark`, and on Connect
python -m benchmarks.accuracy.copies speed EVAL_DIR   CPU time beside datasketch's MinHashLSH
"""

import argparse
import json
import re
import runpy
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from benchmarks.runs import one_spark_session, run_in_process
from dateline import spark as dl
from tests.dateline.spark.connect import connect_server, connected
from tests.udfs.group import in_memory
from udfs.extract.read import read_page
from udfs.group.components import component_labels
from udfs.group.signatures import signature
from udfs.group.templates import without_template
from udfs.urls import site_of

Row = dict[str, Any]

SETS = ("copies-en", "copies-zh", "copies-answers")
PEER_THRESHOLDS = (0.7, 0.4)


def scores(args: argparse.Namespace, work: Path) -> Iterator[Row]:
    scorer = runpy.run_path(str(args.eval_dir / "score_copies.py"))
    for name in SETS:
        dump = args.eval_dir / name / "pages.parquet"
        run_in_process("run", dump, "--until", "date", "--warehouse", work / name)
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
    return component_labels(edges[:, 0], edges[:, 1])[1].tolist()


def _figures(found: Row) -> Row:
    return {name: found[name] for name in ("missing", "precision", "recall", "f1")}


def main() -> None:
    measures = {measure.__name__: measure for measure in (scores, frames, speed)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("eval_dir", type=Path)
    args = parser.parse_args()
    spark = nullcontext() if args.measure == "speed" else one_spark_session()
    with spark, tempfile.TemporaryDirectory() as work:
        for row in measures[args.measure](args, Path(work)):
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
