"""Turning what Spark raises into a message of a few lines."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile, takewhile

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from jobs.engine.session import Spark
from jobs.warehouse.errors import DatelineError

_TRACEBACK = "Traceback (most recent call last)"


@contextmanager
def explained(spark: Spark) -> Iterator[None]:
    root = logging.getLogger()
    root.addFilter(_is_not_py4j)
    try:
        yield
    except (Py4JError, PySparkException, ConnectionError, EOFError) as error:
        if spark.has_died:
            cause = death_of(spark.exit_status)
        elif isinstance(error, Py4JError | PySparkException):
            cause = cause_of(error)
        else:  # the connection was to something else
            raise
        log = f" Spark's log is {spark.log}" if spark.log else ""
        raise DatelineError(
            f"Spark failed: {cause}\n"
            f"The finished stages are safe, and the same command resumes after them.{log}"
        ) from error
    finally:
        root.removeFilter(_is_not_py4j)


def death_of(exit_status: int | None) -> str:
    if exit_status == -signal.SIGKILL:
        return (
            "its Java process was killed, which is what the system does when memory runs out. "
            "Free some memory, or use fewer cores, as with --master 'local[2]'."
        )
    ending = "" if exit_status is None else f" with status {exit_status}"
    return (
        f"its Java process has stopped{ending}. If it ran out of heap, "
        "give it more, as with --conf spark.driver.memory=4g."
    )


def cause_of(error: Exception) -> str:
    """A worker's last Python error with its notes, or else Java's. The log has the frames."""
    text = str(error).strip()
    if _TRACEBACK in text:
        after_frames = dropwhile(_is_frame, text.rpartition(_TRACEBACK)[2].splitlines()[1:])
        return "\n".join(takewhile(lambda line: line and not _is_frame(line), after_frames))
    return "\n".join(dict.fromkeys(line for line in text.splitlines() if not _is_frame(line)))


def _is_frame(line: str) -> bool:
    return line.startswith(("\t", "  "))


def _is_not_py4j(record: logging.LogRecord) -> bool:
    """Py4J logs a traceback for each call that Ctrl-C or a dead JVM cuts short, and then raises."""
    return "py4j" not in record.pathname
