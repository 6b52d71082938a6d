"""Reading and adding to a warehouse, on a caller's Spark."""

import uuid
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from os import PathLike, fspath
from typing import NoReturn

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from jobs.engine.frames import Batches, frame_of_files
from jobs.engine.offsets import mended
from jobs.pipeline.arguments import add_job, run_job
from jobs.warehouse.errors import WrongUse
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.catalog import PUBLIC_TABLES

Location = str | PathLike[str]

_JOB_DESCRIPTION = "spark.job.description"
_ROWS_PER_GROUP = 500


def table(spark: SparkSession, warehouse: Location, name: str) -> DataFrame:
    """A table as the last finished stage left it. Ask for it again after a later run."""
    if name not in PUBLIC_TABLES:
        raise WrongUse(f"There is no table {name!r}. There are {', '.join(sorted(PUBLIC_TABLES))}.")
    _require_classic(spark, "table")
    snapshot = Snapshot.open(fspath(warehouse))
    declared = snapshot.widened(PUBLIC_TABLES[name])
    return frame_of_files(spark, snapshot.store, declared, snapshot.files(declared), declared.names)


def run(
    inputs: DataFrame | Location | Sequence[Location],
    warehouse: Location,
    *,
    spark: SparkSession | None = None,
    **options: object,
) -> None:
    """What `dateline run` does, with `min_overlap=0.8` for `--min-overlap 0.8` and so on.

    The work is done in a new session beside the caller's, whose settings thus never change.
    """
    args = _arguments(fspath(warehouse), options)
    if isinstance(inputs, str | PathLike):
        inputs = [inputs]
    spark = spark or (
        SparkSession.active() if isinstance(inputs, Sequence) else inputs.sparkSession
    )
    _require_classic(spark, "run")
    description = spark.sparkContext.getLocalProperty(_JOB_DESCRIPTION)
    try:
        with _as_paths(inputs, args.warehouse) as args.inputs:
            run_job("run", args, spark.newSession())
    finally:
        spark.sparkContext.setLocalProperty(_JOB_DESCRIPTION, description)  # type: ignore[arg-type]
        # Making a DataFrame is what makes a session the active one, and the run has made some.
        spark.createDataFrame([], "unused int")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise WrongUse(f"The options are those of `dateline run`: {message}")


def _arguments(warehouse: str, options: Mapping[str, object]) -> Namespace:
    if options.keys() & {"master", "conf"}:
        raise WrongUse("The run uses your own Spark, so set `master` and `conf` on that.")
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_job(parser, "run")
    words = [f"--warehouse={warehouse}"]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if value is True:
            words.append(f"--{flag}")
        elif value is False and parser.get_default(name) is not False:
            words.append(f"--no-{flag}")
        elif isinstance(value, Mapping):
            words += [f"--{flag}={key}={item}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            words += [f"--{flag}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"--{flag}={value}")
    return parser.parse_args(words)


def _require_classic(spark: SparkSession, function: str) -> None:
    if not hasattr(spark, "_sc"):
        raise WrongUse(
            f"`{function}` needs a classic Spark session, and this one is Spark Connect. "
            "Run it on the cluster, and read the tables through your Iceberg catalog."
        )


@contextmanager
def _as_paths(inputs: DataFrame | Sequence[Location], warehouse: str) -> Iterator[list[str]]:
    """A DataFrame becomes a dump in the warehouse's folder, which every executor can reach."""
    if isinstance(inputs, Sequence):
        yield [fspath(path) for path in inputs]
        return
    store, folder = Store.at(warehouse), f"_dataframe-{uuid.uuid4().hex}"

    def write(batches: Batches) -> Iterator[pa.RecordBatch]:
        batches = map(mended, batches)
        if (first := next(batches, None)) is not None:
            path = f"{folder}/{uuid.uuid4().hex}.parquet"
            with store.create(path) as file, pq.ParquetWriter(file, first.schema) as writer:
                for batch in chain([first], batches):
                    writer.write_batch(batch, _ROWS_PER_GROUP)
            yield pa.record_batch({"path": [path]})

    try:
        # By name, since a task that failed may have left half a file beside them.
        written = inputs.mapInArrow(write, "path string").collect()
        root, mark, query = warehouse.partition("?") if "://" in warehouse else (warehouse, "", "")
        yield [f"{root.rstrip('/')}/{row.path}{mark}{query}" for row in written]
    finally:
        store.delete_folder(folder)
