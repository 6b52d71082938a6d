"""A run that loses executors in every stage, on an S3 that fails, must give a clean run's tables.

A standalone master with the driver, and two workers, are three hosts that share only S3.
"""

import json
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

import psutil
import pyspark
import pytest

from benchmarks.generated.crawl import write_files
from benchmarks.generated.light_crawl import fetches
from benchmarks.runs import kill_tree, measure
from benchmarks.servers import follow, server, wait_for_line
from jobs.stages import STAGE_NAMES
from tests.integration.testbed.environments import (
    emptied,
    install_dateline,
    run_isolated,
)
from tests.integration.testbed.flaky import FlakyProxy, flaky_proxy
from tests.integration.testbed.hosts import BRIDGE, Host, network
from tests.integration.testbed.s3 import BUCKET, s3_server, upload
from tests.integration.testbed.warehouses import DATELINE, require_same_tables, script
from tests.udfs.group.prose import story

# Enough that `events` starts tasks, and does not do all its work on the driver.
PAGES = 30_000
# Counted from the start of each stage: once early, and again among a long stage's later shuffles.
KILL_AT_TASKS = (2, 14)
OUTAGE_AT_TASK = 1
# One more than the S3 client tries by itself, so that the task fails.
OUTAGE_REQUESTS = 4
SETTINGS = {
    "spark.log.level": "INFO",  # names each task as it starts
    "spark.ui.enabled": "false",
    "spark.shuffle.io.retryWait": "1s",
    "spark.network.timeout": "600s",
}
_TASK = re.compile(r"Starting task .*\(([\d.]+), ?executor (\d+),")
_SIGNS = {
    "executors lost": re.compile(r"TaskSchedulerImpl: Lost executor"),
    "tasks failed by S3": re.compile(r"^OSError: .*AWS Error"),
    "shuffles redone": re.compile(r"DAGScheduler: Resubmitt(ed|ing) ShuffleMap"),
}


class MadeUpProse:
    def __init__(self, language: str) -> None:
        self._english = language == "en"

    def run(self, chance: random.Random, words: int) -> str:
        if self._english:
            return " ".join(story(chance.random(), count=1).split()[:words])
        return "".join(chr(0x4E00 + chance.randrange(3000)) for _ in range(2 * words))

    def paragraph(self, chance: random.Random) -> str:
        if self._english:
            return story(chance.random(), count=1)
        return "".join(f"{self.run(chance, 6)}，{self.run(chance, 8)}。" for _ in range(3))


@pytest.mark.parametrize("spark_release", ["3.5", "newest"])
def test_a_disturbed_run_gives_a_clean_runs_tables(work, tmp_path, spark_release):
    prose = {language: MadeUpProse(language) for language in ("en", "zh")}
    write_files(islice(fetches(prose), PAGES), crawl := tmp_path / "crawl")
    python = install_dateline(work, spark_release)
    run_isolated(python, check, emptied(work / f"cluster-{spark_release}"), crawl)


def check(work: Path, crawl: Path) -> None:
    clean = work / "clean"
    warehouse, log = f"s3://{BUCKET}/warehouse", work / "driver.log"
    with (
        network(work, 3) as (head, *others),
        s3_server(work) as port,
        flaky_proxy(BRIDGE, port) as proxy,
    ):
        env = os.environ | {"AWS_ENDPOINT_URL": proxy.url}
        with standalone(work, head, others, env) as (master, workers):
            submit = head.command(
                *("spark-submit", "--master", master),
                *(word for pair in SETTINGS.items() for word in ("--conf", "=".join(pair))),
                *(script("run"), upload(crawl.iterdir(), "input"), "--warehouse", warehouse),
            )
            with server(submit, log, env=env) as job:
                harm = disturb(follow(log, job), workers, proxy)
                if job.wait():
                    raise SystemExit(f"The job failed: see {log}")
        print(
            json.dumps({"stages": harm, "requests by fault": proxy.requests}, indent=1), flush=True
        )
        measure([*DATELINE, "run", crawl, "--warehouse", clean])
        require_same_tables(clean, warehouse)
    if spared := [stage for stage in STAGE_NAMES if not harm[stage]["executors lost"]]:
        raise SystemExit(f"No executor was lost in: {', '.join(spared)}")
    if missing := _SIGNS.keys() - sum(harm.values(), Counter()).keys():
        raise SystemExit(f"The run had no {' and no '.join(missing)}")
    print(f"Spark {pyspark.__version__}: the disturbed run gave a clean run's tables")


@contextmanager
def standalone(
    work: Path, head: Host, others: list[Host], env: dict[str, str]
) -> Iterator[tuple[str, dict[str, psutil.Process]]]:
    """The master's URL, and each worker by its address."""
    master = f"spark://{head.address}:7077"
    with ExitStack() as servers:

        def start(role: str, host: Host, *words: object) -> psutil.Process:
            main_class = f"org.apache.spark.deploy.{role.lower()}.{role}"
            command = host.command("spark-class", main_class, "--host", host.address, *words)
            log = work / f"{role.lower()}-{host.address}.log"
            process = servers.enter_context(server(command, log, env=env))
            wait_for_line(log, process, "ALIVE|Successfully registered")
            return process

        start("Master", head)
        size = ("--cores", 1, "--memory", "1g", "--work-dir", head.disk)
        yield master, {host.address: start("Worker", host, *size, master) for host in others}


def disturb(
    log: Iterator[str], workers: dict[str, psutil.Process], proxy: FlakyProxy
) -> dict[str, Counter[str]]:
    """Do harm as the driver's log shows tasks starting, and count what it shows of the harm."""
    harm: dict[str, Counter[str]] = {stage: Counter() for stage in STAGE_NAMES}
    stages = list(STAGE_NAMES)
    for line in log:
        if not stages:
            continue
        counts = harm[stages[0]]
        counts.update(name for name, sign in _SIGNS.items() if sign.search(line))
        if re.match(rf"{stages[0]} +done in", line):
            stages.pop(0)
            print(line, end="", file=sys.stderr)
        elif task := _TASK.search(line):
            counts["tasks"] += 1
            if counts["tasks"] == OUTAGE_AT_TASK:
                proxy.refuse_next(OUTAGE_REQUESTS, task[1])
            if counts["tasks"] in KILL_AT_TASKS:
                with suppress(psutil.NoSuchProcess):
                    for executor in workers[task[1]].children():
                        kill_tree(executor)
    return harm
