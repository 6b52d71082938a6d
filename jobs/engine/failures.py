"""Turning what Spark raises into a message of a few lines."""

import logging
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
    except (Py4JError, PySparkException) as error:
        log = f" Spark's log is {spark.log}" if spark.log else ""
        raise DatelineError(
            f"Spark failed: {cause_of(error)}\n"
            f"The finished stages are safe, and the same command resumes after them.{log}"
        ) from error
    finally:
        root.removeFilter(_is_not_py4j)


def cause_of(error: Exception) -> str:
    """A worker's last Python error with its notes, or else Java's. The log has the frames."""
    # A Java error's own text has to be fetched from the JVM, which may be what has died.
    try:
        text = str(error).strip()
    except (Py4JError, OSError):
        return "its Java process has stopped."
    if _TRACEBACK in text:
        after_frames = dropwhile(_is_frame, text.rpartition(_TRACEBACK)[2].splitlines()[1:])
        return "\n".join(takewhile(lambda line: line and not _is_frame(line), after_frames))
    return "\n".join(dict.fromkeys(line for line in text.splitlines() if not _is_frame(line)))


def _is_frame(line: str) -> bool:
    return line.startswith(("\t", "  "))


def _is_not_py4j(record: logging.LogRecord) -> bool:
    """Py4J logs a traceback for each call that Ctrl-C or a dead JVM cuts short, and then raises."""
    return "py4j" not in record.pathname
