"""YARN's cluster mode: a run and a rerun with nothing to do succeed, and a bad run fails.

The first run ships Dateline to the containers in an archive. The others find it installed there.
"""

import sys
from pathlib import Path

import pyspark

from benchmarks.runs import EXAMPLE, measure
from benchmarks.servers import server
from tests.integration.testbed.environments import (
    emptied,
    install_dateline,
    run_isolated,
)
from tests.integration.testbed.hadoop import fetch_hadoop, yarn
from tests.integration.testbed.s3 import BUCKET, s3_server, upload
from tests.integration.testbed.warehouses import (
    DATELINE,
    LIBRARIES,
    require_same_tables,
    script,
    stage_seconds,
)


def test_a_run_and_a_rerun_succeed_and_a_bad_run_fails(work):
    python = install_dateline(work, "newest")
    fetch_hadoop(work)
    run_isolated(python, check, emptied(work / "yarn"))


def check(work: Path) -> None:
    warehouse = f"s3://{BUCKET}/warehouse"
    with s3_server(work), yarn(work, {}) as env:

        def submit(crawl: str, settings: dict[str, object], log: Path, wanted: str) -> None:
            command = [
                *("spark-submit", "--master", "yarn", "--deploy-mode", "cluster"),
                *(word for key, value in settings.items() for word in ("--conf", f"{key}={value}")),
                *(script("run"), crawl, "--warehouse", warehouse),
            ]
            with server(command, log, env=env) as job:
                has_succeeded = job.wait() == 0
            said = f"final status: {wanted}" in log.read_text()
            if not said or has_succeeded != (wanted == "SUCCEEDED"):
                raise SystemExit(f"The application did not end as {wanted}: see {log}")
            print(f"{log.stem}: {wanted}", flush=True)

        crawl = upload(EXAMPLE.iterdir(), "input")
        submit(crawl, shipped(work), work / "run.log", "SUCCEEDED")
        stages = stage_seconds(warehouse)
        installed = {"spark.pyspark.python": sys.executable}
        submit(crawl, installed, work / "rerun.log", "SUCCEEDED")
        if stage_seconds(warehouse) != stages:
            raise SystemExit("The rerun did work again")
        submit(f"s3://{BUCKET}/missing", installed, work / "missing-input.log", "FAILED")
        measure([*DATELINE, "run", EXAMPLE, "--warehouse", work / "local"])
        require_same_tables(work / "local", warehouse)
    print(f"YARN, Spark {pyspark.__version__}: a run and a rerun succeeded, and a bad run failed")


def shipped(work: Path) -> dict[str, object]:
    """How a bare Python gets Dateline and its libraries, as in docs/guides/cluster.md."""
    archive = work / "dateline.tar"
    # Without its native library, Hadoop starts a process to set each file's permissions.
    unused = ("./pyspark*", "./pyarrow/include", "tests", "__pycache__")
    measure(["tar", "-cf", archive, *(f"--exclude={it}" for it in unused), "-C", LIBRARIES, "."])
    measure(["python", "-m", "venv", "--without-pip", work / "bare"])
    return {
        "spark.pyspark.python": work / "bare/bin/python",
        "spark.yarn.dist.archives": f"{archive}#libraries",
        "spark.yarn.appMasterEnv.PYTHONPATH": "libraries",
        "spark.executorEnv.PYTHONPATH": "libraries",
    }
