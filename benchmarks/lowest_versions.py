"""Run tests with the lowest version of each dependency that pyproject.toml allows.

python -m benchmarks.lowest_versions WORK_DIR [PYTEST_ARGUMENT ...]
"""

import argparse
import os
import subprocess
import sys
import tomllib
from pathlib import Path

from benchmarks.runs import ROOT
from benchmarks.testbed.environments import UV, install

# Left out are the other tests that start Spark jobs: the example crawl runs every stage.
TESTS = ("tests/udfs", "tests/dateline", "tests/jobs/warehouse", "tests/test_examples.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    args, tests = parser.parse_known_args()
    folder = args.work.resolve() / "lowest"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # Pinned, so that a bound that another dependency rules out is an error.
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    tools = project["optional-dependencies"]["test"]
    python = install(folder, "--editable", ROOT, *lowest, *tools)
    subprocess.run([*UV, "pip", "check", "--python", python], check=True)
    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    sys.exit(subprocess.call([python, "-m", "pytest", "-q", *(tests or TESTS)], cwd=ROOT, env=env))


if __name__ == "__main__":
    main()
