"""How the group stage's time grows. Each command prints JSON lines.

python -m benchmarks.speed.grouping scale [--articles N]   N/10 articles, then N, then 5% more
python -m benchmarks.speed.grouping giant [--articles N]   N identical, N nearly so, N on one site
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from benchmarks.runs import one_spark_session, run_in_process
from jobs.warehouse.snapshot import Snapshot
from schemas.grouping import MEMBERS
from schemas.ledger import RUNS
from tests.udfs.group import prose
from tests.warehouses import write_dump

Row = dict[str, Any]

FOOTER = "Nothing on {} is advice, and none of it may be reprinted without leave in writing."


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
    run_in_process("run", dump, "--until", "group", "--warehouse", warehouse)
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


def main() -> None:
    measures = {measure.__name__: measure for measure in (scale, giant)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--articles", type=int, default=100_000)
    args = parser.parse_args()
    with one_spark_session(), tempfile.TemporaryDirectory() as work:
        for row in measures[args.measure](args, Path(work)):
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
