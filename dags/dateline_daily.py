"""Add each day's crawl to a Dateline warehouse. docs/guides/cluster.md has the set-up.

The batch is named after the day and known input is skipped, so a retry or a backfill adds nothing
twice. This file imports nothing of Dateline's, which lives in an environment of its own.
"""

from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import Any

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, CronDataIntervalTimetable, ObjectStoragePath, Variable, task

STAGES = ("ingest", "extract", "links", "group", "date", "context", "events", "index")
# A run started by hand may have no logical date, and then takes the last finished day.
DAY = "{{ (dag_run.logical_date or dag_run.run_after - macros.timedelta(days=1)) | ds }}"
DUMP = "{{ var.value.dateline_dumps }}/" + DAY
WAREHOUSE = "{{ var.value.dateline_warehouse }}"
# The warehouse remembers these, so the first job alone passes them, and only those that are set.
OPTIONS = {"--catalog": "dateline_catalog", "--keep-history": "dateline_history_days"}


@task.sensor(mode="reschedule", poke_interval=timedelta(minutes=5), timeout=timedelta(hours=24))
def wait_for_dump(folder: str) -> bool:
    return (ObjectStoragePath(folder) / "_SUCCESS").exists()


@task.short_circuit
def is_compaction_day(day: str) -> bool:
    """Every seventh day of the calendar is a Sunday."""
    every = int(Variable.get("dateline_compact_days", default=7))
    return every > 0 and date.fromisoformat(day).toordinal() % every == 0


def ingest_arguments(context: Any, jinja_env: Any) -> list[str]:
    words = [DUMP, "--batch", DAY, "--warehouse", WAREHOUSE]
    words = [jinja_env.from_string(word).render(context) for word in words]
    for flag, name in OPTIONS.items():
        if value := Variable.get(name, default=None):
            words += [flag, value]
    return words


def submit(job: str) -> SparkSubmitOperator:
    return SparkSubmitOperator(
        task_id=job,
        name=f"dateline-{job}",
        application=f"{{{{ var.value.dateline_jobs }}}}/{job}.py",
        application_args=ingest_arguments if job == "ingest" else ["--warehouse", WAREHOUSE],
        # The provider's default refuses YARN's cluster mode. A new job resumes the work anyway.
        durable=False,
    )


with DAG(
    "dateline_daily",
    # A day's run starts when the day is over. Airflow 3's plain "@daily" starts it as it begins.
    schedule=CronDataIntervalTimetable("@daily", timezone="UTC"),
    start_date=datetime.fromisoformat(Variable.get("dateline_first_day")).replace(tzinfo=UTC),
    catchup=True,  # after a pause or an outage, each day between gets its run
    max_active_runs=1,  # a warehouse has one writer
    # By the first retry, a dead writer's lock has expired.
    default_args={"retries": 3, "retry_delay": timedelta(minutes=3)},
    doc_md=__doc__,
) as dag:
    verify = BashOperator(
        task_id="verify",
        bash_command='dateline verify --warehouse "$WAREHOUSE" --batch "$DAY"',
        env={"WAREHOUSE": WAREHOUSE, "DAY": DAY},
        append_env=True,
    )
    daily = [wait_for_dump(DUMP), *map(submit, STAGES), verify]
    for earlier, later in pairwise([*daily, is_compaction_day(DAY), submit("compact")]):
        earlier >> later
