"""Reading and adding to a warehouse, on a caller's Spark."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike, fspath

from pyspark.sql import DataFrame, SparkSession

from jobs.engine.frames import frame_of_files
from jobs.pipeline.arguments import options_from
from jobs.pipeline.dataframe_dumps import dumped
from jobs.warehouse.errors import WrongUse
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES

Location = str | PathLike[str]

_JOB_DESCRIPTION = "spark.job.description"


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
    from jobs.pipeline import main  # workers import this package, and need none of the stages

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
    given = (
        nullcontext([fspath(path) for path in inputs])
        if isinstance(inputs, Sequence)
        else dumped(inputs, chosen.warehouse)
    )
    try:
        with given as paths:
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
