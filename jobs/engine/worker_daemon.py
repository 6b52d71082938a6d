"""Spark's Python daemon, with less to do at the start of each task. For local runs.

Spark puts its own zip and jar files on the workers' path. Python cannot cache bytecode in them,
and reads their directories again before every task.
"""

import gc
import sys
from importlib import import_module
from importlib.machinery import PathFinder

_PRELOADED = ("pyspark.worker", "pandas", "pyarrow.dataset", "pyarrow.parquet")


def main() -> None:
    unzipped = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    if all(PathFinder.find_spec(name, unzipped) for name in ("pyspark", "py4j")):
        sys.path[:] = unzipped
        for entry in set(sys.path_importer_cache) - set(unzipped):
            if ".zip" in entry or ".jar" in entry:
                del sys.path_importer_cache[entry]

    from pyspark import daemon

    # Imported once for all the workers, and hidden from the collection that follows each task.
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()
    daemon.manager()


if __name__ == "__main__":
    main()
