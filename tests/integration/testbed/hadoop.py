"""Hadoop's mini YARN cluster, and the settings with which Spark submits to it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.servers import LOOPBACK, server, wait_for_line
from tests.integration.testbed.environments import fetch_jars
from tests.integration.testbed.warehouses import LIBRARIES

_SITE = {
    "yarn.minicluster.fixed.ports": "true",
    "yarn.minicluster.yarn.nodemanager.resource.memory-mb": 8192,
    "yarn.resourcemanager.hostname": LOOPBACK,
    "yarn.nodemanager.hostname": LOOPBACK,
    "yarn.nodemanager.pmem-check-enabled": "false",
    "yarn.nodemanager.vmem-check-enabled": "false",
    "yarn.nodemanager.disk-health-checker.enable": "false",
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": 100,
    "yarn.scheduler.capacity.maximum-am-resource-percent": 1,
}
_FOR_CONTAINERS = ("AWS_", "JAVA_", "PYICEBERG_", "SPARK_LOCAL_IP")


def fetch_hadoop(work: Path) -> None:
    fetch_jars(
        work / "hadoop-jars",
        "org.apache.hadoop:hadoop-client-minicluster:3.5.0",
        "ch.qos.reload4j:reload4j:1.2.22",
        "org.bouncycastle:bcpkix-jdk18on:1.78.1",
        "org.junit.jupiter:junit-jupiter-api:5.13.4",
        "org.slf4j:slf4j-simple:1.7.36",
    )


@contextmanager
def yarn(work: Path, settings: dict[str, object]) -> Iterator[dict[str, str]]:
    """The environment for `spark-submit`, with `settings` among Spark's defaults.

    The jars are in the parent of `work`.
    """
    conf = work / "conf"
    conf.mkdir()
    entries = (f"<property><name>{k}</name><value>{v}</value></property>" for k, v in _SITE.items())
    (conf / "yarn-site.xml").write_text(f"<configuration>{''.join(entries)}</configuration>")
    java_home = str(Path(shutil.which("java")).resolve().parents[1])
    env = os.environ | {"JAVA_HOME": java_home}
    passed_on = [name for name in env if name.startswith(_FOR_CONTAINERS)]
    defaults = {
        "spark.yarn.jars": f"local:{LIBRARIES}/pyspark/jars/*",
        "spark.yarn.stagingDir": work / "staging",
        "spark.yarn.maxAppAttempts": 1,
        "spark.executor.instances": 1,
        "spark.ui.enabled": "false",
        **{f"spark.yarn.appMasterEnv.{name}": env[name] for name in passed_on},
        **{f"spark.executorEnv.{name}": env[name] for name in passed_on},
        **settings,
    }
    (conf / "spark-defaults.conf").write_text("".join(f"{k} {v}\n" for k, v in defaults.items()))
    command = [
        *("java", "--add-opens=java.base/java.lang=ALL-UNNAMED"),
        *("-cp", f"{conf}:{work.parent / 'hadoop-jars'}/*"),
        Path(__file__).with_name("MiniYarn.java"),
    ]
    with server(command, work / "yarn.log", cwd=work, env=env) as process:
        wait_for_line(work / "yarn.log", process, "YARN is ready")
        yield env | {"HADOOP_CONF_DIR": str(conf), "SPARK_CONF_DIR": str(conf)}
