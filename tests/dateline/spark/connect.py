"""A real Spark Connect server on loopback, in a JVM of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from pyspark.find_spark_home import _find_spark_home

HOST = "127.0.0.1"


@contextmanager
def connect_server(folder):
    """Its address. Its workers import the code that this process does."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "spark.connect.grpc.binding.address": HOST,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.host": HOST,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.session.timeZone": "Asia/Shanghai",
    }
    command = [Path(_find_spark_home(), "bin", "spark-submit"), "--master", "local[2]"]
    command += [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    own = {"PYSPARK_PYTHON": sys.executable, "PYTHONPATH": str(Path(__file__).parents[3])}
    environment = os.environ | own | {"SPARK_LOCAL_IP": HOST}
    log = folder / "connect.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "spark-internal"], cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        while not _listens(port):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield f"sc://{HOST}:{port}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def connected(address):
    """A session. The variable turns `pyspark.sql.functions` to Connect."""
    from pyspark.sql.connect.session import SparkSession

    with patch.dict(os.environ, SPARK_CONNECT_MODE_ENABLED="1"):
        session = SparkSession.builder.remote(address).create()
        try:
            yield session
        finally:
            session.stop()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
