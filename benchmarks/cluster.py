"""A run that loses executors in every stage, on an S3 that fails, must give a clean run's tables.

python -m benchmarks.cluster EVAL_DIR WORK_DIR [--spark 3.5 newest] [--pages 20000]

A standalone master with the driver, and two workers, are three hosts that share only S3.
The pages and the clean run's warehouse are kept in WORK_DIR: empty it when results change.
"""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pyspark

from benchmarks.crawl import generate
from benchmarks.runs import DATELINE, kill_tree, measure, require_same_tables, script
from benchmarks.servers import follow, server, wait_for_line
from benchmarks.testbed.environments import emptied, install_dateline, is_isolated, rerun_isolated
from benchmarks.testbed.flaky import FlakyProxy, flaky_proxy
from benchmarks.testbed.hosts import BRIDGE, Host, network
from benchmarks.testbed.s3 import BUCKET, s3_server, upload
from jobs.stages import STAGE_NAMES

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--spark", nargs="+", default=["3.5", "newest"])
    parser.add_argument("--pages", type=int, default=20_000)
    args = parser.parse_args()
    work = args.work.resolve()
    crawl, clean = work / f"crawl-{args.pages}", work / f"clean-{args.pages}"
    if is_isolated():
        check(emptied(work / f"cluster-{pyspark.__version__}"), crawl, clean)
        return
    generate(args.eval_dir, crawl, args.pages, light=True)
    for spark in args.spark:
        python = install_dateline(work, spark)
        rerun_isolated(python, args.eval_dir, work, f"--pages={args.pages}")


def check(work: Path, crawl: Path, clean: Path) -> None:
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


if __name__ == "__main__":
    main()
