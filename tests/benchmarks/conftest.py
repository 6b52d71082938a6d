"""Smoke tests: every benchmark runs on tiny input, so that none breaks unnoticed.

They check that a benchmark runs and reports, and never how good or how fast its result is.
"""

import json
import logging
import os
import runpy
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

import benchmarks.runs
import dateline.cli
from tests.benchmarks.tiny_sets import write_sets


@pytest.fixture(scope="session")
def eval_dir(tmp_path_factory):
    """Stands in for EVAL_DIR: see tiny_sets.py."""
    return write_sets(tmp_path_factory.mktemp("sets"))


@pytest.fixture
def run_benchmark(monkeypatch, capsys):
    """Does `python -m benchmarks.NAME WORDS` in this process, and returns the lines printed.

    Lines of JSON are parsed. If the benchmark starts Spark, also ask for the `spark` fixture.
    """

    def run(name, *words):
        monkeypatch.setattr(sys, "argv", [name, *map(str, words)])
        monkeypatch.setattr(sys, "path", list(sys.path))
        monkeypatch.delitem(sys.modules, f"benchmarks.{name}", raising=False)
        capsys.readouterr()
        try:
            with patch.dict(os.environ):
                runpy.run_module(f"benchmarks.{name}", run_name="__main__", alter_sys=True)
        except SystemExit as stop:
            if stop.code:
                raise
        finally:
            logging.disable(logging.NOTSET)  # some benchmarks silence their peers
        lines = capsys.readouterr().out.splitlines()
        return [json.loads(line) if line.startswith("{") else line for line in lines]

    return run


@pytest.fixture
def instant_runs(monkeypatch, example_warehouse):
    """Every `dateline` job only checks its arguments, and gives a copy of the example's warehouse.

    A real run would take 15 seconds. The tiny sets are pages of the example, so their labels fit.
    """

    def job(words):
        warehouse = dateline.cli.build_parser(words[0]).parse_args(words).warehouse
        if not Path(warehouse).exists():
            shutil.copytree(example_warehouse, warehouse)
        return 0

    def measure(command, **options):
        words = [str(word) for word in command]
        if words[1:3] == ["-m", "dateline"]:
            job(words[3:])
        return benchmarks.runs.Measured(2.0, 3.0, {"worker": 100})

    monkeypatch.setattr(dateline.cli, "main", job)
    monkeypatch.setattr(benchmarks.runs, "measure", measure)
