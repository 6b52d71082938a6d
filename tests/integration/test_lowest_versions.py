"""Run tests with the lowest version of each dependency that pyproject.toml allows."""

import os
import subprocess
import tomllib

from benchmarks.runs import ROOT
from tests.integration.testbed.environments import UV, install

# Left out are the other tests that start Spark jobs: the example crawl runs every stage.
TESTS = ("tests/udfs", "tests/dateline", "tests/jobs/warehouse", "tests/test_examples.py")


def test_the_lowest_versions_pass_the_tests(work):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # Pinned, so that a bound that another dependency rules out is an error.
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    # The benchmarks' peers would rule out some of those.
    tools = [name for name in project["optional-dependencies"]["test"] if "[bench]" not in name]
    python = install(work / "lowest", "--editable", ROOT, *lowest, *tools)
    subprocess.run([*UV, "pip", "check", "--python", python], check=True)
    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([python, "-m", "pytest", "-q", *TESTS], cwd=ROOT, env=env, check=True)
