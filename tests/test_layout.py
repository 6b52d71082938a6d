import ast
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from itertools import accumulate
from pathlib import Path

import pytest

from jobs.stages import STAGE_NAMES

ROOT = Path(__file__).parents[1]
PACKAGES = ("schemas", "udfs", "jobs", "dateline")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}
STAGES = [f"jobs.stages.{name}" for name in STAGE_NAMES]
FORBIDDEN = {
    "schemas": ["udfs", "jobs", "dateline", "pyspark"],
    "udfs": ["jobs", "dateline", "pyspark"],
    "jobs": ["dateline"],
    "jobs.warehouse": ["udfs", "jobs.engine", "jobs.stages", "jobs.pipeline", "pyspark"],
    "jobs.engine": ["udfs", "jobs.stages", "jobs.pipeline"],
    **{stage: ["jobs.pipeline", *set(STAGES) - {stage}] for stage in STAGES},
    "dateline": [],
}


@cache
def imports(module):
    """Those inside functions too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(name if name in MODULES else node.module for name in names)
    return found


def is_in(module, package):
    return f"{module}.".startswith(f"{package}.")


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    forbidden = [*FORBIDDEN[package], "tests", "tools", "benchmarks", "examples"]
    found = [
        (module, name)
        for module in MODULES
        if is_in(module, package)
        for name in imports(module)
        if any(is_in(name, other) for other in forbidden)
    ]
    assert found == []


def test_imports_make_no_circle():
    """Neither among modules, nor among the folders side by side in any folder."""
    graph = defaultdict(set)
    for module in MODULES:
        for imported in imports(module) & MODULES.keys():
            graph[module].add(imported)
            for ours, theirs in zip(folders(module), folders(imported), strict=False):
                if ours != theirs:
                    graph[ours].add(theirs)
                    break
    TopologicalSorter(graph).prepare()  # raises CycleError, with the circle


def folders(module):
    return [f"{folder}/" for folder in accumulate(module.split("."), "{}.{}".format)]


def test_the_python_api_needs_no_spark():
    code = "import sys; from dateline import *; assert 'pyspark' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_bundled_data_stays_under_40_mb():
    assert sum(path.stat().st_size for path in ROOT.glob("udfs/**/data/*")) < 40_000_000
