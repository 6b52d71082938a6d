import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import benchmarks.runs
from benchmarks.runs import EXAMPLE, ROOT, measure, unpack_commit
from tests.benchmarks.tiny_sets import write_gold


def test_every_benchmark_has_a_smoke_test():
    tests = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*.py"))
    files = (
        file for kind in ("accuracy", "speed") for file in ROOT.glob(f"benchmarks/{kind}/*.py")
    )
    runnable = (file for file in files if '"__main__"' in file.read_text())
    names = (f"{file.parent.name}.{file.stem}" for file in runnable)
    assert [name for name in names if f'{name}"' not in tests] == []


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Stands in for this one, so that its commits take no time to compile."""
    monkeypatch.setattr(benchmarks.runs, "ROOT", folder := tmp_path / "repository")
    subprocess.run(["git", "init", "--quiet", folder], check=True)

    def commit(text):
        (folder / "version.txt").write_text(text)
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@a.example"]
        subprocess.run([*git, "add", "."], cwd=folder, check=True)
        subprocess.run([*git, "commit", "--no-gpg-sign", "-qm", text], cwd=folder, check=True)

    commit("first")
    return commit


def test_a_name_for_a_commit_is_looked_up_each_time(repository, tmp_path):
    first = unpack_commit("HEAD", tmp_path)
    repository("second")
    assert (unpack_commit("HEAD", tmp_path) / "version.txt").read_text() == "second"
    assert unpack_commit("HEAD~1", tmp_path) == first
    with pytest.raises(SystemExit, match="nothing is not a commit"):
        unpack_commit("nothing", tmp_path)


def test_a_command_is_measured_and_its_failure_is_raised():
    hold = "import time; held = b'1' * (100 << 20); time.sleep(1.5)"
    assert measure([sys.executable, "-c", hold]).peak_mb["driver"] >= 100
    with pytest.raises(subprocess.CalledProcessError):
        measure([sys.executable, "-c", "raise SystemExit(3)"])


@pytest.mark.parametrize("other", [["--against", "HEAD"], ["--peer"]])
def test_first_run(run_benchmark, instant_runs, repository, tmp_path, other):
    *runs, ratios = run_benchmark("speed.first_run", tmp_path / "work", EXAMPLE, *other)
    assert len(runs) == 3 and "extract" in runs[0]["stages"]
    assert set(ratios["times_faster"].values()) == {1}


@pytest.mark.parametrize("kind", ["day", "growth", "days", "switch"])
def test_later_runs(run_benchmark, instant_runs, repository, tmp_path, kind):
    for number in range(4):
        (tmp_path / f"{number}.parquet").touch()
    words = (tmp_path / "work", tmp_path, kind, "--day-files", 1, "--against", "HEAD")
    *_, ratios = run_benchmark("speed.later_runs", *words)
    assert 1 in ratios.values()


@pytest.mark.parametrize("options", [[], ["--light"]])
def test_a_generated_crawl(run_benchmark, eval_dir, tmp_path, options):
    run_benchmark("generated.crawl", eval_dir, tmp_path, "--pages", 30, *options)
    assert pq.read_table(tmp_path).num_rows == 30


def test_peer_job(run_benchmark, eval_dir, spark, tmp_path):
    run_benchmark("speed.peer_job", tmp_path / "out", eval_dir / "sites/pages.parquet")
    assert any(pq.read_table(tmp_path / "out")["story"].to_pylist())


@pytest.mark.parametrize("kind", ["scale", "giant"])
def test_grouping(run_benchmark, instant_runs, kind):
    lines = run_benchmark("speed.grouping", kind, "--articles", 20)
    assert lines and all(line["stories"] for line in lines)


def test_storage(run_benchmark, eval_dir, instant_runs, tmp_path):
    lines = run_benchmark("speed.storage", eval_dir, tmp_path)
    assert lines and all(line["payloads_over_warc"] > 0 for line in lines)


def test_link_graph(run_benchmark, eval_dir, spark):
    lines = run_benchmark("speed.link_graph", eval_dir, "--generated", 30)
    assert "Both directions decode to exactly `links`." in lines


def test_replay(run_benchmark, spark):
    lines = run_benchmark("speed.replay", "--captures", 8, "--requests", 4, "--workers", 1)
    assert len(lines) == 2 and all(line.endswith(", 0 errors") for line in lines)


def test_search(run_benchmark):
    sizes = ("--stories", 200, "--clients", 2, "--requests", 20, "--warm-up", 2, "--workers", 1)
    assert sum(" 0 errors" in line for line in run_benchmark("speed.search", *sizes)) == 2


def test_commands(run_benchmark, example_warehouse, tmp_path):
    options = ("--words", "apple", "--rounds", 1, "--only", "coverage")
    _, _, *rows = run_benchmark("speed.commands", tmp_path, example_warehouse, *options)
    assert [float(row.split()[-1]) >= 0 for row in rows] == [True, True]


def test_export_memory():
    # In a process of its own, because it forks. On so few stories, memory may well grow.
    command = [sys.executable, "-m", "benchmarks.speed.export_memory", "2"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert len(re.findall(r"\d+ MB for 2 stories", done.stdout)) == 4, done.stderr


def test_context(run_benchmark, eval_dir, tmp_path):
    english = "The ferry left the harbour on 4 March, and it will be back in the morning."
    for name, text in (("text-news", english), ("text-zh", "渡轮今天离开了港口，明天早上回来。")):
        write_gold(tmp_path / name, [{"text": text}] * 50)
    write_gold(tmp_path / "text-news-2012", [])
    (tmp_path / "wsd-train").symlink_to(eval_dir / "wsd-train")
    (wordnet := tmp_path / "wordnet").mkdir()  # for the peer: an empty one
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"index.{part}", f"data.{part}", f"{part}.exc", "lexnames"):
            (wordnet / name).touch()
    ours, peer = run_benchmark("speed.context", tmp_path, wordnet)
    assert ours["words_a_second"] > 0 and peer["ratio"] > 0
