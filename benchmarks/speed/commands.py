"""CPU time of each command that users call on a finished warehouse, and of the server's pages.

python -m benchmarks.speed.commands WORK WAREHOUSE [--words WORDS] [--against COMMIT ITS_WAREHOUSE]
    [--spark PAGES.parquet]

Each command is a new process, so its time includes starting Python. The figure is the least of
several rounds, in which the two commits take turns. WAREHOUSE is only read.

With --spark, it also times `compact` on a copy of WAREHOUSE, and the DataFrame functions on those
pages. These run once, and count the JVM and the workers too.
"""

import argparse
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

import psutil

from benchmarks.runs import ROOT, measure, unpack_commit
from dateline.formats import aligned
from dateline.queries import connect

COMMANDS = {
    "sql, a count by site": "sql 'select site, count(*) from articles group by 1 limit 5'",
    "sql, the first rows": "sql 'select url, text from articles limit 5'",
    "sql, one body": "sql 'select octet_length(body) from payloads limit 1'",
    "sql, search()": "sql \"select count(*) from search('{words}')\"",
    "trace": "trace {words}",
    "trace --json": "trace {words} --json --limit 1000",
    "coverage": "coverage {words} --by day,outlet",
    "export a table": "export stories --output {work}/stories.parquet",
    "export corpus": "export corpus {words} --output {work}/corpus.jsonl",
    "status": "status",
    "verify": "verify",
    "inspect": "inspect {work}/page.html",
}
PAGES = {
    "server, results": "/?query={words}",
    "server, all stories": "/",
    "server, a story": "/story/{article}",
    "server, coverage": "/coverage.csv?query={words}&by=day,outlet",
    "server, overview": "/overview",
}

DATAFRAME_JOB = """
import sys, psutil
from pyspark.sql import SparkSession
from dateline import spark as dl

def seconds():
    members = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(member.cpu_times()[:4]) for member in members)

builder = SparkSession.builder.master("local[1]").config("spark.sql.shuffle.partitions", 1)
rows = builder.getOrCreate().read.parquet(sys.argv[1]).localCheckpoint()
for function in (dl.read_pages, dl.group_copies, dl.tag_context):
    before = seconds()
    rows = function(rows).drop("html").localCheckpoint()
    print(function.__name__, seconds() - before)
"""


@dataclass(frozen=True)
class Version:
    name: str
    code: Path
    warehouse: Path
    work: Path

    @property
    def environment(self) -> dict[str, str]:
        # Each has its own cache of the search index.
        ours = {"PYTHONPATH": self.code, "XDG_CACHE_HOME": self.work / f"cache-{self.code.name}"}
        return os.environ | {"PYSPARK_PYTHON": sys.executable} | {k: str(ours[k]) for k in ours}

    def start(self, *words: object, **options: object) -> psutil.Popen:
        command = [sys.executable, *map(str, words)]
        return psutil.Popen(command, cwd=self.code, env=self.environment, text=True, **options)


def command_seconds(version: Version, words: list[str]) -> float | None:
    """None if the command fails, as one does that the commit lacks."""
    given = [] if words[0] == "inspect" else ["--warehouse", version.warehouse]
    before = _children_seconds()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    failed = version.start("-m", "dateline", *words, *given, **quiet).wait()
    return None if failed else _children_seconds() - before


def page_seconds(
    version: Version, paths: dict[str, str], rounds: int
) -> Iterator[tuple[str, float]]:
    serve = ["-m", "dateline", "serve", "--port", 0, "--warehouse", version.warehouse]
    with version.start(*serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = server.stdout.readline().strip().rstrip("/")
            for name, path in paths.items():
                try:
                    urlopen(address + path).read()  # not timed: it fills the caches
                except HTTPError:
                    continue
                before = sum(server.cpu_times()[:2])
                for _ in range(rounds):
                    urlopen(address + path).read()
                yield name, (sum(server.cpu_times()[:2]) - before) / rounds
        finally:
            server.terminate()


def spark_seconds(version: Version, pages: Path) -> Iterator[tuple[str, float]]:
    copy = version.work / "compacted"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(version.warehouse, copy)
    compact = [sys.executable, "-m", "dateline", "compact", "--warehouse", copy]
    yield "compact", measure(compact, cwd=version.code, env=version.environment).cpu_seconds
    job = version.start("-c", DATAFRAME_JOB, pages.resolve(), stdout=subprocess.PIPE)
    for name, seconds in map(str.split, job.communicate()[0].splitlines()):
        yield name, float(seconds)


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--words", default="police", help="one word to search for")
    parser.add_argument("--against", nargs=2, metavar=("COMMIT", "ITS_WAREHOUSE"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="the rows whose names have this pattern")
    parser.add_argument("--spark", type=Path, metavar="PAGES.parquet", help="with url and html")
    args = parser.parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    versions = [Version("now", ROOT, args.warehouse.resolve(), work)]
    if args.against:
        commit, warehouse = args.against
        versions.append(
            Version(commit, unpack_commit(commit, work), Path(warehouse).resolve(), work)
        )
    with connect(args.warehouse) as db:
        [(article, digest)] = db.sql("select article_id, digest from articles limit 1").fetchall()
        [(body,)] = db.execute("select body from payloads where digest = ?", [digest]).fetchall()
    (work / "page.html").write_bytes(body)

    times: dict[str, dict[str, float]] = defaultdict(dict)
    for name in filter(re.compile(args.only).search, COMMANDS):
        words = shlex.split(COMMANDS[name].format(words=args.words, work=shlex.quote(str(work))))
        times[name] = {}
        for version in versions * args.rounds:
            if (seconds := command_seconds(version, words)) is not None:
                times[name][version.name] = min(seconds, times[name].get(version.name, seconds))
    paths = {
        name: PAGES[name].format(words=quote(args.words), article=article)
        for name in filter(re.compile(args.only).search, PAGES)
    }
    for version in versions if paths else ():
        for name, seconds in page_seconds(version, paths, 3 * args.rounds):
            times[name][version.name] = seconds
    for version in versions if args.spark else ():
        for name, seconds in spark_seconds(version, args.spark):
            times[name][version.name] = seconds
    rows = [
        (name, *(f"{found[v.name]:.3f}" if v.name in found else "failed" for v in versions))
        for name, found in times.items()
    ]
    print(aligned(["CPU seconds", *(version.name for version in versions)], rows))


if __name__ == "__main__":
    main()
