"""Starting Spark, when a stage first needs it."""

import os
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import Popen, TimeoutExpired

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.find_spark_home import _find_spark_home
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from jobs.engine.java import require_java

# The stages' results depend on these.
_REQUIRED = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    # A frame that Arrow reads is planned as a few bytes, whatever it holds. So Spark may broadcast
    # only what it has measured, after a shuffle.
    "spark.sql.autoBroadcastJoinThreshold": "-1",
}
_DEFAULTS = {
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
    "spark.master": "local[*]",
    # Rows hold whole articles.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "2000",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    # Spark lowers only header names and values, and ICU takes seconds to load.
    "spark.sql.icu.caseMappings.enabled": "false",
    # Otherwise each column expression costs several more calls to the JVM.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}
# In place of the defaults of pyspark's shell, which is how Python launches the JVM.
_QUIET = {"spark.app.name": "dateline", "spark.ui.showConsoleProgress": "false"}
_LOCAL_DEFAULTS = {
    "spark.ui.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.python.daemon.module": "jobs.engine.worker_daemon",
    # Listing a local folder is quicker than starting a job to do it.
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
}
_LOCAL_HEAP = "2g"
_ENDING_SECONDS = 2
# The heavy work is in Python. On a few cores, the JVM's optimising compiler and concurrent
# collector take more time from that work than they give back. Without that compiler, Arrow's check
# of each value's bounds is an eighth of a task's time in the JVM.
_SMALL_MACHINE_CORES = 4
_SMALL_MACHINE_JVM = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC "
    "-XX:MetaspaceSize=256m -Darrow.enable_unsafe_memory_access=true"
)
_PARTITIONS = "spark.sql.shuffle.partitions"
_FOR_SMALL_INPUT = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
}


class Spark:
    """Uses `session`, or the process's running one if it has one, and then leaves that running."""

    def __init__(
        self,
        master: str | None = None,
        conf: Mapping[str, str] | None = None,
        session: SparkSession | None = None,
    ) -> None:
        self._conf = {**(conf or {}), **({"spark.master": master} if master else {})}
        self._given = session
        self._session: SparkSession | None = None
        self._started_here = False
        self._starting: Future[SparkSession] | None = None
        self._jvm: Popen[bytes] | None = None
        self.log: Path | None = None

    def prepare(self) -> None:
        """YARN fails an application that starts no context, or starts it late."""
        if self._starting:
            return
        if _jvm_is_running():
            self.session.sparkContext.setJobDescription("dateline")
        else:
            require_java(pyspark.__version__)

    def start_meanwhile(self) -> None:
        """For a run that will need it, and has seconds of other things to do first."""
        if not _jvm_is_running():
            self._starting = ThreadPoolExecutor(1).submit(self._start)

    @property
    def session(self) -> SparkSession:
        if self._starting:
            starting, self._starting = self._starting, None
            starting.result()  # `_start` will find it, and make it this thread's active session
        if self._session is None:
            self._session = self._given or SparkSession.getActiveSession() or self._start()
            for key, value in _REQUIRED.items():
                self._session.conf.set(key, value)
        return self._session

    @property
    def has_died(self) -> bool:
        """Whether the JVM has stopped answering."""
        try:
            return self._session is not None and not self._session.version
        except (Py4JError, ConnectionError):
            return True

    @property
    def exit_status(self) -> int | None:
        """Of a JVM that was launched here and has ended."""
        with suppress(TimeoutExpired):
            return self._jvm.wait(_ENDING_SECONDS) if self._jvm else None
        return None

    def job_ids(self) -> set[int]:
        """Of the jobs that this thread's job group has lately started."""
        context = self.session.sparkContext
        group = context.getLocalProperty("spark.jobGroup.id")
        return set(context.statusTracker().getJobIdsForGroup(group))

    def stop(self) -> None:
        if self._session is not None and self._started_here and not self.has_died:
            # Ctrl-C breaks the connection to the JVM, which still ends with this process.
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                self._session.stop()

    def _start(self) -> SparkSession:
        if not _jvm_is_running():
            self._launch_jvm()
        SparkContext._ensure_initialized()
        conf = SparkConf().setAll(list(self._conf.items()))
        for key, value in _DEFAULTS.items():
            conf.setIfMissing(key, value)
        if conf.get("spark.master", "").startswith("local"):
            os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
            for key, value in _LOCAL_DEFAULTS.items():
                conf.setIfMissing(key, value)
        conf.setIfMissing("spark.log.level", "WARN")
        self._started_here = True
        on_interrupt = signal.getsignal(signal.SIGINT)
        session = SparkSession.builder.config(conf=conf).getOrCreate()
        # Spark's own handler calls the JVM in the middle of another call, which fails at length.
        if signal.getsignal(signal.SIGINT) is not on_interrupt:
            signal.signal(signal.SIGINT, on_interrupt)
        return session

    def _launch_jvm(self) -> None:
        """As pyspark would, but with Spark's output going to a file."""
        has_own_setup = "spark.master" in self._conf or "SPARK_CONF_DIR" in os.environ
        if not has_own_setup and "SPARK_HOME" not in os.environ:
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("SPARK_HOME", _find_spark_home())
        os.environ.setdefault("SPARK_DRIVER_MEMORY", _LOCAL_HEAP)
        if (os.cpu_count() or 1) <= _SMALL_MACHINE_CORES and not has_own_setup:
            os.environ.setdefault("SPARK_SUBMIT_OPTS", _SMALL_MACHINE_JVM)
        prefix = time.strftime("dateline-%Y%m%d-%H%M%S-")
        with tempfile.NamedTemporaryFile(prefix=prefix, suffix=".log", delete=False) as log:
            self.log = Path(log.name)
            conf = SparkConf(loadDefaults=False).setAll(list({**_QUIET, **self._conf}.items()))
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})
        self._jvm = gateway.proc
        SparkContext._ensure_initialized(gateway=gateway)


def configure_for_size(session: SparkSession, partitions: int, is_small: bool) -> None:
    """Set the options that depend on the input's size, except those that the user has set."""
    wanted = {_PARTITIONS: str(partitions)} | (_FOR_SMALL_INPUT if is_small else {})
    chosen = session.sparkContext.getConf()
    for key in (_PARTITIONS, *_FOR_SMALL_INPUT):
        if chosen.contains(key):
            continue
        if key in wanted:
            session.conf.set(key, wanted[key])
        else:
            session.conf.unset(key)


def _jvm_is_running() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ or SparkContext._gateway is not None
