"""Spark's Python daemon, with the workers' libraries loaded once for all. For local runs."""

import gc
from importlib import import_module

from pyspark import daemon

_PRELOADED = ("pyspark.worker", "pandas", "pyarrow.dataset", "pyarrow.parquet")


def main() -> None:
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()  # hides them from the collection that follows each task
    daemon.manager()


if __name__ == "__main__":
    main()
