from dateline.cli import main
from jobs.pipeline.forecast import forecast
from jobs.warehouse.manifest import Manifest
from tests.conftest import EXAMPLE_CRAWL
from tests.warehouses import file_stamps

MB = 1_000_000


def day(size, ingest, extract=None):
    yield {"stage": "ingest", "seconds": ingest, "counts": [{"name": "input_bytes", "count": size}]}
    if extract:
        yield {"stage": "extract", "seconds": extract, "counts": []}


def test_the_latest_run_of_similar_size_gives_the_time():
    runs = [*day(100 * MB, 99, 900), *day(110 * MB, 20, 600), *day(1 * MB, 5, 5)]
    assert forecast(Manifest(), runs, ["extract"], 165 * MB).splitlines() == [
        "ingest   165.0 MB of input: about 20 s to 30 s",
        "extract  165.0 MB of input: about 10 min to 15 min",
        "In all   about 10 min to 16 min",
    ]


def test_a_forecast_counts_the_input_that_a_stage_missed_and_all_input_for_a_rebuild():
    runs = [*day(MB, 5, 10), *day(MB, 5), *day(MB, 5)]
    assert "2.0 MB of input: about 10 s to 20 s" in forecast(Manifest(), runs, ["extract"], None)
    rebuilt = forecast(Manifest(rebuilds=["extract"]), runs, ["extract", "links"], None)
    assert "3.0 MB of input, from nothing: about 10 s to 30 s" in rebuilt
    assert rebuilt.endswith("In all   time unknown, with no such run to go by")


def test_a_dry_run_makes_no_warehouse(tmp_path, capsys):
    assert main(["run", str(EXAMPLE_CRAWL), "--dry-run", "--warehouse", str(tmp_path / "w")]) == 0
    assert "ingest" in capsys.readouterr().out and not (tmp_path / "w").exists()


def test_a_dry_run_changes_nothing(dateline, example_warehouse, capsys):
    before = file_stamps(example_warehouse)
    dateline("run", EXAMPLE_CRAWL, "--dry-run", "--warehouse", example_warehouse)
    assert capsys.readouterr().out.endswith("Nothing is pending\n")
    dateline("run", "--rebuild", "date", "--dry-run", "--warehouse", example_warehouse)
    assert "In all   about" in capsys.readouterr().out
    assert file_stamps(example_warehouse) == before
