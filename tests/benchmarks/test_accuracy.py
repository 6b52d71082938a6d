from contextlib import nullcontext
from unittest.mock import Mock

import pytest

import tests.dateline.spark.connect


def test_summary(run_benchmark, eval_dir):
    rows = run_benchmark("accuracy.summary", eval_dir)
    assert any(row.startswith("| Exact title | `text-zh` | 1.000 |") for row in rows)
    assert any("Copies" in row and "MinHashLSH" in row for row in rows)


def test_reading(run_benchmark, eval_dir):
    lines = run_benchmark("accuracy.reading", eval_dir, "--sets", "dates-zh")
    by_reader = {line["reader"]: line for line in lines}
    assert by_reader["dateline"]["title_exact"] == 1
    assert by_reader["htmldate"]["dates"]["exact"] > 0
    assert not any(line["failed"] for line in lines)


def test_rules(run_benchmark, eval_dir):
    header, _, *rules = run_benchmark("accuracy.rules", eval_dir, "--sets", "text-zh")
    assert "Pages mended" in header and rules


def test_page_dates(run_benchmark, eval_dir):
    lines = run_benchmark("accuracy.page_dates", eval_dir)
    assert {line["set"] for line in lines if line.get("right")} >= {"dates-web", "dates-zh"}


def test_page_facts(run_benchmark, eval_dir):
    lines = run_benchmark("accuracy.page_facts", eval_dir)
    assert {line["check"] for line in lines} >= {"score_authors", "score_clocks"}


def test_charsets(run_benchmark, eval_dir):
    assert any(
        row.startswith("| Dateline | 0 |") for row in run_benchmark("accuracy.charsets", eval_dir)
    )


def test_copies_in_a_warehouse(run_benchmark, eval_dir, instant_runs):
    lines = run_benchmark("accuracy.copies", "scores", eval_dir)
    assert [(line["missing"], line["f1"] > 0) for line in lines] == [(0, True)] * 3


def test_copies_in_a_dataframe(run_benchmark, eval_dir, spark, monkeypatch):
    # Spark Connect has tests of its own, and its server takes long to start.
    for name, stand_in in (("connect_server", "address"), ("connected", spark)):
        monkeypatch.setattr(
            tests.dateline.spark.connect, name, Mock(return_value=nullcontext(stand_in))
        )
    lines = run_benchmark("accuracy.copies", "frames", eval_dir)
    assert [line["missing"] for line in lines] == [0, 0]


@pytest.mark.parametrize(("measure", "figure"), [("spliced", "f1"), ("buckets", "width")])
def test_candidates(run_benchmark, eval_dir, measure, figure):
    lines = run_benchmark("accuracy.candidates", measure, eval_dir)
    assert lines and all(line[figure] for line in lines)


def test_dating(run_benchmark, eval_dir, instant_runs):
    lines = run_benchmark("accuracy.dating", eval_dir, "sites")
    exact = {line["evidence"]: line["exact"] for line in lines}
    assert exact["with links and copies"] >= exact["page alone"] > 0 and "htmldate" in exact


def test_origins_fails_when_none_is_found(run_benchmark, eval_dir, instant_runs, capsys):
    with pytest.raises(SystemExit, match="Too low: certain_right"):
        run_benchmark("accuracy.origins", eval_dir, "--stories", 4)
    assert '"not_grouped": 4' in capsys.readouterr().out


def test_senses(run_benchmark, eval_dir):
    english, chinese = run_benchmark("accuracy.senses", eval_dir, "default", "chinese")
    assert english["f1"] == 1 and chinese["default"] > 0


def test_times(run_benchmark, eval_dir):
    lines = run_benchmark("accuracy.times", eval_dir)
    ours = {line["set"]: line["f1"] for line in lines if line.get("system") == "dateline"}
    assert ours["times-en"] == ours["times-zh"] == 1
