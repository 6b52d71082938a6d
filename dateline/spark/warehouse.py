"""Reading and adding to a warehouse, on a caller's Spark."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from os import PathLike, fspath

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from jobs.engine.frames import Batches, frame_of_files
from jobs.engine.offsets import mended
from jobs.pipeline.arguments import options_from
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
    config: Location | None = None,
    **options: object,
) -> None:
    """What `dateline run` does, with `min_overlap=0.8` for `--min-overlap 0.8` and so on.

    The work is done in a new session beside the caller's, whose settings thus never change.
    """
    from jobs.pipeline import main  # the stages take a while to import

    if options.keys() & {"master", "conf"}:
        raise WrongUse("The run uses your own Spark, so set `master` and `conf` on that.")
    chosen = options_from("run", {**options, "warehouse": warehouse}, fspath(config or ""))
    if isinstance(inputs, str | PathLike):
        inputs = [inputs]
    spark = spark or (
        SparkSession.active() if isinstance(inputs, Sequence) else inputs.sparkSession
    )
    _require_classic(spark, "run")
    description = spark.sparkContext.getLocalProperty(_JOB_DESCRIPTION)
    try:
        with _as_paths(inputs, chosen.warehouse) as paths:
            main.run("run", replace(chosen, inputs=paths), spark.newSession())
    finally:
        spark.sparkContext.setLocalProperty(_JOB_DESCRIPTION, description)  # type: ignore[arg-type]
        # Making a DataFrame is what makes a session the active one, and the run has made some.
        spark.createDataFrame([], "unused int")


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
