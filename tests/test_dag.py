"""The DAG against the jobs that it submits. tests/integration runs it on Airflow itself."""

import runpy
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import jinja2
import pytest

from dateline.cli import build_parser
from jobs.pipeline.arguments import given_options
from jobs.stages import STAGE_NAMES

ROOT = Path(__file__).parents[1]
MODULES = (
    "airflow.providers.apache.spark.operators.spark_submit",
    "airflow.providers.standard.operators.bash",
    "airflow.sdk",
)
JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined)
JINJA.filters["ds"] = lambda moment: f"{moment:%Y-%m-%d}"


@pytest.fixture
def variables():
    places = {"dateline_dumps": "in", "dateline_warehouse": "out", "dateline_jobs": ROOT / "jobs"}
    return places | {"dateline_first_day": "2024-04-28"}


@pytest.fixture
def airflow(monkeypatch, variables):
    """Airflow cannot share an environment with pyspark, so this records what the DAG asks of it."""
    airflow = MagicMock()
    airflow.Variable.get = lambda name, default=None: variables.get(name, default)
    for name in MODULES:
        monkeypatch.setitem(sys.modules, name, airflow)
    runpy.run_path(ROOT / "dags/dateline_daily.py")
    return airflow


def submitted(airflow, variables, logical_date=datetime(2024, 5, 1)):
    """Each job's arguments, as its script would parse them."""
    context = {
        "var": {"value": variables},
        "dag_run": SimpleNamespace(logical_date=logical_date, run_after=datetime(2024, 6, 1, 9)),
        "macros": {"timedelta": timedelta},
    }
    jobs = {}
    for call in airflow.SparkSubmitOperator.call_args_list:
        script = Path(JINJA.from_string(call.kwargs["application"]).render(context))
        assert script.is_file()
        given = call.kwargs["application_args"]
        if callable(given):
            words = given(context=context, jinja_env=JINJA)
        else:
            words = [JINJA.from_string(word).render(context) for word in given]
        args = build_parser(script.stem).parse_args([script.stem, *words])
        jobs[script.stem] = given_options(script.stem, args)
    return jobs


def test_every_stage_is_submitted_and_then_compaction(airflow, variables):
    jobs = submitted(airflow, variables)
    assert list(jobs) == [*STAGE_NAMES, "compact"]
    assert {job.warehouse for job in jobs.values()} == {"out"}
    assert (list(jobs["ingest"].inputs), jobs["ingest"].batch) == (["in/2024-05-01"], "2024-05-01")


def test_every_day_from_the_first_gets_a_run(airflow):
    given = airflow.DAG.call_args.kwargs
    assert (given["start_date"], given["catchup"]) == (datetime(2024, 4, 28, tzinfo=UTC), True)


def test_a_run_with_no_logical_date_takes_the_last_finished_day(airflow, variables):
    assert submitted(airflow, variables, logical_date=None)["ingest"].batch == "2024-05-31"


def test_the_catalog_and_history_are_passed_only_when_set(airflow, variables):
    ingest = submitted(airflow, variables)["ingest"]
    assert (ingest.catalog, ingest.keep_history) == (None, None)
    variables |= {"dateline_catalog": "lake", "dateline_history_days": "7"}
    ingest = submitted(airflow, variables)["ingest"]
    assert (ingest.catalog, ingest.keep_history) == ("lake", 7)


@pytest.mark.parametrize(
    ("every", "days"), [(None, [5, 12]), ("1", list(range(1, 15))), ("0", [])], ids=str
)
def test_compaction_is_on_sundays_unless_set_otherwise(airflow, variables, every, days):
    if every:
        variables["dateline_compact_days"] = every
    [is_due] = airflow.task.short_circuit.call_args.args
    assert [day for day in range(1, 15) if is_due(f"2024-05-{day:02}")] == days
