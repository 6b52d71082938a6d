"""Spark's Python daemon, with the workers' libraries loaded once for all. For local runs."""

import gc
from importlib import import_module
from socket import socket

from pyspark import daemon

_PRELOADED = ("pyspark.worker", "pandas", "pyarrow.dataset", "pyarrow.parquet")
_run_task = daemon.worker


def run_task(sock: socket, authenticated: bool) -> int:
    """Hide what outlives a task from the garbage collection that follows each later one.

    It is mostly libraries and models, which are slow to look through.
    """
    exit_code = _run_task(sock, authenticated)
    gc.collect()
    gc.freeze()
    return exit_code


def main() -> None:
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()
    daemon.worker = run_task
    daemon.manager()


if __name__ == "__main__":
    main()
