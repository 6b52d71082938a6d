"""The daily DAG, on Airflow's newest release: its schedule, a task on YARN, and a whole day."""

import json
import os
import re
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from pyiceberg.catalog import load_catalog

from benchmarks.runs import EXAMPLE, ROOT, measure
from jobs.stages import STAGE_NAMES
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from tests.integration.testbed.environments import (
    emptied,
    install,
    install_dateline,
    run_isolated,
)
from tests.integration.testbed.hadoop import fetch_hadoop, yarn
from tests.integration.testbed.warehouses import (
    DATELINE,
    require_same_tables,
    script,
    stage_seconds,
)

DAG, SUNDAY = "dateline_daily", "2025-03-02"
ON_YARN = {"conn_type": "spark", "host": "yarn", "extra": {"deploy-mode": "cluster"}}
ON_THIS_MACHINE = {"conn_type": "spark", "host": "local[*]"}


def test_the_dag_gives_the_tables_of_a_plain_run(work):
    install(work / "airflow", "apache-airflow>=3.3", "apache-airflow-providers-apache-spark")
    fetch_hadoop(work)
    python = install_dateline(work, "newest", "pyiceberg[sql-sqlite]")
    run_isolated(python, check, emptied(work / "airflow-dag"), work / "airflow/bin/airflow")


def check(work: Path, airflow: Path) -> None:
    warehouse, catalog = work / "warehouse", f"sqlite:///{work}/catalog.db"
    shutil.copytree(EXAMPLE, work / "dumps" / SUNDAY)
    (work / "dumps" / SUNDAY / "_SUCCESS").touch()
    os.environ |= {
        "PYICEBERG_CATALOG__LAKE__URI": catalog,
        "AIRFLOW_HOME": str(work / "home"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW_VAR_DATELINE_DUMPS": str(work / "dumps"),
        "AIRFLOW_VAR_DATELINE_FIRST_DAY": SUNDAY,
        "AIRFLOW_VAR_DATELINE_WAREHOUSE": str(warehouse),
        "AIRFLOW_VAR_DATELINE_JOBS": str(script("run").parent),
        "AIRFLOW_VAR_DATELINE_CATALOG": "lake",
        "AIRFLOW_VAR_DATELINE_HISTORY_DAYS": "7",
    }
    measure([airflow, "db", "migrate"])
    require_the_finished_day(airflow)
    with yarn(work, {"spark.pyspark.python": sys.executable}) as env:
        env["AIRFLOW_CONN_SPARK_DEFAULT"] = json.dumps(ON_YARN)
        measure([airflow, "tasks", "test", DAG, "ingest", SUNDAY], env=env)
    if [stage for stage, _ in stage_seconds(warehouse)] != ["ingest"]:
        raise SystemExit("The operator did not run ingest in YARN's cluster mode")

    os.environ["AIRFLOW_CONN_SPARK_DEFAULT"] = json.dumps(ON_THIS_MACHINE)
    said = subprocess.check_output([airflow, "dags", "test", DAG, SUNDAY], text=True)
    if tuple(stage for stage, _ in stage_seconds(warehouse)) != STAGE_NAMES:
        raise SystemExit("The day, begun again, did not run each stage just once")
    if not re.search("small files", said):
        raise SystemExit("The DAG did not compact on a Sunday")
    articles = load_catalog("lake", uri=catalog).load_table("dateline.articles")
    if articles.scan().count() != Snapshot.open(str(warehouse)).count(ARTICLES):
        raise SystemExit("The catalog does not have the day's articles")
    measure([*DATELINE, "run", EXAMPLE, "--warehouse", work / "direct"])
    require_same_tables(work / "direct", warehouse)
    print("Airflow: the DAG gave the tables of `dateline run`, in the catalog too, and compacted")


def require_the_finished_day(airflow: Path) -> None:
    """A run's logical date names its dump, so it must lie a day before the run may start."""
    measure([airflow, "dags", "reserialize"])

    def of_next_run(field: str) -> datetime:
        command = [airflow, "dags", "next-execution", DAG, "--field", field]
        said = subprocess.check_output(command, text=True)
        return datetime.fromisoformat(re.findall(r"^\S+\+00:00$", said, re.MULTILINE)[-1])

    day, start = of_next_run("logical_date"), of_next_run("run_after")
    if f"{day:%F}" != SUNDAY:
        raise SystemExit(f"The schedule skips the days from {SUNDAY} to {day:%F}")
    if start - day != timedelta(days=1):
        raise SystemExit(f"The run that starts at {start} waits for the dump of {day:%F}")
