import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "schemas": {"udfs", "jobs", "dateline", "pyspark"},
    "udfs": {"jobs", "dateline", "pyspark"},
    "jobs": {"dateline"},
    "dateline": set(),
}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.split(".")[0]


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    forbidden = FORBIDDEN[package] | {"tests", "tools", "benchmarks", "examples"}
    found = [
        (path.name, name)
        for path in (ROOT / package).rglob("*.py")
        for name in imported_packages(path)
        if name in forbidden
    ]
    assert found == []


def test_the_python_api_needs_no_spark():
    code = "import sys; from dateline import *; assert 'pyspark' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_bundled_data_stays_under_30_mb():
    assert sum(path.stat().st_size for path in ROOT.glob("udfs/**/data/*")) < 30_000_000
