"""Installing what a check needs, and then running it where it can reach nothing else."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.runs import ROOT
from benchmarks.servers import LOOPBACK
from tests.integration.testbed.calls import call_command

UV = (sys.executable, "-m", "uv", "--quiet")
_ISOLATED = "DATELINE_CHECK_IS_ISOLATED"
# Many short-lived JVMs share few cores, and would spend them on compiling and collecting.
_FRUGAL_JVM = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC "
    "-XX:MetaspaceSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def install(folder: Path, *requirements: object) -> Path:
    """The Python of the virtual environment in `folder`, which is kept for the next check."""
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([*UV, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*UV, "pip", "install", "--python", python, *requirements], check=True)
    return python


def install_dateline(work: Path, spark: str, *others: str) -> Path:
    """This checkout, with a release of Spark such as "3.5", or the "newest"."""
    pyspark = ("pyspark", "-P", "pyspark") if spark == "newest" else (f"pyspark=={spark}.*",)
    anew = ("--reinstall-package", "dateline")
    return install(work / f"spark-{spark}", *anew, ROOT, "pytest", *pyspark, *others)


def fetch_jars(folder: Path, *coordinates: str) -> None:
    """Each GROUP:ARTIFACT:VERSION from Maven Central, with what it depends on."""
    if folder.exists():
        return
    dependency = (
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId>"
        "<version>{}</version></dependency>"
    )
    dependencies = "".join(dependency.format(*name.split(":")) for name in coordinates)
    pom = folder.with_suffix(".xml")
    pom.write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>check</groupId>"
        "<artifactId>check</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
    copy = ("dependency:copy-dependencies", f"-DoutputDirectory={folder}")
    subprocess.run(["mvn", "--batch-mode", "--quiet", "--file", pom, *copy], check=True)


def is_isolated() -> bool:
    return _ISOLATED in os.environ


def run_isolated(python: Path, check: Callable[..., None], *arguments: object) -> None:
    """Call `check` with `python`, in a network namespace that has only loopback.

    Whatever a server's defaults are, it can then neither be reached nor call home. Needs root.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("AWS_", "SPARK_", "PYSPARK_", "HADOOP_", "PYTHONPATH"))
    }
    env = inherited | {
        _ISOLATED: "1",
        "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
        "SPARK_LOCAL_IP": LOOPBACK,
        "JAVA_TOOL_OPTIONS": _FRUGAL_JVM,
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    inside = ("sh", "-ec", 'ip link set lo up; hostname localhost; exec "$@"', "sh")
    command = ["unshare", "--net", "--uts", *inside, *call_command(python, check, *arguments)]
    subprocess.run(command, env=env, cwd=ROOT, check=True)
